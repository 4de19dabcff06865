//! `ferz perft`.

use std::io::{self, Write};

use anyhow::Result;

use super::start::Start;
use crate::chess::{MAX_PERFT_DEPTH, perft};
use crate::platform::CpuLevel;

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of plies
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u8,
    #[command(flatten)]
    start: Start,
}

pub fn run(arguments: &Arguments, cpu: CpuLevel) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", perft(arguments.start.game()?.position(), arguments.depth, cpu))?)
}
