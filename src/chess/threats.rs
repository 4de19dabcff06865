//! What the opponent attacks and pins.

use super::magic::Slider;
use super::{Bitboard, Board, Color, Position, Role, attacks};

/// The opponent's hold on the side to move. Attacks pass through our king, which cannot step back along a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threats {
    /// The squares that pawns attack.
    pub by_pawns: Bitboard,
    /// The squares that pawns, knights or bishops attack.
    pub by_minors: Bitboard,
    /// The squares that any of those or rooks attack.
    pub by_rooks: Bitboard,
    /// The squares that any man attacks.
    pub by_all: Bitboard,
    /// The men that give check.
    pub checkers: Bitboard,
    /// The diagonal lines from our king to each pinner, the pinner included.
    pub diagonal_pins: Bitboard,
    /// The same along ranks and files.
    pub straight_pins: Bitboard,
}

impl Threats {
    /// The threats against `us`.
    #[inline(always)]
    pub fn against(us: Color, board: &Board) -> Self {
        let (them, king) = (!us, board.king(us));
        let theirs = board.side(them);
        let occupied = board.occupied() ^ king;

        let by_pawns = board.men(them, Role::Pawn).pawn_attacks(them);
        let mut by_minors = by_pawns;
        for from in board.men(them, Role::Knight) {
            by_minors |= attacks::knight(from);
        }
        by_minors |= Slider::Bishop.attacks_of_all(board.men(them, Role::Bishop), occupied);
        let by_rooks = by_minors | Slider::Rook.attacks_of_all(board.men(them, Role::Rook), occupied);
        let mut by_all = by_rooks | attacks::king(board.king(them));
        for from in board.men(them, Role::Queen) {
            by_all |= attacks::queen(from, occupied);
        }

        let leapers =
            attacks::pawn(us, king) & board.role(Role::Pawn) | attacks::knight(king) & board.role(Role::Knight);
        let mut checkers = leapers & theirs;
        let diagonal = attacks::diagonals(king) & board.diagonal_sliders() & theirs;
        let straight = attacks::straights(king) & board.straight_sliders() & theirs;
        let mut pins = [Bitboard::EMPTY; 2];
        for (lines, sliders) in pins.iter_mut().zip([diagonal, straight]) {
            for slider in sliders {
                let line = attacks::between(king, slider);
                let shield = line & occupied;
                if shield.is_empty() {
                    checkers |= slider;
                } else if !shield.several() {
                    // An enemy shield counts too, at no cost: none of our men stands on that line.
                    *lines |= line | slider;
                }
            }
        }
        Self { by_pawns, by_minors, by_rooks, by_all, checkers, diagonal_pins: pins[0], straight_pins: pins[1] }
    }

    /// The squares on which a man of this role could be taken by a cheaper one.
    #[inline(always)]
    pub fn by_cheaper_than(&self, role: Role) -> Bitboard {
        match role {
            Role::Pawn | Role::King => Bitboard::EMPTY,
            Role::Knight | Role::Bishop => self.by_pawns,
            Role::Rook => self.by_minors,
            Role::Queen => self.by_rooks,
        }
    }

    /// The lines of all pins. Any of our men on them is pinned.
    #[inline(always)]
    pub fn pins(&self) -> Bitboard {
        self.diagonal_pins | self.straight_pins
    }
}

impl Position {
    /// The men of the side to move that a cheaper man attacks.
    #[inline(always)]
    pub fn outranked(&self) -> Bitboard {
        let mut men = Bitboard::EMPTY;
        for role in Role::ALL {
            men |= self.role(role) & self.threats().by_cheaper_than(role);
        }
        men & self.side(self.turn())
    }
}
