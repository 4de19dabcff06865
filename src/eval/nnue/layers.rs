//! From the two accumulators to the score: the pairwise product and three small layers, all in integers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, i32x16};

use super::sums::{PAIRS, Pairs};
use super::tallies::{TALLIES, TALLY_VALUES};
use crate::platform::add_byte_products;

/// The sets of layers, of which the number of men chooses one.
pub const BUCKETS: usize = 8;
/// The neurons of the first hidden layer. Each passes on its clamped value and its square.
pub const FIRST: usize = 32;
/// The neurons of the second.
pub const SECOND: usize = 32;

/// The binary places of an accumulator, and of a product. Both stay below 1, and so fit a byte.
pub const INPUT_BITS: u32 = 7;
/// The binary places of the first layer's weights, which are bytes too.
pub const FIRST_BITS: u32 = 6;
/// The binary places of a hidden neuron's value.
pub const HIDDEN_BITS: u32 = 12;
/// The binary places of the later weights.
pub const LATER_BITS: u32 = 10;

/// The most neurons of an accumulator.
pub const MAX_WIDTH: usize = 1024;

const LANES: usize = 16;
const HIDDEN_ONE: i32 = 1 << HIDDEN_BITS;

/// A number for each neuron of a hidden layer.
type Neurons<S> = [i32x16<S>; 2];

/// The bucket of a board with this many men.
#[inline(always)]
pub fn bucket(men: u32) -> usize {
    (men as usize - 1) / 4 % BUCKETS
}

/// A part of an accumulator: the first neurons of some pairs, then the second.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Sums(pub [[i16; PAIRS]; 2]);

/// The weights of four products in each neuron of the first layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Quad(pub [[i8; 4]; FIRST]);

/// One bucket's weights, other than its [`Quad`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    /// What each value of each tally adds to the first layer, with [`LATER_BITS`] places. They serve as its bias too.
    pub tallies: [[[i16; FIRST]; TALLY_VALUES]; TALLIES],
    /// From each first neuron to each second one: the weights of its value and of its square.
    pub second: [[[i16; 2]; SECOND]; FIRST],
    /// In the units of a value times a weight.
    pub second_bias: [i32; SECOND],
    /// The output's weights for each first neuron's value and square.
    pub skip: [[i16; 2]; FIRST],
    /// The output's weights for the second neurons.
    pub output: [i16; SECOND],
    /// Added to the output, which is in pawns. Only the sum matters; a whole vector keeps the size aligned.
    pub output_bias: [i32; LANES],
}

/// The product of each pair of neurons, once both are clamped.
#[inline(always)]
pub fn products<S: Simd>([first, second]: Pairs<S>) -> i16x32<S> {
    const TOP: i16 = (1 << INPUT_BITS) - 1;
    (first.max(0).min(TOP) * second.max(0).min(TOP)) >> INPUT_BITS
}

/// What the products add to the first layer. `accumulators` has the mover's first.
#[inline(always)]
pub fn weigh_products<S: Simd>(simd: S, accumulators: [&[Sums]; 2], weights: &[Quad]) -> Neurons<S> {
    let (mut quads, mut nonzero) = ([[0; LANES]; MAX_WIDTH / 4 / LANES], [0u64; MAX_WIDTH / 4 / 64]);
    let mut filled = 0;
    for accumulator in accumulators {
        for [low, high] in accumulator.as_chunks().0 {
            let bytes = products(low.load(simd)).saturating_narrow(products(high.load(simd))).bitcast::<i32x16<S>>();
            bytes.store_array(&mut quads[filled]);
            nonzero[filled / 4] |= bytes.simd_gt(0).to_bitmask() << (LANES * (filled % 4));
            filled += 1;
        }
    }
    // Most products are zero. Two sets of sums take turns, so that the others need not wait for the one before.
    let [mut sums, mut others] = [[i32x16::splat(simd, 0); 2]; 2];
    for ((mut nonzero, quads), weights) in nonzero.into_iter().zip(quads.as_chunks::<4>().0).zip(weights.chunks(64)) {
        while nonzero != 0 {
            let quad = nonzero.trailing_zeros() as usize;
            let inputs = i32x16::splat(simd, quads.as_flattened()[quad]).bitcast();
            for (sum, weights) in sums.iter_mut().zip(weights[quad].0.as_chunks::<LANES>().0) {
                *sum = add_byte_products(simd, *sum, inputs, i8x64::from_slice(simd, weights.as_flattened()));
            }
            (sums, others) = (others, sums);
            nonzero &= nonzero - 1;
        }
    }
    [sums[0] + others[0], sums[1] + others[1]]
}

