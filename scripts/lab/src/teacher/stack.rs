//! The teacher's later layers, from the first one's outputs to the score.

use ferz::chess::{Position, Role};

use super::weights::{Layer, Weights};

/// What the score's last scaling counts for each role.
const MATERIAL: [i64; 6] = [535, 781, 825, 1_276, 2_538, 0];

/// What has been summed about one position so far.
pub struct Question {
    pub stack: usize,
    /// The mover's direct terms less the other side's.
    pub direct: i32,
    /// Those of the first layer.
    pub outputs: [i32; 16],
    material: i64,
}

/// The teacher's score for the side to move, in its own units, and the two parts that it is made of.
#[derive(Clone, Copy)]
#[cfg_attr(not(test), expect(dead_code, reason = "the parts are checked against published numbers"))]
pub struct Answer {
    pub direct: i32,
    pub layers: i32,
    pub score: i32,
}

impl Question {
    #[inline(always)]
    pub fn new(position: &Position, weights: &Weights) -> Self {
        let stack = (position.occupied().len() as usize - 1) / 4;
        let mut material = 0;
        for (role, value) in Role::ALL.into_iter().zip(MATERIAL) {
            material += value * i64::from(position.role(role).len());
        }
        let outputs = *weights.stacks[stack][0].biases.first_chunk().expect("the first layer has 16 outputs");
        Self { stack, direct: 0, outputs, material }
    }

    #[inline(always)]
    pub fn answer(&self, weights: &Weights) -> Answer {
        let [_, second, third] = &weights.stacks[self.stack];
        let (mut activations, mut hidden) = ([0; 32], [0; 32]);
        for (index, &output) in self.outputs[..15].iter().enumerate() {
            activations[index] = (i64::from(output).pow(2) >> 19).min(127) as i16;
            activations[15 + index] = (output >> 6).clamp(0, 127) as i16;
        }
        for (index, neuron) in hidden.iter_mut().enumerate() {
            *neuron = (second.output(index, &activations) >> 6).clamp(0, 127) as i16;
        }
        let layers = (i64::from(third.output(0, &hidden)) + i64::from(self.outputs[15]) * 9_600 / 8_128) / 16;
        let direct = i64::from(self.direct / 2 / 16);
        let mut blend = (125 * direct + 131 * layers) / 128;
        blend -= blend * (direct - layers).abs() / 18_000;
        let score = blend * (77_777 + self.material) / 77_777;
        Answer { direct: direct as i32, layers: layers as i32, score: score as i32 }
    }
}

impl Layer {
    #[inline(always)]
    fn output(&self, index: usize, inputs: &[i16; 32]) -> i32 {
        let mut sum = self.biases[index];
        for (&input, &weight) in inputs.iter().zip(&self.weights.as_chunks::<32>().0[index]) {
            sum += i32::from(input) * i32::from(weight);
        }
        sum
    }
}
