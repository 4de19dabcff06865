//! The input layer's arithmetic: sums of rows of bytes. It wraps, so every CPU level gives the same bits.
//!
//! Neurons come in pairs, whose values are later multiplied. A pair's two weights share a 16-bit lane, so a row is
//! added without widening it: the sum of the lanes and the sum of their high bytes together give both neurons' sums.

use bytemuck::{Pod, Zeroable};
use fearless_simd::i16x32;
use fearless_simd::prelude::*;

/// The pairs of neurons in one vector.
pub const PAIRS: usize = 32;
/// What is added to a low byte, so that it never borrows from the high one.
const LOW_OFFSET: i16 = 128;

/// One input's weights for [`PAIRS`] pairs of neurons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Packed(pub [i16; PAIRS]);

/// The values of [`PAIRS`] pairs of neurons: all first ones, then all second ones.
pub type Pairs<S> = [i16x32<S>; 2];

impl Packed {
    /// Packs weights that each fit a byte.
    #[inline(always)]
    #[cfg(any(test, feature = "lab"))]
    pub fn new<S: Simd>([first, second]: Pairs<S>) -> Self {
        Self(((second << 8) | (first + LOW_OFFSET)).to_array())
    }

    /// The weights again.
    #[inline(always)]
    #[cfg(any(test, feature = "lab"))]
    pub fn unpack<S: Simd>(&self, simd: S) -> Pairs<S> {
        let lanes = i16x32::simd_from(simd, self.0);
        [(lanes & 0xff) - LOW_OFFSET, lanes >> 8]
    }
}

/// A sum of rows, `N` vectors wide, that stays in registers.
pub struct RowSum<S: Simd, const N: usize> {
    lanes: [i16x32<S>; N],
    high_bytes: [i16x32<S>; N],
}

impl<S: Simd, const N: usize> RowSum<S, N> {
    /// The start of a sum, in which `surplus` more rows will be added than subtracted.
    #[inline(always)]
    pub fn new(simd: S, surplus: i16) -> Self {
        let offsets = i16x32::splat(simd, surplus.wrapping_mul(-LOW_OFFSET));
        Self { lanes: [offsets; N], high_bytes: [i16x32::splat(simd, 0); N] }
    }

    /// Adds a row.
    #[inline(always)]
    pub fn add(&mut self, simd: S, row: &[Packed; N]) {
        for (index, packed) in row.iter().enumerate() {
            let lanes = i16x32::simd_from(simd, packed.0);
            self.lanes[index] += lanes;
            self.high_bytes[index] += lanes >> 8;
        }
    }

    /// Subtracts a row.
    #[inline(always)]
    pub fn subtract(&mut self, simd: S, row: &[Packed; N]) {
        for (index, packed) in row.iter().enumerate() {
            let lanes = i16x32::simd_from(simd, packed.0);
            self.lanes[index] -= lanes;
            self.high_bytes[index] -= lanes >> 8;
        }
    }

    /// One vector of the result.
    #[inline(always)]
    pub fn pairs(&self, index: usize) -> Pairs<S> {
        [self.lanes[index] - (self.high_bytes[index] << 8), self.high_bytes[index]]
    }
}
