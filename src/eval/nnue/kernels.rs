//! The network's arithmetic. It is all wrapping integer arithmetic, so every CPU level gives the same bits.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, i32x16};

use super::ACTIVATION_ONE;

const VECTORS: usize = 4;

/// As much of a row as stays in registers on every CPU level.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile([[i16; 32]; VECTORS]);

/// A tile of input weights. They are bytes, since fetching them takes longer than adding them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ByteTile([[i8; 64]; VECTORS / 2]);

/// A tile in registers.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>([i16x32<S>; VECTORS]);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn load(simd: S, tile: &Tile) -> Self {
        let [a, b, c, d] = tile.0;
        Self([a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)])
    }

    #[inline(always)]
    fn widen(simd: S, tile: &ByteTile) -> Self {
        let ((a, b), (c, d)) = (i8x64::simd_from(simd, tile.0[0]).widen(), i8x64::simd_from(simd, tile.0[1]).widen());
        Self([a, b, c, d])
    }

    #[inline(always)]
    pub fn add(&mut self, simd: S, tile: &ByteTile) {
        for (sum, term) in self.0.iter_mut().zip(Self::widen(simd, tile).0) {
            *sum += term;
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, simd: S, tile: &ByteTile) {
        for (sum, term) in self.0.iter_mut().zip(Self::widen(simd, tile).0) {
            *sum -= term;
        }
    }

    #[inline(always)]
    pub fn store(self, tile: &mut Tile) {
        for (vector, place) in self.0.into_iter().zip(&mut tile.0) {
            vector.store_array(place);
        }
    }
}

/// Writes `parent` plus some rows and minus others to `child`, in one pass.
#[inline(always)]
pub fn update<S: Simd, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    parent: &[Tile],
    added: [&[ByteTile]; ADDED],
    removed: [&[ByteTile]; REMOVED],
    child: &mut [Tile],
) {
    for (index, tile) in child.iter_mut().enumerate() {
        let mut lanes = Lanes::load(simd, &parent[index]);
        for row in added {
            lanes.add(simd, &row[index]);
        }
        for row in removed {
            lanes.subtract(simd, &row[index]);
        }
        lanes.store(tile);
    }
}

/// The sum of each weight times the square of its clamped activation.
#[inline(always)]
pub fn weigh<S: Simd>(simd: S, accumulators: [&[Tile]; 2], weights: [&[Tile]; 2]) -> i32 {
    let (zero, one) = (i16x32::splat(simd, 0), i16x32::splat(simd, ACTIVATION_ONE));
    let mut sums = [i32x16::splat(simd, 0); 2];
    for index in 0..accumulators[0].len() {
        for side in 0..2 {
            let values = Lanes::load(simd, &accumulators[side][index]).0;
            for (value, weight) in values.into_iter().zip(Lanes::load(simd, &weights[side][index]).0) {
                // Squaring first would overflow 16 bits; the product with a weight does not.
                let clamped = value.max(zero).min(one);
                sums[side] += (clamped * weight).pairwise_dot_product(clamped);
            }
        }
    }
    (sums[0] + sums[1]).reduce_sum()
}
