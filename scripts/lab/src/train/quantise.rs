//! Between the model's floats and the engine's integers.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16};
use fearless_simd_macros::simd;
use ferz::eval::nnue::Network;
use ferz::eval::nnue::features::{FIRST_PLACEMENT, INPUTS, KING_ZONES, PLACEMENTS};
use ferz::eval::nnue::layers::{self, FIRST, FIRST_BITS, HIDDEN_BITS, INPUT_BITS, LATER_BITS, Quad, SECOND};
use ferz::eval::nnue::sums::{PAIRS, Packed};

use super::model::{Head, Model, Row, SLICE_PRODUCTS, SLICE_VECTORS, SLICE_WIDTH, Stack, Tile, shared_row};

/// The integers that stand for 1.
pub const INPUT_ONE: f32 = (1 << INPUT_BITS) as f32;
pub const FIRST_ONE: f32 = (1 << FIRST_BITS) as f32;
const LATER_ONE: f32 = (1 << LATER_BITS) as f32;
const HIDDEN_ONE: f32 = (1 << HIDDEN_BITS) as f32;

pub const BYTE_LIMIT: i16 = i8::MAX as i16;
/// The largest weight of the later layers, with which no sum overflows.
pub const LATER_LIMIT: f32 = 6.0;

#[inline(always)]
pub fn load<S: Simd>(simd: S, numbers: &[f32; PAIRS]) -> [f32x16<S>; 2] {
    [f32x16::from_slice(simd, &numbers[..16]), f32x16::from_slice(simd, &numbers[16..])]
}

#[inline(always)]
pub fn to_floats<S: Simd>(integers: i16x32<S>) -> [f32x16<S>; 2] {
    let (low, high) = integers.widen();
    [low.to_float(), high.to_float()]
}

/// The nearest integers that fit a byte.
#[inline(always)]
pub fn to_bytes<S: Simd>([low, high]: [f32x16<S>; 2]) -> i16x32<S> {
    let (low, high) = (low.round_ties_even().to_int::<i32x16<S>>(), high.round_ties_even().to_int());
    low.saturating_narrow(high).max(-BYTE_LIMIT).min(BYTE_LIMIT)
}

/// One slice of the input layer, as the engine will have it.
#[simd]
pub fn round_slice<S: Simd>(simd: S, slice: &[Row], tiles: &mut [Tile]) {
    let nothing = Row::zeroed();
    for (input, (own, tile)) in slice.iter().zip(tiles).enumerate() {
        let shared = shared_row(input).map_or(&nothing, |row| &slice[row]);
        for (vector, packed) in tile.iter_mut().enumerate() {
            let mut pairs = [i16x32::splat(simd, 0); 2];
            for (half, bytes) in pairs.iter_mut().enumerate() {
                let (own, shared) = (load(simd, &own.0[vector][half]), load(simd, &shared.0[vector][half]));
                *bytes = to_bytes([(own[0] + shared[0]) * INPUT_ONE, (own[1] + shared[1]) * INPUT_ONE]);
            }
            *packed = Packed::new(pairs);
        }
    }
}

/// Calls `visit` with each of a head's numbers in both forms, and the integer that stands for 1 in it.
fn pair_up(floats: &mut Head, integers: &mut layers::Head, visit: impl Fn(&mut f32, &mut i32, f32)) {
    let visit_short = |float: &mut f32, short: &mut i16| {
        let mut integer = i32::from(*short);
        visit(float, &mut integer, LATER_ONE);
        *short = integer as i16;
    };
    for first in 0..FIRST {
        for (float, short) in floats.tallies.as_flattened_mut().iter_mut().zip(integers.tallies.as_flattened_mut()) {
            visit_short(&mut float[first], &mut short[first]);
        }
        for (kind, activation) in [first, FIRST + first].into_iter().enumerate() {
            visit_short(&mut floats.vectors.skip[activation], &mut integers.skip[first][kind]);
            for second in 0..SECOND {
                visit_short(&mut floats.second[activation][second], &mut integers.second[first][second][kind]);
            }
        }
    }
    for second in 0..SECOND {
        visit(&mut floats.vectors.second_bias[second], &mut integers.second_bias[second], HIDDEN_ONE * LATER_ONE);
        visit_short(&mut floats.vectors.output[second], &mut integers.output[second]);
    }
    visit(&mut floats.vectors.output_bias[0], &mut integers.output_bias[0], HIDDEN_ONE * LATER_ONE);
}

