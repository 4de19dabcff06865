//! One step of training, on any number of threads: first each takes whole chunks, then whole slices.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ferz::eval::nnue::layers;
use rayon::prelude::*;

#[cfg(test)]
mod tests;

use super::checkpoint::State;
use super::chunk::{CHUNK, Chunk};
use super::hidden::{Prepared, Totals};
use super::model::{ROWS, RowGradient, Stack, Tile};
use super::optimiser::Optimiser;
use super::quantise;
use crate::record::Label;

/// The root mean square of an accumulator's gradient, in its byte. Most are zero, and a few are huge.
const GRADIENT_SIZE: f64 = 2.5;

/// The weight of a penalty that keeps most quads of products at zero, so that the engine can skip them.
const SPARSITY: f32 = 6e-6;

pub struct Trainer {
    pub state: State,
    /// By slice: the input layer, rounded.
    tiles: Vec<Vec<Tile>>,
    /// By slice: the input layer's gradient, zero between steps.
    gradients: Vec<Vec<RowGradient>>,
    chunks: Vec<Chunk>,
}

impl Trainer {
    pub fn new(state: State) -> Self {
        let tiles = state.weights.rounded_slices();
        Self { gradients: vec![bytemuck::zeroed_vec(ROWS); tiles.len()], tiles, state, chunks: Vec::new() }
    }

    /// Learns from a batch that is sorted by the number of men. Returns its mean loss.
    pub fn step(&mut self, batch: &[Label], rate: f32) -> f64 {
        let (used, Totals { loss, squares }) = self.pass_chunks(batch, SPARSITY);
        let State { progress, weights, means, squares: sizes } = &mut self.state;
        progress.steps += 1;
        progress.samples += batch.len() as u64;
        let (chunks, unit) = (&mut self.chunks[..used], progress.gradient_unit as f32);
        let optimiser = Optimiser::new(rate, progress.steps, batch.len());

        (&mut weights.slices, &mut means.slices, &mut sizes.slices, &mut self.gradients, &mut self.tiles)
            .into_par_iter()
            .enumerate()
            .for_each(|(slice, (weights, means, sizes, gradient, tiles))| {
                dispatch!(Level::new(), simd => {
                    chunks.iter().for_each(|chunk| chunk.backward(simd, slice, gradient));
                    optimiser.step_slice(simd, [weights, means, sizes], gradient, unit);
                    quantise::round_slice(simd, weights, tiles);
                });
            });
        for chunks in chunks.chunk_by_mut(|one, other| one.bucket == other.bucket) {
            let bucket = chunks[0].bucket;
            let stack = [&mut weights.stacks[bucket], &mut means.stacks[bucket], &mut sizes.stacks[bucket]];
            dispatch!(Level::new(), simd => optimiser.step_stack(simd, stack, gather(simd, chunks)));
        }
        let size = (squares / (2 * weights.width() * batch.len()) as f64).sqrt();
        progress.gradient_unit *= (size / GRADIENT_SIZE).clamp(0.1, 10.0);
        loss / batch.len() as f64
    }

    /// Takes a batch forwards, and back as far as the accumulators. Returns the number of chunks that it fills.
    fn pass_chunks(&mut self, batch: &[Label], sparsity: f32) -> (usize, Totals) {
        let buckets = batch.chunk_by(|one, other| layers::bucket(one.men_count()) == layers::bucket(other.men_count()));
        let parts = Vec::from_iter(buckets.flat_map(|all| all.chunks(all.len().div_ceil(all.len().div_ceil(CHUNK)))));
        self.chunks.resize_with(parts.len().max(self.chunks.len()), || Chunk::new(self.tiles.len()));
        let (chunks, level) = (&mut self.chunks[..parts.len()], Level::new());

        chunks
            .par_iter_mut()
            .zip(&parts)
            .for_each(|(chunk, labels)| dispatch!(level, simd => chunk.fill(simd, labels)));
        for (slice, tiles) in self.tiles.iter().enumerate() {
            chunks.par_iter_mut().for_each(|chunk| dispatch!(level, simd => chunk.forward(simd, slice, tiles)));
        }
        let (stacks, unit) = (&self.state.weights.stacks, self.state.progress.gradient_unit as f32);
        let stacks: Vec<_> =
            stacks.par_iter().map(|stack| dispatch!(level, simd => Prepared::new(simd, stack, sparsity))).collect();
        let pass =
            |chunk: &mut Chunk| dispatch!(level, simd => chunk.pass_hidden_layers(simd, &stacks[chunk.bucket], unit));
        (parts.len(), chunks.par_iter_mut().map(pass).collect::<Vec<_>>().into_iter().sum())
    }
}

/// Adds up the gradients of one bucket's chunks, in the first of them.
#[simd]
fn gather<S: Simd>(_simd: S, chunks: &mut [Chunk]) -> &mut Stack {
    let (first, others) = chunks.split_first_mut().expect("a bucket has a chunk");
    for other in others {
        for (sums, terms) in first.gradient.numbers().into_iter().zip(other.gradient.numbers()) {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += *term);
        }
    }
    &mut first.gradient
}
