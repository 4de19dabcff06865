//! The 64 squares.

use std::fmt;

use super::Color;

/// A square. Files and ranks count from 0, so a1 is (0, 0).
#[rustfmt::skip]
#[expect(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Square {
    A1, B1, C1, D1, E1, F1, G1, H1,
    A2, B2, C2, D2, E2, F2, G2, H2,
    A3, B3, C3, D3, E3, F3, G3, H3,
    A4, B4, C4, D4, E4, F4, G4, H4,
    A5, B5, C5, D5, E5, F5, G5, H5,
    A6, B6, C6, D6, E6, F6, G6, H6,
    A7, B7, C7, D7, E7, F7, G7, H7,
    A8, B8, C8, D8, E8, F8, G8, H8,
}

impl Square {
    /// The square numbered by the low six bits of `index`.
    #[inline(always)]
    #[expect(unsafe_code)]
    pub const fn new(index: u8) -> Self {
        // SAFETY: the enum is a `u8` with a variant for each of 0..64.
        unsafe { std::mem::transmute(index & 63) }
    }

    /// The square on `file` and `rank`.
    #[inline(always)]
    pub const fn at(file: u8, rank: u8) -> Self {
        Self::new(rank * 8 + file)
    }

    /// Every square, from a1 to h8.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self::new)
    }

    /// Reads a name such as `e4`.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        match name {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::at(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// 0 for the a-file to 7 for the h-file.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self as u8 % 8
    }

    /// 0 for White's back rank to 7 for Black's.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self as u8 / 8
    }

    /// The file's letter.
    pub fn file_letter(self) -> char {
        char::from(b'a' + self.file())
    }

    /// The rank's digit.
    pub fn rank_digit(self) -> char {
        char::from(b'1' + self.rank())
    }

    /// The square as `color` sees it, with its own back rank first.
    #[inline(always)]
    pub const fn seen_by(self, color: Color) -> Self {
        Self::new(self as u8 ^ (color as u8 * 56))
    }

    /// The square whose number is `step` higher. The caller keeps it on the board.
    #[inline(always)]
    pub const fn offset(self, step: i8) -> Self {
        Self::new((self as u8).wrapping_add_signed(step))
    }

    /// The number of king moves to `other`.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank_digit())
    }
}
