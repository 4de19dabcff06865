//! What the network sees of a position. The trainer uses the same functions.

use crate::chess::{Board, Color, Piece, Square};

/// The number of inputs: twelve kinds of men on 64 squares.
pub const FEATURES: usize = 768;

/// The number of output layers.
pub const BUCKETS: usize = 8;

/// One side's view of the board: its back rank at the bottom, and its king on the queen's half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    mirrored: bool,
}

impl View {
    /// The view of `color`, whose king is on `king`.
    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Self {
        Self { color, mirrored: king.file() >= 4 }
    }

    /// A number below 4 that differs between all views.
    #[inline(always)]
    pub fn index(self) -> usize {
        2 * self.color as usize + usize::from(self.mirrored)
    }

    /// The input that a man on a square switches on.
    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        // A piece's lowest bit is its colour, which this turns into "the opponent's".
        let own_or_enemy = piece as usize ^ self.color as usize;
        64 * own_or_enemy + (square.seen_by(self.color) as usize ^ (7 * usize::from(self.mirrored)))
    }
}

/// The output layer for a board.
#[inline(always)]
pub fn bucket(board: &Board) -> usize {
    (board.occupied().len() as usize - 1) / 4
}
