//! Where input comes from, and the run over a file of positions that `analyse` and `solve` share.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::chess::{Position, Variant};
use crate::notation::epd::{Entry, Reader, Record};
use crate::{Engine, Options, analysis};

#[derive(clap::Args)]
pub struct Positions {
    /// A FEN, 'startpos', a file with a FEN or EPD on each line, or - for standard input
    #[arg(required = true, value_name = "FEN | FILE | -")]
    words: Vec<OsString>,
    /// Read KQkq as naming the outermost rooks, and write castling as king takes rook
    #[arg(long)]
    chess960: bool,
}

pub enum Source {
    One(Box<Record>),
    Many(Input),
}

impl Positions {
    pub fn variant(&self) -> Variant {
        if self.chess960 { Variant::Chess960 } else { Variant::Standard }
    }

    pub fn open(&self) -> Result<Source> {
        let text = self.words.join(" ".as_ref());
        let (path, text) = (Path::new(&text), text.to_string_lossy());
        let looks_like_fen =
            text.matches('/').count() >= 5 && !text.contains('.') || text.contains(" w ") || text.contains(" b ");
        let record = match &*text {
            _ if path.exists() => None,
            "startpos" => Some(Record { position: Position::default(), notices: Vec::new(), operations: Vec::new() }),
            _ if looks_like_fen => Some(Record::read(&text, self.variant())?),
            _ => None,
        };
        let Some(record) = record else { return Input::open(path).map(Source::Many) };
        record.notices.iter().for_each(|notice| eprintln!("ferz: {notice}"));
        Ok(Source::One(Box::new(record)))
    }
}

/// A file or standard input, and a progress bar that shows only at a terminal.
pub struct Input {
    pub name: PathBuf,
    pub reader: Box<dyn Read + Send>,
    pub progress: ProgressBar,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let (name, reader, size): (_, Box<dyn Read + Send>, _) = if path.as_os_str() == "-" {
            ("standard input".into(), Box::new(io::stdin()), None)
        } else {
            let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
            let size = file.metadata().ok().map(|metadata| metadata.len()).filter(|&size| size > 0);
            (path.to_owned(), Box::new(file), size)
        };
        let template =
            if size.is_some() { "{wide_bar} {percent}% {msg}, {eta} left" } else { "{spinner} {msg} in {elapsed}" };
        let progress = ProgressBar::new(size.unwrap_or(0)).with_style(ProgressStyle::with_template(template)?);
        Ok(Self { name, reader, progress: progress.with_finish(ProgressFinish::AndClear) })
    }
}

/// Runs `print` with the progress bar out of its way, if both share the terminal.
pub fn beside<R>(progress: &ProgressBar, print: impl FnOnce() -> R) -> R {
    if !progress.is_hidden() && console::user_attended() { progress.suspend(print) } else { print() }
}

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
