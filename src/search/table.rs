//! The transposition table (TT), shared by all threads without a lock.
//!
//! Only 16 bits of a key are kept, and threads may interleave their writes, so an entry can belong to another position.
//! That costs a rare wrong score; its move is always tested before it is played.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};
use std::{io, thread};

use bytemuck::{Pod, Zeroable};

use crate::chess::{Key, Move, Position};
use crate::eval::{Bound, Score};
use crate::platform::{LargeSlice, prefetch};

const SLOTS: usize = 3;
const GENERATIONS: u8 = 32;
/// When a slot is needed, each search since an entry was written costs it this many plies of depth.
const PLIES_PER_GENERATION: i32 = 6;
/// A new result replaces one for the same position that is up to this much deeper.
const REPLACEMENT_SLACK: i32 = 4;
/// The stored form of "no evaluation".
const NO_EVALUATION: i16 = i16::MIN;
/// One thread clears this many buckets in a few milliseconds.
const BUCKETS_PER_CLEARER: usize = 1 << 21;

/// What an earlier search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchResult {
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
}

/// What is known of one position. A position that is not in the table has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub result: Option<SearchResult>,
    /// Not yet tested for legality.
    pub best_move: Option<Move>,
    /// The static score, before any damping or correction.
    pub evaluation: Option<Score>,
    /// Whether the position has been on a principal variation (ttPv).
    pub was_pv: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Packed {
    best_move: u16,
    score: i16,
    evaluation: i16,
    /// One more than the depth, so that only an empty slot has 0.
    depth: u8,
    /// From the top: five bits of generation, one of `was_pv`, two of bound.
    flags: u8,
}

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    data: [AtomicU64; SLOTS],
    checks: [AtomicU16; SLOTS],
}

impl Bucket {
    #[inline(always)]
    fn read(&self, slot: usize) -> Packed {
        bytemuck::cast(self.data[slot].load(Relaxed))
    }

    #[inline(always)]
    fn find(&self, key: Key) -> Option<usize> {
        // Which slot matches is anyone's guess, so there is no branch on it.
        let mut matches = 0u32;
        for (slot, check) in self.checks.iter().enumerate() {
            matches |= u32::from(check.load(Relaxed) == key.0 as u16) << slot;
        }
        (matches != 0).then_some(matches.trailing_zeros() as usize)
    }
}

/// Results of earlier searches, by position.
pub struct Table {
    buckets: LargeSlice<Bucket>,
    generation: AtomicU8,
}

/// A score depends on how near the fifty-move rule is, so that is part of the key.
#[inline(always)]
fn key_of(position: &Position) -> Key {
    position.key() ^ Key::clock(position.halfmove_clock())
}

impl Table {
    /// An empty table of about `bytes`. The memory of `replaces` counts as free.
    pub fn new(bytes: usize, replaces: Option<&Self>) -> io::Result<Self> {
        let replaced = replaces.map_or(0, |table| size_of_val(&*table.buckets));
        let buckets = LargeSlice::zeroed((bytes / size_of::<Bucket>()).max(1), replaced)?;
        Ok(Self { buckets, generation: AtomicU8::new(0) })
    }

    /// Forgets everything, with up to `threads` threads.
    pub fn clear(&mut self, threads: usize) {
        let share = self.buckets.len().div_ceil(threads).max(BUCKETS_PER_CLEARER);
        let clearers = self.buckets.len().div_ceil(share);
        let parts = Mutex::new(self.buckets.chunks_mut(share));
        let wipe = || std::iter::from_fn(|| parts.lock().ok()?.next()).for_each(bytemuck::fill_zeroes);
        thread::scope(|scope| {
            for _ in 1..clearers {
                // A thread that cannot start leaves its part to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, wipe);
            }
            wipe();
        });
        self.generation.store(0, Relaxed);
    }

    /// Makes all entries one search older.
    pub fn age(&self) {
        self.generation.store((self.generation.load(Relaxed) + 1) % GENERATIONS, Relaxed);
    }

    /// The share of a sample of slots that this search has written, in thousandths.
    pub fn fullness(&self) -> u32 {
        let sample = &self.buckets[..self.buckets.len().min(1000 / SLOTS)];
        let slots = sample.iter().flat_map(|bucket| (0..SLOTS).map(|slot| bucket.read(slot)));
        (1000 * slots.filter(|&slot| slot.depth > 0 && self.age_of(slot) == 0).count() / (SLOTS * sample.len())) as u32
    }

