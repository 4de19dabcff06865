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
        let magic = &MAGICS[self as usize][square as usize];
        Bitboard(magic.attacks[magic.index(occupied.0)])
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

/// One slider's look-up on one square.
struct Magic {
    blockers: u64,
    factor: u64,
    shift: u32,
    attacks: &'static [u64],
}

impl Magic {
    const fn new(slider: Slider, square: Square, attacks: &'static [u64]) -> Self {
        let blockers = slider.blockers(square);
        Self { blockers: blockers.0, factor: slider.factor(square), shift: 64 - blockers.len(), attacks }
    }

    #[inline(always)]
    const fn index(&self, occupied: u64) -> usize {
        ((occupied & self.blockers).wrapping_mul(self.factor) >> self.shift) as usize
    }
}

/// The attacks for every subset of a square's blockers.
const fn attack_table<const ENTRIES: usize>(slider: Slider, square: Square) -> [u64; ENTRIES] {
    let (magic, rays) = (Magic::new(slider, square, &[]), slider.rays(square));
    let mut attacks = [0; ENTRIES];
    let mut subset = magic.blockers;
    loop {
        attacks[magic.index(subset)] = cut_at_blockers(&rays, subset);
        if subset == 0 {
            return attacks;
        }
        subset = (subset - 1) & magic.blockers;
    }
}

/// Each square's table is a static of its own: one constant for all would exceed the compiler's patience.
macro_rules! magics {
    ($slider:expr) => {
        magics!($slider, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63)
    };
    ($slider:expr, $($index:literal)*) => {
        [$({
            const SQUARE: Square = Square::new($index);
            static ATTACKS: [u64; 1 << $slider.blockers(SQUARE).len()] = attack_table($slider, SQUARE);
            Magic::new($slider, SQUARE, &ATTACKS)
        }),*]
    };
}

static MAGICS: [[Magic; 64]; 2] = [magics!(Slider::Bishop), magics!(Slider::Rook)];
