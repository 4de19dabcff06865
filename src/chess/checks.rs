//! Which moves give check, mostly judged without playing them.

use super::{Bitboard, Move, MoveFilter, MoveList, Position, attacks};

impl Position {
    /// Whether a legal move attacks the enemy king with the man that moves. Discovered checks are missed.
    #[inline(always)]
    pub fn checks_directly(&self, mv: Move) -> bool {
        attacks::of(self.mover(mv), mv.to(), self.occupied() ^ mv.from()).contains(self.king(!self.turn()))
    }

    /// For each role, the squares from which it would attack the enemy king.
    #[inline(always)]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let (them, occupied) = (!self.turn(), self.occupied());
        let king = self.king(them);
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        [attacks::pawn(them, king), attacks::knight(king), diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// The men that stand alone between one of our sliders and the enemy king.
    #[inline(always)]
    pub fn check_screens(&self) -> Bitboard {
        let king = self.king(!self.turn());
        let aligned =
            attacks::diagonals(king) & self.diagonal_sliders() | attacks::straights(king) & self.straight_sliders();
        let mut screens = Bitboard::EMPTY;
        for slider in aligned & self.side(self.turn()) {
            let between = attacks::between(king, slider) & self.occupied();
            screens |= if between.several() { Bitboard::EMPTY } else { between };
        }
        screens
    }

    /// Whether some move mates.
    #[inline(always)]
    pub fn can_mate_at_once(&self) -> bool {
        let (squares, screens) = (self.checking_squares(), self.check_screens());
        let mut likely_checks = MoveList::new();
        self.generate(
            MoveFilter::All,
            #[inline(always)]
            |role, mv| {
                if squares[role as usize].contains(mv.to()) || screens.contains(mv.from()) || !mv.is_plain() {
                    likely_checks.push(mv);
                }
            },
        );
        for &mv in &likely_checks {
            let mut next = *self;
            next.play(mv);
            if next.in_check() && next.flights().is_empty() && next.move_count() == 0 {
                return true;
            }
        }
        false
    }
}
