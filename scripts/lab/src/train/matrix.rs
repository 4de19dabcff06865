//! Products of small matrices whose sizes are known to the compiler.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

pub type Matrix<const ROWS: usize, const COLUMNS: usize> = [[f32; COLUMNS]; ROWS];

/// Adds `left` times `right` to `sum`.
#[inline(always)]
pub fn add_product<S: Simd, const M: usize, const K: usize, const N: usize>(
    simd: S,
    sum: &mut Matrix<M, N>,
    left: &Matrix<M, K>,
    right: &Matrix<K, N>,
) {
    multiply(
        simd,
        sum,
        #[inline(always)]
        |row, k| left[row][k],
        right,
    );
}

/// Adds the transpose of `left`, times `right`, to `sum`.
#[inline(always)]
pub fn add_transposed_product<S: Simd, const M: usize, const K: usize, const N: usize>(
    simd: S,
    sum: &mut Matrix<M, N>,
    left: &Matrix<K, M>,
    right: &Matrix<K, N>,
) {
    multiply(
        simd,
        sum,
        #[inline(always)]
        |row, k| left[k][row],
        right,
    );
}

pub fn transposed<const M: usize, const N: usize>(matrix: &Matrix<M, N>) -> Matrix<N, M> {
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[row][column]))
}

#[inline(always)]
fn multiply<S: Simd, const M: usize, const K: usize, const N: usize>(
    simd: S,
    sum: &mut Matrix<M, N>,
    left: impl Fn(usize, usize) -> f32,
    right: &Matrix<K, N>,
) {
    // Eight registers of sums keep the multipliers busy.
    match (S::f32s::LEN, N % 32) {
        (16, 0) => multiply_in_tiles::<S, M, K, N, 8, 2>(simd, sum, left, right),
        (16, _) => multiply_in_tiles::<S, M, K, N, 8, 1>(simd, sum, left, right),
        _ => multiply_in_tiles::<S, M, K, N, 4, 1>(simd, sum, left, right),
    }
}

#[inline(always)]
fn multiply_in_tiles<
    S: Simd,
    const M: usize,
    const K: usize,
    const N: usize,
    const ROWS: usize,
    const VECTORS: usize,
>(
    simd: S,
    sum: &mut Matrix<M, N>,
    left: impl Fn(usize, usize) -> f32,
    right: &Matrix<K, N>,
) {
    const { assert!(M.is_multiple_of(ROWS) && N.is_multiple_of(16)) };
    let load = |row: &[f32; N], vector: usize| f32x16::simd_from(simd, row.as_chunks::<16>().0[vector]);
    for down in 0..M / ROWS {
        for across in 0..N / 16 / VECTORS {
            let mut tile = [[f32x16::splat(simd, 0.0); VECTORS]; ROWS];
            for (k, right) in right.iter().enumerate() {
                for (row, tile) in tile.iter_mut().enumerate() {
                    let factor = f32x16::splat(simd, left(ROWS * down + row, k));
                    for (vector, part) in tile.iter_mut().enumerate() {
                        *part = load(right, VECTORS * across + vector).mul_add(factor, *part);
                    }
                }
            }
            for (row, tile) in tile.iter().enumerate() {
                let sum = &mut sum[ROWS * down + row];
                for (vector, &part) in tile.iter().enumerate() {
                    let vector = VECTORS * across + vector;
                    (load(sum, vector) + part).store_array(&mut sum.as_chunks_mut().0[vector]);
                }
            }
        }
    }
}
