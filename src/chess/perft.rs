//! Counting the leaves of the move tree, to check and time the generator.

mod two_plies;

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Board, MAX_MOVES, Move, Position, Role};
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
    match depth {
        0 => 1,
        1 => board.count_moves().into(),
        2 => two_plies::count(simd, board),
        _ => {
            let mut moves = RoleMoves::new();
            board.generate_all(&mut |role, mv| moves.push((role, mv)));
            moves.iter().map(|&(role, mv)| count(simd, &after(board, role, mv), depth - 1)).sum()
        }
    }
}

type RoleMoves = ArrayVec<(Role, Move), MAX_MOVES>;

#[inline(always)]
fn after(board: &Board, role: Role, mv: Move) -> Board {
    let mut next = *board;
    next.play(mv, role);
    next
}
