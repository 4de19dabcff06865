//! A chunk's way from its accumulators to the loss and back, a block of examples at a time.

use std::f32::consts::GOLDEN_RATIO;

use bytemuck::Zeroable;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use ferz::eval::nnue::layers::{self, FIRST, SECOND};
use ferz::eval::nnue::sums::Packed;
use ferz::eval::nnue::tallies::TALLY_VALUES;

use super::chunk::{Chunk, Example};
use super::loss::loss;
use super::matrix::{Matrix, add_product, add_transposed_product, transposed};
use super::model::{FirstWeights, Head, SLICE_PRODUCTS, Stack, Tile};
use super::quantise::{BYTE_LIMIT, FIRST_ONE, INPUT_ONE, load, to_bytes, to_floats};

const BLOCK: usize = 32;
/// Below this sum, a quad's penalty grows in proportion. Above it, ever more slowly.
const FAINT_QUAD: f32 = 0.03;
/// The engine's sums in the first layer wrap at 4, so they are pulled back this hard from beyond that size.
const RESTRAINT: f32 = 0.003;
const LARGEST_FREE_SUM: f32 = 2.5;

/// One bucket's weights in the forms that the passes want. The first layer's are rounded, as the engine's will be.
pub struct Prepared {
    first: Vec<FirstWeights>,
    first_back: Vec<[Aligned<Matrix<FIRST, SLICE_PRODUCTS>>; 2]>,
    head: Head,
    /// The weight of the quads' penalty in the loss.
    sparsity: f32,
    second_back: Aligned<Matrix<SECOND, { 2 * FIRST }>>,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Aligned<T>(T);

impl Prepared {
    #[simd]
    pub fn new<S: Simd>(_simd: S, stack: &Stack, sparsity: f32) -> Self {
        let mut first = stack.first.clone();
        for weight in bytemuck::cast_slice_mut::<_, f32>(&mut first) {
            *weight = (*weight * FIRST_ONE).round_ties_even() / FIRST_ONE;
        }
        let first_back = first.iter().map(|slice| slice.0.each_ref().map(transposed).map(Aligned)).collect();
        Self { first, first_back, head: stack.head, sparsity, second_back: Aligned(transposed(&stack.head.second)) }
    }
}

/// What some examples added up to.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub loss: f64,
    /// The squares of the accumulators' gradients, in the unit in which they were rounded.
    pub squares: f64,
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self { loss: a.loss + b.loss, squares: a.squares + b.squares })
    }
}

type Products = Aligned<Matrix<BLOCK, SLICE_PRODUCTS>>;

impl Chunk {
    /// Turns the accumulators into their gradients, as multiples of `unit`, and finds that of the later layers.
    #[simd]
    pub fn pass_hidden_layers<S: Simd>(&mut self, simd: S, weights: &Prepared, unit: f32) -> Totals {
        self.gradient.numbers().into_iter().for_each(|numbers| numbers.fill(0.0));
        let mut products: Vec<[Products; 2]> = bytemuck::zeroed_vec(self.tiles.len());
        let mut totals = Totals::default();
        for (block, examples) in self.examples.chunks(BLOCK).enumerate() {
            let mut first = Aligned([[0.0; FIRST]; BLOCK]);
            for (sums, example) in first.0.iter_mut().zip(examples) {
                for (rows, tally) in weights.head.tallies.iter().zip(example.tallies) {
                    add(simd, sums, &rows[usize::from(tally) % TALLY_VALUES]);
                }
            }
            for ((tiles, products), weights) in self.tiles.iter().zip(&mut products).zip(&weights.first) {
                for (view, products) in products.iter_mut().enumerate() {
                    multiply_pairs(simd, &tiles.as_chunks().0[block], view, products);
                    add_product(simd, &mut first.0, &products.0, &weights.0[view]);
                }
            }
            let (by_first, loss) = pass_head(simd, weights, &first.0, examples, &mut self.gradient.head);
            totals.loss += loss;
            for (slopes, example) in by_first.0.iter().zip(examples) {
                for (rows, tally) in self.gradient.head.tallies.iter_mut().zip(example.tallies) {
                    add(simd, &mut rows[usize::from(tally) % TALLY_VALUES], slopes);
                }
            }
            for (slice, tiles) in self.tiles.iter_mut().enumerate() {
                for (view, products) in products[slice].iter_mut().enumerate() {
                    add_transposed_product(simd, &mut self.gradient.first[slice].0[view], &products.0, &by_first.0);
                    penalise(products, weights.sparsity);
                    add_product(simd, &mut products.0, &by_first.0, &weights.first_back[slice][view].0);
                    let tiles = &mut tiles.as_chunks_mut().0[block];
                    totals.squares += f64::from(spread_to_pairs(simd, products, unit, tiles, view));
                }
            }
        }
        totals
    }
}

#[inline(always)]
fn multiply_pairs<S: Simd>(simd: S, tiles: &[[Tile; 2]; BLOCK], view: usize, products: &mut Products) {
    for (tiles, products) in tiles.iter().zip(&mut products.0) {
        for (packed, products) in tiles[view].iter().zip(products.as_chunks_mut::<16>().0.as_chunks_mut::<2>().0) {
            for (product, place) in to_floats(layers::products(packed.unpack(simd))).into_iter().zip(products) {
                (product * (1.0 / INPUT_ONE)).store_array(place);
            }
        }
    }
}

/// Replaces the products by the slopes of their penalty: `sparsity` times the logarithm of each quad's sum.
#[inline(always)]
fn penalise(products: &mut Products, sparsity: f32) {
    for quad in products.0.as_flattened_mut().as_chunks_mut::<4>().0 {
        *quad = [sparsity / (FAINT_QUAD + (quad[0] + quad[1]) + (quad[2] + quad[3])); 4];
    }
}

