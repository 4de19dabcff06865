//! Hands out a node's moves, likeliest cutoff first. Most nodes need only the first few, so it works in stages.

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::history::QuietKey;
use super::worker::Search;
use crate::chess::{Bitboard, MAX_MOVES, Move, MoveFilter, Piece, Position, Role};

/// A move under its priority, in one number that compares as the priority does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    fn new(mv: Move, priority: i32) -> Self {
        Self((priority >> 2).clamp(i16::MIN.into(), i16::MAX.into()) << 16 | i32::from(mv.bits()))
    }

    #[inline(always)]
    fn mv(self) -> Move {
        Move::from_bits(self.0 as u16).expect("the low half is a move")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// Which moves a node wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// All of them, with noisy moves that lose material last.
    All,
    /// The same, but no more quiet moves.
    NoMoreQuiets,
    /// Only noisy moves, in one run; the node judges their exchanges itself.
    Noisy,
}

pub struct Picker {
    stage: Stage,
    pub wanted: Wanted,
    table_move: Option<Move>,
    /// The noisy moves that were put off, then used places, then from `next` on the moves still to pick from.
    list: ArrayVec<Ranked, MAX_MOVES>,
    put_off: usize,
    next: usize,
}

impl Picker {
    /// `table_move` may be illegal.
    #[inline(always)]
    pub fn new(table_move: Option<Move>, wanted: Wanted) -> Self {
        Self { stage: Stage::TableMove, wanted, table_move, list: ArrayVec::new(), put_off: 0, next: 0 }
    }

    /// Whether only the noisy moves that lose material are left.
    #[inline(always)]
    pub fn is_at_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    /// The next move. Its place in the table starts loading while the node decides whether to search it.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, search: &Search<'_, S>, position: &Position, ply: usize) -> Option<Move> {
        let mv = self.pick(search, position, ply)?;
        search.table.prefetch_after(position, mv);
        Some(mv)
    }

    #[simd]
    fn pick<S: Simd>(&mut self, search: &Search<'_, S>, position: &Position, ply: usize) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::ListNoisy;
            if let Some(mv) = self.table_move
                && position.is_legal(mv)
                && (self.wanted != Wanted::Noisy || position.is_noisy(mv))
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            self.list_noisy(search, position);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(ranked) = self.take_best() {
                if self.wanted == Wanted::Noisy || is_good_noisy(search, position, ranked.mv()) {
                    return Some(ranked.mv());
                }
                self.list[self.put_off] = ranked;
                self.put_off += 1;
            }
            self.stage = Stage::Quiet;
            if self.wanted == Wanted::All {
                self.list_quiet(search, position, ply);
            }
        }
        if self.stage == Stage::Quiet {
            if self.wanted == Wanted::All
                && let Some(ranked) = self.take_best()
            {
                return Some(ranked.mv());
            }
            (self.stage, self.next) = (Stage::BadNoisy, 0);
        }
        self.next += 1;
        self.list[..self.put_off].get(self.next - 1).map(|ranked| ranked.mv())
    }

    /// One step of a selection sort: sorting the whole list would mostly be wasted.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        loop {
            let rest = &mut self.list[self.next..];
            let (first, best) = (*rest.first()?, Ranked(rest.iter().map(|ranked| ranked.0).max()?));
            // Unlike looking for its index, both loops run on vectors.
            for ranked in rest {
                *ranked = if *ranked == best { first } else { *ranked };
            }
            self.next += 1;
            if Some(best.mv()) != self.table_move {
                return Some(best);
            }
        }
    }

    #[inline(always)]
    fn list_noisy<S: Simd>(&mut self, search: &Search<'_, S>, position: &Position) {
        position.generate(
            MoveFilter::Noisy,
            #[inline(always)]
            |_, mv| {
                let gain = search.params.victim_weight() * position.immediate_gain(mv);
                self.list.push(Ranked::new(mv, gain + search.history.noisy(position, mv)));
            },
        );
    }

    #[inline(always)]
    fn list_quiet<S: Simd>(&mut self, search: &Search<'_, S>, position: &Position, ply: usize) {
        let (us, threats, params) = (position.turn(), position.threats(), &search.params);
        let recent = search.stack.recent_moves(ply);
        let checks = position.checking_squares();
        position.generate(
            MoveFilter::Quiet,
            #[inline(always)]
            |role, mv| {
                let by_cheaper_men = match role {
                    Role::Pawn | Role::King => Bitboard::EMPTY,
                    Role::Knight | Role::Bishop => threats.by_pawns,
                    Role::Rook => threats.by_minors,
                    Role::Queen => threats.by_rooks,
                };
                let escapes =
                    i32::from(by_cheaper_men.contains(mv.from())) - i32::from(by_cheaper_men.contains(mv.to()));
                let checks_safely = (checks[role as usize] & !threats.by_all).contains(mv.to());
                let priority = search.history.quiet_order(QuietKey::new(position, Piece::new(us, role), mv), &recent)
                    + params.threat_order_bonus() * escapes
                    + params.check_order_bonus() * i32::from(checks_safely);
                self.list.push(Ranked::new(mv, priority));
            },
        );
    }
}

/// A capture that has worked before may lose a little more.
#[inline(always)]
fn is_good_noisy<S: Simd>(search: &Search<'_, S>, position: &Position, mv: Move) -> bool {
    let allowance = search.history.noisy(position, mv) / search.params.good_capture_history_divisor();
    position.exchange_gains(mv, search.params.good_capture_exchange() - allowance)
}
