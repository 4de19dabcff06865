//! What the threads of one search share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use super::{Control, Limits, Params, Table};
use crate::chess::Game;
use crate::platform::CpuLevel;
use crate::tablebase::{Probing, Ranking};

/// One search, as all of its threads see it.
pub struct Task {
    pub game: Game,
    pub limits: Limits,
    pub control: Control,
    pub table: Arc<Table>,
    pub lines: usize,
    /// What a draw costs the side to move at the root, in score units.
    pub contempt: i32,
    pub probing: Probing,
    /// What the tablebases say of the root's moves.
    pub ranking: Ranking,
    pub overhead: Duration,
    pub params: Params,
    pub cpu: CpuLevel,
    pub started: Instant,
    /// Each thread adds its nodes when it polls, which is seldom enough for one counter to serve all.
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    /// Set when the main thread is done, for the helpers to follow.
    pub finished: AtomicBool,
}