/// Replaces each pair of neurons by its gradients, given that of its product. Returns the sum of their squares.
#[inline(always)]
fn spread_to_pairs<S: Simd>(
    simd: S,
    by_products: &Products,
    unit: f32,
    tiles: &mut [[Tile; 2]; BLOCK],
    view: usize,
) -> f32 {
    let (mut squares, scale) = (f32x16::splat(simd, 0.0), 1.0 / (unit * INPUT_ONE));
    for (index, (tiles, by_products)) in tiles.iter_mut().zip(&by_products.0).enumerate() {
        // Each example rounds at another threshold, so that small gradients still count on average.
        let dither = 0.98 * ((index as f32 * GOLDEN_RATIO).fract() - 0.5);
        for (packed, by_products) in tiles[view].iter_mut().zip(by_products.as_chunks().0) {
            let (values, by_products) = (packed.unpack(simd), load(simd, by_products));
            let mut gradients = values;
            for (neuron, gradient) in gradients.iter_mut().enumerate() {
                let is_unclamped = values[neuron].simd_gt(0) & values[neuron].simd_lt(BYTE_LIMIT);
                let partners = to_floats(is_unclamped.select(values[1 - neuron], SimdInto::simd_into(0, simd)));
                let exact = [partners[0] * (by_products[0] * scale), partners[1] * (by_products[1] * scale)];
                squares += exact[0].mul_add(exact[0], exact[1] * exact[1]);
                *gradient = to_bytes([exact[0] + dither, exact[1] + dither]);
            }
            *packed = Packed::new(gradients);
        }
    }
    squares.reduce_sum()
}

/// From the first layer's sums to the loss and back. Returns the loss's slopes by those sums, and the loss.
#[inline(always)]
fn pass_head<S: Simd>(
    simd: S,
    weights: &Prepared,
    first: &Matrix<BLOCK, FIRST>,
    examples: &[Example],
    gradient: &mut Head,
) -> (Aligned<Matrix<BLOCK, FIRST>>, f64) {
    let head = &weights.head;
    let mut activations = Aligned([[0.0; 2 * FIRST]; BLOCK]);
    for (activations, sums) in activations.0.iter_mut().zip(first) {
        for (neuron, &sum) in sums.iter().enumerate() {
            (activations[neuron], activations[FIRST + neuron]) = (sum.clamp(0.0, 1.0), (sum * sum).min(1.0));
        }
    }
    let mut second = Aligned([head.vectors.second_bias; BLOCK]);
    add_product(simd, &mut second.0, &activations.0, &head.second);
    second.0.as_flattened_mut().iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));

    let (mut slopes, mut total) = ([0.0; BLOCK], 0.0);
    for (index, example) in examples.iter().enumerate() {
        let output =
            dot(simd, &second.0[index], &head.vectors.output) + dot(simd, &activations.0[index], &head.vectors.skip);
        let (loss, slope) = loss(example.material + head.vectors.output_bias[0] + output, example.target);
        (total, slopes[index]) = (total + f64::from(loss), slope);
    }

    let (mut by_second, mut by_activations) = (Aligned([[0.0; SECOND]; BLOCK]), Aligned([[0.0; 2 * FIRST]; BLOCK]));
    for (index, slope) in slopes.into_iter().enumerate() {
        gradient.vectors.output_bias[0] += slope;
        for (neuron, &value) in second.0[index].iter().enumerate() {
            by_second.0[index][neuron] = slope * head.vectors.output[neuron] * is_between(value, 0.0, 1.0);
            gradient.vectors.output[neuron] += slope * value;
            gradient.vectors.second_bias[neuron] += by_second.0[index][neuron];
        }
        for (neuron, &value) in activations.0[index].iter().enumerate() {
            by_activations.0[index][neuron] = slope * head.vectors.skip[neuron];
            gradient.vectors.skip[neuron] += slope * value;
        }
    }
    add_transposed_product(simd, &mut gradient.second, &activations.0, &by_second.0);
    add_product(simd, &mut by_activations.0, &by_second.0, &weights.second_back.0);

    let mut by_first = Aligned([[0.0; FIRST]; BLOCK]);
    for ((by_first, by_activations), sums) in by_first.0.iter_mut().zip(&by_activations.0).zip(first) {
        for (neuron, &sum) in sums.iter().enumerate() {
            by_first[neuron] = by_activations[neuron] * is_between(sum, 0.0, 1.0)
                + by_activations[FIRST + neuron] * 2.0 * sum * is_between(sum, -1.0, 1.0)
                + RESTRAINT * (sum - sum.clamp(-LARGEST_FREE_SUM, LARGEST_FREE_SUM));
        }
    }
    (by_first, total)
}

#[inline(always)]
fn add<S: Simd, const N: usize>(simd: S, sums: &mut [f32; N], terms: &[f32; N]) {
    for (sum, &term) in sums.as_chunks_mut().0.iter_mut().zip(terms.as_chunks().0) {
        (f32x16::simd_from(simd, *sum) + f32x16::simd_from(simd, term)).store_array(sum);
    }
}

/// 1 or 0.
#[inline(always)]
fn is_between(value: f32, low: f32, high: f32) -> f32 {
    if (low < value) & (value < high) { 1.0 } else { 0.0 }
}

#[inline(always)]
fn dot<S: Simd, const N: usize>(simd: S, left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (&left, &right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        sum = f32x16::simd_from(simd, left).mul_add(f32x16::simd_from(simd, right), sum);
    }
    sum.reduce_sum()
}
