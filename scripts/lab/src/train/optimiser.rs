//! AdamW, and the checkpoint that holds its state.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ferz::eval::nnue::features::{FEATURES, PLACEMENTS};

use super::model::{self, FixedSlice, Model, Row, SHARED_ROWS, Slice};
use super::{in_parallel, kernels};

const MOMENTUM: f32 = 0.9;
const SIZE_MOMENTUM: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;
/// A zone departs from the shared weights only as far as its samples insist.
const ZONE_DECAY: f32 = 0.1;
/// Gradients are sums over a batch, so this is far below any that matters.
const EPSILON: f32 = 1e-5;

pub struct Optimiser {
    pub model: Model,
    /// The model's input layer, rounded.
    pub inputs: Vec<FixedSlice>,
    pub steps: u64,
    mean: Model,
    mean_square: Model,
}

impl Optimiser {
    pub fn new(model: Model) -> Self {
        Self {
            mean: Model::zeroed(model.width()),
            mean_square: Model::zeroed(model.width()),
            inputs: model.round_inputs(),
            model,
            steps: 0,
        }
    }

    /// Moves the weights against the sum of `gradients`, with a thread for each, and zeroes those.
    pub fn step(&mut self, gradients: Vec<&mut Model>, rate: f32) {
        self.steps += 1;
        let warmed_up = |momentum: f32| 1.0 - momentum.powf(self.steps as f32);
        let stride = rate * warmed_up(SIZE_MOMENTUM).sqrt() / warmed_up(MOMENTUM);
        let slices_each = self.inputs.len().div_ceil(gradients.len());
        let mut gradients = Vec::from_iter(gradients.into_iter().map(|gradient| gradient.0.iter_mut()));
        let averages = self.mean.0.iter_mut().zip(&mut self.mean_square.0);
        let mut states = Vec::new();
        for ((weights, inputs), (mean, mean_square)) in self.model.0.iter_mut().zip(&mut self.inputs).zip(averages) {
            let gradients = gradients.iter_mut().filter_map(Iterator::next).collect();
            states.push(SliceState { weights, inputs, mean, mean_square, gradients });
        }
        in_parallel(states.chunks_mut(slices_each), |states| {
            states.iter_mut().for_each(|state| dispatch!(Level::new(), simd => state.step(simd, rate, stride)));
        });
    }

    fn parts(&mut self) -> [&mut [u8]; 4] {
        let [model, mean, mean_square] = [&mut self.model, &mut self.mean, &mut self.mean_square];
        [
            bytemuck::bytes_of_mut(&mut self.steps),
            bytemuck::cast_slice_mut(model.numbers()),
            bytemuck::cast_slice_mut(mean.numbers()),
            bytemuck::cast_slice_mut(mean_square.numbers()),
        ]
    }

    pub fn checkpoint(&mut self) -> Vec<u8> {
        self.parts().concat()
    }

    pub fn restore(&mut self, path: &Path) -> Result<()> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(bytes.len() == self.checkpoint().len(), "{} is damaged, or of another width", path.display());
        let mut rest = &bytes[..];
        for part in self.parts() {
            part.copy_from_slice(rest.split_off(..part.len()).expect("the lengths are equal"));
        }
        self.inputs = self.model.round_inputs();
        Ok(())
    }
}

/// All that one step reads and writes of one slice.
struct SliceState<'a> {
    weights: &'a mut Slice,
    inputs: &'a mut FixedSlice,
    mean: &'a mut Slice,
    mean_square: &'a mut Slice,
    gradients: Vec<&'a mut Slice>,
}

impl SliceState<'_> {
    #[simd]
    fn step<S: Simd>(&mut self, simd: S, rate: f32, stride: f32) {
        for row in 0..self.weights.len() {
            let mut slopes = Row::zeroed();
            for gradient in &mut self.gradients {
                add(&mut slopes, &std::mem::replace(&mut gradient[row], Row::zeroed()));
            }
            let is_of_a_zone = row < FEATURES;
            if is_of_a_zone {
                add(&mut self.gradients[0][SHARED_ROWS + row % PLACEMENTS], &slopes);
            }
            let kept = 1.0 - rate * if is_of_a_zone { ZONE_DECAY } else { WEIGHT_DECAY };
            let (means, squares, limit) = (&mut self.mean[row].0, &mut self.mean_square[row].0, model::limit_of(row));
            for (((weight, mean), square), slope) in
                self.weights[row].0.iter_mut().zip(means).zip(squares).zip(slopes.0)
            {
                *mean = flushed(MOMENTUM * *mean + (1.0 - MOMENTUM) * slope);
                *square = flushed(SIZE_MOMENTUM * *square + (1.0 - SIZE_MOMENTUM) * slope * slope);
                *weight = (*weight * kept - stride * *mean / (square.sqrt() + EPSILON)).max(-limit).min(limit);
            }
        }
        kernels::round_inputs(simd, self.weights, self.inputs);
    }
}

#[inline(always)]
fn add(sum: &mut Row, term: &Row) {
    for (sum, term) in sum.0.iter_mut().zip(term.0) {
        *sum += term;
    }
}

/// The averages of rare features decay towards subnormal numbers, which are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}