impl Stack {
    /// The weights of each product, in the engine's order.
    fn products(&mut self) -> impl Iterator<Item = &mut [f32; FIRST]> {
        let views = self.first.iter_mut().map(|weights| weights.0.each_mut().into());
        let (movers, others): (Vec<_>, Vec<_>) = views.unzip();
        movers.into_iter().chain(others).flatten()
    }
}

impl Model {
    pub fn rounded_slices(&self) -> Vec<Vec<Tile>> {
        let round = |slice: &Vec<_>| {
            let mut tiles = bytemuck::zeroed_vec(INPUTS);
            dispatch!(Level::new(), simd => round_slice(simd, slice, &mut tiles));
            tiles
        };
        self.slices.iter().map(round).collect()
    }

    /// The content of a network file.
    pub fn to_file(&self) -> Vec<u8> {
        let slices = self.rounded_slices();
        let rows = Vec::from_iter((0..INPUTS).flat_map(|input| slices.iter().flat_map(move |slice| slice[input])));
        let (mut heads, mut quads) = (Vec::new(), Vec::new());
        for mut stack in self.stacks.clone() {
            let mut head = layers::Head::zeroed();
            pair_up(&mut stack.head, &mut head, |float, integer, one| *integer = (*float * one).round() as i32);
            heads.push(head);
            for four in Vec::from_iter(stack.products()).chunks(4) {
                let weight =
                    |product: usize, neuron: usize| (four[product][neuron] * FIRST_ONE).round_ties_even() as i8;
                quads.push(Quad(std::array::from_fn(|neuron| std::array::from_fn(|product| weight(product, neuron)))));
            }
        }
        Network::file_of(&heads, &quads, &rows)
    }

    /// The weights of a network, to train on from.
    pub fn of(network: &Network) -> Self {
        let mut model = Self::zeroed(network.width());
        let (slices, (heads, quads, rows)) = (network.width() / SLICE_WIDTH, network.parts());
        let tiles = rows.as_chunks::<SLICE_VECTORS>().0;
        for (index, slice) in model.slices.iter_mut().enumerate() {
            for (row, tile) in slice.iter_mut().zip(tiles[index..].iter().step_by(slices)) {
                let integers =
                    tile.map(|packed| dispatch!(Level::new(), simd => packed.unpack(simd).map(|half| *half)));
                row.0 = integers.map(|pairs| pairs.map(|half| half.map(|weight| f32::from(weight) / INPUT_ONE)));
            }
            share_the_mean(bytemuck::cast_slice_mut(slice));
        }
        let buckets = heads.iter().zip(quads.chunks(2 * slices * SLICE_PRODUCTS / 4));
        for (stack, (&(mut head), quads)) in model.stacks.iter_mut().zip(buckets) {
            pair_up(&mut stack.head, &mut head, |float, integer, one| *float = *integer as f32 / one);
            for (product, weights) in stack.products().enumerate() {
                *weights = quads[product / 4].0.map(|four| f32::from(four[product % 4]) / FIRST_ONE);
            }
        }
        model
    }
}

/// Makes each shared row the mean of its zones' rows, and takes it off those.
fn share_the_mean(slice: &mut [[f32; SLICE_WIDTH]]) {
    let (zoned, shared) = slice[FIRST_PLACEMENT..].split_at_mut(KING_ZONES * PLACEMENTS);
    let mut zones = Vec::from_iter(zoned.as_flattened_mut().chunks_mut(PLACEMENTS * SLICE_WIDTH));
    for (index, mean) in shared.as_flattened_mut().iter_mut().enumerate() {
        *mean = zones.iter().map(|zone| zone[index]).sum::<f32>() / KING_ZONES as f32;
        zones.iter_mut().for_each(|zone| zone[index] -= *mean);
    }
}
