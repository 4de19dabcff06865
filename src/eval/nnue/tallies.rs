//! What takes a network many neurons to work out, and bitboards a few instructions: mobility, the kings' safety, loose
//! men and passed pawns. Most moves change these counts, so they bypass the accumulators and feed the first layer.

use super::features::Scene;
use crate::chess::{Bitboard, Board, Color, Role, Square, attacks};

const EACH_SIDE: usize = 14;
/// The tallies of a position: the mover's, then the other side's.
pub const TALLIES: usize = 2 * EACH_SIDE;
/// Every tally stays below this, and has a row for each of its values.
pub const TALLY_VALUES: usize = 32;

/// The squares that one side attacks.
struct Reach {
    by_role: [Bitboard; 6],
    any: Bitboard,
    /// By men of two roles or more.
    twice: Bitboard,
}

impl Reach {
    #[inline(always)]
    fn new(scene: &Scene, color: Color) -> Self {
        let mut reach = Self { by_role: [Bitboard::EMPTY; 6], any: Bitboard::EMPTY, twice: Bitboard::EMPTY };
        for role in Role::ALL {
            let attacked = scene.attacks(color, role);
            reach.by_role[role as usize] = attacked;
            reach.twice |= reach.any & attacked;
            reach.any |= attacked;
        }
        reach
    }

    #[inline(always)]
    fn by(&self, role: Role) -> Bitboard {
        self.by_role[role as usize]
    }
}

/// One side's affairs.
struct Side<'a> {
    board: &'a Board,
    us: Color,
    ours: &'a Reach,
    theirs: &'a Reach,
}

/// The tallies of a scene in which `mover` is to move.
#[inline(always)]
pub fn count(scene: &Scene, mover: Color) -> [u8; TALLIES] {
    let (board, white, black) = (scene.board(), &Reach::new(scene, Color::White), &Reach::new(scene, Color::Black));
    let mut tallies = [[0; EACH_SIDE]; 2];
    tallies[mover as usize] = Side { board, us: Color::White, ours: white, theirs: black }.tallies();
    tallies[!mover as usize] = Side { board, us: Color::Black, ours: black, theirs: white }.tallies();
    bytemuck::cast(tallies)
}

#[inline(always)]
fn up_to(most: u32, squares: Bitboard) -> u32 {
    squares.len().min(most)
}

/// A bit for each set that is not empty.
#[inline(always)]
fn flags<const N: usize>(sets: [Bitboard; N]) -> u32 {
    let mut flags = 0;
    for set in sets {
        flags = 2 * flags + u32::from(set.any());
    }
    flags
}

/// The squares in front of these, as `color` moves.
#[inline(always)]
fn ahead_of(squares: Bitboard, color: Color) -> Bitboard {
    let step =
        |squares: u64, ranks: u32| if color == Color::White { squares << (8 * ranks) } else { squares >> (8 * ranks) };
    let mut span = step(squares.0, 1);
    for ranks in [1, 2, 4] {
        span |= step(span, ranks);
    }
    Bitboard(span)
}

