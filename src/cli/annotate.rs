//! `ferz annotate`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::effort::Effort;
use super::input::{self, Content, Input};
use super::output::{self, Games, Report, Target};
use super::{batch, complain, interrupt};
use crate::analysis::{self, page};
use crate::notation::pgn::{PgnError, Reader, Record};
use crate::{Control, Engine, Limits, Options};

const TIME_FOR_EACH: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(
    after_help = "With no limit, each position gets 200 milliseconds. After an interruption, the same command goes on."
)]
pub struct Arguments {
    /// A PGN file, which may be packed, or - for standard input
    #[arg(value_name = "PGN | -")]
    input: PathBuf,
    /// Write the PGN here. It may be the input [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report with a graph and diagrams
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace output files that hold something else, or are read-only
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    effort: Effort,
}

/// What became of one record.
enum Fate {
    /// With what was amiss in it.
    Annotated(Record, Vec<PgnError>),
    AnnotatedBefore,
    Unreadable(PgnError),
    /// It is no game, or the work was interrupted.
    Untouched,
}

#[derive(Default)]
struct Totals {
    games: u64,
    annotated: u64,
    annotated_before: u64,
    failures: u64,
}

pub fn run(arguments: &Arguments, options: Options) -> Result<()> {
    let (limits, options) = arguments.effort.plan(TIME_FOR_EACH, options);
    let mut input = Input::open(&arguments.input)?;
    let is_pgn = matches!(input.content, Content::Games | Content::Unknown);
    ensure!(is_pgn, "{} holds positions, not games: try 'ferz analyse'", input.name.display());
    let (mut output, mut report) = open_outputs(arguments, &mut input)?;
    let Input { name, reader, progress, .. } = input;

    let (control, mut totals) = (interrupt::control()?, Totals::default());
    let (stop, jobs) = (control.clone(), arguments.effort.resources.jobs(options.threads));
    let work = move |engine: &mut Engine, record: io::Result<Record>| {
        record.map(|record| (fate(engine, &record, &limits, &stop), record))
    };
    let outcome = analysis::in_order_until(Reader::new(reader), &options, jobs, &control, work, |done| {
        let (fate, record) = done.with_context(|| format!("cannot read {}", name.display()))?;
        totals.count(&fate, &record, |text| progress.suspend(|| complain(format_args!("{}, {text}", name.display()))));
        progress.inc(record.bytes.len() as u64);
        progress.set_message(format!("{} games", totals.games));
        let result = if let Fate::Annotated(result, _) = &fate { result } else { &record };
        input::beside(&progress, || output.write(&result.bytes, record.bytes.len()))?;
        match (&mut report, &fate) {
            (None, _) | (_, Fate::Untouched) => Ok(()),
            (Some(report), Fate::Unreadable(error)) => report.write(&page::failure(&record, error)),
            (Some(report), _) => report.write(&page::annotated_game(result)),
        }
    });
    progress.finish_and_clear();
    // Whatever went wrong, finished games are kept.
    let saved =
        if totals.games > 0 { [output.finish(), report.map_or(Ok(()), Report::finish)] } else { [Ok(()), Ok(())] };
    [outcome].into_iter().chain(saved).collect::<Result<()>>()?;
    if totals.annotated_before > 0 {
        complain(format_args!(
            "{} had been annotated within the same limits already",
            batch::count(totals.annotated_before, "game")
        ));
    }
    let done = batch::count(totals.annotated + totals.annotated_before, "game");
    interrupt::check(
        &control,
        &if arguments.output.is_some() {
            format!("after {done}; the same command goes on from there")
        } else {
            format!("after {done}")
        },
    )?;
    ensure!(totals.games > 0, "{} holds no game", name.display());
    batch::ensure_none_failed(totals.failures, "game")
}

fn open_outputs(arguments: &Arguments, input: &mut Input) -> Result<(Games, Option<Report>)> {
    let (path, force) = (arguments.output.as_deref().unwrap_or(Path::new("-")), arguments.force);
    let target = Target::of(path, force)?;
    ensure!(
        matches!(target, Target::File(_)) || !output::is_input(path, input),
        "{} would be added to the input without end",
        path.display()
    );
    let open_report = |html: &Path| {
        let page_target = Target::of(html, force)?;
        let is_output = html == path
            || matches!((&page_target, &target), (Target::File(one), Target::File(other)) if one == other)
            || output::identity(html).is_some_and(|file| Some(file) == output::identity(path));
        let is_input = output::is_input(html, input);
        ensure!(!is_output && !is_input, "the report needs a file of its own, but {} is also the PGN", html.display());
        let mut report = Report::open(page_target, force)?;
        report.write(&page::start(&input.name.file_name().unwrap_or_default().to_string_lossy()))?;
        Ok(report)
    };
    let report = arguments.html.as_deref().map(open_report).transpose()?;
    Ok((Games::open(target, input, force)?, report))
}

fn fate(engine: &mut Engine, record: &Record, limits: &Limits, control: &Control) -> Fate {
    if analysis::is_annotated(record, engine.options(), limits) {
        return Fate::AnnotatedBefore;
    }
    match analysis::annotate_until(engine, record, limits, control) {
        Ok(Some(annotated)) if record.is_game() => Fate::Annotated(annotated.record, annotated.notices),
        Ok(_) => Fate::Untouched,
        Err(error) => Fate::Unreadable(error),
    }
}

impl Totals {
    fn count(&mut self, fate: &Fate, record: &Record, say: impl Fn(String)) {
        self.games = record.number;
        match fate {
            Fate::Annotated(_, notices) => {
                self.annotated += 1;
                notices.iter().for_each(|notice| say(notice.to_string()));
            }
            Fate::AnnotatedBefore => self.annotated_before += 1,
            Fate::Unreadable(error) => {
                self.failures += 1;
                say(format!("{error}; the game is passed on as it is"));
            }
            Fate::Untouched => {}
        }
    }
}
