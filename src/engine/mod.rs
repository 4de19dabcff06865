//! The engine as one object: its options, table and threads. UCI and every command go through it.

pub mod bench;
mod mates;
mod options;
mod pool;
mod report;

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::chess::Game;
use crate::mate::Prover;
use crate::search::{Control, Limits, Progress, Table, Task, Variation};
pub use options::Options;
use pool::Pool;
pub(crate) use pool::SEARCH_STACK_BYTES;
pub use report::{Event, Line, Report};

/// What the system refused an engine. The engine keeps its earlier options.
#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    /// A table of this many megabytes.
    #[error("cannot allocate a table of {0} MB: {1}")]
    Table(usize, io::Error),
    /// This many threads.
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, io::Error),
}

/// A chess engine. It remembers its searches until it is [cleared](Self::clear); two engines share nothing.
pub struct Engine {
    options: Options,
    table: Arc<Table>,
    pool: Pool,
    /// Made when the first problem is solved.
    prover: Option<Prover>,
    /// Whether nothing has been searched since the last clearing, which makes another one free.
    is_clear: bool,
}

fn new_table(options: &Options, replaces: Option<&Table>) -> Result<Arc<Table>, EngineError> {
    let refusal = |error| EngineError::Table(options.hash_bytes / Options::MEGABYTE, error);
    Table::new(options.hash_bytes, replaces).map(Arc::new).map_err(refusal)
}

fn new_pool(options: &Options) -> Result<Pool, EngineError> {
    Pool::new(options).map_err(|error| EngineError::Threads(options.threads, error))
}

impl Engine {
    /// An engine with the default options.
    pub fn new() -> Result<Self, EngineError> {
        Self::with_options(Options::default())
    }

    /// An engine with these options.
    pub fn with_options(options: Options) -> Result<Self, EngineError> {
        Ok(Self {
            table: new_table(&options, None)?,
            pool: new_pool(&options)?,
            prover: None,
            options,
            is_clear: false,
        })
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options, all or none. The table survives unless its size or the evaluation changes.
    pub fn set_options(&mut self, options: Options) -> Result<(), EngineError> {
        let old = &self.options;
        let revalues = options.evaluation != old.evaluation || options.network != old.network;
        let table =
            (options.hash_bytes != old.hash_bytes).then(|| new_table(&options, Some(&self.table))).transpose()?;
        if revalues || options.threads != old.threads {
            self.pool = new_pool(&options)?;
        }
        if table.is_some() || revalues {
            self.table = table.unwrap_or_else(|| Arc::clone(&self.table));
            self.prover = None;
            // For a new table this fetches its pages now, rather than on the clock.
            self.table.clear(options.threads);
        }
        self.options = options;
        Ok(())
    }

    /// Forgets all earlier searches, as for a new game. On a new engine it fetches the memory that the first search
    /// would otherwise have to wait for.
    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_clear, true) {
            self.pool.clear();
            self.table.clear(self.options.threads);
        }
    }

    /// Searches the game's position until a limit is reached. With no limit it would not return: see [`Self::search`].
    pub fn analyse(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search(game, limits, &Control::default(), |_| {})
    }

    /// Searches on the caller's thread until a limit is reached or `control` stops it, telling `observer` as it goes.
    ///
    /// With one thread and only a depth or node limit, the result depends on nothing but the searches before it.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut observer: impl FnMut(Event<'_>),
    ) -> Report {
        let request = Request { game, limits, control, started: Instant::now() };
        if !limits.ponder {
            control.start_clock(request.started);
        }
        if !game.position().can_move() {
            return Report { lines: vec![Line::of_finished(game)], ..self.report(&request, &[], 0) };
        }
        self.is_clear = false;
        self.table.age();
        match limits.mate {
            Some(moves) => self.find_mate(&request, moves, &mut observer),
            None => self.deepen(&request, 0, &mut observer),
        }
    }

    /// The ordinary search, which counts its nodes on from `nodes`.
    fn deepen(&mut self, request: &Request<'_>, nodes: u64, observer: &mut dyn FnMut(Event<'_>)) -> Report {
        let task = Arc::new(Task {
            game: request.game.recent(),
            limits: request.limits.clone(),
            control: request.control.clone(),
            table: Arc::clone(&self.table),
            lines: self.options.lines,
            overhead: self.options.move_overhead,
            params: self.options.params,
            cpu: self.options.cpu,
            started: request.started,
            nodes: nodes.into(),
            finished: false.into(),
        });
        let evaluation = self.options.evaluation;
        let report =
            |lines: &[Variation]| Report::new(request, lines, task.nodes.load(Relaxed), evaluation, &task.table);
        let best = self.pool.search(&task, &mut |progress| match progress {
            Progress::Lines(variations) => observer(Event::Report(&report(variations))),
            Progress::Searching { depth, mv, number } => observer(Event::Searching { depth, mv, number }),
        });
        report(&best)
    }

    fn report(&self, request: &Request<'_>, lines: &[Variation], nodes: u64) -> Report {
        Report::new(request, lines, nodes, self.options.evaluation, &self.table)
    }
}

/// What one call of [`Engine::search`] asks for.
#[derive(Clone, Copy)]
struct Request<'a> {
    game: &'a Game,
    limits: &'a Limits,
    control: &'a Control,
    started: Instant,
}
