//! Correction history: how far search results have lately differed from the static score in similar positions.

use bytemuck::Zeroable;

use super::history::{Gravity, PieceTo, RecentMoves};
use crate::chess::{Bitboard, Position, Role};
use crate::platform::prefetch;

const ENTRIES: usize = 1 << 14;
const LIMIT: i32 = 8_192;
const ANGLES: usize = 7;

/// For each way of being similar, a bias per side to move.
#[derive(Zeroable)]
pub struct Corrections([[[Gravity<LIMIT>; 2]; ENTRIES]; ANGLES]);

/// The pawns, each side's other men, the minor men with the kings, the men under attack, and the last move paired
/// with the ones 2 and 4 plies ago.
#[inline(always)]
fn indices(position: &Position, recent: &RecentMoves) -> [usize; ANGLES] {
    let keys = position.keys();
    let pair = |earlier| (PieceTo::index(earlier) * PieceTo::COUNT + PieceTo::index(recent[0])) % ENTRIES;
    let hashed = |key: u64| key as usize % ENTRIES;
    let minors = position.role(Role::Knight) | position.role(Role::Bishop) | position.role(Role::King);
    let attacked = position.threats().by_all & position.side(position.turn());
    [
        hashed(keys.pawns.0),
        hashed(keys.non_pawns[0].0),
        hashed(keys.non_pawns[1].0),
        scattered(minors),
        scattered(attacked),
        pair(recent[1]),
        pair(recent[2]),
    ]
}

/// Fibonacci hashing.
#[inline(always)]
fn scattered(squares: Bitboard) -> usize {
    (squares.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRIES.ilog2())) as usize
}

impl Corrections {
    /// Starts loading what [`bias`](Self::bias) will read, while the table is still being waited for.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, recent: &RecentMoves) {
        for (table, index) in self.0.iter().zip(indices(position, recent)) {
            prefetch(&table[index]);
        }
    }

    /// The summed bias, in units that the caller scales.
    #[inline(always)]
    pub fn bias(&self, position: &Position, recent: &RecentMoves) -> i32 {
        let mut sum = 0;
        for (table, index) in self.0.iter().zip(indices(position, recent)) {
            sum += table[index][position.turn() as usize].get();
        }
        sum
    }

    /// Learns that a search of `depth` came out `error` above the corrected static score.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, recent: &RecentMoves, depth: i32, error: i32) {
        let bonus = (depth * error).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, index) in self.0.iter_mut().zip(indices(position, recent)) {
            table[index][position.turn() as usize].add(bonus);
        }
    }
}
