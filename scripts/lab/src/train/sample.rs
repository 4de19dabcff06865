//! A labelled position in 32 bytes, and the form in which the model takes it.

use bytemuck::Zeroable;
use ferz::chess::{Bitboard, Color, Piece, Position, Square};
use ferz::eval::nnue::LOGIT_PER_PAWN;
use ferz::eval::nnue::features::{self, View};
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
    pieces: [u64; 2],
    occupied: Bitboard,
    kings: [Square; 2],
    turn: Color,
    bucket: u8,
    material: i16,
    centipawns: i16,
}

#[derive(Zeroable)]
pub struct Example {
    rows: [[u16; 2]; 32],
    men: usize,
    pub bucket: usize,
    /// The material count's fixed part of the logit.
    pub material: f32,
    /// The expected result, from 0 to 1.
    pub target: f32,
}

impl Example {
    /// For each man: the input row of the side to move, and that of the other side.
    #[inline(always)]
    pub fn rows(&self) -> &[[u16; 2]] {
        &self.rows[..self.men]
    }
}

impl Sample {
    #[inline(always)]
    pub fn new(position: &Position, centipawns: i16) -> Self {
        let mut pieces = [0; 2];
        for (square, index) in position.occupied().zip(0..) {
            pieces[index / 16] |= position.piece_at(square).map_or(0, |piece| piece as u64) << (index % 16 * 4);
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

    /// The view of the side to move, and that of the other side.
    #[inline(always)]
    pub fn views(&self) -> [View; 2] {
        let view = |color| View::new(color, self.kings[color as usize]);
        [view(self.turn), view(!self.turn)]
    }

    /// Samples in this order use the same weights as their neighbours, and take the same branches.
    pub fn order(&self) -> u16 {
        let [ours, theirs] = self.views().map(|view| view.zone() as u16);
        ours.min(theirs) << 12 | ours.max(theirs) << 8 | self.occupied.len() as u16
    }

    #[inline(always)]
    pub fn unpack(&self, example: &mut Example) {
        let [ours, theirs] = self.views();
        for (square, index) in self.occupied.zip(0..32) {
            let piece = Piece::ALL[(self.pieces[index / 16] >> (index % 16 * 4)) as usize % 16];
            example.rows[index] = [ours.feature(piece, square) as u16, theirs.feature(piece, square) as u16];
        }
        example.men = self.occupied.len() as usize;
        example.bucket = self.bucket.into();
        example.material = LOGIT_PER_PAWN as f32 * f32::from(self.material);
        example.target = sigmoid(LOGIT_PER_CENTIPAWN * f32::from(self.centipawns));
    }
}
