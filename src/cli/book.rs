//! `ferz book`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::start::Start;
use crate::book::Book;
use crate::notation::san::San;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Polyglot book
    file: PathBuf,
    #[command(flatten)]
    start: Start,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let game = arguments.start.game()?;
    let moves = Book::open(&arguments.file)?.moves(game.position())?;
    let total: f64 = moves.iter().map(|found| f64::from(found.weight)).sum();
    if moves.is_empty() {
        super::complain(format_args!("the book has no move for {}", game.position()));
    }
    for found in moves {
        let (name, share) = (San::new(game.position(), found.mv).to_string(), f64::from(found.weight) / total);
        writeln!(io::stdout(), "{name:<7} {:>5} {:>5.1}%", found.weight, 100.0 * share)?;
    }
    Ok(())
}
