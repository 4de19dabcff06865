//! A few thousand samples of one bucket, and their way through the input layer in both directions.
//!
//! Both directions are sums of rows of bytes. Forwards each sample sums the weights of its inputs. Backwards each input
//! sums the gradients of its samples, rounded to bytes, so that nothing is written but the result.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use ferz::chess::Color;
use ferz::eval::nnue::features::{INPUTS, Scene, View};
use ferz::eval::nnue::layers;
use ferz::eval::nnue::sums::{Packed, RowSum};
use ferz::eval::nnue::tallies::{self, TALLIES};
use ferz::eval::{self, Score};
use ferz::platform::prefetch;

use super::loss;
use super::model::{RowGradient, SLICE_VECTORS, Stack, Tile};
use super::quantise::BYTE_LIMIT;
use crate::record::Label;

/// The most samples. More would push one slice of their gradients out of the cache.
pub const CHUNK: usize = 2048;
/// The sum of this many bytes fits 16 bits.
const SAFE_TERMS: usize = 256;

#[derive(Clone, Copy)]
pub struct Example {
    /// The fixed part of the score.
    pub material: f32,
    pub target: f32,
    pub tallies: [u8; TALLIES],
    inputs: usize,
}

pub struct Chunk {
    pub bucket: usize,
    pub examples: Vec<Example>,
    /// The inputs of one example after another, each in the mover's view and the other.
    inputs: Vec<[u16; 2]>,
    /// The inputs that occur, and how often.
    occurrences: Vec<(u16, u16)>,
    /// For one of those after another: the examples and views in which it occurs, as indices of a slice's tiles.
    users: Vec<u16>,
    /// By slice, example and view: first the clamped accumulators, later their gradients.
    pub tiles: Vec<Vec<[Tile; 2]>>,
    /// That of the bucket's layers.
    pub gradient: Stack,
}

impl Chunk {
    pub fn new(slices: usize) -> Self {
        Self {
            bucket: 0,
            examples: Vec::new(),
            inputs: Vec::new(),
            occurrences: Vec::new(),
            users: Vec::new(),
            tiles: vec![bytemuck::zeroed_vec(CHUNK); slices],
            gradient: Stack::zeroed(slices),
        }
    }

    /// Takes in some labels of one bucket.
    #[simd]
    pub fn fill<S: Simd>(&mut self, _simd: S, labels: &[Label]) {
        self.bucket = layers::bucket(labels[0].men_count());
        self.examples.clear();
        self.inputs.clear();
        let empty = Scene::default();
        for label in labels {
            let (scene, listed) = (Scene::of(label.men()), self.inputs.len());
            let view = |color| View::new(color, scene.board().king(color));
            scene.inputs_beyond(
                &empty,
                [view(Color::White), view(Color::Black)],
                #[inline(always)]
                |rows| self.inputs.push(rows),
            );
            let material = (eval::material(scene.board()).0 / Score::PAWN) as f32;
            let target = loss::target(label.pawns(), material);
            self.examples.push(Example {
                material,
                target,
                tallies: tallies::count(&scene, Color::White),
                inputs: self.inputs.len() - listed,
            });
        }
        self.sort_by_input();
    }

    /// A counting sort.
    #[inline(always)]
    fn sort_by_input(&mut self) {
        let mut places = [0u32; INPUTS];
        for &input in self.inputs.as_flattened() {
            places[usize::from(input)] += 1;
        }
        self.occurrences.resize(INPUTS, (0, 0));
        let (mut total, mut occurring) = (0, 0);
        for (input, place) in places.iter_mut().enumerate() {
            let count = std::mem::replace(place, total);
            self.occurrences[occurring] = (input as u16, count as u16);
            (total, occurring) = (total + count, occurring + usize::from(count > 0));
        }
        self.occurrences.truncate(occurring);
        self.users.resize(total as usize, 0);
        let (mut inputs, users) = (self.inputs.iter(), &mut self.users[..]);
        for (index, example) in self.examples.iter().enumerate() {
            for rows in inputs.by_ref().take(example.inputs) {
                for (view, &input) in rows.iter().enumerate() {
                    let place = &mut places[usize::from(input)];
                    users[*place as usize] = (2 * index + view) as u16;
                    *place += 1;
                }
            }
        }
    }

    /// Sums one slice of the accumulators.
    #[simd]
    pub fn forward<S: Simd>(&mut self, simd: S, slice: usize, weights: &[Tile]) {
        let mut unread = &self.inputs[..];
        for (example, tiles) in self.examples.iter().zip(&mut self.tiles[slice]) {
            let inputs;
            (inputs, unread) = unread.split_at(example.inputs);
            // One view at a time, as AVX2 has too few registers for both.
            for (view, tile) in tiles.iter_mut().enumerate() {
                let mut sum = RowSum::new(simd, inputs.len() as i16);
                for rows in inputs {
                    sum.add(simd, &weights[usize::from(rows[view])]);
                }
                for (vector, packed) in tile.iter_mut().enumerate() {
                    let [first, second] = sum.pairs(vector);
                    *packed = Packed::new([first.max(0).min(BYTE_LIMIT), second.max(0).min(BYTE_LIMIT)]);
                }
            }
        }
    }

    /// Adds the accumulators' gradients in one slice to the gradient of each input's row.
    #[simd]
    pub fn backward<S: Simd>(&self, simd: S, slice: usize, gradient: &mut [RowGradient]) {
        let (tiles, mut unread) = (self.tiles[slice].as_flattened(), &self.users[..]);
        // In order they stream in far faster than they would when needed.
        tiles[..2 * self.examples.len()].as_flattened().iter().for_each(prefetch);
        for &(input, count) in &self.occurrences {
            let (users, row);
            ((users, unread), row) = (unread.split_at(count.into()), &mut gradient[usize::from(input)]);
            for users in users.chunks(SAFE_TERMS) {
                let mut sum = RowSum::<S, SLICE_VECTORS>::new(simd, users.len() as i16);
                for &user in users {
                    sum.add(simd, &tiles[usize::from(user)]);
                }
                for (vector, totals) in row.0.iter_mut().enumerate() {
                    for (totals, terms) in totals.iter_mut().zip(sum.pairs(vector)) {
                        let (low, high) = terms.widen();
                        for (total, term) in totals.as_chunks_mut().0.iter_mut().zip([low, high]) {
                            (i32x16::simd_from(simd, *total) + term).store_array(total);
                        }
                    }
                }
            }
        }
    }
}
