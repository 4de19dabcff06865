//! The forward and the backward pass over a batch, a chunk of samples and a slice of neurons at a time.
//!
//! Speed here is a matter of bytes moved, so the input layer works in 16 bits both ways. Forwards that is the very
//! rounding that the engine will use. Backwards each chunk's gradient is summed in fixed point, scaled to fit.

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ferz::eval::nnue::features::KING_ZONES;

use super::kernels;
use super::model::{FixedRow, FixedSlice, Model, OUTPUT_BIAS_ROW, OUTPUT_ROWS, SLICE_WIDTH, Slice};
use super::sample::{Example, Sample, sigmoid};

/// The samples that share one walk over the weights. More would push their activations out of the cache.
const CHUNK: usize = 2048;
/// A chunk's gradient saturates only at this many times the size that random signs would give a neuron that is fully on.
const HEADROOM: f32 = 2.0;

/// One thread's working memory.
pub struct Passes {
    pub gradient: Model,
    /// One slice's gradient over one chunk.
    fixed_gradient: Box<FixedSlice>,
    examples: Vec<Example>,
    /// For each slice and example, both sides' clamped accumulators.
    activations: Vec<Vec<[FixedRow; 2]>>,
    /// Each example's logit; later the slope of its loss by that logit.
    outputs: Vec<f32>,
}

impl Passes {
    pub fn new(width: usize) -> Self {
        Self {
            gradient: Model::zeroed(width),
            fixed_gradient: bytemuck::zeroed_box(),
            examples: Vec::new(),
            activations: vec![vec![[FixedRow::zeroed(); 2]; CHUNK]; width / SLICE_WIDTH],
            outputs: Vec::new(),
        }
    }

    /// The summed squared error of the predicted results. `inputs` is the model's rounded input layer.
    pub fn loss(&mut self, model: &Model, inputs: &[FixedSlice], samples: &[Sample]) -> f64 {
        dispatch!(Level::new(), simd => self.run(simd, model, inputs, samples, false))
    }

    /// The same, and it adds the loss's gradient to `self.gradient`.
    pub fn learn(&mut self, model: &Model, inputs: &[FixedSlice], samples: &[Sample]) -> f64 {
        dispatch!(Level::new(), simd => self.run(simd, model, inputs, samples, true))
    }

    fn run<S: Simd>(&mut self, simd: S, model: &Model, inputs: &[FixedSlice], samples: &[Sample], learns: bool) -> f64 {
        let mut loss = 0.0;
        for chunk in samples.chunks(CHUNK) {
            self.forward(simd, model, inputs, chunk);
            loss += self.compare();
            if learns {
                self.backward(simd, model, chunk);
            }
        }
        loss
    }

    #[simd]
    fn forward<S: Simd>(&mut self, simd: S, model: &Model, inputs: &[FixedSlice], samples: &[Sample]) {
        self.examples.resize_with(samples.len(), Example::zeroed);
        self.outputs.clear();
        for (sample, example) in samples.iter().zip(&mut self.examples) {
            sample.unpack(example);
            self.outputs.push(example.material + model.0[0][OUTPUT_BIAS_ROW].0[example.bucket]);
        }
        for ((slice, inputs), activations) in model.0.iter().zip(inputs).zip(&mut self.activations) {
            for ((example, activations), output) in self.examples.iter().zip(activations).zip(&mut self.outputs) {
                *output += kernels::forward(simd, slice, inputs, example, activations);
            }
        }
    }

    /// Turns the logits into slopes, and returns the loss.
    fn compare(&mut self) -> f64 {
        let mut loss = 0.0;
        for (output, example) in self.outputs.iter_mut().zip(&self.examples) {
            let prediction = sigmoid(*output);
            let error = prediction - example.target;
            *output = 2.0 * error * prediction * (1.0 - prediction);
            loss += f64::from(error * error);
        }
        loss
    }

