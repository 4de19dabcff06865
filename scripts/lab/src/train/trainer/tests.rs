//! The trainer's slopes beside measured ones, and its scores beside the engine's.

use ferz::chess::Position;
use ferz::eval::nnue::Network;
use ferz::eval::nnue::features::{FIRST_PLACEMENT, INPUTS};
use ferz::eval::nnue::tallies::TALLIES;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::super::model::{Model, SLICE_WIDTH};
use super::super::quantise::{FIRST_ONE, INPUT_ONE};
use super::*;
use crate::{Random, record, yardstick};

/// Positions of random games, all of one bucket, that the teacher likes a little.
fn batch(random: &mut Random) -> Vec<Label> {
    let mut labels = Vec::new();
    while labels.len() < 1500 {
        let mut position = Position::default();
        while let Some(&mv) = position.legal_moves().choose(random).filter(|_| position.occupied().len() > 28) {
            labels.extend(random.random_bool(0.2).then(|| Label::of(&position)));
            position.play(mv);
        }
    }
    labels.iter_mut().for_each(|label| label.score = 200);
    labels
}

fn loss_of(weights: &Model, batch: &[Label]) -> f64 {
    Trainer::new(State::new(weights.clone())).pass_chunks(batch, 0.0).1.loss
}

fn gradient_of(weights: &Model, batch: &[Label], sparsity: f32) -> Model {
    let (mut trainer, mut gradient) = (Trainer::new(State::new(weights.clone())), Model::zeroed(weights.width()));
    // A step of no length measures the unit.
    trainer.step(batch, 0.0);
    assert_eq!(trainer.pass_chunks(batch, sparsity).0, 1);
    let (chunk, unit) = (&trainer.chunks[0], trainer.state.progress.gradient_unit as f32);
    for (slice, (sums, rows)) in trainer.gradients.iter_mut().zip(&mut gradient.slices).enumerate() {
        dispatch!(Level::new(), simd => chunk.backward(simd, slice, sums));
        let slopes = Vec::from_iter(bytemuck::cast_slice::<_, i32>(sums).iter().map(|&sum| unit * sum as f32));
        rows.copy_from_slice(&bytemuck::pod_collect_to_vec(&slopes));
    }
    gradient.stacks[chunk.bucket] = chunk.gradient.clone();
    gradient
}

#[test]
fn every_layers_gradient_foretells_the_change_in_the_loss() {
    let mut random = Random::seed_from_u64(1);
    let (batch, weights) = (batch(&mut random), Model::random(2 * SLICE_WIDTH, &mut random));
    let mut gradient = gradient_of(&weights, &batch, 0.0);
    type Layer = fn(&mut Model) -> &mut [f32];
    // The rounded layers can only move by whole steps, so only some of their weights do.
    let layers: [(&str, f32, f64, Layer); 9] = [
        ("relations", 1.0 / INPUT_ONE, 0.02, |model| bytemuck::cast_slice_mut(&mut model.slices[0][..FIRST_PLACEMENT])),
        ("placements", 1.0 / INPUT_ONE, 0.02, |model| {
            bytemuck::cast_slice_mut(&mut model.slices[1][FIRST_PLACEMENT..INPUTS])
        }),
        ("first", 1.0 / FIRST_ONE, 0.05, |model| model.stacks[7].parts().first),
        ("tallies", 1e-4, 1.0, |model| model.stacks[7].parts().tallies),
        ("second", 1e-3, 1.0, |model| model.stacks[7].parts().second),
        ("second bias", 1e-3, 1.0, |model| &mut model.stacks[7].head.vectors.second_bias),
        ("skip", 1e-3, 1.0, |model| &mut model.stacks[7].head.vectors.skip),
        ("output", 1e-3, 1.0, |model| &mut model.stacks[7].head.vectors.output),
        ("output bias", 1e-2, 1.0, |model| &mut model.stacks[7].head.vectors.output_bias),
    ];
    for (name, step, share, layer) in layers {
        let (mut up, mut down, mut foretold) = (weights.clone(), weights.clone(), 0.0);
        for ((up, down), &mut slope) in layer(&mut up).iter_mut().zip(layer(&mut down)).zip(layer(&mut gradient)) {
            if slope != 0.0 && random.random_bool(share) {
                (*up, *down) = (*up + step.copysign(slope), *down - step.copysign(slope));
                foretold += f64::from(2.0 * step * slope.abs());
            }
        }
        let measured = loss_of(&up, &batch) - loss_of(&down, &batch);
        assert!((measured / foretold - 1.0).abs() < 0.1, "{name}: {measured} and not {foretold}");
    }
}

