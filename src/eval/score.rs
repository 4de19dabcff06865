//! Scores inside the search.

use std::ops::{Add, Neg, Sub};

/// No line of the search is longer.
pub const MAX_PLY: usize = 250;

/// A value for the side to move: an evaluation, or beyond those a tablebase win or a mate some plies from the root.
///
/// Adding a margin gives a score, and the difference of two scores is a margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    /// The units in one pawn of the material count.
    pub const PAWN: i32 = 200;
    /// A draw.
    pub const DRAW: Self = Self(0);
    /// Above every score.
    pub const INFINITE: Self = Self(Self::MATE + 1);
    /// The highest evaluation. All above it is a proved win.
    pub const BEST_EVALUATION: Self = Self(30_000);

    const TABLEBASE_WIN: i32 = 31_000;
    const MATE: i32 = 32_000;

    /// Giving mate `ply` plies from the root.
    #[inline(always)]
    pub const fn mating_at(ply: usize) -> Self {
        Self(Self::MATE - ply as i32)
    }

    /// Being mated `ply` plies from the root.
    #[inline(always)]
    pub const fn mated_at(ply: usize) -> Self {
        Self(ply as i32 - Self::MATE)
    }

    /// Reaching a position that the tablebases call won, `ply` plies from the root.
    #[inline(always)]
    pub const fn tablebase_win_at(ply: usize) -> Self {
        Self(Self::TABLEBASE_WIN - ply as i32)
    }

    /// Whether this is a proved win.
    #[inline(always)]
    pub fn is_win(self) -> bool {
        self > Self::BEST_EVALUATION
    }

    /// Whether this is a proved loss.
    #[inline(always)]
    pub fn is_loss(self) -> bool {
        self < -Self::BEST_EVALUATION
    }

    /// Whether this is a proved win or loss. No margin may be applied to such a score.
    #[inline(always)]
    pub fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The plies until either side is mated, if this is a mate score.
    #[inline(always)]
    pub fn plies_to_mate(self) -> Option<usize> {
        let plies = (Self::MATE - self.0.abs()) as usize;
        (plies <= 2 * MAX_PLY).then_some(plies)
    }

    /// The plies until the mate or the tablebase position that proves this score, if it is decisive.
    #[inline(always)]
    pub fn plies_to_proof(self) -> Option<usize> {
        let to_tablebase = || (Self::TABLEBASE_WIN - self.0.abs()).max(0) as usize;
        self.is_decisive().then(|| self.plies_to_mate().unwrap_or_else(to_tablebase))
    }

    /// The moves until mate, negative for the side that is mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| self.0.signum() * plies.div_ceil(2) as i32)
    }

    /// The nearest score that claims no proof.
    #[inline(always)]
    pub fn clamp_to_evaluation(self) -> Self {
        self.clamp(-Self::BEST_EVALUATION, Self::BEST_EVALUATION)
    }

    /// A decisive score with its distance made `plies` longer. Any other stays as it is.
    #[inline(always)]
    pub fn delayed(self, plies: i32) -> Self {
        if self.is_decisive() { self - self.0.signum() * plies } else { self }
    }

    /// The mean of `weight` parts of this score and one of `bound`. Proofs are never blended.
    #[inline(always)]
    pub fn blended(self, weight: i32, bound: Self) -> Self {
        if self.is_decisive() || bound.is_decisive() { self } else { Self((weight * self.0 + bound.0) / (weight + 1)) }
    }

    /// Halfway to `bound`, for a fail-high that rests on a guess.
    #[inline(always)]
    pub fn halfway_to(self, bound: Self) -> Self {
        self.blended(1, bound)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}
