//! One line of an analysis file: a position, and what a search found there.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::chess::{Key, Move, Position};
use crate::eval::{Bound, Evaluation, MAX_PLY, Score};
use crate::notation::fen::WithoutCounters;
use crate::notation::{excerpt, san};

const RELATIONS: [(Bound, &str); 3] = [(Bound::Exact, "="), (Bound::Lower, ">="), (Bound::Upper, "<=")];
/// Ends each line, so that one that was cut off is not mistaken for a whole one.
const END: char = ';';

/// What a search found in one position. A mate counts from there, and is only hearsay once it has been stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub depth: u32,
    pub score: Score,
    pub bound: Bound,
    /// The main line, the best move, or nothing.
    pub moves: Vec<Move>,
}

impl Record {
    /// The score is in the pawns that users see, which mean the same whatever the network.
    pub fn to_line(&self, position: &Position) -> String {
        let (_, relation) = RELATIONS.into_iter().find(|&(bound, _)| bound == self.bound).expect("each has its sign");
        let mut line =
            format!("{} {} {} {relation} ", WithoutCounters(position), position.halfmove_clock(), self.depth);
        let _ = match self.score.moves_to_mate() {
            Some(moves) => write!(line, "#{moves}"),
            None => write!(line, "{:+.3}", f64::from(self.score.0) / pawn(position)),
        };
        san::each(position, &self.moves).iter().for_each(|mv| line.extend([" ", mv]));
        line.push(END);
        line
    }
}

fn pawn(position: &Position) -> f64 {
    100.0 * Evaluation::Full.centipawn(position)
}

#[derive(Clone, Copy)]
enum Value {
    Pawns(f64),
    Mate(i8),
}

/// A line as far as it can be read without setting up its position, which would take too long for a large file.
pub struct Fields<'a> {
    board: [&'a str; 4],
    pub clock: u32,
    pub depth: u32,
    pub bound: Bound,
    value: Value,
    moves: std::str::SplitAsciiWhitespace<'a>,
}

impl<'a> Fields<'a> {
    pub fn read(line: &'a [u8]) -> Result<Self, String> {
        let line = str::from_utf8(line).map_err(|_| "it is not plain text")?;
        let mut words =
            line.trim_ascii_end().strip_suffix(END).ok_or("it does not end in ';'")?.split_ascii_whitespace();
        let [placement, turn, castling, en_passant, clock, depth, relation, value] =
            std::array::from_fn(|_| words.next().unwrap_or_default());
        let expected = |what: &str, found: &str| format!("expected {what}, not '{}'", excerpt(found));
        if placement.bytes().filter(|&byte| byte == b'/').count() != 7 || !["w", "b"].contains(&turn) {
            return Err(expected("a position", line));
        }
        let count = |word: &str, what| word.parse::<u8>().map(u32::from).map_err(|_| expected(what, word));
        let bound = RELATIONS.into_iter().find(|&(_, sign)| sign == relation).map(|(bound, _)| bound);
        let number = match value.strip_prefix('#') {
            Some(moves) => moves.parse().ok().filter(|&moves| moves != 0).map(Value::Mate),
            None => value.parse().ok().filter(|pawns: &f64| pawns.is_finite()).map(Value::Pawns),
        };
        Ok(Self {
            board: [placement, turn, castling, en_passant],
            clock: count(clock, "a half-move clock")?,
            depth: count(depth, "a depth")?.min(MAX_PLY as u32),
            bound: bound.ok_or_else(|| expected("=, >= or <=", relation))?,
            value: number.ok_or_else(|| expected("a score", value))?,
            moves: words,
        })
    }

    /// The same as [`key_of`] its position.
    pub fn key(&self) -> u64 {
        key(self.board, self.clock)
    }

    /// The rest of the reading, in the position that the line is about.
    pub fn into_record(self, position: &Position) -> Result<Record, String> {
        let mut reached = *position;
        let play = |word| san::read(&reached, word).inspect(|&mv| reached.play(mv)).map_err(|error| error.to_string());
        let moves = self.moves.take(MAX_PLY / 2).map(play).collect::<Result<_, _>>()?;
        let score = match self.value {
            Value::Pawns(pawns) => Score((pawns * pawn(position)).round() as i32).clamp_to_evaluation(),
            Value::Mate(moves @ 1..) => Score::mating_at(2 * moves as usize - 1),
            Value::Mate(moves) => Score::mated_at(2 * usize::from(moves.unsigned_abs())),
        };
        Ok(Record { depth: self.depth, score, bound: self.bound, moves })
    }
}

/// Tells positions apart by their text, and by how near the fifty-move rule is.
pub fn key_of(position: &Position) -> u64 {
    key(WithoutCounters(position).to_string().split(' '), position.halfmove_clock())
}

fn key<'a>(board: impl IntoIterator<Item = &'a str>, clock: u32) -> u64 {
    let mut hasher = DefaultHasher::new();
    board.into_iter().for_each(|word| word.hash(&mut hasher));
    hasher.finish() ^ Key::clock(clock).0
}
