//! `ferz perft`.

use std::io::{self, Write};

use anyhow::Result;

use crate::chess::{MAX_PERFT_DEPTH, Position, Variant, perft};
use crate::notation::fen;
use crate::platform::CpuLevel;

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of plies
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u8,
    /// The position, of chess or Chess960. The default is the start position
    fen: Vec<String>,
}

pub fn run(arguments: &Arguments, cpu: CpuLevel) -> Result<()> {
    let (position, notices) = match &arguments.fen[..] {
        [] => (Position::default(), Vec::new()),
        fields => fen::read(&fields.join(" "), Variant::Chess960)?,
    };
    notices.iter().for_each(|notice| eprintln!("ferz: {notice}"));
    Ok(writeln!(io::stdout(), "{}", perft(&position, arguments.depth, cpu))?)
}