impl Sums {
    /// The values, in registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Pairs<S> {
        [self.0[0].simd_into(simd), self.0[1].simd_into(simd)]
    }
}

impl Head {
    /// What the tallies add to the first layer.
    #[inline(always)]
    pub fn weigh_tallies<S: Simd>(&self, simd: S, tallies: [u8; TALLIES]) -> i16x32<S> {
        let mut sum = i16x32::splat(simd, 0);
        for (rows, tally) in self.tallies.iter().zip(tallies) {
            sum += i16x32::simd_from(simd, rows[usize::from(tally) % TALLY_VALUES]);
        }
        sum
    }

    /// The network's output in pawns, with [`HIDDEN_BITS`] plus [`LATER_BITS`] binary places.
    #[inline(always)]
    pub fn output<S: Simd>(&self, simd: S, of_products: Neurons<S>, of_tallies: i16x32<S>) -> i32 {
        let (mut output, mut activations) = (i32x16::simd_from(simd, self.output_bias), [[0; LANES]; 2]);
        for (half, of_tallies) in <[_; 2]>::from(of_tallies.widen()).into_iter().enumerate() {
            let sum = (of_products[half] >> (INPUT_BITS + FIRST_BITS - HIDDEN_BITS))
                + (of_tallies << (HIDDEN_BITS - LATER_BITS));
            let value = sum.max(-HIDDEN_ONE).min(HIDDEN_ONE);
            let value_and_square = value.max(0) | ((value * value) >> HIDDEN_BITS << 16);
            output += dot_pairs(simd, value_and_square, &self.skip, half);
            value_and_square.store_array(&mut activations[half]);
        }
        // Four sets of sums, so that a term need not wait for the one before.
        let mut sums = [[i32x16::splat(simd, 0); 4]; 2];
        for (activations, weights) in
            activations.as_flattened().as_chunks::<4>().0.iter().zip(self.second.as_chunks::<4>().0)
        {
            for (half, sums) in sums.iter_mut().enumerate() {
                for index in 0..4 {
                    sums[index] += dot_pairs(simd, i32x16::splat(simd, activations[index]), &weights[index], half);
                }
            }
        }
        let ([low, high], biases) = (sums, self.second_bias.as_chunks().0);
        let low = low[0] + low[1] + (low[2] + low[3]) + i32x16::simd_from(simd, biases[0]);
        let high = high[0] + high[1] + (high[2] + high[3]) + i32x16::simd_from(simd, biases[1]);
        let values = (low >> LATER_BITS).saturating_narrow(high >> LATER_BITS).max(0).min(HIDDEN_ONE as i16);
        (output + values.pairwise_dot_product(i16x32::simd_from(simd, self.output))).reduce_sum()
    }
}

/// Weighs the two 16-bit values in each lane by one half of some pairs of weights.
#[inline(always)]
fn dot_pairs<S: Simd>(simd: S, values: i32x16<S>, weights: &[[i16; 2]; 2 * LANES], half: usize) -> i32x16<S> {
    let weights = i16x32::from_slice(simd, weights.as_chunks::<LANES>().0[half].as_flattened());
    values.bitcast::<i16x32<S>>().pairwise_dot_product(weights)
}
