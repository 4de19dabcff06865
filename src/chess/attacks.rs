//! The squares that each man attacks, and the lines between squares.

use super::magic::Slider;
use super::{Bitboard, Color, Piece, Role, Square};

/// A table with an entry for each square, computed by the compiler.
macro_rules! by_square {
    ($blank:expr, |$square:ident| $entry:expr) => {{
        let mut table = [$blank; 64];
        let mut index = 0;
        while index < 64 {
            let $square = Square::new(index as u8);
            table[index] = $entry;
            index += 1;
        }
        table
    }};
}

static PAWN: [[Bitboard; 64]; 2] = [leaps(&[(-1, 1), (1, 1)]), leaps(&[(-1, -1), (1, -1)])];
static KNIGHT: [Bitboard; 64] = leaps(&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]);
static KING: [Bitboard; 64] = leaps(&[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]);
static DIAGONALS: [Bitboard; 64] = by_square!(Bitboard::EMPTY, |from| Slider::Bishop.trace(from, Bitboard::EMPTY));
static STRAIGHTS: [Bitboard; 64] = by_square!(Bitboard::EMPTY, |from| Slider::Rook.trace(from, Bitboard::EMPTY));
static BETWEEN: [[Bitboard; 64]; 64] =
    by_square!([Bitboard::EMPTY; 64], |from| by_square!(Bitboard::EMPTY, |to| trace_between(from, to)));

const fn leaps(steps: &[(i8, i8)]) -> [Bitboard; 64] {
    by_square!(Bitboard::EMPTY, |from| {
        let (mut targets, mut n) = (0, 0);
        while n < steps.len() {
            let (file, rank) = (from.file() as i8 + steps[n].0, from.rank() as i8 + steps[n].1);
            if 0 <= file && file < 8 && 0 <= rank && rank < 8 {
                targets |= 1 << (8 * rank + file);
            }
            n += 1;
        }
        Bitboard(targets)
    })
}

const fn trace_between(from: Square, to: Square) -> Bitboard {
    let slider = match (DIAGONALS[from as usize].contains(to), STRAIGHTS[from as usize].contains(to)) {
        (true, _) => Slider::Bishop,
        (_, true) => Slider::Rook,
        _ => return Bitboard::EMPTY,
    };
    Bitboard(slider.trace(from, Bitboard::of(to)).0 & slider.trace(to, Bitboard::of(from)).0)
}

/// A pawn's attacks.
#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    PAWN[color as usize][from as usize]
}

/// A knight's attacks.
#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    KNIGHT[from as usize]
}

/// A bishop's attacks.
#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    Slider::Bishop.attacks(from, occupied)
}

/// A rook's attacks.
#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    Slider::Rook.attacks(from, occupied)
}

/// A queen's attacks.
#[inline(always)]
pub fn queen(from: Square, occupied: Bitboard) -> Bitboard {
    bishop(from, occupied) | rook(from, occupied)
}

/// A king's attacks.
#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    KING[from as usize]
}

/// Any man's attacks.
#[inline(always)]
pub fn of(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.role() {
        Role::Pawn => pawn(piece.color(), from),
        Role::Knight => knight(from),
        Role::Bishop => bishop(from, occupied),
        Role::Rook => rook(from, occupied),
        Role::Queen => queen(from, occupied),
        Role::King => king(from),
    }
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub fn diagonals(from: Square) -> Bitboard {
    DIAGONALS[from as usize]
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub fn straights(from: Square) -> Bitboard {
    STRAIGHTS[from as usize]
}

/// The squares strictly between two that share a line; otherwise none.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    BETWEEN[from as usize][to as usize]
}