    #[inline(always)]
    fn age_of(&self, packed: Packed) -> i32 {
        (self.generation.load(Relaxed).wrapping_sub(packed.flags >> 3) % GENERATIONS).into()
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[((u128::from(key.0) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts loading the bucket of the position after `mv`.
    #[inline(always)]
    pub(super) fn prefetch_after(&self, position: &Position, mv: Move) {
        let (key, halfmove_clock) = position.likely_key_and_clock_after(mv);
        prefetch(self.bucket(key ^ Key::clock(halfmove_clock)));
    }

    /// What is known of `position`, which lies `ply` plies from the root. Each `salt` has entries of its own.
    #[inline(always)]
    pub(super) fn probe(&self, salt: Key, position: &Position, ply: usize) -> Entry {
        let key = key_of(position) ^ salt;
        let bucket = self.bucket(key);
        let Some(packed) = bucket.find(key).map(|slot| bucket.read(slot)).filter(|packed| packed.depth > 0) else {
            return Entry::default();
        };
        let mut score = Score(packed.score.into());
        if score.plies_to_proof().is_some_and(|plies| plies > position.plies_to_fifty_moves() as usize) {
            // The fifty-move rule may come first this time.
            score = score.clamp_to_evaluation();
        }
        let bound = [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)][usize::from(packed.flags & 3)];
        let depth = i32::from(packed.depth) - 1;
        Entry {
            result: bound.map(|bound| SearchResult { score: score.delayed(ply as i32), bound, depth }),
            best_move: Move::from_bits(packed.best_move),
            evaluation: (packed.evaluation != NO_EVALUATION).then_some(Score(packed.evaluation.into())),
            was_pv: packed.flags & 4 != 0,
        }
    }

    /// Records `entry`, unless the table knows better. Mates are stored by their distance from this position.
    #[inline(always)]
    pub(super) fn store(&self, salt: Key, position: &Position, ply: usize, entry: Entry) {
        let key = key_of(position) ^ salt;
        let bucket = self.bucket(key);
        let (score, bound, depth) =
            entry.result.map_or((Score::DRAW, 0, 0), |found| (found.score, found.bound as u8, found.depth));
        let mut new = Packed {
            best_move: entry.best_move.map_or(0, Move::bits),
            score: score.delayed(-(ply as i32)).0 as i16,
            evaluation: entry.evaluation.map_or(NO_EVALUATION, |score| score.0 as i16),
            depth: (depth + 1).min(u8::MAX.into()) as u8,
            flags: self.generation.load(Relaxed) << 3 | u8::from(entry.was_pv) << 2 | bound,
        };
        let slot = if let Some(slot) = bucket.find(key) {
            let old = bucket.read(slot);
            let best_move = entry.best_move.map_or(old.best_move, Move::bits);
            let is_better = bound == Bound::Exact as u8
                || self.age_of(old) > 0
                || depth + REPLACEMENT_SLACK + 2 * i32::from(entry.was_pv) >= i32::from(old.depth);
            new = Packed { best_move, ..if is_better { new } else { old } };
            slot
        } else {
            let slot = self.least_useful(bucket);
            bucket.checks[slot].store(key.0 as u16, Relaxed);
            slot
        };
        bucket.data[slot].store(bytemuck::cast(new), Relaxed);
    }

    #[inline(always)]
    fn least_useful(&self, bucket: &Bucket) -> usize {
        let mut least = (i32::MAX, 0);
        for slot in 0..SLOTS {
            let packed = bucket.read(slot);
            let worth = i32::from(packed.depth) - PLIES_PER_GENERATION * self.age_of(packed);
            least = if worth < least.0 { (worth, slot) } else { least };
        }
        least.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(score: Score, depth: i32, best_move: Option<Move>) -> Entry {
        let result = Some(SearchResult { score, bound: Bound::Lower, depth });
        Entry { result, best_move, evaluation: Some(Score(-7)), was_pv: true }
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let (table, position) = (Table::new(1024, None).unwrap(), Position::default());
        assert_eq!(table.probe(Key(0), &position, 0), Entry::default());
        table.store(Key(0), &position, 4, entry(Score::mating_at(9), 5, None));
        assert_eq!(table.probe(Key(0), &position, 10), entry(Score::mating_at(15), 5, None));
    }

    #[test]
    fn a_much_shallower_result_gives_only_its_move() {
        let (table, position) = (Table::new(1024, None).unwrap(), Position::default());
        let mv = position.legal_moves().first().copied();
        table.store(Key(0), &position, 0, entry(Score(50), 20, None));
        table.store(Key(0), &position, 0, entry(Score(90), 2, mv));
        assert_eq!(table.probe(Key(0), &position, 0), entry(Score(50), 20, mv));
        table.age();
        table.store(Key(0), &position, 0, entry(Score(90), 2, None));
        assert_eq!(table.probe(Key(0), &position, 0), entry(Score(90), 2, mv));
    }
}