impl Side<'_> {
    #[inline(always)]
    fn tallies(&self) -> [u8; EACH_SIDE] {
        let ([knights, bishops, rooks, queens], [checks, flights, attackers, holes]) =
            (self.mobility(), self.king_attack());
        let ([threats, pushes], [passer, race]) = (self.threats(), self.foremost_passer());
        let far_half = Bitboard(if self.us == Color::White { !0 << 32 } else { !0 >> 32 });
        let space = (far_half & self.ours.any & !self.theirs.any).len();
        let material = self.material();
        let counts = [
            knights, bishops, rooks, queens, checks, flights, attackers, holes, threats, pushes, space, passer, race,
            material,
        ];
        let mut tallies = [0; EACH_SIDE];
        for (tally, count) in tallies.iter_mut().zip(counts) {
            *tally = count.min(TALLY_VALUES as u32 - 1) as u8;
        }
        tallies
    }

    /// The kinds of officers that we have. A single bishop counts by whether the bishops are of opposite colours.
    #[inline(always)]
    fn material(&self) -> u32 {
        let ours = |role| self.board.men(self.us, role);
        let bishops = self.board.role(Role::Bishop);
        let bishops = match ours(Role::Bishop).len() {
            0 => 0,
            1 => 1 + u32::from(bishops.len() == 2 && (bishops & Bitboard::DARK).len() == 1),
            _ => 3,
        };
        4 * flags([ours(Role::Queen), ours(Role::Rook), ours(Role::Knight)]) + bishops
    }

    /// The squares on which the opponent's pawns, its minor men too, and its rooks too could take.
    #[inline(always)]
    fn dangers(&self) -> [Bitboard; 3] {
        let by_minors = self.theirs.by(Role::Pawn) | self.theirs.by(Role::Knight) | self.theirs.by(Role::Bishop);
        [self.theirs.by(Role::Pawn), by_minors, by_minors | self.theirs.by(Role::Rook)]
    }

    /// The squares that each kind of officer can go to without meeting a cheaper man.
    #[inline(always)]
    fn mobility(&self) -> [u32; 4] {
        let [by_pawns, by_minors, by_rooks] = self.dangers();
        let moves = |role, danger: Bitboard| (self.ours.by(role) & !self.board.side(self.us) & !danger).len();
        [
            moves(Role::Knight, by_pawns),
            moves(Role::Bishop, by_pawns),
            moves(Role::Rook, by_minors),
            moves(Role::Queen, by_rooks),
        ]
    }

    /// The roles with a safe check; the enemy king's room; the roles that bear on it; the holes beside it.
    #[inline(always)]
    fn king_attack(&self) -> [u32; 4] {
        let Self { board, us, ours, theirs } = *self;
        let (king, ring) = (board.king(!us), theirs.by(Role::King));
        let (diagonal, straight) = (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
        let safe = !board.side(us) & !theirs.any;
        let check = |role, squares: Bitboard| ours.by(role) & squares & safe;
        let checks = [
            check(Role::Knight, attacks::knight(king)),
            check(Role::Bishop, diagonal),
            check(Role::Rook, straight),
            check(Role::Queen, diagonal | straight),
        ];
        let near = |role| ours.by(role) & ring;
        let holes = ring & ours.any & !theirs.twice;
        [
            flags(checks),
            6 * up_to(4, ring & !board.side(!us) & !ours.any) + up_to(5, ring & ours.any),
            flags([near(Role::Pawn), near(Role::Knight), near(Role::Bishop), near(Role::Rook), near(Role::Queen)]),
            4 * up_to(5, holes) + up_to(3, holes & ours.twice),
        ]
    }

    /// Our men in danger, and what our pawns' safe steps would do.
    #[inline(always)]
    fn threats(&self) -> [u32; 2] {
        let Self { board, us, ours, theirs } = *self;
        let [by_pawns, by_minors, by_rooks] = self.dangers();
        let outranked =
            board.officers(us) & (by_pawns | by_minors & board.role(Role::Rook) | by_rooks & board.role(Role::Queen));
        let loose = board.side(us) & theirs.any & !ours.any;
        let steps = board.men(us, Role::Pawn).offset(us.forward()) & !board.occupied();
        let safe_steps = steps & !by_pawns & (ours.any | !theirs.any);
        [
            9 * up_to(2, outranked | loose & board.officers(us))
                + 3 * up_to(2, loose & board.role(Role::Pawn))
                + up_to(2, board.officers(us) & !ours.any),
            4 * up_to(7, safe_steps)
                + flags([safe_steps.pawn_attacks(us) & board.officers(!us), steps & by_pawns & ours.any]),
        ]
    }

    /// How far our foremost passed pawn has come and how free its way is; and how near it the kings are.
    #[inline(always)]
    fn foremost_passer(&self) -> [u32; 2] {
        let Self { board, us, theirs, .. } = *self;
        let guards = board.men(!us, Role::Pawn);
        let passers =
            board.men(us, Role::Pawn) & !(ahead_of(guards | theirs.by(Role::Pawn), !us) | theirs.by(Role::Pawn));
        if passers.is_empty() {
            return [0, 0];
        }
        let as_white = if us == Color::White { passers.0 } else { passers.0.swap_bytes() };
        let pawn = Square::new(as_white.ilog2() as u8).seen_by(us);
        let (stop, rank) = (pawn.offset(us.forward()), pawn.seen_by(us).rank());
        let obstacles = board.occupied() | theirs.any;
        let hindrance = u32::from(board.occupied().contains(stop))
            + u32::from(obstacles.contains(stop))
            + u32::from((ahead_of(pawn.into(), us) & obstacles).any());
        let distance = |color| u32::from(board.king(color).distance(stop));
        [4 * u32::from(rank) + hindrance, 1 + 6 * distance(us).saturating_sub(1).min(4) + distance(!us).min(5)]
    }
}
