//! The legal move generator. It hands whole sets of moves to a sink, which may list them, count them or seek one.

use super::{Bitboard, Board, Color, Move, Role, Square, Threats, attacks};

/// Which moves to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveFilter {
    /// Every legal move.
    All,
    /// Captures, and promotions to a queen.
    Noisy,
    /// All the others.
    Quiet,
    /// The moves from one square to another.
    Between(Square, Square),
}

/// Receives legal moves. Closures are sinks, and get them one by one with the role that moves.
pub(super) trait Sink {
    fn one(&mut self, role: Role, mv: Move);

    /// The plain moves of one man.
    #[inline(always)]
    fn moves(&mut self, role: Role, from: Square, targets: Bitboard) {
        for to in targets {
            self.one(role, Move::plain(from, to));
        }
    }

    /// The plain moves of all pawns that reach `targets` by the same `step`.
    #[inline(always)]
    fn pawn_moves(&mut self, step: i8, targets: Bitboard) {
        for to in targets {
            self.one(Role::Pawn, Move::plain(to.offset(-step), to));
        }
    }
}

impl<F: FnMut(Role, Move)> Sink for F {
    #[inline(always)]
    fn one(&mut self, role: Role, mv: Move) {
        self(role, mv);
    }
}

struct Counter(u32);

impl Sink for Counter {
    #[inline(always)]
    fn one(&mut self, _: Role, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn moves(&mut self, _: Role, _: Square, targets: Bitboard) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn pawn_moves(&mut self, _: i8, targets: Bitboard) {
        self.0 += targets.len();
    }
}

pub(super) struct Generator<'a> {
    board: &'a Board,
    threats: &'a Threats,
    filter: MoveFilter,
    us: Color,
    /// Our men that the filter lets move.
    movers: Bitboard,
}

impl<'a> Generator<'a> {
    /// `us` is the side to move. A caller that passes a constant gets code specialised for that colour.
    #[inline(always)]
    pub fn new(us: Color, board: &'a Board, threats: &'a Threats, filter: MoveFilter) -> Self {
        let movers = match filter {
            MoveFilter::Between(from, _) => board.side(us) & from,
            _ => board.side(us),
        };
        Self { board, threats, filter, us, movers }
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        let mut counter = Counter(0);
        self.generate(&mut counter);
        counter.0
    }

    #[inline(always)]
    pub fn generate(&self, sink: &mut impl Sink) {
        let (board, checkers, king) = (self.board, self.threats.checkers, self.board.king(self.us));
        let wanted = match self.filter {
            MoveFilter::All => !board.side(self.us),
            MoveFilter::Noisy => board.side(!self.us),
            MoveFilter::Quiet => !board.occupied(),
            MoveFilter::Between(_, to) => !board.side(self.us) & to,
        };
        // In check, the other men must capture or block; in double check they cannot help.
        let helpful = match checkers.first() {
            None => Bitboard::FULL,
            Some(_) if checkers.several() => Bitboard::EMPTY,
            Some(checker) => attacks::between(king, checker) | checker,
        };
        self.pawns(wanted, helpful, sink);
        self.officers(wanted & helpful, sink);
        if self.movers.contains(king) {
            sink.moves(Role::King, king, attacks::king(king) & wanted & !self.threats.by_all);
            if self.filter != MoveFilter::Noisy {
                self.castling(king, sink);
            }
        }
    }

    #[inline(always)]
    fn pawns(&self, wanted: Bitboard, helpful: Bitboard, sink: &mut impl Sink) {
        let (board, us, forward) = (self.board, self.us, self.us.forward());
        let (diagonal_pins, straight_pins) = (self.threats.diagonal_pins, self.threats.straight_pins);
        let pawns = self.movers & board.role(Role::Pawn);
        let (empty, enemies) = (!board.occupied(), board.side(!us));

        // A pinned pawn may move only along a pin of its own kind.
        let free = pawns & !self.threats.pins();
        let single = (free.offset(forward) | (pawns & straight_pins).offset(forward) & straight_pins) & empty;
        let third_rank = Bitboard::rank(Square::A3.seen_by(us).rank());
        let double = (single & third_rank).offset(forward) & empty;
        let slanted = pawns & diagonal_pins;
        let west = (free.pawn_attacks_west(us) | slanted.pawn_attacks_west(us) & diagonal_pins) & enemies;
        let east = (free.pawn_attacks_east(us) | slanted.pawn_attacks_east(us) & diagonal_pins) & enemies;

        let plain = wanted & helpful & !Bitboard::BACK_RANKS;
        sink.pawn_moves(forward - 1, west & plain);
        sink.pawn_moves(forward + 1, east & plain);
        sink.pawn_moves(forward, single & plain);
        sink.pawn_moves(2 * forward, double & plain);

        let promoting = helpful & Bitboard::BACK_RANKS;
        if ((single | west | east) & promoting).any() {
            for (step, targets) in [(forward - 1, west), (forward + 1, east), (forward, single)] {
                for to in targets & promoting {
                    self.promotions(to.offset(-step), to, wanted.contains(to), sink);
                }
            }
        }
        if let Some(target) = board.en_passant
            && (self.filter == MoveFilter::Noisy || self.filter != MoveFilter::Quiet && wanted.contains(target))
        {
            for from in board.en_passant_capturers(target) & pawns {
                sink.one(Role::Pawn, Move::en_passant(from, target));
            }
        }
    }

