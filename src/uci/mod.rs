//! The Universal Chess Interface, over any reader and writer.
//!
//! Two threads share the work. The `reader` never waits for the engine, so it can always answer `stop` and `isready`.
//! It passes all else, in order, to the `session`, which owns the engine and the position.

mod command;
mod go;
mod inspect;
mod options;
mod output;
mod reader;
mod reply;
mod session;
mod settings;

use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::thread;

use crate::engine::{Engine, SEARCH_STACK_BYTES};
use output::Output;
pub use reader::MAX_LINE_BYTES;
use reader::Reader;
use session::Session;

/// Speaks UCI until `quit` or the end of `input`, and returns when the last search has answered.
pub fn run(engine: Engine, input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    let output = Output::new(output);
    let (jobs, queue) = mpsc::channel();
    thread::scope(|scope| {
        let session = Session::new(engine, &output);
        thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn_scoped(scope, || session.serve(queue))?;
        Reader::new(jobs, &output).serve(input)
    })
}
