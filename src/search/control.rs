//! The handle by which another thread steers a search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use once_cell::sync::OnceCell;

/// Stops one search, or tells it that pondering is over. Clones steer the same search.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    clock_start: OnceCell<Instant>,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Control {
    /// Ends the search within about a millisecond, or at once if it has yet to start.
    pub fn stop(&self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.announce();
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }

    /// Lets time limits count from `start`, unless they already count. A search that does not ponder does this itself.
    pub fn start_clock(&self, start: Instant) {
        self.0.clock_start.get_or_init(|| start);
        self.announce();
    }

    /// The time that has counted against the limits; none while pondering.
    pub fn time_used(&self) -> Option<Duration> {
        self.0.clock_start.get().map(Instant::elapsed)
    }

    /// Blocks until a stop or the start of the clock makes `condition` true.
    pub fn wait_until(&self, condition: impl Fn(&Self) -> bool) {
        drop(self.0.changed.wait_while(self.0.lock.lock().expect(UNPOISONED), |()| !condition(self)));
    }

    fn announce(&self) {
        // Holding the lock keeps the news from slipping in between a waiter's test and its sleep.
        let _guard = self.0.lock.lock().expect(UNPOISONED);
        self.0.changed.notify_all();
    }
}

const UNPOISONED: &str = "nothing panics under this lock";
