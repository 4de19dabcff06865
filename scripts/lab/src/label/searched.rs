//! Games by the engine's own search, which yield the very positions that it evaluates.

use anyhow::Result;
use ferz::chess::Game;
use ferz::{Engine, Limits, Options, Verdict};

use super::player::is_quiet;
use super::{Lessons, Source};
use crate::Random;

/// A game ends once both sides have seen this lead, or have shuffled for this many plies.
const DECIDED_CENTIPAWNS: i32 = 600;
const LONGEST_SHUFFLE: u32 = 30;

pub struct SearchedGames {
    engine: Engine,
    limits: Limits,
}

impl SearchedGames {
    pub fn new(nodes: u64, gap: u32) -> Result<Self> {
        let limits = Limits::nodes(nodes);
        let mut engine =
            Engine::with_options(Options { hash_bytes: Options::hash_bytes_for(&limits, 1), ..Options::default() })?;
        engine.sampler().gap = gap;
        Ok(Self { engine, limits })
    }
}

impl Source for SearchedGames {
    fn play(&mut self, mut game: Game, _: &mut Random, lessons: &mut Lessons<'_>) {
        let mut decided_plies = 0;
        while game.outcome().is_none() && game.position().halfmove_clock() < LONGEST_SHUFFLE && decided_plies < 2 {
            let line = &self.engine.analyse(&game, &self.limits).lines[0];
            let is_open = matches!(line.verdict, Verdict::Centipawns(lead) if lead.abs() < DECIDED_CENTIPAWNS);
            decided_plies = if is_open { 0 } else { decided_plies + 1 };
            game.play(line.moves[0]);
            self.engine.sampler().positions.drain(..).filter(is_quiet).for_each(|position| lessons.add(&position));
        }
    }
}
