//! Locked walls of pawns, which a king and bishops cannot cross.

use crate::chess::{Bitboard, Board, Color, Role, Square, attacks};

/// Whether no pawn can move, and no man of the side `ahead` can ever take one or reach the other king.
#[inline(always)]
pub fn keeps_out(board: &Board, ahead: Color) -> bool {
    let pawns = board.role(Role::Pawn);
    let stops = board.men(Color::White, Role::Pawn).offset(8) | board.men(Color::Black, Role::Pawn).offset(-8);
    (stops & !pawns).is_empty()
        && (board.officers(ahead) & !board.role(Role::Bishop)).is_empty()
        && is_sealed(board, ahead)
}

#[cold]
fn is_sealed(board: &Board, ahead: Color) -> bool {
    let (own, enemy) = (board.men(ahead, Role::Pawn), board.men(!ahead, Role::Pawn));
    let king_range = flood(board.men(ahead, Role::King), !own & !enemy.pawn_attacks(!ahead), attacks::king);
    let bishop_range = flood(board.men(ahead, Role::Bishop), !own, |from| attacks::bishop(from, Bitboard::FULL));
    ((king_range | bishop_range | own.pawn_attacks(ahead)) & enemy).is_empty()
        && (attacks::king(board.king(!ahead)) & king_range).is_empty()
}

/// The squares that can be reached from `start` by any number of steps over `open` ones.
fn flood(start: Bitboard, open: Bitboard, steps: impl Fn(Square) -> Bitboard) -> Bitboard {
    let (mut reached, mut front) = (start, start);
    while front.any() {
        front = front.fold(Bitboard::EMPTY, |next, from| next | steps(from)) & open & !reached;
        reached |= front;
    }
    reached
}
