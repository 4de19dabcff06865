//! Where the men stand and who may do what: all that decides which moves are legal.

use super::{Bitboard, Color, Move, Piece, Role, Square, attacks};

/// The men, the side to move and its special rights. It is small, so a search copies it and never undoes a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub(super) roles: [Bitboard; 6],
    pub(super) colors: [Bitboard; 2],
    pub(super) castling_rooks: Bitboard,
    pub(super) turn: Color,
    pub(super) en_passant: Option<Square>,
}

impl Board {
    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The rooks that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The square on which a pawn can capture en passant, only where that capture is legal.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// All men.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// The men of one side.
    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.colors[color as usize]
    }

    /// The men of one role, on both sides.
    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.roles[role as usize]
    }

    /// The men of one side and role.
    #[inline(always)]
    pub fn men(&self, color: Color, role: Role) -> Bitboard {
        self.side(color) & self.role(role)
    }

    /// Bishops and queens.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    /// Rooks and queens.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    /// The men of one side other than its king and pawns.
    #[inline(always)]
    pub fn officers(&self, color: Color) -> Bitboard {
        self.side(color) & !self.role(Role::Pawn) & !self.role(Role::King)
    }

    /// Where a side's king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::new(self.men(color, Role::King).0.trailing_zeros() as u8)
    }

    /// The value of a side's men, in pawns.
    #[inline(always)]
    pub fn material(&self, color: Color) -> i32 {
        let mut sum = 0;
        for role in Role::ALL {
            sum += role.value() * self.men(color, role).len() as i32;
        }
        sum
    }

    /// The men of both sides that attack `square`, if only `occupied` blocks the sliders.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.men(Color::Black, Role::Pawn)
            | attacks::pawn(Color::Black, square) & self.men(Color::White, Role::Pawn)
            | attacks::knight(square) & self.role(Role::Knight)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
            | attacks::king(square) & self.role(Role::King)
    }

    /// Whether the king of `color` is attacked.
    #[inline(always)]
    pub fn is_king_attacked(&self, color: Color) -> bool {
        (self.attackers(self.king(color), self.occupied()) & self.side(!color)).any()
    }

    /// Whether no series of moves could mate: at most one minor piece, or only bishops on squares of one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        let (knights, bishops) = (self.role(Role::Knight), self.role(Role::Bishop));
        let same_colour = (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
        (self.role(Role::Pawn) | self.straight_sliders()).is_empty()
            && (!(knights | bishops).several() || knights.is_empty() && same_colour)
    }

    /// Plays a legal move of a man of this `role`.
    #[inline(always)]
    pub(super) fn play(&mut self, mv: Move, role: Role) {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        let vacated = Bitboard::of(from) | to;
        self.clear(vacated);
        self.castling_rooks &= !vacated;
        self.turn = !us;
        self.en_passant = None;
        if mv.is_plain() {
            self.put(us, role, to);
        } else if mv.is_castling() {
            let (king, rook) = mv.castling_targets();
            self.put(us, Role::King, king);
            self.put(us, Role::Rook, rook);
        } else {
            self.clear(mv.victim_square().into());
            self.put(us, mv.promotion().unwrap_or(role), to);
        }
        if role == Role::King {
            self.castling_rooks &= !Bitboard::rank(us.back_rank());
        }
        if role == Role::Pawn && from as u8 ^ to as u8 == 16 {
            self.offer_en_passant(from.offset(us.forward()));
        }
    }

    #[inline(always)]
    fn clear(&mut self, squares: Bitboard) {
        for men in &mut self.roles {
            *men &= !squares;
        }
        self.colors = [self.colors[0] & !squares, self.colors[1] & !squares];
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, color: Color, role: Role, square: Square) {
        self.roles[role as usize] |= square;
        self.colors[color as usize] |= square;
    }

    /// Records that a pawn has just passed `target`, if it can be taken. Otherwise equal positions would differ.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, target: Square) {
        if self.en_passant_capturers(target).any() {
            self.en_passant = Some(target);
        }
    }

    /// The pawns that may capture on `target`. Two men leave one rank, so pins do not tell: try each capture.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let us = self.turn;
        let victim = target.offset(-us.forward());
        let mut capturers = Bitboard::EMPTY;
        for pawn in attacks::pawn(!us, target) & self.men(us, Role::Pawn) {
            let occupied = self.occupied() ^ pawn ^ victim ^ target;
            if (self.attackers(self.king(us), occupied) & (self.side(!us) ^ victim)).is_empty() {
                capturers |= pawn;
            }
        }
        capturers
    }

    /// The squares that hold something else on the `other` board.
    #[inline(always)]
    pub fn squares_unlike(&self, other: &Self) -> Bitboard {
        let mut unlike = (self.colors[0] ^ other.colors[0]) | (self.colors[1] ^ other.colors[1]);
        for (own, others) in self.roles.into_iter().zip(other.roles) {
            unlike |= own ^ others;
        }
        unlike
    }

    /// Every man and its square.
    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Square)> {
        Piece::ALL.into_iter().flat_map(|piece| self.men(piece.color(), piece.role()).map(move |at| (piece, at)))
    }
}
