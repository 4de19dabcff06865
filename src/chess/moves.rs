//! Moves, in 16 bits.

use std::num::NonZeroU16;

use arrayvec::ArrayVec;

use super::{Role, Square};

/// No playable position has more moves: fifteen queens with 27 each, and a king with ten.
pub const MAX_MOVES: usize = 15 * 27 + 10;

/// The moves of one position.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move. Castling is stored as the king taking its own rook, so Chess960 needs no second code path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

// The top four bits say what kind of move it is. A promotion's kind is the new role's number.
const PLAIN: u16 = 5;
const EN_PASSANT: u16 = 6;
const CASTLING: u16 = 7;

impl Move {
    #[inline(always)]
    const fn pack(from: Square, to: Square, kind: u16) -> Self {
        Self(NonZeroU16::new(from as u16 | (to as u16) << 6 | kind << 12).expect("no kind is numbered 0"))
    }

    /// A step or a capture with no special rule.
    #[inline(always)]
    pub const fn plain(from: Square, to: Square) -> Self {
        Self::pack(from, to, PLAIN)
    }

    /// A pawn's move to the last rank, where it becomes `role`.
    #[inline(always)]
    pub const fn promoting(from: Square, to: Square, role: Role) -> Self {
        debug_assert!(!matches!(role, Role::Pawn | Role::King));
        Self::pack(from, to, role as u16)
    }

    /// A capture en passant.
    #[inline(always)]
    pub const fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(from, to, EN_PASSANT)
    }

    /// Castling, by the squares on which king and rook stand.
    #[inline(always)]
    pub const fn castling(king: Square, rook: Square) -> Self {
        Self::pack(king, rook, CASTLING)
    }

    /// The move with this encoding, which may be illegal anywhere: test it before playing it.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    /// The encoding, never 0.
    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0.get()
    }

    /// The square left.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::new(self.bits() as u8)
    }

    /// The square reached; for castling, the rook's square.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::new((self.bits() >> 6) as u8)
    }

    #[inline(always)]
    const fn kind(self) -> u16 {
        self.bits() >> 12
    }

    /// Whether no special rule applies.
    #[inline(always)]
    pub const fn is_plain(self) -> bool {
        self.kind() == PLAIN
    }

    /// What the pawn becomes, if this is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        if self.kind() < PLAIN { Some(Role::ALL[self.kind() as usize]) } else { None }
    }

    /// Whether this is a capture en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind() == EN_PASSANT
    }

    /// Whether this is castling.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.kind() == CASTLING
    }

    /// Where the man stands that this move would capture.
    #[inline(always)]
    pub const fn victim_square(self) -> Square {
        if self.is_en_passant() { Square::at(self.to().file(), self.from().rank()) } else { self.to() }
    }
}