    #[inline(always)]
    fn promotions(&self, from: Square, to: Square, wanted: bool, sink: &mut impl Sink) {
        for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
            let passes_filter = match (self.filter, role) {
                (MoveFilter::Noisy, Role::Queen) => true,
                (MoveFilter::Quiet, Role::Queen) => false,
                _ => wanted,
            };
            if passes_filter {
                sink.one(Role::Pawn, Move::promoting(from, to, role));
            }
        }
    }

    #[inline(always)]
    fn officers(&self, targets: Bitboard, sink: &mut impl Sink) {
        let (board, occupied) = (self.board, self.board.occupied());
        let (diagonal_pins, straight_pins) = (self.threats.diagonal_pins, self.threats.straight_pins);
        let (free, pinned) = (self.movers & !self.threats.pins(), self.movers & self.threats.pins());

        for from in free & board.role(Role::Knight) {
            sink.moves(Role::Knight, from, attacks::knight(from) & targets);
        }
        for from in free & board.role(Role::Bishop) {
            sink.moves(Role::Bishop, from, attacks::bishop(from, occupied) & targets);
        }
        for from in free & board.role(Role::Rook) {
            sink.moves(Role::Rook, from, attacks::rook(from, occupied) & targets);
        }
        for from in free & board.role(Role::Queen) {
            sink.moves(Role::Queen, from, attacks::queen(from, occupied) & targets);
        }
        for from in pinned & (diagonal_pins & board.diagonal_sliders() | straight_pins & board.straight_sliders()) {
            let (role, along_pin) = if diagonal_pins.contains(from) {
                (Role::Bishop, attacks::bishop(from, occupied) & diagonal_pins)
            } else {
                (Role::Rook, attacks::rook(from, occupied) & straight_pins)
            };
            let role = if board.role(Role::Queen).contains(from) { Role::Queen } else { role };
            sink.moves(role, from, along_pin & targets);
        }
    }

    #[inline(always)]
    fn castling(&self, king: Square, sink: &mut impl Sink) {
        // In Chess960 a rook may be shielding the king's target; such a rook is pinned.
        let mut rooks = self.board.castling_rooks & self.board.side(self.us) & !self.threats.straight_pins;
        if let MoveFilter::Between(_, to) = self.filter {
            rooks &= to;
        }
        for rook in rooks {
            let others = self.board.occupied() ^ king ^ rook;
            if (attacks::between(king, rook) & others).any() {
                continue;
            }
            let mv = Move::castling(king, rook);
            let (king_target, rook_target) = mv.castling_targets();
            let king_path = attacks::between(king, king_target) | king | king_target;
            let rook_path = attacks::between(rook, rook_target) | rook_target;
            if ((king_path | rook_path) & others | king_path & self.threats.by_all).is_empty() {
                sink.one(Role::King, mv);
            }
        }
    }
}

impl Board {
    /// The number of legal moves.
    #[inline(always)]
    pub(super) fn count_moves(&self) -> u32 {
        #[inline(always)]
        fn count(us: Color, board: &Board) -> u32 {
            Generator::new(us, board, &Threats::against(us, board), MoveFilter::All).count()
        }
        match self.turn {
            Color::White => count(Color::White, self),
            Color::Black => count(Color::Black, self),
        }
    }

    #[inline(always)]
    pub(super) fn generate_all(&self, sink: &mut impl Sink) {
        Generator::new(self.turn, self, &Threats::against(self.turn, self), MoveFilter::All).generate(sink);
    }
}
