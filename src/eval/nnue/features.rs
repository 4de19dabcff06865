//! The network's inputs: what it sees of a position. The trainer uses the same functions.
//!
//! There are three kinds, each with its own range of rows:
//! - *attacks*: a kind of man attacks or defends the man on some square;
//! - *pawn pairs*: two pawns stand on the same or neighbouring files;
//! - *placements*: a man stands on a square, while the viewer's king is in some zone.

use crate::chess::magic::Slider;
use crate::chess::{Bitboard, Board, Color, Piece, Position, Role, Square, attacks};

/// For each role that attacks and each that is attacked, both their colours and the target's square. Kings are no
/// targets, and pawns' attacks on pawns are left to the pairs.
const ATTACKS: usize = (6 * 5 - 1) * 256;
/// Six ranks and two colours make twelve pawns to a file.
const PAWN_PAIRS: usize = 8 * (12 * 10 / 2) + 7 * 12 * 12;
/// The row of the first placement.
pub const FIRST_PLACEMENT: usize = ATTACKS + PAWN_PAIRS;
/// Twelve kinds of men on 64 squares.
pub const PLACEMENTS: usize = 768;
/// The regions that a side's own king can be in. Each has its own row for every placement.
pub const KING_ZONES: usize = 12;
/// The number of inputs, and so of the first layer's rows.
pub const INPUTS: usize = FIRST_PLACEMENT + KING_ZONES * PLACEMENTS;
/// No position has more inputs on: 32 men that attack 8 others each, and 30 pawns with 17 neighbours each.
pub const MOST_ACTIVE: usize = 32 + 32 * 8 + 30 * 17 / 2;

/// By the rank, from the king's own side, and by the distance from the nearer edge.
const ZONES: [[u8; 4]; 8] = [
    [0, 1, 2, 3],
    [4, 4, 5, 5],
    [6, 6, 7, 7],
    [8, 8, 9, 9],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
];

/// A file and its neighbours.
static NEARBY_FILES: [Bitboard; 8] = {
    let (mut files, mut file) = ([Bitboard::EMPTY; 8], 0);
    while file < 8 {
        files[file] = Bitboard((7 << file >> 1 & 0xff) * Bitboard::file(0).0);
        file += 1;
    }
    files
};

/// The row of two pawns, each given by its colour and square.
static PAIR_ROWS: [[u16; 128]; 128] = {
    const fn can_stand(pawn: usize) -> bool {
        !Bitboard::BACK_RANKS.contains(Square::new(pawn as u8))
    }
    let (mut rows, mut next, mut index) = ([[0; 128]; 128], ATTACKS, 0);
    while index < 128 * 128 {
        let (one, other) = (index / 128, index % 128);
        if one < other && one != other ^ 64 && can_stand(one) && can_stand(other) && (one % 8).abs_diff(other % 8) <= 1
        {
            (rows[one][other], rows[other][one]) = (next as u16, next as u16);
            next += 1;
        }
        index += 1;
    }
    assert!(next == FIRST_PLACEMENT);
    rows
};

/// One side's view of the board: its back rank at the bottom, and its king on the queen's half, in some zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// What turns a square, and the colours in the two bits above it, into those that this side sees.
    flip: u8,
    zone: u8,
}

impl View {
    /// The number of views.
    pub const COUNT: usize = 4 * KING_ZONES;

    /// The view of `color`, whose king is on `king`.
    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Self {
        let mirror = if king.file() < 4 { 0 } else { 7 };
        let zone = ZONES[usize::from(king.seen_by(color).rank())][usize::from(king.file() ^ mirror) % 4];
        Self { flip: (0b1111_1000 * color as u8) | mirror, zone }
    }

    /// A number below [`COUNT`](Self::COUNT) that differs between all views.
    #[inline(always)]
    pub fn index(self) -> usize {
        4 * usize::from(self.zone) + usize::from(self.flip >> 2 & 3)
    }

    #[inline(always)]
    fn man(self, color: Color, square: Square) -> usize {
        ((64 * color as usize + square as usize) ^ usize::from(self.flip)) % 128
    }

    #[inline(always)]
    pub(super) fn placement(self, piece: Piece, square: Square) -> usize {
        let zone = FIRST_PLACEMENT + PLACEMENTS * usize::from(self.zone);
        zone + ((64 * piece as usize + square as usize) ^ usize::from(self.flip % 128))
    }

    #[inline(always)]
    pub(super) fn attack(self, attacker: usize, target: Piece, square: Square) -> usize {
        let roles = 5 * (attacker / 2) + target as usize / 2 - 1;
        let colors = 2 * (attacker % 2) + target as usize % 2;
        (256 * roles + 64 * colors + square as usize) ^ usize::from(self.flip)
    }

