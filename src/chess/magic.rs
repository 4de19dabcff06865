//! Magic bitboards: a slider's attacks by one multiplication and one look-up.
//!
//! Multiplying the blockers by a square's magic factor gathers them in the top bits, which index that square's
//! table. The compiler fills the tables, so there is nothing to set up at run time.

use super::{Bitboard, Square};

mod factors;

/// The two ways to slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slider {
    /// Along diagonals.
    Bishop,
    /// Along ranks and files.
    Rook,
}

impl Slider {
    /// The four rays from `square` on an empty board. The first two run towards higher squares.
    const fn rays(self, square: Square) -> [u64; 4] {
        match self {
            Self::Bishop => [ray(square, 1, 1), ray(square, -1, 1), ray(square, 1, -1), ray(square, -1, -1)],
            Self::Rook => [ray(square, 1, 0), ray(square, 0, 1), ray(square, -1, 0), ray(square, 0, -1)],
        }
    }

    /// The attacks from `square`, worked out without the table.
    pub const fn trace(self, square: Square, occupied: Bitboard) -> Bitboard {
        Bitboard(cut_at_blockers(&self.rays(square), occupied.0))
    }

    /// The squares on which a man would change the attacks: all of each ray but its end.
    pub const fn blockers(self, square: Square) -> Bitboard {
        let edge_ranks = Bitboard::BACK_RANKS.0 & !Bitboard::rank(square.rank()).0;
        let edge_files = (Bitboard::file(0).0 | Bitboard::file(7).0) & !Bitboard::file(square.file()).0;
        Bitboard(self.trace(square, Bitboard::EMPTY).0 & !edge_ranks & !edge_files)
    }

    /// The factor in use for `square`.
    pub const fn factor(self, square: Square) -> u64 {
        [factors::BISHOP, factors::ROOK][self as usize][square as usize]
    }

    /// The attacks from `square`, up to and including the first man in each direction.
    #[inline(always)]
    pub fn attacks(self, square: Square, occupied: Bitboard) -> Bitboard {
        match self {
            Self::Bishop => BISHOPS[square as usize].attacks(occupied),
            Self::Rook => ROOKS[square as usize].attacks(occupied),
        }
    }

    /// The attacks from all of `squares` together.
    #[inline(always)]
    pub fn attacks_of_all(self, squares: Bitboard, occupied: Bitboard) -> Bitboard {
        let mut attacks = Bitboard::EMPTY;
        for square in squares {
            attacks |= self.attacks(square, occupied);
        }
        attacks
    }
}

const fn ray(square: Square, file_step: i8, rank_step: i8) -> u64 {
    let (mut file, mut rank) = (square.file() as i8 + file_step, square.rank() as i8 + rank_step);
    let mut squares = 0;
    while 0 <= file && file < 8 && 0 <= rank && rank < 8 {
        squares |= 1 << (8 * rank + file);
        (file, rank) = (file + file_step, rank + rank_step);
    }
    squares
}

const fn cut_at_blockers(rays: &[u64; 4], occupied: u64) -> u64 {
    const fn upwards(ray: u64, occupied: u64) -> u64 {
        let blockers = ray & occupied | 1 << 63;
        ray & (blockers ^ (blockers - 1))
    }
    const fn downwards(ray: u64, occupied: u64) -> u64 {
        ray & !0 << (63 - (ray & occupied | 1).leading_zeros())
    }
    upwards(rays[0], occupied)
        | upwards(rays[1], occupied)
        | downwards(rays[2], occupied)
        | downwards(rays[3], occupied)
}

/// No slider has more different attack sets on one square: a central rook's rays can end in 4 x 4 x 3 x 3 ways.
const ATTACK_SETS: usize = 144;

/// One slider's look-up on one square. Many sets of blockers give the same attacks, so a slot holds only a byte that
/// names them. That makes the tables six times smaller, and in a search cache misses cost more than a second load.
#[repr(C, align(64))]
struct Magic<const SLOTS: usize> {
    blockers: u64,
    factor: u64,
    shift: u32,
    attacks: [u64; ATTACK_SETS],
    slots: [u8; SLOTS],
}

impl<const SLOTS: usize> Magic<SLOTS> {
    const fn new(slider: Slider, square: Square) -> Self {
        let (blockers, rays) = (slider.blockers(square), slider.rays(square));
        let (factor, shift) = (slider.factor(square), 64 - blockers.len());
        let mut magic = Self { blockers: blockers.0, factor, shift, attacks: [0; ATTACK_SETS], slots: [0; SLOTS] };
        let mut subset = blockers.0;
        loop {
            let attacks = cut_at_blockers(&rays, subset);
            let name = name_of(&rays, attacks);
            magic.attacks[name as usize] = attacks;
            magic.slots[magic.slot(subset)] = name as u8;
            if subset == 0 {
                return magic;
            }
            subset = (subset - 1) & blockers.0;
        }
    }

    #[inline(always)]
    const fn slot(&self, occupied: u64) -> usize {
        ((occupied & self.blockers).wrapping_mul(self.factor) >> self.shift) as usize % SLOTS
    }

    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        Bitboard(self.attacks[usize::from(self.slots[self.slot(occupied.0)])])
    }
}

/// Numbers an attack set by the length of each of its rays.
const fn name_of(rays: &[u64; 4], attacks: u64) -> u32 {
    let (mut name, mut direction) = (0, 0);
    while direction < 4 {
        let ray = rays[direction];
        if ray != 0 {
            name = name * ray.count_ones() + (ray & !attacks).count_ones();
        }
        direction += 1;
    }
    name
}

/// Each square is a constant of its own: one for all would exceed the compiler's patience.
macro_rules! magics {
    ($slider:expr) => {
        magics!($slider, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63)
    };
    ($slider:expr, $($index:literal)*) => {
        [$(const { Magic::new($slider, Square::new($index)) }),*]
    };
}

static BISHOPS: [Magic<512>; 64] = magics!(Slider::Bishop);
static ROOKS: [Magic<4096>; 64] = magics!(Slider::Rook);
