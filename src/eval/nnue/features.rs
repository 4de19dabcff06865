//! What the network sees of a position. The trainer uses the same functions.

use crate::chess::{Board, Color, Piece, Square};

/// Twelve kinds of men on 64 squares.
pub const PLACEMENTS: usize = 768;

/// The regions that a side's own king can be in. Each has its own weights for every placement.
pub const KING_ZONES: usize = 6;

/// The number of inputs.
pub const FEATURES: usize = KING_ZONES * PLACEMENTS;

/// The number of output layers.
pub const BUCKETS: usize = 8;

/// By the rank, from the king's own side, and by the distance from the nearer edge.
const ZONES: [[u8; 4]; 8] = [[0, 0, 1, 1], [2, 2, 3, 3], [4; 4], [4; 4], [5; 4], [5; 4], [5; 4], [5; 4]];

/// One side's view of the board: its back rank at the bottom, and its king on the queen's half, in some zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    mirrored: bool,
    zone: u8,
}

impl View {
    /// The number of views.
    pub const COUNT: usize = 4 * KING_ZONES;

    /// The view of `color`, whose king is on `king`.
    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Self {
        let zone = ZONES[usize::from(king.seen_by(color).rank())][usize::from(king.file().min(7 - king.file()))];
        Self { color, mirrored: king.file() >= 4, zone }
    }

    /// The king's zone.
    #[inline(always)]
    pub fn zone(self) -> usize {
        self.zone.into()
    }

    /// A number below [`COUNT`](Self::COUNT) that differs between all views.
    #[inline(always)]
    pub fn index(self) -> usize {
        4 * self.zone() + 2 * self.color as usize + usize::from(self.mirrored)
    }

    /// The input that a man on a square switches on.
    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        // A piece's lowest bit is its colour, which this turns into "the opponent's".
        let own_or_enemy = piece as usize ^ self.color as usize;
        let seen = square.seen_by(self.color) as usize ^ (7 * usize::from(self.mirrored));
        PLACEMENTS * self.zone() + 64 * own_or_enemy + seen
    }
}

/// The output layer for a board.
#[inline(always)]
pub fn bucket(board: &Board) -> usize {
    (board.occupied().len() as usize - 1) / 4
}