    #[inline(always)]
    pub(super) fn pawn_pair(self, one: (Color, Square), other: (Color, Square)) -> usize {
        PAIR_ROWS[self.man(one.0, one.1)][self.man(other.0, other.1)].into()
    }
}

/// All that the inputs depend on. The inputs that a move changes follow from comparing two of these.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Scene {
    squares: [Option<Piece>; 64],
    /// For each kind of man, the squares that it attacks.
    attacks: [Bitboard; 12],
    board: Board,
}

impl Default for Scene {
    /// The empty board, which has no input on.
    fn default() -> Self {
        Self { squares: [None; 64], attacks: [Bitboard::EMPTY; 12], board: Board::default() }
    }
}

impl Scene {
    /// Takes over the men of `position`. Their attacks wait for [`find_attacks`](Self::find_attacks).
    #[inline(always)]
    pub fn copy_men(&mut self, position: &Position) {
        (self.board, self.squares) = (**position, *position.squares());
    }

    /// The scene of some men that no position has been made of.
    #[cfg(feature = "lab")]
    #[inline(always)]
    pub fn of(men: impl Iterator<Item = (Piece, Square)>) -> Self {
        let mut scene = Self::default();
        for (piece, square) in men {
            scene.squares[square as usize] = Some(piece);
            scene.board.put(piece.color(), piece.role(), square);
        }
        scene.find_attacks();
        scene
    }

    /// Where the men stand.
    #[inline(always)]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The squares that the men of one side and role attack.
    #[inline(always)]
    pub fn attacks(&self, color: Color, role: Role) -> Bitboard {
        self.attacks[Piece::new(color, role) as usize]
    }

    /// Works out who attacks whom.
    #[inline(always)]
    pub fn find_attacks(&mut self) {
        let (board, occupied) = (&self.board, self.board.occupied());
        for color in Color::ALL {
            let men = |role| board.men(color, role);
            let (mut by_knights, mut by_queens) = (Bitboard::EMPTY, Bitboard::EMPTY);
            for knight in men(Role::Knight) {
                by_knights |= attacks::knight(knight);
            }
            for queen in men(Role::Queen) {
                by_queens |= attacks::queen(queen, occupied);
            }
            let by_role = [
                men(Role::Pawn).pawn_attacks(color),
                by_knights,
                Slider::Bishop.attacks_of_all(men(Role::Bishop), occupied),
                Slider::Rook.attacks_of_all(men(Role::Rook), occupied),
                by_queens,
                attacks::king(board.king(color)),
            ];
            for (role, attacked) in by_role.into_iter().enumerate() {
                self.attacks[2 * role + color as usize] = attacked;
            }
        }
    }

    /// Calls `visit` with each input that is on here but off in `other`, as its row in each of `views`.
    #[inline(always)]
    pub fn inputs_beyond<const N: usize>(&self, other: &Self, views: [View; N], mut visit: impl FnMut([u16; N])) {
        #[inline(always)]
        fn rows<const N: usize>(views: [View; N], row: impl Fn(View) -> usize) -> [u16; N] {
            let mut rows = [0; N];
            for (place, view) in rows.iter_mut().zip(views) {
                *place = row(view) as u16;
            }
            rows
        }
        let man = |square: Square| self.squares[square as usize].unwrap_or(Piece::WhitePawn);
        let arrived = self.board.squares_unlike(&other.board) & self.board.occupied();
        for square in arrived {
            visit(rows(views, |view| view.placement(man(square), square)));
        }

        let (mut fresh, mut attackers) = ([Bitboard::EMPTY; 12], Bitboard::EMPTY);
        let targets = self.board.occupied() & !self.board.role(Role::King);
        for (attacker, fresh) in fresh.iter_mut().enumerate() {
            let targets =
                if attacker / 2 == Role::Pawn as usize { targets & !self.board.role(Role::Pawn) } else { targets };
            *fresh = self.attacks[attacker] & targets & (arrived | !other.attacks[attacker]);
            attackers.0 |= u64::from(!fresh.is_empty()) << attacker;
        }
        for attacker in attackers.map(|bit| bit as usize) {
            for square in fresh[attacker] {
                visit(rows(views, |view| view.attack(attacker, man(square), square)));
            }
        }

        let mut unpaired = self.board.role(Role::Pawn);
        for pawn in arrived & unpaired {
            unpaired ^= pawn;
            for partner in unpaired & NEARBY_FILES[usize::from(pawn.file())] {
                visit(rows(views, |view| view.pawn_pair((man(pawn).color(), pawn), (man(partner).color(), partner))));
            }
        }
    }
}
