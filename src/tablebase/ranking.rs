//! Ranks the moves of a position that is in the tables. The search then chooses only among the best rank.

use shakmaty_syzygy::Dtz;

use super::{Probing, is_within};
use crate::chess::{Game, Move, Outcome};

/// Wins rank near this, and losses near its negative. It is beyond any table's distance.
const DECIDED: i32 = 1 << 20;

/// What the tables say of one move, for the side that makes it.
#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub mv: Move,
    /// Higher is better.
    pub rank: i32,
    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub result: i32,
    /// Counted from before the move. None without the DTZ tables.
    pub dtz: Option<i32>,
}

/// Every move of a position, or none if it is not in the tables.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    pub moves: Vec<RankedMove>,
    /// Whether the ranks alone lead a win to its end. Without the DTZ tables they only keep it.
    pub makes_progress: bool,
}

impl Ranking {
    pub fn new(game: &Game, probing: &Probing) -> Self {
        if !is_within(game.position(), probing.reach()) {
            return Self::default();
        }
        let (mut game, has_repeated) = (game.recent(), game.repeated_keys().next().is_some());
        let mut rank_all = |makes_progress| {
            let moves = game.position().legal_moves().into_iter();
            let moves =
                moves.map(|mv| rank(&mut game, mv, probing, makes_progress, has_repeated)).collect::<Option<_>>()?;
            Some(Self { moves, makes_progress })
        };
        rank_all(true).or_else(|| rank_all(false)).unwrap_or_default()
    }

    pub fn of(&self, mv: Move) -> Option<RankedMove> {
        self.moves.iter().find(|ranked| ranked.mv == mv).copied()
    }
}

fn rank(game: &mut Game, mv: Move, probing: &Probing, by_distance: bool, has_repeated: bool) -> Option<RankedMove> {
    game.play(mv);
    let (distance, next) = (distance(game, probing, by_distance), *game.position());
    let allows_repetition = has_repeated && can_draw_by_repetition(game);
    game.undo();

    let distance = distance?;
    // The plies by which the next zeroing move comes before the fifty-move rule does.
    let spare = next.plies_to_fifty_moves() as i32 + i32::from(next.halfmove_clock() > 0) - distance.abs();
    let is_in_time = spare >= 0 || !probing.fifty_move_rule;
    let (rank, result) = match distance.signum() {
        1 if allows_repetition => (1, 0),
        // With time in hand any win will do, and the search picks a natural one. One ply is kept for rounding.
        1 if spare > 0 && !has_repeated || next.is_checkmate() => (2 * DECIDED, 1),
        1 => (DECIDED + spare, i32::from(is_in_time)),
        // If the winner, at half the best pace, would run out of time, it pays to hold out.
        -1 if spare <= distance.abs() => (-DECIDED - spare, -i32::from(is_in_time)),
        -1 => (-2 * DECIDED, -1),
        _ => (0, 0),
    };
    Some(RankedMove { mv, rank, result, dtz: by_distance.then_some(distance) })
}

/// The DTZ of the move that has just been played, counted from before it.
fn distance(game: &Game, probing: &Probing, by_distance: bool) -> Option<i32> {
    let (position, tables) = (game.position(), &probing.tables);
    Some(match game.outcome() {
        Some(Outcome::Checkmate(_)) => 1,
        Some(outcome) if outcome != Outcome::FiftyMoves || probing.fifty_move_rule => 0,
        _ if by_distance && position.halfmove_clock() > 0 => Dtz(-tables.dtz(position)?).add_plies(1).0,
        _ => Dtz::before_zeroing(-tables.wdl(position)?).0,
    })
}

fn can_draw_by_repetition(game: &mut Game) -> bool {
    game.position().legal_moves().into_iter().any(|mv| {
        game.play(mv);
        let outcome = game.outcome();
        game.undo();
        outcome == Some(Outcome::Repetition)
    })
}