    #[simd]
    fn backward<S: Simd>(&mut self, simd: S, model: &Model, samples: &[Sample]) {
        let mut is_used = [false; KING_ZONES];
        samples.iter().flat_map(Sample::views).for_each(|view| is_used[view.zone()] = true);
        for (example, slope) in self.examples.iter().zip(&self.outputs) {
            self.gradient.0[0][OUTPUT_BIAS_ROW].0[example.bucket] += slope;
        }
        let slopes_length = self.outputs.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        for ((slice, gradient), activations) in model.0.iter().zip(&mut self.gradient.0).zip(&self.activations) {
            // The square doubles a slope, and so does a row that both sides use.
            let unit = (4.0 * HEADROOM * largest_output_weight(slice) * slopes_length).max(1e-12) / f32::from(i16::MAX);
            let mut sums = kernels::Gradient { floating: gradient, fixed: &mut self.fixed_gradient, unit };
            for ((example, activations), &slope) in self.examples.iter().zip(activations).zip(&self.outputs) {
                sums.add(simd, slice, example, activations, slope);
            }
            for zone in (0..KING_ZONES).filter(|&zone| is_used[zone]) {
                sums.finish(zone);
            }
        }
    }
}

#[inline(always)]
fn largest_output_weight(slice: &Slice) -> f32 {
    slice[OUTPUT_ROWS..OUTPUT_BIAS_ROW]
        .iter()
        .flat_map(|row| row.0)
        .fold(0.0, |largest, weight| weight.abs().max(largest))
}

#[cfg(test)]
mod tests {
    use ferz::chess::Position;
    use ferz::eval::nnue::{LOGIT_PER_PAWN, Network};
    use ferz::eval::{Evaluation, Evaluator, Score, material};
    use rand::SeedableRng;

    use super::*;
    use crate::Random;
    use crate::train::model::{INPUT_SCALE, SHARED_ROWS};

    fn positions() -> impl Iterator<Item = Position> {
        ferz::bench::POSITIONS.iter().map(|fen| fen.parse().unwrap())
    }

    fn shipped_model() -> Model {
        let weights = Network::default().weights();
        let mut model = Model::zeroed(weights.input[0].len());
        model.adopt(&weights);
        assert_eq!(model.quantised(), weights);
        model
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        // The smallest step that the rounded input layer notices.
        const STEP: f32 = 1.0 / INPUT_SCALE;
        let samples: Vec<_> = positions().map(|position| Sample::new(&position, 150)).collect();
        let mut model = Model::random(128, &mut Random::seed_from_u64(7));
        // Large enough for some neurons to saturate.
        model.numbers().iter_mut().for_each(|weight| *weight *= 4.0);
        let mut passes = Passes::new(128);
        passes.learn(&model, &model.round_inputs(), &samples);
        let gradient = passes.gradient.numbers().to_vec();

        let output_bias = OUTPUT_BIAS_ROW * SLICE_WIDTH + 7;
        // The optimiser derives the gradient of the shared rows.
        let own = (0..SHARED_ROWS * SLICE_WIDTH).step_by(97).filter(|&index| gradient[index] != 0.0);
        let indices: Vec<_> = own.chain([output_bias]).collect();
        assert!(indices.iter().filter(|&&index| gradient[index].abs() > 0.002).count() > 100);
        let mut misses = 0;
        for &index in &indices {
            let mut loss_at = |step: f32| {
                let weight = model.numbers()[index];
                model.numbers()[index] += step;
                let loss = passes.loss(&model, &model.round_inputs(), &samples);
                model.numbers()[index] = weight;
                loss as f32
            };
            let slope = (loss_at(STEP) - loss_at(-STEP)) / (2.0 * STEP);
            misses += usize::from((slope - gradient[index]).abs() > 0.0002 + 0.01 * slope.abs());
        }
        // A step may cross the clamp's corner, where there is no slope.
        assert!(misses <= 3, "{misses} of {} slopes differ", indices.len());
    }

    #[test]
    fn the_engine_scores_as_the_trainer_does() {
        let model = shipped_model();
        let inputs = model.round_inputs();
        let mut passes = Passes::new(model.width());
        let mut evaluator = Evaluator::new(Evaluation::Full, &Network::default());
        for position in positions().flat_map(|position| [position, position.after_pass()]) {
            let samples = [Sample::new(&position, 0)];
            dispatch!(Level::new(), simd => passes.forward(simd, &model, &inputs, &samples));
            let trainer = f64::from(passes.outputs[0]) / LOGIT_PER_PAWN * f64::from(Score::PAWN);
            evaluator.reset();
            let engine = material(&position) + dispatch!(Level::new(), simd => evaluator.correction(simd, &position));
            assert!((trainer - f64::from(engine.0)).abs() < 1.1, "{position}: {trainer} and {engine:?}");
        }
    }
}
