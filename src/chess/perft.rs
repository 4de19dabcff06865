//! Counting the leaves of the move tree, to check and time the generator.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Board, MAX_MOVES, Position};
use crate::platform::CpuLevel;

/// The deepest count that users may ask for. None this deep ends unless the moves are forced.
pub const MAX_PERFT_DEPTH: u8 = 64;

/// A count of this depth takes well under a millisecond in a game, so it is never interrupted.
const UNINTERRUPTED_DEPTH: u8 = 3;

/// The number of ways to play `depth` plies.
pub fn perft(position: &Position, depth: u8, cpu: CpuLevel) -> u64 {
    dispatch!(cpu.token(), simd => count(simd, position, depth))
}

/// The same as [`perft`], or nothing once `is_stopped` says so.
pub fn perft_until(position: &Position, depth: u8, cpu: CpuLevel, is_stopped: &impl Fn() -> bool) -> Option<u64> {
    if is_stopped() {
        None
    } else if depth <= UNINTERRUPTED_DEPTH {
        Some(perft(position, depth, cpu))
    } else {
        position.legal_moves().iter().map(|&mv| perft_until(&position.after(mv), depth - 1, cpu, is_stopped)).sum()
    }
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
