//! What a search with a window can say of a score.

use super::Score;

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true value is at least the score.
    Lower = 1,
    /// The true value is at most the score.
    Upper = 2,
    /// The score is the true value.
    Exact = 3,
}

impl Bound {
    /// The kind of a result that a search with this window gave.
    #[inline(always)]
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match () {
            () if score >= beta => Self::Lower,
            () if score <= alpha => Self::Upper,
            () => Self::Exact,
        }
    }

    /// Whether a score with this bound shows that the true value lies on the same side of `threshold`.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self as u8 & if score >= threshold { Self::Lower } else { Self::Upper } as u8 != 0
    }
}
