//! A labelled position in 32 bytes, and the form in which the model takes it.

use arrayvec::ArrayVec;
use ferz::chess::{Bitboard, Color, Piece, Position, Square};
use ferz::eval::nnue::LOGIT_PER_PAWN;
use ferz::eval::nnue::features::{self, FEATURES, View};
use ferz::eval::{self, Score};

/// The teacher's pawn counts as much as one of the material count.
const LOGIT_PER_CENTIPAWN: f32 = LOGIT_PER_PAWN as f32 / 100.0;

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Sample {
    /// Four bits for each man, in the order of the squares.
    pieces: u128,
    occupied: Bitboard,
    kings: [Square; 2],
    turn: Color,
    bucket: u8,
    material: i16,
    centipawns: i16,
}

pub struct Example {
    /// The input rows of the side to move and of the other side. The last is the bias.
    pub rows: [ArrayVec<u16, 33>; 2],
    pub bucket: usize,
    /// The material count's fixed part of the logit.
    pub material: f32,
    /// The expected result, from 0 to 1.
    pub target: f32,
}

impl Sample {
    #[inline(always)]
    pub fn new(position: &Position, centipawns: i16) -> Self {
        let mut pieces = 0;
        for (square, index) in position.occupied().zip(0..) {
            pieces |= position.piece_at(square).map_or(0, |piece| piece as u128) << (4 * index);
        }
        Self {
            pieces,
            occupied: position.occupied(),
            kings: Color::ALL.map(|color| position.king(color)),
            turn: position.turn(),
            bucket: features::bucket(position) as u8,
            material: (eval::material(position).0 / Score::PAWN) as i16,
            centipawns,
        }
    }

    #[inline(always)]
    pub fn example(&self) -> Example {
        let views = [self.turn, !self.turn].map(|color| View::new(color, self.kings[color as usize]));
        let mut rows = [ArrayVec::new(), ArrayVec::new()];
        let mut pieces = self.pieces;
        for square in self.occupied {
            let piece = Piece::ALL[pieces as usize % 16];
            pieces >>= 4;
            for (rows, view) in rows.iter_mut().zip(views) {
                rows.push(view.feature(piece, square) as u16);
            }
        }
        rows.iter_mut().for_each(|rows| rows.push(FEATURES as u16));
        Example {
            rows,
            bucket: self.bucket.into(),
            material: LOGIT_PER_PAWN as f32 * f32::from(self.material),
            target: sigmoid(LOGIT_PER_CENTIPAWN * f32::from(self.centipawns)),
        }
    }
}
