//! The developers' tools. `docs/training.md` shows them at work.

mod label;
mod magics;
mod record;
mod train;
mod win_model;

use clap::Parser;

/// The random generator of every tool: named, so that a seed means the same on every machine.
type Random = rand::rngs::Xoshiro256PlusPlus;

/// Makes what Ferz is built from: training labels, networks and magic factors.
#[derive(Parser)]
enum Command {
    /// Labels positions with a UCI engine as the teacher
    Label(label::Settings),
    /// Trains a network on labels
    Train(train::Settings),
    /// Fits the winning chances to Ferz's own games
    WinModel(win_model::Settings),
    /// Finds magic factors, and prints them as src/chess/magic/factors.rs
    Magics,
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Label(settings) => label::run(&settings),
        Command::Train(settings) => train::run(&settings),
        Command::WinModel(settings) => win_model::run(&settings),
        Command::Magics => {
            print!("{}", magics::source_file());
            Ok(())
        }
    }
}
