//! AdamW, and the checkpoint that holds its state.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fearless_simd::{Level, dispatch};

use super::model::{self, Model};

const MOMENTUM: f32 = 0.9;
const SIZE_MOMENTUM: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.01;
/// Gradients are sums over a batch, so this is far below any that matters.
const EPSILON: f32 = 1e-5;

pub struct Optimiser {
    pub model: Model,
    pub steps: u64,
    mean: Model,
    mean_square: Model,
}

impl Optimiser {
    pub fn new(model: Model) -> Self {
        Self { mean: Model::zeroed(model.width()), mean_square: Model::zeroed(model.width()), model, steps: 0 }
    }

    /// Moves the weights against the sum of `gradients`, and zeroes those.
    pub fn step(&mut self, gradients: &mut [&mut Model], rate: f32) {
        self.steps += 1;
        let warmed_up = |momentum: f32| 1.0 - momentum.powf(self.steps as f32);
        let stride = rate * warmed_up(SIZE_MOMENTUM).sqrt() / warmed_up(MOMENTUM);
        dispatch!(Level::new(), _ => {
            for (slice, rows) in self.model.0.iter_mut().enumerate() {
                for (row, weights) in rows.iter_mut().enumerate() {
                    let mut slopes = [0.0; model::SLICE_WIDTH];
                    for gradient in &mut *gradients {
                        for (slope, part) in slopes.iter_mut().zip(&mut gradient.0[slice][row].0) {
                            *slope += std::mem::take(part);
                        }
                    }
                    let (means, squares) = (&mut self.mean.0[slice][row].0, &mut self.mean_square.0[slice][row].0);
                    let limit = model::limit_of(row);
                    for (((weight, mean), square), slope) in weights.0.iter_mut().zip(means).zip(squares).zip(slopes) {
                        *mean = flushed(MOMENTUM * *mean + (1.0 - MOMENTUM) * slope);
                        *square = flushed(SIZE_MOMENTUM * *square + (1.0 - SIZE_MOMENTUM) * slope * slope);
                        let moved = *weight * (1.0 - rate * WEIGHT_DECAY) - stride * *mean / (square.sqrt() + EPSILON);
                        *weight = moved.max(-limit).min(limit);
                    }
                }
            }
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
        Ok(())
    }
}

/// The averages of rare features decay towards subnormal numbers, which are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}
