//! The command line.

mod analyse;
mod annotate;
mod bench;
mod effort;
mod perft;
mod solve;
mod source;

use std::io;
use std::process::ExitCode;
use std::thread;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::engine::SEARCH_STACK_BYTES;
use crate::platform::CpuLevel;
use crate::{Control, Engine, Options, uci};

/// A UCI chess engine. With no command it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "ferz", version)]
struct Arguments {
    /// The instruction set: avx512, avx2, sse4.2, sse2 or neon. The default is this CPU's best
    #[arg(long, global = true, env = "FERZ_CPU", value_name = "LEVEL", default_value_t)]
    cpu: CpuLevel,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Find the best moves of a position, or of each position in a file
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Add evaluations, marks and better lines to the games of a PGN file
    Annotate(annotate::Arguments),
    /// Find every solution of a mate problem, or prove that there is none
    Solve(solve::Arguments),
    /// Search a fixed set of positions, and print the node count and the speed
    Bench(bench::Arguments),
    /// Count the ways to play a number of plies
    Perft(perft::Arguments),
}

/// Runs the program as its arguments ask.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    // On Windows the main thread's stack is too small for the deepest search.
    let command = thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn(|| execute(arguments));
    match command.map_err(Into::into).and_then(|command| command.join().expect("no command panics")) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads the output, such as `head`, has all that they want.
        Err(error) if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("ferz: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn execute(arguments: Arguments) -> Result<()> {
    let options = Options { cpu: arguments.cpu, ..Options::default() };
    match arguments.command {
        None => Ok(uci::run(Engine::with_options(options)?, io::stdin().lock(), io::stdout())?),
        Some(Command::Analyse(arguments)) => analyse::run(arguments, options),
        Some(Command::Annotate(arguments)) => annotate::run(&arguments, options),
        Some(Command::Solve(arguments)) => solve::run(arguments, options),
        Some(Command::Bench(arguments)) => bench::run(&arguments, options),
        Some(Command::Perft(arguments)) => perft::run(&arguments, options.cpu),
    }
}

/// A control that Ctrl-C stops, so that the best result so far still gets printed.
fn stopped_by_ctrl_c() -> Result<Control> {
    let control = Control::default();
    let handle = control.clone();
    ctrlc::set_handler(move || handle.stop())?;
    Ok(control)
}

/// Somebody's text without the control characters that would steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
