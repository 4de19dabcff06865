//! How a gradient moves the weights: by Muon in the hidden layers' matrices, and by AdamW everywhere else.

use bytemuck::Zeroable;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use ferz::eval::nnue::features::INPUTS;

use super::matrix::{Matrix, add_product, add_transposed_product};
use super::model::{ROWS, Row, RowGradient, SLICE_WIDTH, Stack, shared_row};
use super::quantise::{BYTE_LIMIT, FIRST_ONE, INPUT_ONE, LATER_LIMIT};

const MOMENTUM: f32 = 0.9;
const SIZE_MOMENTUM: f32 = 0.99;
/// AdamW's epsilon for a batch of one. The noise in a sum grows with the root of its terms, and so does this.
const EPSILON: f32 = 5e-5;
/// Muon's odd polynomial, whose repeated use takes every singular value near 1 (Keller Jordan, 2024).
const NEWTON_SCHULZ: [f32; 3] = [3.4445, -4.775, 2.0315];
const NEWTON_SCHULZ_ROUNDS: usize = 6;
/// The columns of each matrix that Muon moves, and the rows that are multiplied at once.
const SIDE: usize = 32;

/// How one kind of weights learns.
#[derive(Clone, Copy)]
struct Rule {
    /// The factor on the learning rate.
    pace: f32,
    decay: f32,
    limit: f32,
}

const OTHER_ROWS: Rule = Rule { pace: 1.0, decay: 0.05, limit: BYTE_LIMIT as f32 / INPUT_ONE };
/// These decay faster, which leaves what the zones have in common to their shared row.
const ZONED_ROWS: Rule = Rule { decay: 0.15, ..OTHER_ROWS };
const FIRST_LAYER: Rule = Rule { pace: 0.4, decay: 0.25, limit: BYTE_LIMIT as f32 / FIRST_ONE };
const SECOND_LAYER: Rule = Rule { limit: LATER_LIMIT, ..FIRST_LAYER };
const TALLIES: Rule = Rule { pace: 0.6, decay: 0.15, limit: 1.0 };
const VECTORS: Rule = Rule { pace: 2.0, decay: 0.05, limit: LATER_LIMIT };

/// Some weights, with the running means of their slopes and of the slopes' squares.
pub type Learner<'a, T> = [&'a mut T; 3];

/// One step's settings.
#[derive(Clone, Copy)]
pub struct Optimiser {
    rate: f32,
    /// Makes up for means that started at zero.
    warmth: f32,
    /// Slopes much smaller than this move their weights less. That keeps rare inputs from wandering.
    epsilon: f32,
}

impl Optimiser {
    /// For a step, counted from 1, whose gradient is a sum over `batch` samples.
    pub fn new(rate: f32, step: u64, batch: usize) -> Self {
        let filled = |momentum: f32| 1.0 - momentum.powf(step as f32);
        Self { rate, warmth: filled(SIZE_MOMENTUM).sqrt() / filled(MOMENTUM), epsilon: EPSILON * (batch as f32).sqrt() }
    }

    /// Takes a step in one slice of the input layer, and zeroes its gradient, which counts in `unit`s.
    #[simd]
    pub fn step_slice<S: Simd>(self, _simd: S, slice: Learner<'_, [Row]>, gradient: &mut [RowGradient], unit: f32) {
        let [weights, means, squares] = slice.map(bytemuck::cast_slice_mut::<_, [f32; SLICE_WIDTH]>);
        let gradient: &mut [[i32; SLICE_WIDTH]] = bytemuck::cast_slice_mut(gradient);
        for row in 0..ROWS {
            let (sums, mut slopes) = (std::mem::replace(&mut gradient[row], Zeroable::zeroed()), [0.0; SLICE_WIDTH]);
            slopes.iter_mut().zip(&sums).for_each(|(slope, &sum)| *slope = unit * sum as f32);
            let shared = shared_row(row).filter(|_| row < INPUTS);
            if let Some(shared) = shared {
                gradient[shared].iter_mut().zip(&sums).for_each(|(total, sum)| *total += sum);
            }
            self.adam(
                if shared.is_some() { ZONED_ROWS } else { OTHER_ROWS },
                [&mut weights[row], &mut means[row], &mut squares[row]],
                &slopes,
            );
        }
    }

