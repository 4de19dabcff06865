//! Ctrl-C and SIGTERM: the first asks for what there is so far, and a later one ends the program at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Control;

/// What shells report for a program that Ctrl-C has ended.
pub const EXIT_STATUS: u8 = 130;
/// A second signal within this time is an echo of the first, such as `timeout` sends.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
#[error("interrupted {0}")]
pub struct Interruption(String);

/// A control that these signals stop. Each search takes a [child](Control::child) of it.
pub fn control() -> io::Result<Control> {
    let control = Control::default();
    let is_overdue = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), Arc::clone(&is_overdue))?;
        flag::register(signal, control.stop_flag())?;
    }
    let watched = control.clone();
    thread::Builder::new().spawn(move || {
        while !is_overdue.load(Relaxed) {
            let was_stopped = watched.is_stopped();
            thread::sleep(GRACE);
            is_overdue.store(was_stopped, Relaxed);
        }
    })?;
    Ok(control)
}

/// Fails if a signal came, and says `when`.
pub fn check(control: &Control, when: &str) -> Result<(), Interruption> {
    if control.is_stopped() { Err(Interruption(when.to_owned())) } else { Ok(()) }
}
