//! Where having to move may be the whole trouble, so that the usual guesses fail: zugzwang and stalemate.

use crate::chess::{Bitboard, Position, Role, attacks};

/// With more officers than this, there is always a move to spare.
const FEW_OFFICERS: u32 = 2;
const FEW_SAFE_MOVES: u32 = 5;

#[inline(always)]
fn pawn_pushes(position: &Position) -> Bitboard {
    position.men(position.turn(), Role::Pawn).offset(position.turn().forward()) & !position.occupied()
}

/// Whether the side to move has so few moves that lose no man at once that all of them may be bad.
#[inline(always)]
pub fn has_few_safe_moves(position: &Position) -> bool {
    let (officers, occupied) = (position.officers(position.turn()), position.occupied());
    if officers.len() > FEW_OFFICERS {
        return false;
    }
    let safe = !occupied & !position.threats().by_all;
    let mut moves = position.flights().len() + pawn_pushes(position).len();
    for from in officers {
        let piece = position.piece_at(from).expect("an officer stands there");
        moves += (attacks::of(piece, from, occupied) & safe).len();
    }
    moves <= FEW_SAFE_MOVES
}

/// Whether the side to move would be stalemated but for a few officers, which it may then want to give away.
#[inline(always)]
pub fn is_near_stalemate(position: &Position) -> bool {
    position.flights().is_empty()
        && position.officers(position.turn()).len() <= FEW_OFFICERS
        && pawn_pushes(position).is_empty()
        && !position.in_check()
}

/// Whether the side to move has a desperado: a last rook or queen that can check from beside the king, since taking it
/// would be stalemate.
#[inline(always)]
pub fn has_desperado(position: &Position) -> bool {
    let officers = position.officers(position.turn());
    let heavy = officers & position.straight_sliders() & !position.threats().pins();
    let Some(from) = heavy.first().filter(|_| is_near_stalemate(position) && !officers.several()) else { return false };
    let (piece, king) = (position.piece_at(from).expect("an officer stands there"), position.king(!position.turn()));
    let contact_checks = attacks::king(king) & attacks::of(piece, king, Bitboard::EMPTY);
    (contact_checks & attacks::of(piece, from, position.occupied()) & !position.side(position.turn())).any()
}
