//! The developers' tools. `docs/training.md` shows them at work.

mod label;
mod magics;
mod record;
mod teacher;
mod train;
mod win_model;
mod yardstick;

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use clap::Parser;
use ferz::eval::nnue::Network;

/// The random generator of every tool: named, so that a seed means the same on every machine.
type Random = rand::rngs::Xoshiro256PlusPlus;

/// Makes what Ferz is built from: training labels, networks and magic factors.
#[derive(Parser)]
enum Command {
    /// Plays games, and has Stockfish 17.1's network label their positions
    Label(label::Settings),
    /// Trains a network on labels
    Train(train::Settings),
    /// Prints a network's error against the teacher
    Error(yardstick::Settings),
    /// Fits the winning chances to Ferz's own games
    WinModel(win_model::Settings),
    /// Finds magic factors, and prints them as src/chess/magic/factors.rs
    Magics,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Label(settings) => label::run(&settings),
        Command::Train(settings) => train::run(&settings),
        Command::Error(settings) => yardstick::run(&settings),
        Command::WinModel(settings) => win_model::run(&settings),
        Command::Magics => {
            print!("{}", magics::source_file());
            Ok(())
        }
    }
}

fn read_network(path: &Path) -> Result<Network> {
    let read = || anyhow::Ok(Network::from_bytes(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file whole or not at all, so that a kill leaves the old one or the new.
fn write_whole(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
