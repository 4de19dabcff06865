//! The network in floating point, and its conversion to and from the engine's integers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch};
use ferz::eval::nnue::features::{BUCKETS, FEATURES, KING_ZONES, PLACEMENTS};
use ferz::eval::nnue::{ACTIVATION_ONE, OUTPUT_LIMIT, OUTPUT_ONE, Weights};
use rand::RngExt;

use super::kernels;
use crate::Random;

/// The neurons that are worked on together. Their weights and gradients stay in the CPU's cache meanwhile.
pub const SLICE_WIDTH: usize = 128;

/// The rows of a slice, as in the network file: the features, then two output rows for each bucket.
pub const OUTPUT_ROWS: usize = FEATURES;
/// One more row, of which only the first slice uses a number for each bucket.
pub const OUTPUT_BIAS_ROW: usize = OUTPUT_ROWS + 2 * BUCKETS;
/// A row for each placement, which is added to that placement's row in every zone: what one zone learns, all do.
pub const SHARED_ROWS: usize = OUTPUT_BIAS_ROW + 1;

pub const INPUT_SCALE: f32 = ACTIVATION_ONE as f32;
const OUTPUT_SCALE: f32 = OUTPUT_ONE as f32;
pub const INPUT_LIMIT: i16 = i8::MAX as i16;
const STARTING_INPUT: f32 = 0.06;
const STARTING_OUTPUT: f32 = 0.02;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; SLICE_WIDTH]);

pub type Slice = [Row; SHARED_ROWS + PLACEMENTS];

/// A row in 16-bit fixed point.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct FixedRow(pub [i16; SLICE_WIDTH]);

/// A slice's input layer in fixed point.
pub type FixedSlice = [FixedRow; FEATURES];

/// A number for each weight: the weights themselves, their gradients, or the optimiser's averages.
#[derive(Clone)]
pub struct Model(pub Vec<Slice>);

/// The largest size that a weight of this row may have.
pub fn limit_of(row: usize) -> f32 {
    match row {
        OUTPUT_ROWS..OUTPUT_BIAS_ROW => f32::from(OUTPUT_LIMIT) / OUTPUT_SCALE,
        OUTPUT_BIAS_ROW => f32::MAX,
        _ => f32::from(INPUT_LIMIT) / INPUT_SCALE,
    }
}

fn scale_of(row: usize) -> f32 {
    if row < OUTPUT_ROWS { INPUT_SCALE } else { OUTPUT_SCALE }
}

impl Model {
    pub fn zeroed(width: usize) -> Self {
        Self(bytemuck::zeroed_vec(width / SLICE_WIDTH))
    }

    pub fn width(&self) -> usize {
        self.0.len() * SLICE_WIDTH
    }

    pub fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    pub fn random(width: usize, random: &mut Random) -> Self {
        let mut model = Self::zeroed(width);
        for slice in &mut model.0 {
            for (rows, size) in
                [(OUTPUT_ROWS..OUTPUT_BIAS_ROW, STARTING_OUTPUT), (SHARED_ROWS..slice.len(), STARTING_INPUT)]
            {
                slice[rows].iter_mut().for_each(|row| row.0.fill_with(|| random.random_range(-size..size)));
            }
        }
        model
    }

    /// Takes over a network that is no wider. Any further neurons start with no say, so the scores stay the same.
    pub fn adopt(&mut self, weights: &Weights) {
        self.0.iter_mut().for_each(|slice| slice[OUTPUT_ROWS..SHARED_ROWS].fill(Row::zeroed()));
        let input = weights.input.iter().map(|row| Vec::from_iter(row.iter().map(|&weight| i16::from(weight))));
        for (row, integers) in input.chain(weights.output.clone()).enumerate() {
            for (neuron, integer) in integers.into_iter().enumerate() {
                self.0[neuron / SLICE_WIDTH][row].0[neuron % SLICE_WIDTH] = f32::from(integer) / scale_of(row);
            }
        }
        self.0[..weights.input[0].len() / SLICE_WIDTH].iter_mut().for_each(share_the_mean);
        for (bias, integer) in self.0[0][OUTPUT_BIAS_ROW].0.iter_mut().zip(weights.output_bias) {
            *bias = integer as f32 / (INPUT_SCALE * OUTPUT_SCALE);
        }
    }

    /// The input layer as the engine will have it.
    pub fn round_inputs(&self) -> Vec<FixedSlice> {
        let mut inputs = bytemuck::zeroed_vec(self.0.len());
        for (slice, inputs) in self.0.iter().zip(&mut inputs) {
            dispatch!(Level::new(), simd => kernels::round_inputs(simd, slice, inputs));
        }
        inputs
    }

    pub fn quantised(&self) -> Weights {
        let inputs = self.round_inputs();
        let output = |row: usize| {
            let weights = self.0.iter().flat_map(|slice| slice[row].0);
            weights.map(|weight| (weight * OUTPUT_SCALE).round_ties_even() as i16).collect()
        };
        let bias = |bucket: usize| (self.0[0][OUTPUT_BIAS_ROW].0[bucket] * INPUT_SCALE * OUTPUT_SCALE).round() as i32;
        Weights {
            input: (0..FEATURES)
                .map(|row| inputs.iter().flat_map(|slice| slice[row].0).map(|weight| weight as i8).collect())
                .collect(),
            output: (OUTPUT_ROWS..OUTPUT_BIAS_ROW).map(output).collect(),
            output_bias: std::array::from_fn(bias),
        }
    }
}

/// Makes each shared row the mean of its zones' rows, and takes it off those.
fn share_the_mean(slice: &mut Slice) {
    for placement in 0..PLACEMENTS {
        let rows = (placement..FEATURES).step_by(PLACEMENTS);
        for neuron in 0..SLICE_WIDTH {
            let mean = rows.clone().map(|row| slice[row].0[neuron]).sum::<f32>() / KING_ZONES as f32;
            slice[SHARED_ROWS + placement].0[neuron] = mean;
            rows.clone().for_each(|row| slice[row].0[neuron] -= mean);
        }
    }
}
