//! Counting the leaves of the move tree, to check and time the generator.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Board, MAX_MOVES, Move, Position};
use crate::platform::CpuLevel;

/// The number of ways to play `depth` plies.
pub fn perft(position: &Position, depth: u8, cpu: CpuLevel) -> u64 {
    dispatch!(cpu.token(), simd => count(simd, position, depth))
}

/// Each legal move with the number of ways to play `depth` plies that begin with it.
pub fn perft_by_move(position: &Position, depth: u8, cpu: CpuLevel) -> impl Iterator<Item = (Move, u64)> {
    let moves = if depth == 0 { ArrayVec::new() } else { position.legal_moves() };
    moves.into_iter().map(move |mv| (mv, perft(&position.after(mv), depth - 1, cpu)))
}

#[simd]
fn count<S: Simd>(simd: S, board: &Board, depth: u8) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut moves = ArrayVec::<_, MAX_MOVES>::new();
    board.for_each_move(
        #[inline(always)]
        |role, mv| moves.push((role, mv)),
    );
    let mut leaves = 0;
    for &(role, mv) in &moves {
        let next = board.after(mv, role);
        leaves += if depth == 2 { u64::from(next.count_moves()) } else { count(simd, &next, depth - 1) };
    }
    leaves
}
