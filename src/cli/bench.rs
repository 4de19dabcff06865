//! `ferz bench`.

use std::io::{self, Write};

use anyhow::Result;

use crate::{Engine, Options, bench};

#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search
    #[arg(default_value_t = bench::DEPTH)]
    depth: u32,
}

pub fn run(arguments: &Arguments, options: Options) -> Result<()> {
    let mut stdout = io::stdout();
    writeln!(stdout, "{} positions, depth {}, {}", bench::POSITIONS.len(), arguments.depth, options.cpu)?;
    let (nodes, time) = bench::run(&mut Engine::with_options(options)?, arguments.depth);
    Ok(writeln!(stdout, "{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64())?)
}
