//! From the two accumulators to the score: the pairwise product and three small layers, all in integers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, i32x16};

use super::sums::{PAIRS, Pairs};
use super::tallies::{TALLIES, TALLY_VALUES};
use crate::platform::ShortSums;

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

/// The fours of both accumulators' products.
const MAX_QUADS: usize = MAX_WIDTH / 4;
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

/// Room for the products, in fours. Most fours are all zero, so only the others' places are listed and weighed.
#[derive(Zeroable)]
#[repr(align(64))]
pub struct Products {
    quads: [[i32; LANES]; MAX_QUADS / LANES],
    places: [u8; MAX_QUADS + 8],
}

/// For each byte: the places of its bits that are set, a byte each.
static SET_BITS: [u64; 256] = {
    let (mut places, mut byte) = ([0; 256], 1);
    while byte < 256 {
        places[byte] = places[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    places
};

impl Products {
    /// What the products add to the first layer. `accumulators` has the mover's first.
    ///
    /// A sum wraps at four times a neuron's range, which it seldom reaches. Training discourages that.
    #[inline(always)]
    pub fn weigh<S: Simd>(&mut self, simd: S, accumulators: [&[Sums]; 2], weights: &[Quad]) -> Neurons<S> {
        let (mut filled, mut count) = (0, 0);
        for accumulator in accumulators {
            for [low, high] in accumulator.as_chunks().0 {
                let bytes =
                    products(low.load(simd)).saturating_narrow(products(high.load(simd))).bitcast::<i32x16<S>>();
                bytes.store_array(&mut self.quads[filled]);
                for (half, nonzero) in (bytes.simd_gt(0).to_bitmask() as u16).to_le_bytes().into_iter().enumerate() {
                    let places =
                        SET_BITS[usize::from(nonzero)] + u64::from_le_bytes([(LANES * filled + 8 * half) as u8; 8]);
                    self.places[count % MAX_QUADS..][..8].copy_from_slice(&places.to_le_bytes());
                    count += nonzero.count_ones() as usize;
                }
                filled += 1;
            }
        }
        // Two sets of sums, so that a term need not wait for the one before.
        let [mut sums, mut others] = [[ShortSums::new(simd); 2]; 2];
        let (pairs, odd) = self.places[..count].as_chunks();
        for &[one, other] in pairs {
            self.add_quad(simd, &mut sums, one, weights);
            self.add_quad(simd, &mut others, other, weights);
        }
        if let &[last] = odd {
            self.add_quad(simd, &mut sums, last, weights);
        }
        [sums[0].total(simd, others[0]), sums[1].total(simd, others[1])]
    }

    #[inline(always)]
    fn add_quad<S: Simd>(&self, simd: S, sums: &mut [ShortSums<S>; 2], place: u8, weights: &[Quad]) {
        let inputs = i32x16::splat(simd, self.quads.as_flattened()[usize::from(place)]).bitcast();
        for (sum, weights) in sums.iter_mut().zip(weights[usize::from(place)].0.as_chunks::<LANES>().0) {
            sum.add(simd, inputs, i8x64::from_slice(simd, weights.as_flattened()));
        }
    }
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
        // Two sets of sums, so that a term need not wait for the one before.
        let mut sums = [[i32x16::splat(simd, 0); 2]; 2];
        for (activations, weights) in
            activations.as_flattened().as_chunks::<2>().0.iter().zip(self.second.as_chunks::<2>().0)
        {
            for (half, sums) in sums.iter_mut().enumerate() {
                for index in 0..2 {
                    sums[index] += dot_pairs(simd, i32x16::splat(simd, activations[index]), &weights[index], half);
                }
            }
        }
        let ([low, high], biases) = (sums, self.second_bias.as_chunks().0);
        let low = low[0] + low[1] + i32x16::simd_from(simd, biases[0]);
        let high = high[0] + high[1] + i32x16::simd_from(simd, biases[1]);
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
