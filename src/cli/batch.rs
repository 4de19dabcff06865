//! The run over a file of positions that `analyse` and `solve` share.

use std::io;

use anyhow::{Context, Result, ensure};

use super::source::{Input, beside};
use crate::chess::Variant;
use crate::notation::epd::{Entry, Reader, Record};
use crate::{Engine, Options, analysis};

/// Does `work` for each position of a file, and lets `print` have each result or error with its line number.
///
/// Returns the number of bad lines, each of which is also reported on standard error.
pub fn for_each_position<R: Send + 'static>(
    input: Input,
    variant: Variant,
    (options, jobs): (&Options, usize),
    work: impl Fn(&mut Engine, Record) -> Result<R> + Send + Sync + 'static,
    mut print: impl FnMut(u64, &Result<R>) -> io::Result<()>,
) -> Result<u64> {
    let Input { name, reader, progress } = input;
    let (mut positions, mut failures) = (0u64, 0);
    let run = move |engine: &mut Engine, entry: io::Result<Entry>| {
        let Entry { line, offset, record } = entry?;
        let notices = record.iter().flatten().flat_map(|record| record.notices.clone()).collect::<Vec<_>>();
        io::Result::Ok((line, offset, notices, record.map(|record| work(engine, record?))))
    };
    analysis::in_order(Reader::new(reader, variant), options, jobs, run, |done| {
        let (line, offset, notices, result) = done.with_context(|| format!("cannot read {}", name.display()))?;
        let complain = |text: String| progress.suspend(|| eprintln!("ferz: {}, line {line}: {text}", name.display()));
        notices.iter().for_each(|notice| complain(notice.to_string()));
        let Some(result) = result else {
            complain("skipped as a title, since it holds no position".to_owned());
            return Ok(());
        };
        if let Err(error) = &result {
            complain(format!("{error:#}"));
            failures += 1;
        }
        positions += 1;
        progress.set_position(offset);
        progress.set_message(format!("{positions} positions"));
        anyhow::Ok(beside(&progress, || print(line, &result))?)
    })?;
    progress.finish_and_clear();
    ensure!(positions > 0, "{} holds no position", name.display());
    Ok(failures)
}

/// Fails if any of the input was bad, once all the rest is done.
pub fn ensure_none_failed(failures: u64, what: &str) -> Result<()> {
    ensure!(failures == 0, "{failures} {what}{} could not be read", if failures == 1 { "" } else { "s" });
    Ok(())
}

pub fn failure_as_json(line: u64, error: &anyhow::Error) -> serde_json::Value {
    serde_json::json!({ "line": line, "error": format!("{error:#}") })
}