/// The quads of the first slice in which some product is not zero.
fn live_quads(weights: &Model, batch: &[Label]) -> usize {
    let mut chunk = Chunk::new(1);
    dispatch!(Level::new(), simd => {
        chunk.fill(simd, batch);
        chunk.forward(simd, 0, &weights.rounded_slices()[0]);
        let vectors = chunk.tiles[0][..batch.len()].as_flattened().as_flattened();
        let products = Vec::from_iter(vectors.iter().flat_map(|packed| *layers::products(packed.unpack(simd))));
        products.chunks(4).filter(|quad| *quad != [0; 4]).count()
    })
}

/// Random weights, but for a first layer that ignores the products. Only the penalties reach the input layer.
fn deaf_model(random: &mut Random) -> Model {
    let mut weights = Model::random(SLICE_WIDTH, random);
    weights.stacks[7].parts().first.fill(0.0);
    weights
}

#[test]
fn a_step_against_the_quads_penalty_empties_quads() {
    let mut random = Random::seed_from_u64(3);
    let (batch, mut weights) = (batch(&mut random), deaf_model(&mut random));
    let (before, gradient) = (live_quads(&weights, &batch), gradient_of(&weights, &batch, SPARSITY));
    let slopes: &[f32] = bytemuck::cast_slice(&gradient.slices[0]);
    for (weight, slope) in bytemuck::cast_slice_mut::<_, f32>(&mut weights.slices[0]).iter_mut().zip(slopes) {
        *weight -= if *slope == 0.0 { 0.0 } else { slope.signum() / INPUT_ONE };
    }
    let after = live_quads(&weights, &batch);
    assert!(after < before / 2, "{after} of {before}");
}

#[test]
fn only_sums_that_might_wrap_are_pulled_back() {
    let mut random = Random::seed_from_u64(4);
    let (batch, mut weights) = (batch(&mut random), deaf_model(&mut random));
    // All four lie beyond what an activation passes on.
    let sums = [-3.5, -2.0, 2.0, 3.5];
    for row in weights.stacks[7].head.tallies.as_flattened_mut() {
        row[..4].copy_from_slice(&sums.map(|sum| sum / TALLIES as f32));
    }
    let rows = gradient_of(&weights, &batch, 0.0).stacks[7].head.tallies[0];
    let slopes = [0, 1, 2, 3].map(|neuron| rows.iter().map(|row| row[neuron]).sum::<f32>());
    assert!(slopes[0] < 0.0 && slopes[1..3] == [0.0; 2] && slopes[3] > 0.0, "{slopes:?}");
}

#[test]
fn twin_neurons_both_learn_and_learn_apart() {
    let mut random = Random::seed_from_u64(5);
    let (batch, mut weights) = (batch(&mut random), Model::random(SLICE_WIDTH, &mut random));
    weights.widen(2 * SLICE_WIDTH, &mut random);
    let slices = gradient_of(&weights, &batch, 0.0).slices;
    let [original, twin] = [0, 1].map(|slice| bytemuck::cast_slice::<_, f32>(&slices[slice]));
    let dot = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(one, other)| one * other).sum::<f32>();
    let (ratio, likeness) = (dot(twin, twin) / dot(original, original), dot(twin, original) / dot(twin, twin));
    assert!((0.1..10.0).contains(&ratio) && likeness < 0.5, "{ratio}, {likeness}");
}

#[test]
fn the_trainer_scores_as_the_engine_does_also_once_widened() {
    let mut random = Random::seed_from_u64(2);
    let (network, mut batch) = (Network::default(), batch(&mut random));
    for (pawns, label) in yardstick::scores(&network, &batch).unwrap().into_iter().zip(&mut batch) {
        label.score = (pawns * record::TEACHER_PAWN).round() as i16;
    }
    batch.retain(|label| label.pawns().abs() < 4.0);
    for width in [network.width(), network.width() + SLICE_WIDTH] {
        let mut weights = Model::of(&network);
        weights.widen(width, &mut random);
        let mean = loss_of(&weights, &batch) / batch.len() as f64;
        assert!(mean < 2e-6, "{mean} at width {width}");
        assert_eq!(Network::from_bytes(&weights.to_file()).unwrap() == network, width == network.width());
    }
}
