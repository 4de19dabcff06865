//! `ferz spsa`: the tunables, as OpenBench's form for a tuning run wants them.

use std::io::{self, Write};

use anyhow::Result;

use crate::search::TUNABLES;

/// A run ends with steps of this share of a range, but of no less than rounds to a change.
const STEP_SHARE: f64 = 0.05;
const LEAST_STEP: f64 = 0.5;
const FINAL_RATE: f64 = 0.002;

pub fn run() -> Result<()> {
    for tunable in TUNABLES {
        let (name, value, min, max) = (tunable.name, tunable.default, tunable.min, tunable.max);
        let step = (f64::from(max - min) * STEP_SHARE).max(LEAST_STEP);
        writeln!(io::stdout(), "{name}, int, {value}, {min}, {max}, {step:.2}, {FINAL_RATE}")?;
    }
    Ok(())
}
