//! Training: fits the network to the labels, on top of the fixed material count.

mod checkpoint;
mod chunk;
mod hidden;
mod loss;
mod matrix;
mod model;
mod optimiser;
mod quantise;
mod supply;
mod trainer;

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use ferz::eval::nnue::layers::MAX_WIDTH;
use ferz::eval::nnue::{Network, WIDTH_STEP};
use rand::SeedableRng;

use crate::Random;
use crate::record::Label;
use crate::yardstick::Yardstick;
use checkpoint::{Progress, State};
use model::Model;
use supply::Supply;
use trainer::Trainer;

/// After every start the rate rises over this many steps.
const WARM_UP_STEPS: f32 = 100.0;
/// How far reading runs ahead of training.
const BATCHES_AHEAD: usize = 4;

#[derive(clap::Args)]
pub struct Settings {
    /// The folder for network.net, loss.csv and the checkpoint. Run again with the same folder to resume
    output: PathBuf,
    /// Folders of label files. Name one twice to double its share
    #[arg(long, required = true, num_args = 1..)]
    labels: Vec<PathBuf>,
    /// The samples to train on in all. The learning rate falls to zero over them; raise the number to extend a run
    #[arg(long)]
    samples: u64,
    /// A folder of other labels, on which to measure the error at each checkpoint
    #[arg(long)]
    yardstick: Option<PathBuf>,
    /// The width of each accumulator
    #[arg(long, default_value_t = 512)]
    width: usize,
    /// A network to start from, which may be narrower. Otherwise the weights start random
    #[arg(long)]
    from: Option<PathBuf>,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.003)]
    rate: f32,
    /// The samples of one step
    #[arg(long, default_value_t = 131_072, value_parser = clap::value_parser!(u32).range(1..=1 << 22))]
    batch: u32,
    /// The samples from one checkpoint to the next
    #[arg(long, default_value_t = 200_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    save_every: u64,
    /// The seed of the starting weights and the shuffling
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(settings: &Settings) -> Result<()> {
    let trainer = Trainer::new(start(settings)?);
    let yardstick = settings.yardstick.as_deref().map(Yardstick::read).transpose()?;
    // A resumed run must not see the same order again.
    let mut supply =
        Supply::new(&settings.labels, Random::seed_from_u64(settings.seed ^ trainer.state.progress.steps << 32));
    let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
    thread::scope(|scope| {
        scope.spawn(move || while sender.send(supply.draw(settings.batch as usize)).is_ok() {});
        // On one of the pool's threads, a step never waits to be handed over.
        rayon::scope(|_| train(settings, trainer, batches, yardstick))
    })
}

/// The state to go on from: the checkpoint, the given network, or random weights.
fn start(settings: &Settings) -> Result<State> {
    let width = settings.width;
    let is_possible = (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP);
    ensure!(is_possible, "the width must be a multiple of {WIDTH_STEP}, up to {MAX_WIDTH}");
    let mut random = Random::seed_from_u64(settings.seed);
    let mut state = State::new(Model::random(width, &mut random));
    let checkpoint = settings.output.join("checkpoint");
    if checkpoint.exists() {
        state.restore(&checkpoint)?;
    } else if let Some(path) = &settings.from {
        let network = crate::read_network(path)?;
        ensure!(network.width() <= width, "{} is wider than {width}", path.display());
        state.weights = Model::of(&network);
        state.weights.widen(width, &mut random);
    }
    fs::create_dir_all(&settings.output).with_context(|| format!("cannot create {}", settings.output.display()))?;
    Ok(state)
}

fn train(
    settings: &Settings,
    mut trainer: Trainer,
    batches: mpsc::Receiver<Result<Vec<Label>>>,
    yardstick: Option<Yardstick>,
) -> Result<()> {
    let first_step = trainer.state.progress.steps;
    while trainer.state.progress.samples < settings.samples {
        let (started, before, mut loss) = (ProcessTime::now(), trainer.state.progress, 0.0);
        while trainer.state.progress.samples < settings.samples.min(before.samples + settings.save_every) {
            let Progress { steps, samples, .. } = trainer.state.progress;
            let warmth = ((steps - first_step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            let left = 1.0 - samples as f32 / settings.samples as f32;
            loss += trainer.step(&batches.recv()??, settings.rate * warmth * left);
        }
        let (progress, seconds) = (&mut trainer.state.progress, started.elapsed().as_secs_f64());
        progress.core_seconds += seconds;
        eprint!("{:.0} a core-second, ", (progress.samples - before.samples) as f64 / seconds);
        let loss = loss / (progress.steps - before.steps) as f64;
        save(settings, &mut trainer.state, loss, yardstick.as_ref())?;
    }
    Ok(())
}

fn save(settings: &Settings, state: &mut State, loss: f64, yardstick: Option<&Yardstick>) -> Result<()> {
    let file = state.weights.to_file();
    crate::write_whole(&settings.output.join("network.net"), &[&file])?;
    state.save(&settings.output.join("checkpoint"))?;
    let error = yardstick.map(|yardstick| yardstick.measure(&Network::from_bytes(&file)?)).transpose()?;
    let error = error.map_or_default(|fit| format!("{:.6}", fit.error));
    let (samples, hours) = (state.progress.samples, state.progress.core_seconds / 3600.0);
    eprintln!("{samples} samples in {hours:.3} core-hours: loss {loss:.6}, error {error}");

    let path = settings.output.join("loss.csv");
    let append = || {
        let mut log = File::options().create(true).append(true).open(&path)?;
        if log.metadata()?.len() == 0 {
            writeln!(log, "samples,core_hours,loss,error")?;
        }
        writeln!(log, "{samples},{hours:.4},{loss:.6},{error}")
    };
    append().with_context(|| format!("cannot write {}", path.display()))
}
