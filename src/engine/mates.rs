//! The engine's prover: its memory, and solving a problem in full.

use std::time::{Duration, Instant};

use super::{Engine, EngineError, Options};
use crate::chess::Position;
use crate::mate::{MAX_MATE_MOVES, Prover, Solution, Stipulation, Terms};
use crate::search::Control;

/// In an ordinary search the prover's table is this part of the search's, up to a size that nobody misses.
const SIDE_TABLE_DIVISOR: usize = 4;
const SIDE_TABLE_BYTES: (usize, usize) = (Options::MEGABYTE / 16, 64 * Options::MEGABYTE);

impl Engine {
    /// Finds every solution of a problem, or proves that there is none, unless `time` runs out or `control` stops it.
    ///
    /// As is the convention for problems, neither repetition nor the fifty-move rule applies.
    pub fn solve(
        &mut self,
        position: &Position,
        stipulation: Stipulation,
        time: Option<Duration>,
        control: &Control,
    ) -> Result<Solution, EngineError> {
        let (mut prover, started) = (self.take_prover(self.options.hash_bytes)?, Instant::now());
        let _running = control.begin();
        let mut must_stop = |_| control.is_stopped() || time.is_some_and(|time| started.elapsed() >= time);
        prover.start(Terms { kind: stipulation.kind, first_moves: Vec::new(), drawn: Vec::new() }, false);
        let stipulation = Stipulation { moves: stipulation.moves.min(MAX_MATE_MOVES), ..stipulation };
        let solution = prover.hunt(false, &mut must_stop).solve(position, stipulation);
        self.prover = Some(prover);
        Ok(solution)
    }

    /// The prover for a search. With no memory for it, the search must do without.
    pub(super) fn take_prover_for(&mut self, is_mate_search: bool) -> Option<Prover> {
        let (hash_bytes, (least, most)) = (self.options.hash_bytes, SIDE_TABLE_BYTES);
        let large = is_mate_search.then(|| self.take_prover(hash_bytes).ok()).flatten();
        large.or_else(|| self.take_prover((hash_bytes / SIDE_TABLE_DIVISOR).clamp(least, most)).ok())
    }

    fn take_prover(&mut self, bytes: usize) -> Result<Prover, EngineError> {
        let refusal = |error| EngineError::Table(bytes / Options::MEGABYTE, error);
        let kept = self.prover.take().filter(|prover| prover.table_bytes == bytes);
        kept.map_or_else(|| Prover::new(bytes, self.options.cpu).map_err(refusal), Ok)
    }
}
