//! Where input comes from: an argument, a file or standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::chess::{Position, Variant};
use crate::notation::epd::Record;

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
