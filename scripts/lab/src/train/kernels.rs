//! The vector arithmetic of one example in one slice. It touches only the rows of the men on the board.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};
use fearless_simd_macros::simd;
use ferz::eval::nnue::ACTIVATION_ONE;
use ferz::eval::nnue::features::PLACEMENTS;

use super::model::{FixedRow, FixedSlice, INPUT_LIMIT, INPUT_SCALE, OUTPUT_ROWS, Row, SHARED_ROWS, SLICE_WIDTH, Slice};
use super::sample::Example;

const VECTORS: usize = SLICE_WIDTH / 32;

#[inline(always)]
fn fixed<S: Simd>(simd: S, row: &FixedRow, vector: usize) -> i16x32<S> {
    row.0.as_chunks::<32>().0[vector].simd_into(simd)
}

#[inline(always)]
fn set_fixed<S: Simd>(row: &mut FixedRow, vector: usize, value: i16x32<S>) {
    value.store_array(&mut row.0.as_chunks_mut().0[vector]);
}

/// The two vectors of floats that match one vector of integers.
#[inline(always)]
fn floating<S: Simd>(simd: S, row: &Row, vector: usize) -> [f32x16<S>; 2] {
    let halves = row.0.as_chunks::<16>().0;
    [halves[2 * vector].simd_into(simd), halves[2 * vector + 1].simd_into(simd)]
}

#[inline(always)]
fn to_floating<S: Simd>(value: i16x32<S>) -> [f32x16<S>; 2] {
    let (low, high) = value.widen();
    [low.to_float(), high.to_float()]
}

#[inline(always)]
fn to_fixed<S: Simd>([low, high]: [f32x16<S>; 2]) -> i16x32<S> {
    low.round_ties_even().to_int::<i32x16<S>>().narrow(high.round_ties_even().to_int())
}

#[simd]
pub fn round_inputs<S: Simd>(simd: S, slice: &Slice, inputs: &mut FixedSlice) {
    for ((own, shared), rounded) in slice.iter().zip(slice[SHARED_ROWS..].iter().cycle()).zip(inputs) {
        for vector in 0..VECTORS {
            let (own, shared) = (floating(simd, own, vector), floating(simd, shared, vector));
            let sum = to_fixed([(own[0] + shared[0]) * INPUT_SCALE, (own[1] + shared[1]) * INPUT_SCALE]);
            set_fixed(rounded, vector, sum.max(-INPUT_LIMIT).min(INPUT_LIMIT));
        }
    }
}

/// What the slice adds to the example's logit.
#[inline(always)]
pub fn forward<S: Simd>(
    simd: S,
    slice: &Slice,
    inputs: &FixedSlice,
    example: &Example,
    activations: &mut [FixedRow; 2],
) -> f32 {
    let mut sums = [[i16x32::splat(simd, 0); VECTORS]; 2];
    for rows in example.rows() {
        for (sums, &row) in sums.iter_mut().zip(rows) {
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum += fixed(simd, &inputs[usize::from(row)], vector);
            }
        }
    }
    let mut logits = [f32x16::splat(simd, 0.0); 2];
    for (side, sums) in sums.into_iter().enumerate() {
        for (vector, sum) in sums.into_iter().enumerate() {
            let clamped = sum.max(0).min(ACTIVATION_ONE);
            set_fixed(&mut activations[side], vector, clamped);
            let weights = floating(simd, &slice[OUTPUT_ROWS + 2 * example.bucket + side], vector);
            for (half, activation) in to_floating(clamped).into_iter().enumerate() {
                logits[half] = (activation * activation).mul_add(weights[half], logits[half]);
            }
        }
    }
    (logits[0] + logits[1]).reduce_sum() / (INPUT_SCALE * INPUT_SCALE)
}

/// One slice's gradient while a chunk is added to it.
pub struct Gradient<'a> {
    pub floating: &'a mut Slice,
    /// The input layer's part, zero before and after the chunk.
    pub fixed: &'a mut FixedSlice,
    /// What 1 stands for in `fixed`.
    pub unit: f32,
}

impl Gradient<'_> {
    /// Adds the gradient of an example whose loss changes by `slope` with its logit.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, slice: &Slice, example: &Example, activations: &[FixedRow; 2], slope: f32) {
        let zero = f32x16::splat(simd, 0.0);
        let (by_square, by_product) = (slope / (INPUT_SCALE * INPUT_SCALE), 2.0 * slope / (INPUT_SCALE * self.unit));
        let mut by_sums = [[i16x32::splat(simd, 0); VECTORS]; 2];
        for (side, by_sums) in by_sums.iter_mut().enumerate() {
            let output_row = OUTPUT_ROWS + 2 * example.bucket + side;
            for (vector, by_sum) in by_sums.iter_mut().enumerate() {
                let (values, mut products) = (to_floating(fixed(simd, &activations[side], vector)), [zero; 2]);
                let weights = floating(simd, &slice[output_row], vector);
                for (half, sum) in floating(simd, &self.floating[output_row], vector).into_iter().enumerate() {
                    let (value, place) =
                        (values[half], &mut self.floating[output_row].0.as_chunks_mut().0[2 * vector + half]);
                    (value * value).mul_add(by_square, sum).store_array(place);
                    products[half] = value.simd_lt(INPUT_SCALE).select(value, zero) * weights[half] * by_product;
                }
                *by_sum = to_fixed(products);
            }
        }
        for rows in example.rows() {
            for (by_sums, &row) in by_sums.iter().zip(rows) {
                let row = &mut self.fixed[usize::from(row)];
                for (vector, &by_sum) in by_sums.iter().enumerate() {
                    set_fixed(row, vector, fixed(simd, row, vector).saturating_add(by_sum));
                }
            }
        }
    }

    /// Moves one zone's fixed-point sums over to the floats.
    #[inline(always)]
    pub fn finish(&mut self, zone: usize) {
        for row in zone * PLACEMENTS..(zone + 1) * PLACEMENTS {
            for (total, sum) in self.floating[row].0.iter_mut().zip(&mut self.fixed[row].0) {
                *total += self.unit * f32::from(std::mem::take(sum));
            }
        }
    }
}
