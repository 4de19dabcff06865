//! `ferz annotate`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::batch;
use super::destination::{Destination, resolved};
use super::effort::Effort;
use super::source::{self, Input};
use crate::analysis::{self, page};
use crate::notation::pgn::{Reader, Record};
use crate::{Engine, Options};

const TIME_FOR_EACH: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = "With no limit, each position gets 200 milliseconds.")]
pub struct Arguments {
    /// A PGN file, or - for standard input
    #[arg(value_name = "PGN | -")]
    input: PathBuf,
    /// Write the PGN here once it is complete. It may be the input [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report with a graph and diagrams
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(arguments: &Arguments, options: Options) -> Result<()> {
    let (limits, options) = arguments.effort.plan(TIME_FOR_EACH, options);
    let output_path = arguments.output.as_deref().unwrap_or("-".as_ref());
    if let Some(html) = arguments.html.as_deref().map(resolved) {
        let is_taken = html == resolved(output_path) || html == resolved(&arguments.input) && html != Path::new("-");
        ensure!(!is_taken, "the report needs a file of its own, but {} is also the PGN", html.display());
    }
    let Input { name, reader, progress } = Input::open(&arguments.input)?;
    let mut output = Destination::open(output_path)?;
    let mut report = arguments.html.as_deref().map(Destination::open).transpose()?;
    let mut add_to_report =
        |html: &dyn Fn() -> String| report.as_mut().map_or(Ok(()), |file| file.write(html().as_bytes()));
    add_to_report(&|| page::start(&name.file_name().unwrap_or_default().to_string_lossy()))?;

    let work = move |engine: &mut Engine, record: io::Result<Record>| {
        record.map(|record| (analysis::annotate(engine, &record, &limits), record))
    };
    let (jobs, mut games, mut failures) = (arguments.effort.resources.jobs(options.threads), 0, 0);
    analysis::in_order(Reader::new(reader), &options, jobs, work, |done| {
        let (annotated, record) = done.with_context(|| format!("cannot read {}", name.display()))?;
        games = record.number;
        match &annotated {
            Ok(_) if !record.is_game() => {}
            Ok(annotated) => add_to_report(&|| page::game(annotated))?,
            Err(error) => {
                progress.suspend(|| eprintln!("ferz: {}, {error}; the game is passed on as it is", name.display()));
                failures += 1;
                add_to_report(&|| page::failure(&record, error))?;
            }
        }
        progress.inc(record.bytes.len() as u64);
        progress.set_message(format!("{games} games"));
        source::beside(&progress, || output.write(annotated.as_ref().map_or(&record.bytes, |annotated| &annotated.pgn)))
    })?;
    progress.finish_and_clear();
    ensure!(games > 0, "{} holds no game", name.display());
    add_to_report(&|| page::END.to_owned())?;
    [output].into_iter().chain(report).try_for_each(Destination::finish)?;
    batch::ensure_none_failed(failures, "game")
}
