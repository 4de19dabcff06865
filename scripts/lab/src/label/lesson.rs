//! One quick game, in which the teacher is asked about a few moves of every so many positions.
//!
//! Neighbouring positions are much alike, and a network learns a game by heart if it sees many of them. So the labels
//! are spread thinly, over many games that cost next to nothing.

use std::ops::RangeInclusive;

use ferz::chess::{Game, Move, Position};
use ferz::eval::Score;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Settings;
use super::player::{Player, is_quiet};
use super::teacher::Line;
use crate::Random;
use crate::record::{GameWriter, Label};

const RANDOM_OPENING_PLIES: RangeInclusive<u32> = 0..=4;
const RANDOM_MOVE_CHANCE: f64 = 0.01;
/// Each game has its own amount of noise in the choice of moves.
const NOISE: RangeInclusive<i32> = Score::PAWN / 20..=Score::PAWN / 2;
/// From this lead on, each ply may end the game, so that few labels go to positions that are long decided.
const LOPSIDED: i32 = 3 * Score::PAWN;
/// The lead at which the game is certain to end.
const HOPELESS: i32 = 40 * Score::PAWN;
/// A game that shuffles for this many plies has little more to teach.
const LONGEST_SHUFFLE: u32 = 24;
/// Larger scores are the teacher's marks for known wins, not evaluations.
const LARGEST_LABEL: i32 = 2_500;

pub struct Lesson {
    game: Game,
    noise: i32,
    /// The score for the side to move, as the player last saw it.
    standing: Score,
    /// The teacher's answer about the current position.
    lines: Vec<Line>,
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
                let (record, noise) = (GameWriter::new(game.position()), random.random_range(NOISE));
                return Self { game, noise, standing: Score::DRAW, lines: Vec::new(), record };
            }
        }
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn hear(&mut self, lines: Vec<Line>) {
        self.lines = lines;
    }

    /// Plays on to the next position to ask about, and gives the moves to ask about. None once the game is over.
    pub fn next_question(
        &mut self,
        settings: &Settings,
        player: &mut Player,
        random: &mut Random,
    ) -> Option<Vec<Move>> {
        loop {
            for _ in 0..random.random_range(1..2 * settings.gap) {
                self.play_ply(player, random).then_some(())?;
            }
            let mut moves = self.position().legal_moves();
            moves.shuffle(random);
            let quiet = moves.into_iter().filter(|&mv| is_quiet(&self.position().after(mv)));
            let question = Vec::from_iter(quiet.take(settings.lines.into()));
            if !question.is_empty() {
                return Some(question);
            }
        }
    }

    /// Records what the teacher said, if anything, and plays a move. Returns whether the game goes on.
    fn play_ply(&mut self, player: &mut Player, random: &mut Random) -> bool {
        // The side ahead grows careless, so that more games reach an ending.
        let noise = self.noise + (self.standing.0 - Score::PAWN).clamp(0, LOPSIDED) / 2;
        let (mut mv, score) = player.choose(&self.game, noise, random);
        if random.random_bool(RANDOM_MOVE_CHANCE) {
            mv = *self.position().legal_moves().choose(random).expect("the game is not over");
        }
        let lines = std::mem::take(&mut self.lines);
        self.record
            .push_ply(&Vec::from_iter(lines.iter().filter_map(|line| label_leaf(self.game.position(), line))), mv);
        self.game.play(mv);
        self.standing = -score;

        let is_given_up = random.random_range(LOPSIDED..HOPELESS) < score.0.abs();
        !is_given_up && self.position().halfmove_clock() < LONGEST_SHUFFLE && self.game.outcome().is_none()
    }
}

/// A line's score belongs to the position at its end. The line may stop short of a capture that its score includes.
fn label_leaf<'a>(root: &Position, line: &'a Line) -> Option<Label<'a>> {
    let score = line.centipawns.filter(|score| score.abs() <= LARGEST_LABEL)?;
    let leaf = line.moves.iter().fold(*root, |position, &mv| position.after(mv));
    let centipawns = if leaf.turn() == root.turn() { score } else { -score } as i16;
    is_quiet(&leaf).then_some(Label { moves: &line.moves, centipawns })
}
