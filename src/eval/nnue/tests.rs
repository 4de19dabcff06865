//! The network beside a plain version of it: from scratch, in 64 bits and without vectors.

use std::assert_matches;
use std::collections::BTreeSet;

use fearless_simd::dispatch;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::features::{INPUTS, Scene, View};
use super::layers::{self, FIRST, SECOND};
use super::network::NetworkError;
use super::sums::PAIRS;
use super::{Accumulators, Network, tallies};
use crate::chess::{Bitboard, Color, Position, Role, Square, attacks};
use crate::eval::Score;
use crate::platform::CpuLevel;

/// The rows that are on, by the definition of each kind of input.
fn plain_rows(position: &Position, view: View) -> BTreeSet<usize> {
    let mut rows = BTreeSet::new();
    for (piece, square) in position.pieces() {
        rows.insert(view.placement(piece, square));
        for (other, at) in position.pieces().filter(|&(_, at)| at != square) {
            if piece.role() == Role::Pawn && other.role() == Role::Pawn {
                let is_near = square.file().abs_diff(at.file()) <= 1;
                rows.extend(is_near.then(|| view.pawn_pair((piece.color(), square), (other.color(), at))));
            } else if other.role() != Role::King && attacks::of(piece, square, position.occupied()).contains(at) {
                rows.insert(view.attack(piece as usize, other, at));
            }
        }
    }
    rows
}

fn scene_of(position: &Position) -> Scene {
    let mut scene = Scene::default();
    scene.copy_men(position);
    scene.find_attacks();
    scene
}

fn plain_output(network: &Network, position: &Position) -> i32 {
    let mut products = Vec::new();
    for color in [position.turn(), !position.turn()] {
        let rows = plain_rows(position, View::new(color, position.king(color)));
        for pair in 0..network.width() / 2 {
            let lanes =
                rows.iter().map(|row| i64::from(network.rows[row * network.vectors() + pair / PAIRS].0[pair % PAIRS]));
            let (low, high) = lanes.fold((0, 0), |(low, high), lane| (low + (lane & 255) - 128, high + (lane >> 8)));
            products.push(low.clamp(0, 127) * high.clamp(0, 127) / 128);
        }
    }
    let bucket = layers::bucket(position.occupied().len());
    let (head, quads, tallies) =
        (&network.heads[bucket], network.quads(bucket), tallies::count(&scene_of(position), position.turn()));
    let dot =
        |values: [i64; 2], weights: [i16; 2]| values[0] * i64::from(weights[0]) + values[1] * i64::from(weights[1]);
    let (mut second, mut output) = (head.second_bias.map(i64::from), i64::from(head.output_bias[0]));
    for neuron in 0..FIRST {
        let weighed =
            products.iter().enumerate().map(|(at, product)| product * i64::from(quads[at / 4].0[neuron][at % 4]));
        let tallied = head.tallies.iter().zip(tallies).map(|(rows, tally)| i64::from(rows[usize::from(tally)][neuron]));
        let value = (i64::from(weighed.sum::<i64>() as i16 >> 1) + 4 * tallied.sum::<i64>()).clamp(-4096, 4096);
        let values = [value.max(0), value * value / 4096];
        output += dot(values, head.skip[neuron]);
        second.iter_mut().zip(head.second[neuron]).for_each(|(sum, weights)| *sum += dot(values, weights));
    }
    output +=
        (0..SECOND).map(|neuron| (second[neuron] >> 10).clamp(0, 4096) * i64::from(head.output[neuron])).sum::<i64>();
    ((output * i64::from(Score::PAWN)) >> 22) as i32
}

#[test]
fn lazy_updates_on_every_cpu_level_equal_the_plain_network() {
    let special = ["r3k2r/1P4P1/8/2pP4/5pP1/8/1p4p1/R3K2R w KQkq c6 0 1", "8/2p1p3/8/KP1P3r/1R2p1pk/8/3P1P2/8 w"];
    let (network, mut random) = (Network::default(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut levels =
        Vec::from_iter(CpuLevel::available().into_iter().map(|cpu| (cpu, Accumulators::new(network.clone()))));
    for fen in crate::bench::POSITIONS.into_iter().chain(special) {
        levels.iter_mut().for_each(|(_, accumulators)| accumulators.reset());
        let mut line: Vec<Position> = vec![fen.parse().unwrap()];
        // A random walk up and down a tree, as a search makes.
        for _ in 0..400 {
            let last = *line.last().unwrap();
            if random.random_bool(0.3) {
                let expected = plain_output(&network, &last);
                for (cpu, accumulators) in &mut levels {
                    assert_eq!(
                        dispatch!(cpu.token(), simd => accumulators.output(simd, &last)),
                        expected,
                        "{last} on {cpu}"
                    );
                }
            }
            if let Some(&mv) = last.legal_moves().choose(&mut random).filter(|_| random.random_bool(0.65)) {
                levels.iter_mut().for_each(|(_, accumulators)| accumulators.push(&last));
                line.push(last.after(mv));
            } else if line.len() > 1 {
                levels.iter_mut().for_each(|(_, accumulators)| accumulators.pop());
                line.pop();
            }
        }
    }
}

#[test]
fn every_input_has_a_row_of_its_own() {
    let views = [Square::A1, Square::B1, Square::C1, Square::D1].into_iter().chain((8..40).map(Square::new));
    let mut rows = BTreeSet::new();
    for view in views.map(|king| View::new(Color::White, king)) {
        for (piece, square) in
            crate::chess::Piece::ALL.into_iter().flat_map(|piece| Square::all().map(move |at| (piece, at)))
        {
            rows.insert(view.placement(piece, square));
            let attackers =
                if piece.role() == Role::Pawn { 2 } else { 0 }..if piece.role() == Role::King { 0 } else { 12 };
            rows.extend(attackers.map(|attacker| view.attack(attacker, piece, square)));
            let is_pawn = piece.role() == Role::Pawn && !Bitboard::BACK_RANKS.contains(square);
            for other in
                (!Bitboard::BACK_RANKS).filter(|&at| is_pawn && at != square && at.file().abs_diff(square.file()) <= 1)
            {
                rows.extend(Color::ALL.map(|color| view.pawn_pair((piece.color(), square), (color, other))));
            }
        }
    }
    assert_eq!(rows, BTreeSet::from_iter(0..INPUTS));
}

#[test]
fn a_position_and_its_mirror_images_score_alike() {
    let images = [
        "2r3k1/1b3pp1/p3p2p/1p1P4/3N2q1/P1P2P2/1P1R2PP/4Q1K1 w",
        "1k3r2/1pp3b1/p2p3p/4P1p1/1q2N3/2P2P1P/PP2R1P1/1K1Q4 w",
        "4q1k1/1p1r2pp/p1p2p2/3n2Q1/1P1p4/P3P2P/1B3PP1/2R3K1 b",
    ];
    let [one, mirrored, flipped] = images.map(|fen| plain_output(&Network::default(), &fen.parse().unwrap()));
    assert_eq!([mirrored, flipped], [one; 2]);
}

#[test]
fn a_damaged_network_is_refused() {
    let mut bytes = include_bytes!("default.net").to_vec();
    assert!(Network::from_bytes(&bytes).is_ok());
    assert_eq!(Network::from_bytes(b"1. e4").unwrap_err(), NetworkError::Format);
    assert_matches!(Network::from_bytes(&bytes[..bytes.len() - 1]), Err(NetworkError::Size(_)));
    bytes[5000] ^= 1;
    assert_eq!(Network::from_bytes(&bytes).unwrap_err(), NetworkError::Checksum);
}