    /// Takes a step in one bucket's layers.
    #[simd]
    pub fn step_stack<S: Simd>(self, simd: S, stack: Learner<'_, Stack>, gradient: &mut Stack) {
        let [weights, means, squares] = stack.map(Stack::parts);
        let slopes = gradient.parts();
        self.muon(simd, FIRST_LAYER, weights.first, means.first, slopes.first);
        self.muon(simd, SECOND_LAYER, weights.second, means.second, slopes.second);
        self.adam(TALLIES, [weights.tallies, means.tallies, squares.tallies], slopes.tallies);
        self.adam(VECTORS, [weights.vectors, means.vectors, squares.vectors], slopes.vectors);
    }

    #[inline(always)]
    fn adam(self, rule: Rule, [weights, means, squares]: Learner<'_, [f32]>, slopes: &[f32]) {
        for (((weight, mean), square), &slope) in weights.iter_mut().zip(means).zip(squares).zip(slopes) {
            *mean = follow(*mean, slope, MOMENTUM);
            *square = follow(*square, slope * slope, SIZE_MOMENTUM);
            self.descend(rule, weight, self.warmth * *mean / (square.sqrt() + self.epsilon));
        }
    }

    /// Moves a matrix equally far in all directions that its gradient has. It uses up `slopes`.
    #[inline(always)]
    fn muon<S: Simd>(self, simd: S, rule: Rule, weights: &mut [f32], means: &mut [f32], slopes: &mut [f32]) {
        for (mean, slope) in means.iter_mut().zip(&mut *slopes) {
            *mean = follow(*mean, *slope, MOMENTUM);
            *slope = follow(*mean, *slope, MOMENTUM);
        }
        orthogonalise(simd, bytemuck::cast_slice_mut(slopes));
        let to_unit_size = ((slopes.len() / SIDE) as f32).sqrt();
        weights.iter_mut().zip(slopes).for_each(|(weight, slope)| self.descend(rule, weight, to_unit_size * *slope));
    }

    #[inline(always)]
    fn descend(self, rule: Rule, weight: &mut f32, direction: f32) {
        let moved = *weight - self.rate * rule.pace * (direction + rule.decay * *weight);
        *weight = flushed(moved).max(-rule.limit).min(rule.limit);
    }
}

/// Makes the columns of a tall matrix, given in square blocks, nearly orthonormal.
#[inline(always)]
fn orthogonalise<S: Simd>(simd: S, blocks: &mut [Matrix<SIDE, SIDE>]) {
    let [linear, cubic, quintic] = NEWTON_SCHULZ;
    let numbers = blocks.as_flattened_mut().as_flattened_mut();
    let length = numbers.iter().map(|number| number * number).sum::<f32>().sqrt() + 1e-12;
    numbers.iter_mut().for_each(|number| *number /= length);
    for _ in 0..NEWTON_SCHULZ_ROUNDS {
        let (mut gram, mut factor) = (Matrix::zeroed(), Matrix::<SIDE, SIDE>::zeroed());
        for block in &*blocks {
            add_transposed_product(simd, &mut gram, block, block);
        }
        add_product(simd, &mut factor, &gram, &gram);
        for (index, (factor, gram)) in factor.iter_mut().zip(&gram).enumerate() {
            factor.iter_mut().zip(gram).for_each(|(factor, gram)| *factor = quintic * *factor + cubic * gram);
            factor[index] += linear;
        }
        for block in &mut *blocks {
            let old = std::mem::take(block);
            add_product(simd, block, &old, &factor);
        }
    }
}

/// A running mean after one more value.
#[inline(always)]
fn follow(mean: f32, value: f32, momentum: f32) -> f32 {
    flushed(momentum * mean + (1.0 - momentum) * value)
}

/// The numbers of rare inputs decay towards subnormal ones, which are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-15 { 0.0 } else { value }
}
