//! The run over a file of positions that `analyse` and `solve` share.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};

use super::input::{Input, beside};
use super::{complain, interrupt};
use crate::chess::Variant;
use crate::notation::epd::{Entry, Record};
use crate::{Control, Engine, Options, analysis};

/// How a run went.
pub struct Run {
    positions: u64,
    failures: u64,
    control: Control,
}

impl Run {
    /// Fails if the run was cut short or a line was bad.
    pub fn ensure_whole(&self) -> Result<()> {
        interrupt::check(&self.control, &format!("after {}", count(self.positions, "position")))?;
        ensure_none_failed(self.failures, "line")
    }
}

/// Does `work` for each position of a file, and lets `print` have each result or error with its line number.
///
/// Each bad line is also reported on standard error. After an interruption, the work in hand is printed as it stands.
pub fn for_each_position<R: Send + 'static>(
    input: Input,
    variant: Variant,
    (options, jobs): (&Options, usize),
    work: impl Fn(&mut Engine, Record, &Control) -> Result<R> + Send + Sync + 'static,
    mut print: impl FnMut(u64, &Result<R>) -> io::Result<()>,
) -> Result<Run> {
    let (name, progress, control) = (input.name.clone(), input.progress.clone(), interrupt::control()?);
    let (mut positions, mut failures, stop) = (0, 0, control.clone());
    let run = move |engine: &mut Engine, entry: io::Result<Entry>| {
        let Entry { line, offset, record } = entry?;
        let remarks = Vec::from_iter(record.iter().flatten().flat_map(Record::remarks));
        io::Result::Ok((line, offset, remarks, record.map(|record| work(engine, record?, &stop.child()))))
    };
    analysis::in_order_until(input.into_entries(variant)?, options, jobs, &control, run, |done| {
        let (line, offset, remarks, result) = done.with_context(|| format!("cannot read {}", name.display()))?;
        let say = |text: String| progress.suspend(|| complain(format_args!("{}, line {line}: {text}", name.display())));
        remarks.into_iter().for_each(say);
        let Some(result) = result else {
            say("skipped as a title, since it holds no position".to_owned());
            return Ok(());
        };
        if let Err(error) = &result {
            say(format!("{error:#}"));
            failures += 1;
        }
        positions += 1;
        progress.set_position(offset);
        progress.set_message(format!("{positions} positions"));
        anyhow::Ok(beside(&progress, || print(line, &result))?)
    })?;
    progress.finish_and_clear();
    ensure!(positions > 0 || control.is_stopped(), "{} holds no position", name.display());
    Ok(Run { positions, failures, control })
}

/// Such as "1 game" or "2 games".
pub fn count(number: u64, what: &str) -> String {
    format!("{number} {what}{}", if number == 1 { "" } else { "s" })
}

/// Fails if any of the input was bad, once all the rest is done.
pub fn ensure_none_failed(failures: u64, what: &str) -> Result<()> {
    ensure!(failures == 0, "{} could not be read", count(failures, what));
    Ok(())
}

/// Prints a last line for people, where it cannot spoil what a program reads.
pub fn print_totals(text: &str, is_for_people: bool) -> io::Result<()> {
    if is_for_people { writeln!(io::stdout(), "{text}") } else { writeln!(io::stderr(), "{text}").or(Ok(())) }
}

pub fn failure_as_json(line: u64, error: &anyhow::Error) -> serde_json::Value {
    serde_json::json!({ "line": line, "error": format!("{error:#}") })
}
