//! Hash keys of positions.

use std::ops::{BitXor, BitXorAssign};

use super::{Bitboard, Piece, Role, Square};

/// A Zobrist key: the exclusive or of a random number for each fact about a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

/// The `n`th number of a fixed random sequence (SplitMix64).
const fn random(n: u64) -> Key {
    let mut x = (n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    Key(x ^ x >> 31)
}

// One row for each piece, then three more.
const CASTLING_ROW: usize = 12;
const EN_PASSANT_ROW: usize = 13;
const CLOCK_ROW: usize = 14;

static KEYS: [[Key; 64]; 15] = {
    let mut keys = [[Key(0); 64]; 15];
    let mut n = 0;
    while n < 15 * 64 {
        keys[n / 64][n % 64] = random(n as u64);
        n += 1;
    }
    keys
};

impl Key {
    /// Black is to move.
    pub const TURN: Self = random(15 * 64);

    /// A man on a square.
    #[inline(always)]
    pub fn piece(piece: Piece, square: Square) -> Self {
        KEYS[piece as usize][square as usize]
    }

    /// These rooks may castle.
    #[inline(always)]
    pub fn castling(rooks: Bitboard) -> Self {
        rooks.fold(Self(0), |key, rook| key ^ KEYS[CASTLING_ROW][rook as usize])
    }

    /// A pawn may capture en passant here.
    #[inline(always)]
    pub fn en_passant(target: Option<Square>) -> Self {
        target.map_or(Self(0), |square| KEYS[EN_PASSANT_ROW][square as usize])
    }

    /// How near the fifty-move rule is, in steps of eight plies. Early steps all count as none.
    #[inline(always)]
    pub fn clock(halfmove_clock: u32) -> Self {
        if halfmove_clock < 16 { Self(0) } else { KEYS[CLOCK_ROW][halfmove_clock as usize / 8 % 64] }
    }
}

impl BitXor for Key {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Key {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

/// The keys of a position and of its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// Everything that the repetition rule compares.
    pub whole: Key,
    /// The pawns.
    pub pawns: Key,
    /// Each side's other men.
    pub non_pawns: [Key; 2],
}

impl Keys {
    /// Adds or removes a man.
    #[inline(always)]
    pub(super) fn toggle(&mut self, piece: Piece, square: Square) {
        let key = Key::piece(piece, square);
        let as_pawn = if piece.role() == Role::Pawn { key } else { Key(0) };
        self.whole ^= key;
        self.pawns ^= as_pawn;
        self.non_pawns[piece.color() as usize] ^= key ^ as_pawn;
    }
}
