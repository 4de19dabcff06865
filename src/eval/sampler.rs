//! A thin sample of the positions that the network is asked about, to train it on and to judge it by.

use crate::chess::Position;

/// Keeps one position in so many.
#[derive(Default)]
pub struct Sampler {
    /// How many positions there are to each one kept. At 0 none is.
    pub gap: u32,
    /// The positions kept.
    pub positions: Vec<Position>,
    passed: u32,
}

impl Sampler {
    #[inline(always)]
    pub(super) fn offer(&mut self, position: &Position) {
        self.passed += u32::from(self.gap > 0);
        if self.passed >= self.gap.max(1) {
            self.passed = 0;
            self.positions.push(*position);
        }
    }
}
