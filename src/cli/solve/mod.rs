//! `ferz solve`.

mod formats;

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};

use super::batch;
use super::effort::Resources;
use super::source::{Positions, Source};
use crate::chess::Color;
use crate::mate::{Solution, Stipulation};
use crate::notation::diagram;
use crate::notation::epd::Record;
use crate::{Control, Engine, Options};

const DEFAULT_HASH_BYTES: usize = 128 * Options::MEGABYTE;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
    /// '#3', 'h#2' or 's#2'; the side to move begins [default: each line's dm or c0]
    #[arg(long, short)]
    stipulation: Option<Stipulation>,
    /// Give up on a problem after this many milliseconds, and report it as unknown
    #[arg(long, value_name = "MS", default_value_t = 60_000)]
    movetime: u64,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    resources: Resources,
}

struct Answer {
    record: Record,
    stipulation: Stipulation,
    solution: Solution,
}

pub fn run(arguments: Arguments, options: Options) -> Result<()> {
    let Arguments { positions, stipulation, movetime, format, resources } = arguments;
    let options = Options { hash_bytes: resources.hash_bytes().unwrap_or(DEFAULT_HASH_BYTES), ..options };
    let solve = move |engine: &mut Engine, record: Record, control: &Control| {
        let stipulation = stipulation.map_or_else(|| stipulation_of(&record), Ok)?;
        let solution = engine.solve(&record.position, stipulation, Some(Duration::from_millis(movetime)), control)?;
        Ok(Answer { record, stipulation, solution })
    };
    let variant = positions.variant();
    let print = |answer: &Answer| match format {
        Format::Text => writeln!(io::stdout(), "{}\n", formats::text(answer).join("\n")),
        Format::Json => writeln!(io::stdout(), "{}", formats::json(answer, variant)),
    };
    match positions.open()? {
        Source::One(record) => {
            let answer = solve(&mut Engine::with_options(options)?, *record, &super::stopped_by_ctrl_c()?)?;
            if format == Format::Text {
                writeln!(io::stdout(), "{}\n", diagram::plain(&answer.record.position, Color::White).join("\n"))?;
            }
            Ok(print(&answer)?)
        }
        Source::Many(input) => {
            let work = move |engine: &mut Engine, record| solve(engine, record, &Control::default());
            let failures =
                batch::for_each_position(input, variant, (&options, resources.jobs(1)), work, |line, result| {
                    match result {
                        Ok(answer) => print(answer),
                        Err(error) if format == Format::Json => {
                            writeln!(io::stdout(), "{}", batch::failure_as_json(line, error))
                        }
                        Err(_) => Ok(()),
                    }
                })?;
            batch::ensure_none_failed(failures, "line")
        }
    }
}

/// A line's own stipulation: `dm 3`, `c0 "h#2"`, or `bm #3` as in collections of mates.
fn stipulation_of(record: &Record) -> Result<Stipulation> {
    let in_comment = record.operand("c0").filter(|text| text.contains('#')).map(|text| text.parse());
    let direct = record
        .operand("dm")
        .map(|moves| format!("#{moves}"))
        .or(record.operand("bm").filter(|text| text.starts_with('#')));
    let stated = match in_comment {
        Some(Ok(stipulation)) => Some(Ok(stipulation)),
        unclear => direct.map(|text| text.parse()).or(unclear),
    };
    Ok(stated.context("no stipulation: give --stipulation, or the operation dm or c0")??)
}
