//! Judges each move of a game by the winning chances that it keeps or gives away.

use std::fmt;

use super::reason::{self, Reason};
use crate::chess::{Color, Game, Move, Position};
use crate::notation::pgn::{MARKS, MainLine};
use crate::{Control, Engine, Limits, Line, Verdict};

/// The expected score, out of 1, that a move must give away to earn each bad mark.
const BAD_MARKS: [(f64, Mark); 3] = [(0.25, Mark::Blunder), (0.15, Mark::Mistake), (0.08, Mark::Dubious)];
/// How much worse every other move must be for an only move, and for a sacrifice to be more than interesting.
const ONLY_MOVE_LEAD: f64 = 0.15;
const BRILLIANT_LEAD: f64 = 0.05;
/// Below this expected score no move earns praise.
const PLAYABLE: f64 = 0.40;
/// A sacrifice gives up at least this many pawns' worth.
const LEAST_SACRIFICE: i32 = 2;

/// The score that multiplies a person's odds by e. People convert less surely than the engine's own chances assume.
const CENTIPAWNS_PER_LOGIT: f64 = 150.0;

/// The points that a game is worth on average to the side with this verdict, from 0 to 1.
pub(super) fn expected_score(verdict: Verdict) -> f64 {
    match verdict {
        Verdict::Centipawns(centipawns) => 1.0 / (1.0 + (-f64::from(centipawns) / CENTIPAWNS_PER_LOGIT).exp()),
        Verdict::Mate(moves) => f64::from(moves > 0),
    }
}

/// A judgement of a move. Its number is the PGN glyph's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `!`: the only good move, and not an obvious one.
    Good = 1,
    /// `?`
    Mistake = 2,
    /// `!!`: a sound sacrifice, better than all else.
    Brilliant = 3,
    /// `??`
    Blunder = 4,
    /// `!?`: a sound sacrifice, where other moves do as well.
    Interesting = 5,
    /// `?!`
    Dubious = 6,
}

impl Mark {
    /// Every mark, in the order of their glyphs.
    pub const ALL: [Self; 6] =
        [Self::Good, Self::Mistake, Self::Brilliant, Self::Blunder, Self::Interesting, Self::Dubious];
    /// The mark as it is written after a move.
    pub fn symbol(self) -> &'static str {
        MARKS[self as usize - 1]
    }

    /// The mark in words.
    pub fn name(self) -> &'static str {
        ["Only move", "Mistake", "Sound sacrifice", "Blunder", "Interesting sacrifice", "Inaccuracy"][self as usize - 1]
    }

    /// Whether it marks lost chances.
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Dubious | Self::Mistake | Self::Blunder)
    }
}

/// What the engine thinks of one move.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveReview {
    /// The position in which it was played.
    pub position: Position,
    /// None for a null move.
    pub mv: Option<Move>,
    /// The best line in that position.
    pub best: Line,
    /// The opponent's best line after it.
    pub reply: Line,
    /// The expected score that it gave away, from 0 to 1.
    pub loss: f64,
    /// The judgement, if the move deserves one.
    pub mark: Option<Mark>,
    /// For a bad move, what the lines show.
    pub reason: Option<Reason>,
}

impl MoveReview {
    /// The verdict after the move, for White.
    pub fn verdict(&self) -> Verdict {
        self.reply.verdict.for_white(!self.position.turn())
    }
}

/// One side's play in figures.
#[expect(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    /// The expected score given away by an average move, from 0 to 1.
    pub average_loss: f64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |count, one, many| format!("{count} {}", if count == 1 { one } else { many });
        write!(
            f,
            "{}, {}, {}, {:.1}% lost per move",
            count(self.inaccuracies, "inaccuracy", "inaccuracies"),
            count(self.mistakes, "mistake", "mistakes"),
            count(self.blunders, "blunder", "blunders"),
            100.0 * self.average_loss
        )
    }
}

/// What the engine thinks of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// One for each ply of the main line.
    pub moves: Vec<MoveReview>,
}

impl Review {
    /// Searches every position within `limits`. It goes backwards, so that each search knows what came of the game.
    ///
    /// There is no review if `control` stops it.
    pub fn new(engine: &mut Engine, line: &MainLine, limits: &Limits, control: &Control) -> Option<Self> {
        let mut search = |game: &Game, moves: Vec<Move>| {
            let mut report = engine.search(game, &Limits { moves, ..limits.clone() }, &control.child(), |_| {});
            (!control.is_stopped()).then(|| report.lines.swap_remove(0))
        };
        let (mut game, mut moves) = (line.game(), Vec::new());
        let mut later = None;
        for ply in line.plies.iter().rev() {
            let reply = later.or_else(|| search(&game, Vec::new()))?;
            game.undo();
            let best = search(&game, Vec::new())?;
            later = Some(best.clone());
            let mut review =
                MoveReview { position: *game.position(), mv: ply.mv, best, reply, loss: 0.0, mark: None, reason: None };
            if let Some(mv) = ply.mv {
                judge(|moves| search(&game, moves), mv, &mut review);
            }
            moves.push(review);
        }
        moves.reverse();
        (!control.is_stopped()).then_some(Self { moves })
    }

    /// The figures of one side, if it has moved.
    pub fn summary(&self, color: Color) -> Option<Summary> {
        let moves: Vec<_> = self.moves.iter().filter(|review| review.position.turn() == color).collect();
        let count = |mark| moves.iter().filter(|review| review.mark == Some(mark)).count();
        (!moves.is_empty()).then(|| Summary {
            inaccuracies: count(Mark::Dubious),
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
            average_loss: moves.iter().map(|review| review.loss).sum::<f64>() / moves.len() as f64,
        })
    }
}

/// `best_of` searches some of the position's moves.
fn judge(best_of: impl FnOnce(Vec<Move>) -> Option<Line>, mv: Move, review: &mut MoveReview) {
    let (position, kept) = (&review.position, 1.0 - expected_score(review.reply.verdict));
    let is_best = review.best.moves.first() == Some(&mv);
    review.loss = if is_best { 0.0 } else { (expected_score(review.best.verdict) - kept).max(0.0) };
    if let Some((_, mark)) = BAD_MARKS.into_iter().find(|&(least, _)| review.loss >= least) {
        review.mark = Some(mark);
        review.reason = Reason::find(position, mv, &review.best, &review.reply);
        return;
    }
    let played = [&[mv], &review.reply.moves[..]].concat();
    let is_sacrifice = !position.exchange_gains(mv, 1 - 100 * LEAST_SACRIFICE)
        && (reason::lasting_gain(position, &played) < 0 || matches!(review.reply.verdict, Verdict::Mate(..0)));
    let is_obvious =
        position.in_check() || position.is_noisy(mv) || review.reply.moves.is_empty() || evades(position, mv);
    let others: Vec<_> = position.legal_moves().into_iter().filter(|&other| other != mv).collect();
    if kept < PLAYABLE || others.is_empty() || !is_sacrifice && (is_obvious || !is_best) {
        return;
    }
    let Some(rival) = best_of(others) else { return };
    let lead = kept - expected_score(rival.verdict);
    review.mark = match is_sacrifice {
        true if lead >= BRILLIANT_LEAD => Some(Mark::Brilliant),
        true => Some(Mark::Interesting),
        false => (lead >= ONLY_MOVE_LEAD).then_some(Mark::Good),
    };
}

/// Whether the move only takes a piece away from a pawn's attack.
fn evades(position: &Position, mv: Move) -> bool {
    (position.officers(position.turn()) & position.threats().by_pawns).contains(mv.from())
}
