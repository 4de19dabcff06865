//! The forward and the backward pass. Both touch only the rows of the men on the board, one slice at a time.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;

use super::model::{Model, OUTPUT_BIAS_ROW, OUTPUT_ROWS, Row, SLICE_WIDTH, Slice};
use super::sample::{Example, Sample, sigmoid};

/// The samples that share one walk over the weights. More would push their activations out of the cache.
const CHUNK: usize = 1024;
const LANES: usize = 16;

type Vectors<S> = [f32x16<S>; SLICE_WIDTH / LANES];

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> Vectors<S> {
    let mut vectors = [f32x16::splat(simd, 0.0); _];
    for (vector, lanes) in vectors.iter_mut().zip(row.0.as_chunks::<LANES>().0) {
        *vector = (*lanes).simd_into(simd);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: Vectors<S>, row: &mut Row) {
    for (vector, lanes) in vectors.into_iter().zip(row.0.as_chunks_mut::<LANES>().0) {
        vector.store_array(lanes);
    }
}

#[inline(always)]
fn add<S: Simd>(mut sums: Vectors<S>, terms: Vectors<S>) -> Vectors<S> {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
    sums
}

/// One thread's working memory.
pub struct Passes {
    pub gradient: Model,
    examples: Vec<Example>,
    /// For each slice and example, both sides' clamped accumulators.
    activations: Vec<Vec<[Row; 2]>>,
    /// Each example's logit; later the slope of its loss by that logit.
    outputs: Vec<f32>,
}

impl Passes {
    pub fn new(width: usize) -> Self {
        let activations = vec![vec![[Row::zeroed(); 2]; CHUNK]; width / SLICE_WIDTH];
        Self { gradient: Model::zeroed(width), examples: Vec::new(), activations, outputs: Vec::new() }
    }

    /// The summed squared error of the predicted results.
    pub fn loss(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        let chunk_loss = |chunk| {
            dispatch!(Level::new(), simd => self.forward(simd, model, chunk));
            self.compare()
        };
        samples.chunks(CHUNK).map(chunk_loss).sum()
    }

    /// The same, and it adds the loss's gradient to `self.gradient`.
    pub fn learn(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        let chunk_loss = |chunk| {
            let loss = self.loss(model, chunk);
            dispatch!(Level::new(), simd => self.backward(simd, model));
            loss
        };
        samples.chunks(CHUNK).map(chunk_loss).sum()
    }

    #[simd]
    fn forward<S: Simd>(&mut self, simd: S, model: &Model, samples: &[Sample]) {
        self.examples.clear();
        self.outputs.clear();
        for sample in samples {
            let example = sample.example();
            self.outputs.push(example.material + model.0[0][OUTPUT_BIAS_ROW].0[example.bucket]);
            self.examples.push(example);
        }
        for (slice, activations) in model.0.iter().zip(&mut self.activations) {
            for ((example, activations), output) in self.examples.iter().zip(activations).zip(&mut self.outputs) {
                *output += forward_one(simd, slice, example, activations);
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
    fn backward<S: Simd>(&mut self, simd: S, model: &Model) {
        for (example, slope) in self.examples.iter().zip(&self.outputs) {
            self.gradient.0[0][OUTPUT_BIAS_ROW].0[example.bucket] += slope;
        }
        for ((slice, gradient), activations) in model.0.iter().zip(&mut self.gradient.0).zip(&self.activations) {
            for ((example, activations), &slope) in self.examples.iter().zip(activations).zip(&self.outputs) {
                backward_one(simd, slice, example, activations, slope, gradient);
            }
        }
    }
}

/// What one slice adds to an example's logit.
#[inline(always)]
fn forward_one<S: Simd>(simd: S, slice: &Slice, example: &Example, activations: &mut [Row; 2]) -> f32 {
    let zero = f32x16::splat(simd, 0.0);
    let mut sums: [Vectors<S>; 2] = [[zero; _]; 2];
    for (&ours, &theirs) in example.rows[0].iter().zip(&example.rows[1]) {
        sums[0] = add(sums[0], load(simd, &slice[usize::from(ours)]));
        sums[1] = add(sums[1], load(simd, &slice[usize::from(theirs)]));
    }
    let mut logit = zero;
    for side in 0..2 {
        for (sum, weight) in sums[side].iter_mut().zip(load(simd, &slice[OUTPUT_ROWS + 2 * example.bucket + side])) {
            *sum = sum.max(zero).min(1.0);
            logit += *sum * *sum * weight;
        }
        store(sums[side], &mut activations[side]);
    }
    logit.reduce_sum()
}

#[inline(always)]
fn backward_one<S: Simd>(
    simd: S,
    slice: &Slice,
    example: &Example,
    activations: &[Row; 2],
    slope: f32,
    gradient: &mut Slice,
) {
    let zero = f32x16::splat(simd, 0.0);
    let mut by_sums: [Vectors<S>; 2] = [[zero; _]; 2];
    for side in 0..2 {
        let output_row = OUTPUT_ROWS + 2 * example.bucket + side;
        let (weights, mut by_weights) = (load(simd, &slice[output_row]), load(simd, &gradient[output_row]));
        for (index, activation) in load(simd, &activations[side]).into_iter().enumerate() {
            by_weights[index] += activation * activation * slope;
            by_sums[side][index] = activation.simd_lt(1.0).select(activation * weights[index] * (2.0 * slope), zero);
        }
        store(by_weights, &mut gradient[output_row]);
    }
    for (&ours, &theirs) in example.rows[0].iter().zip(&example.rows[1]) {
        for (row, by_sum) in [(ours, by_sums[0]), (theirs, by_sums[1])] {
            let row = &mut gradient[usize::from(row)];
            store(add(load(simd, row), by_sum), row);
        }
    }
}

#[cfg(test)]
mod tests {
    use ferz::chess::Position;
    use ferz::eval::nnue::{LOGIT_PER_PAWN, Network};
    use ferz::eval::{Evaluation, Evaluator, Score, material};
    use rand::SeedableRng;

    use super::*;
    use crate::Random;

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
        let samples: Vec<_> = positions().map(|position| Sample::new(&position, 150)).collect();
        let mut model = Model::random(128, &mut Random::seed_from_u64(7));
        // Large enough for some neurons to saturate.
        model.numbers().iter_mut().for_each(|weight| *weight *= 4.0);
        let mut passes = Passes::new(128);
        passes.learn(&model, &samples);
        let gradient = passes.gradient.numbers().to_vec();

        let output_bias = OUTPUT_BIAS_ROW * SLICE_WIDTH + 7;
        let indices: Vec<_> = (0..gradient.len()).step_by(37).chain([output_bias]).collect();
        assert!(indices.iter().filter(|&&index| gradient[index].abs() > 0.002).count() > 100);
        let mut misses = 0;
        for &index in &indices {
            let mut loss_at = |step: f32| {
                let weight = model.numbers()[index];
                model.numbers()[index] += step;
                let loss = passes.loss(&model, &samples);
                model.numbers()[index] = weight;
                loss as f32
            };
            let slope = (loss_at(0.002) - loss_at(-0.002)) / 0.004;
            misses += usize::from((slope - gradient[index]).abs() > 0.0002 + 0.01 * slope.abs());
        }
        // A step may cross the clamp's corner, where there is no slope.
        assert!(misses <= 3, "{misses} of {} slopes differ", indices.len());
    }

    #[test]
    fn the_engine_scores_as_the_trainer_does() {
        let model = shipped_model();
        let mut passes = Passes::new(model.width());
        let mut evaluator = Evaluator::new(Evaluation::Full, &Network::default());
        for position in positions().flat_map(|position| [position, position.after_pass()]) {
            dispatch!(Level::new(), simd => passes.forward(simd, &model, &[Sample::new(&position, 0)]));
            let trainer = f64::from(passes.outputs[0]) / LOGIT_PER_PAWN * f64::from(Score::PAWN);
            evaluator.reset();
            let engine = material(&position) + dispatch!(Level::new(), simd => evaluator.correction(simd, &position));
            assert!((trainer - f64::from(engine.0)).abs() < 1.1, "{position}: {trainer} and {engine:?}");
        }
    }
}
