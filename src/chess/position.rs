//! A playable position, with everything that is worth keeping up to date from move to move.

use std::ops::Deref;

use super::movegen::Generator;
use super::{Bitboard, Board, Color, Key, Keys, Move, MoveFilter, MoveList, Piece, Role, Square, Threats, attacks};

/// A [`Board`] with its clocks, keys and threats. Read one from a FEN with `parse`; the default is the start position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Position {
    board: Board,
    squares: [Option<Piece>; 64],
    threats: Threats,
    keys: Keys,
    halfmove_clock: u32,
    fullmove_number: u32,
}

impl Deref for Position {
    type Target = Board;

    #[inline(always)]
    fn deref(&self) -> &Board {
        &self.board
    }
}

impl Position {
    pub(super) fn new(board: Board, halfmove_clock: u32, fullmove_number: u32) -> Self {
        let threats = Threats::against(board.turn, &board);
        let mut position =
            Self { board, squares: [None; 64], threats, keys: Keys::default(), halfmove_clock, fullmove_number };
        for (piece, square) in board.pieces() {
            position.put(piece, square);
        }
        position.keys.whole ^= Key::castling(board.castling_rooks) ^ Key::en_passant(board.en_passant);
        if board.turn == Color::Black {
            position.keys.whole ^= Key::TURN;
        }
        position
    }

    /// The man on `square`.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.squares[square as usize]
    }

    /// The man on every square.
    #[inline(always)]
    pub fn squares(&self) -> &[Option<Piece>; 64] {
        &self.squares
    }

    /// What the opponent attacks and pins.
    #[inline(always)]
    pub fn threats(&self) -> &Threats {
        &self.threats
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.threats.checkers.any()
    }

    /// The key that the repetition rule compares.
    #[inline(always)]
    pub fn key(&self) -> Key {
        self.keys.whole
    }

    /// The keys of the position's parts.
    #[inline(always)]
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// The plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    /// The number of the move being played, from 1.
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// Calls `visit` with the legal moves that pass `filter`, and the role that makes each.
    #[inline(always)]
    pub fn generate(&self, filter: MoveFilter, mut visit: impl FnMut(Role, Move)) {
        Generator::new(self.turn(), &self.board, &self.threats, filter).generate(&mut visit);
    }

    /// Every legal move.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(MoveFilter::All, |_, mv| moves.push(mv));
        moves
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn move_count(&self) -> u32 {
        Generator::new(self.turn(), &self.board, &self.threats, MoveFilter::All).count()
    }

    /// The squares that the king can step to.
    #[inline(always)]
    pub fn flights(&self) -> Bitboard {
        attacks::king(self.king(self.turn())) & !self.side(self.turn()) & !self.threats.by_all
    }

    /// Whether there is a legal move.
    pub fn can_move(&self) -> bool {
        self.flights().any() || self.move_count() > 0
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.can_move()
    }

    /// Whether `mv`, which may be any 16 bits, is legal here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let mut found = false;
        self.generate(
            MoveFilter::Between(mv.from(), mv.to()),
            #[inline(always)]
            |_, legal| found |= legal == mv,
        );
        found
    }

    /// The man that makes a legal move.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).expect("a legal move starts at a man")
    }

    /// The man that a legal move captures.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Piece> {
        if mv.is_castling() { None } else { self.piece_at(mv.victim_square()) }
    }

    /// Whether a legal move captures, or promotes to a queen.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.side(!self.turn()).contains(mv.victim_square()) || mv.promotion() == Some(Role::Queen)
    }

    /// The position after a legal move.
    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play(mv);
        next
    }

    /// Plays a legal move. Hot code copies first and then calls this: copying what was just written stalls the CPU.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) {
        debug_assert!(self.is_legal(mv));
        let (us, mover, victim) = (self.turn(), self.mover(mv), self.victim(mv));
        let (castling_rooks, en_passant) = (self.castling_rooks(), self.en_passant());
        self.lift(mover, mv.from());
        if mv.is_castling() {
            let (king_target, rook_target) = mv.castling_targets();
            self.lift(Piece::new(us, Role::Rook), mv.to());
            self.put(Piece::new(us, Role::Rook), rook_target);
            self.put(mover, king_target);
        } else {
            if let Some(victim) = victim {
                self.lift(victim, mv.victim_square());
            }
            self.put(mv.promotion().map_or(mover, |role| Piece::new(us, role)), mv.to());
        }
        self.board.play(mv, mover.role());
        self.keys.whole ^= Key::castling(castling_rooks ^ self.castling_rooks())
            ^ Key::en_passant(en_passant)
            ^ Key::en_passant(self.en_passant());
        self.finish_ply(victim.is_some() || mover.role() == Role::Pawn);
    }

    /// The position if the side to move, which must not be in check, could pass.
    #[inline(always)]
    pub fn after_pass(&self) -> Self {
        debug_assert!(!self.in_check());
        let mut next = *self;
        next.board.turn = !self.turn();
        next.keys.whole ^= Key::en_passant(next.board.en_passant.take());
        next.finish_ply(false);
        next
    }

    /// What every ply does once the board has changed.
    #[inline(always)]
    fn finish_ply(&mut self, is_irreversible: bool) {
        self.keys.whole ^= Key::TURN;
        self.halfmove_clock = if is_irreversible { 0 } else { self.halfmove_clock.saturating_add(1) };
        self.fullmove_number = self.fullmove_number.saturating_add(!self.turn() as u32);
        self.threats = Threats::against(self.turn(), &self.board);
    }

    /// The key and the half-move clock after `mv`, much sooner. It overlooks castling, en passant and promotion.
    #[inline(always)]
    pub fn likely_key_and_clock_after(&self, mv: Move) -> (Key, u32) {
        let mover = self.mover(mv);
        let key = self.key() ^ Key::TURN ^ Key::piece(mover, mv.from()) ^ Key::piece(mover, mv.to());
        match self.piece_at(mv.to()) {
            Some(victim) => (key ^ Key::piece(victim, mv.to()), 0),
            None => (key, if mover.role() == Role::Pawn { 0 } else { self.halfmove_clock.saturating_add(1) }),
        }
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = Some(piece);
        self.keys.toggle(piece, square);
    }

    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = None;
        self.keys.toggle(piece, square);
    }
}
