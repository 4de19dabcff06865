//! The argument that is either one position or a file of them.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::Input;
use crate::chess::Variant;
use crate::cli::complain;
use crate::notation::epd::Record;

#[derive(clap::Args)]
pub struct Positions {
    /// A FEN, 'startpos', a file of FENs or EPD, a table with a FEN column, or - for standard input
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
        let looks_like_position = text.matches('/').count() >= 5 && !text.contains('.')
            || text.split(' ').any(|word| word == "startpos")
            || text.contains(" w ")
            || text.contains(" b ");
        if path.exists() || !looks_like_position {
            return Input::open(path).map(Source::Many);
        }
        let record = Record::read(&text, self.variant())?;
        record.remarks().iter().for_each(complain);
        Ok(Source::One(Box::new(record)))
    }
}
