//! The network in floating point. The same shapes hold gradients, and the optimiser's averages.

use bytemuck::{Pod, Zeroable};
use ferz::eval::nnue::features::{FIRST_PLACEMENT, INPUTS, PLACEMENTS};
use ferz::eval::nnue::layers::{BUCKETS, FIRST, SECOND};
use ferz::eval::nnue::sums::{PAIRS, Packed};
use ferz::eval::nnue::tallies::{TALLIES, TALLY_VALUES};
use rand::RngExt;

use super::matrix::Matrix;
use crate::Random;

/// The input layer is worked on in slices of this many vectors, so that a slice's rows stay in the CPU's cache.
pub const SLICE_VECTORS: usize = 2;
/// The products that one slice yields in one view.
pub const SLICE_PRODUCTS: usize = SLICE_VECTORS * PAIRS;
pub const SLICE_WIDTH: usize = 2 * SLICE_PRODUCTS;
/// After the inputs' own rows comes one for each placement, which is added to that placement's row in every zone:
/// what one zone learns, all do.
pub const ROWS: usize = INPUTS + PLACEMENTS;

const STARTING_INPUT: f32 = 0.06;
const STARTING_FIRST: f32 = 0.25;
const STARTING_SECOND: f32 = 0.3;
const STARTING_OUTPUT: f32 = 0.3;
const STARTING_BIAS: f32 = 0.2;

/// One slice of a row: for each vector, the first neurons of its pairs and then the second.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [[[f32; PAIRS]; 2]; SLICE_VECTORS]);

/// The gradient of a [`Row`], in whole units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct RowGradient(pub [[[i32; PAIRS]; 2]; SLICE_VECTORS]);

/// One slice of a row in bytes, as the engine has it.
pub type Tile = [Packed; SLICE_VECTORS];

/// The shared row that is added to an input's own.
#[inline(always)]
pub fn shared_row(input: usize) -> Option<usize> {
    input.checked_sub(FIRST_PLACEMENT).map(|placement| INPUTS + placement % PLACEMENTS)
}

/// The first layer's weights for one slice: for the mover's products, and for the other side's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct FirstWeights(pub [Matrix<SLICE_PRODUCTS, FIRST>; 2]);

/// One bucket's other weights. The first layer's activations are its values, then their squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub tallies: [Matrix<TALLY_VALUES, FIRST>; TALLIES],
    pub second: Matrix<{ 2 * FIRST }, SECOND>,
    pub vectors: Vectors,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vectors {
    pub second_bias: [f32; SECOND],
    pub skip: [f32; 2 * FIRST],
    pub output: [f32; SECOND],
    /// Only the first is used.
    pub output_bias: [f32; 16],
}

/// One bucket's layers.
#[derive(Clone)]
pub struct Stack {
    /// By slice.
    pub first: Vec<FirstWeights>,
    pub head: Head,
}

impl Stack {
    pub fn zeroed(slices: usize) -> Self {
        Self { first: bytemuck::zeroed_vec(slices), head: Head::zeroed() }
    }

    pub fn parts(&mut self) -> Parts<'_> {
        Parts {
            first: bytemuck::cast_slice_mut(&mut self.first),
            tallies: self.head.tallies.as_flattened_mut().as_flattened_mut(),
            second: self.head.second.as_flattened_mut(),
            vectors: bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.head.vectors)),
        }
    }

    pub fn numbers(&mut self) -> [&mut [f32]; 4] {
        let Parts { first, tallies, second, vectors } = self.parts();
        [first, tallies, second, vectors]
    }
}

/// A stack's numbers, by the way in which they learn.
pub struct Parts<'a> {
    pub first: &'a mut [f32],
    pub tallies: &'a mut [f32],
    pub second: &'a mut [f32],
    pub vectors: &'a mut [f32],
}

#[derive(Clone)]
pub struct Model {
    /// The input layer: [`ROWS`] rows for each slice.
    pub slices: Vec<Vec<Row>>,
    pub stacks: Vec<Stack>,
}

impl Model {
    pub fn zeroed(width: usize) -> Self {
        let slices = width / SLICE_WIDTH;
        Self { slices: vec![bytemuck::zeroed_vec(ROWS); slices], stacks: vec![Stack::zeroed(slices); BUCKETS] }
    }

    /// All buckets start alike, so that they agree on what the accumulators mean.
    pub fn random(width: usize, random: &mut Random) -> Self {
        let mut model = Self::zeroed(width);
        let mut fill = |numbers: &mut [f32], size: f32| numbers.fill_with(|| random.random_range(-size..size));
        for slice in &mut model.slices {
            fill(bytemuck::cast_slice_mut(&mut slice[INPUTS..]), STARTING_INPUT);
        }
        let mut stack = Stack::zeroed(model.slices.len());
        fill(stack.parts().first, STARTING_FIRST);
        fill(stack.parts().second, STARTING_SECOND);
        fill(&mut stack.head.vectors.output, STARTING_OUTPUT);
        fill(&mut stack.head.vectors.skip, STARTING_OUTPUT);
        stack.parts().tallies.fill(STARTING_BIAS / TALLIES as f32);
        stack.head.vectors.second_bias.fill(STARTING_BIAS);
        model.stacks.fill(stack);
        model
    }

    /// Adds twins of the present neurons, which take over a random half of their weights in the first layer. So the scores
    /// stay the same, and yet twins learn apart. Neurons that start with no say would all end up stuck on or off.
    pub fn widen(&mut self, width: usize, random: &mut Random) {
        for original in 0..(width - self.width()) / SLICE_WIDTH {
            self.slices.push(self.slices[original].clone());
            for Stack { first, .. } in &mut self.stacks {
                let mut twin = FirstWeights::zeroed();
                let [kept, taken] = [&mut first[original], &mut twin].map(|weights| weights.0.as_flattened_mut());
                let weights = kept.as_flattened_mut().iter_mut().zip(taken.as_flattened_mut());
                weights.filter(|_| random.random()).for_each(|(kept, taken)| std::mem::swap(kept, taken));
                first.push(twin);
            }
        }
    }

    pub fn width(&self) -> usize {
        self.slices.len() * SLICE_WIDTH
    }

    /// Every number, in a fixed order.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let slices = self.slices.iter_mut().map(|slice| bytemuck::cast_slice_mut(slice));
        slices.chain(self.stacks.iter_mut().flat_map(Stack::numbers))
    }
}
