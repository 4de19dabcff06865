//! The last two plies of a count, where nearly all of its time goes.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{RoleMoves, after};
use crate::chess::magic::Slider;
use crate::chess::movegen::Sink;
use crate::chess::{Bitboard, Board, Move, Role, Square, attacks};

/// A move that keeps clear of the opponent leaves them as many replies as a pass would, so those are counted once.
#[simd]
pub fn count<S: Simd>(_: S, board: &Board) -> u64 {
    let mut moves = RoleMoves::new();
    let mut sorter = Sorter { contested: contested_squares(board), harmless: 0, others: &mut moves };
    board.generate_all(&mut sorter);
    let passed = Board { turn: !board.turn, en_passant: None, ..*board };
    let mut leaves = sorter.harmless * passed.count_moves();
    for &(role, mv) in &moves {
        leaves += after(board, role, mv).count_moves();
    }
    leaves.into()
}

/// For each role, the squares that one of our men cannot leave or enter without maybe changing the opponent's moves.
#[inline(always)]
fn contested_squares(board: &Board) -> [Bitboard; 6] {
    let (us, them, king) = (board.turn, !board.turn, board.king(!board.turn));
    let occupied = board.occupied() ^ king;
    let reach = |squares, slider: Slider| slider.attacks_of_all(squares, occupied);
    let (diagonal_men, straight_men) = (board.diagonal_sliders(), board.straight_sliders());

    // Where their king may step or castle, and from where those squares can be attacked.
    let mut zone = attacks::king(king) & !board.side(them) | king;
    for rook in board.castling_rooks & board.side(them) {
        let (king_target, rook_target) = Move::castling(king, rook).castling_targets();
        let paths =
            attacks::between(king, king_target) | king_target | attacks::between(rook, rook_target) | rook_target;
        if (attacks::between(king, rook) & board.side(them)).is_empty() {
            zone |= paths | attacks::between(king, rook);
        }
    }
    let (diagonal, straight) = (reach(zone, Slider::Bishop), reach(zone, Slider::Rook));
    let (by_knight, by_king) = zone.fold((Bitboard::EMPTY, Bitboard::EMPTY), |(knight, king), square| {
        (knight | attacks::knight(square), king | attacks::king(square))
    });

    let pawns = board.men(them, Role::Pawn);
    let pushes = pawns.offset(them.forward());
    let double_pushes = (pushes & Bitboard::rank(Square::A3.seen_by(them).rank())).offset(them.forward());
    // Taking a man, or standing where one of theirs moves, or opening or closing a line of ours to their king.
    let mut shared = board.side(them) | zone | pushes | double_pushes | pawns.pawn_attacks(them);
    shared |=
        reach(diagonal_men & board.side(them), Slider::Bishop) | reach(straight_men & board.side(them), Slider::Rook);
    shared |= diagonal & reach(diagonal_men & board.side(us), Slider::Bishop);
    shared |= straight & reach(straight_men & board.side(us), Slider::Rook);
    for pinner in (attacks::diagonals(king) & diagonal_men | attacks::straights(king) & straight_men) & board.side(us) {
        shared |= attacks::between(king, pinner);
    }
    let by_bishop = diagonal | attacks::diagonals(king);
    let by_rook = straight | attacks::straights(king);
    // A pawn that lands beside one of theirs may be taken en passant.
    let by_pawn = zone.pawn_attacks(them) | pawns.pawn_attacks(them).offset(us.forward());
    [by_pawn, by_knight, by_bishop, by_rook, by_bishop | by_rook, by_king].map(|squares| squares | shared)
}

/// Counts the moves that touch no contested square, and lists the others.
struct Sorter<'a> {
    contested: [Bitboard; 6],
    harmless: u32,
    others: &'a mut RoleMoves,
}

impl Sink for Sorter<'_> {
    #[inline(always)]
    fn one(&mut self, role: Role, mv: Move) {
        self.others.push((role, mv));
    }

    #[inline(always)]
    fn moves(&mut self, role: Role, from: Square, targets: Bitboard) {
        let contested = self.contested[role as usize];
        let harmless = if contested.contains(from) { Bitboard::EMPTY } else { targets & !contested };
        self.harmless += harmless.len();
        (|role, mv| self.one(role, mv)).moves(role, from, targets ^ harmless);
    }

    #[inline(always)]
    fn pawn_moves(&mut self, step: i8, targets: Bitboard) {
        let contested = self.contested[Role::Pawn as usize];
        let harmless = targets & !contested & !contested.offset(step);
        self.harmless += harmless.len();
        (|role, mv| self.one(role, mv)).pawn_moves(step, targets ^ harmless);
    }
}
