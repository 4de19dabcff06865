//! One game that the teacher plays against itself, and the labels that it yields.

use ferz::chess::{Game, Move, Position};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::teacher::Line;
use crate::Random;
use crate::record::{GameWriter, Label};

const RANDOM_OPENING_PLIES: std::ops::RangeInclusive<u32> = 1..=4;
const RANDOM_MOVE_CHANCE: f64 = 0.03;
/// From this lead on, each ply may end the game, so that few labels go to positions that are long decided.
const LOPSIDED_CENTIPAWNS: f64 = 300.0;
/// The lead at which the game is certain to end.
const HOPELESS_CENTIPAWNS: f64 = 2_000.0;
/// A side that gives back some of its lead aims for this much.
const MODEST_LEAD: i32 = 100;
/// A game that shuffles for this many plies has little more to teach.
const LONGEST_SHUFFLE: u32 = 24;
/// Larger scores are the teacher's marks for known wins, not evaluations.
const LARGEST_LABEL: i32 = 2_500;

pub struct Lesson {
    game: Game,
    pub record: GameWriter,
}

impl Lesson {
    /// A game from a random opening of a random book, and a few random plies.
    pub fn start(books: &[Vec<Position>], random: &mut Random) -> Self {
        loop {
            let opening = books.choose(random).and_then(|book| book.choose(random)).expect("no book is empty");
            let mut game = Game::from(*opening);
            for _ in 0..random.random_range(RANDOM_OPENING_PLIES) {
                if let Some(&mv) = game.position().legal_moves().choose(random) {
                    game.play(mv);
                }
            }
            if game.position().can_move() {
                return Self { record: GameWriter::new(game.position()), game };
            }
        }
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// Records the teacher's lines and plays a move. Returns whether the game goes on.
    pub fn advance(&mut self, lines: &[Line], mercy: f64, random: &mut Random) -> bool {
        let labels: Vec<_> = lines.iter().filter_map(|line| label_leaf(self.game.position(), line)).collect();
        let mv = self.choose_move(lines, mercy, random);
        self.record.push_ply(&labels, mv);
        self.game.play(mv);

        let lead = lines[0].centipawns.map_or(HOPELESS_CENTIPAWNS, |score| f64::from(score).abs());
        let chance_to_end = (lead - LOPSIDED_CENTIPAWNS) / (HOPELESS_CENTIPAWNS - LOPSIDED_CENTIPAWNS);
        !random.random_bool(chance_to_end.clamp(0.0, 1.0))
            && self.position().halfmove_clock() < LONGEST_SHUFFLE
            && self.game.outcome().is_none()
    }

    /// Mostly the best line that repeats no position: the teacher is not told the game's history.
    fn choose_move(&mut self, lines: &[Line], mercy: f64, random: &mut Random) -> Move {
        if random.random_bool(RANDOM_MOVE_CHANCE) {
            return *self.position().legal_moves().choose(random).expect("the game is not over");
        }
        let is_merciful = mercy > 0.0 && random.random_bool(mercy.min(1.0));
        let mut lines: Vec<_> = lines.iter().collect();
        if is_merciful {
            lines.sort_by_key(|line| line.centipawns.map_or(u32::MAX, |score| score.abs_diff(MODEST_LEAD)));
        }
        let is_new = |&mv: &Move| {
            self.game.play(mv);
            let repetitions = self.game.repetitions();
            self.game.undo();
            repetitions == 0
        };
        lines.iter().map(|line| line.moves[0]).find(is_new).unwrap_or(lines[0].moves[0])
    }
}

/// A line's score belongs to the quiet position at its end.
fn label_leaf<'a>(root: &Position, line: &'a Line) -> Option<Label<'a>> {
    let score = line.centipawns.filter(|score| score.abs() <= LARGEST_LABEL)?;
    let leaf = line.moves.iter().fold(*root, |position, &mv| position.after(mv));
    let centipawns = if leaf.turn() == root.turn() { score } else { -score } as i16;
    (!leaf.in_check()).then_some(Label { moves: &line.moves, centipawns })
}
