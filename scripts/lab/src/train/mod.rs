//! Training: fits the network to the labels, on top of the fixed material count.

mod data;
mod kernels;
mod model;
mod optimiser;
mod passes;
mod sample;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ferz::eval::nnue::{Network, WIDTH_STEP};
use rand::SeedableRng;

use crate::Random;
use data::{Corpus, Stream};
use model::Model;
use optimiser::Optimiser;
use passes::Passes;
use sample::Sample;

const STEPS_PER_CHECKPOINT: u64 = 1_000;

#[derive(clap::Args)]
pub struct Settings {
    /// The folder of label files
    labels: PathBuf,
    /// The folder for network.net, loss.csv and the checkpoint. Run again with the same folder to resume
    output: PathBuf,
    /// The samples to train on in all. The learning rate falls to zero over them
    #[arg(long)]
    samples: u64,
    /// The width of each accumulator
    #[arg(long, default_value_t = 512)]
    width: usize,
    /// A network to start from, which may be narrower
    #[arg(long)]
    from: Option<PathBuf>,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.001)]
    rate: f32,
    /// The samples of one step
    #[arg(long, default_value_t = 65_536, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// Threads, each with its share of the games and of every batch
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    threads: u16,
    /// The samples in each thread's shuffle buffer, at 32 bytes each. If all fit, they are decoded only once
    #[arg(long, default_value_t = 8_000_000, value_parser = clap::value_parser!(u32).range(1..))]
    buffer: u32,
    /// The seed of the starting weights and the shuffling
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(settings: &Settings) -> Result<()> {
    let mut optimiser = start(settings)?;
    let corpus = Corpus::open(&settings.labels)?;
    let validation = corpus.validation_samples()?;
    eprintln!("{} labels to train on, {} to validate with", corpus.training_labels(), validation.len());
    let mut threads = prepare_threads(settings, &corpus, optimiser.steps)?;
    let share = (settings.batch as usize).div_ceil(threads.len());
    let batch = (share * threads.len()) as u64;
    let last_step = settings.samples.div_ceil(batch);

    while optimiser.steps < last_step {
        let (started, steps) = (Instant::now(), STEPS_PER_CHECKPOINT.min(last_step - optimiser.steps));
        let mut loss = 0.0;
        for _ in 0..steps {
            loss += learn_batch(&optimiser, &mut threads, share)?;
            let rate = settings.rate * (1.0 - optimiser.steps as f32 / last_step as f32);
            optimiser.step(threads.iter_mut().map(|(_, passes)| &mut passes.gradient).collect(), rate);
        }
        let speed = (steps * batch) as f64 / started.elapsed().as_secs_f64();
        let (samples, training) = (optimiser.steps * batch, loss / (steps * batch) as f64);
        let validation = threads[0].1.loss(&optimiser.model, &optimiser.inputs, &validation) / validation.len() as f64;
        eprintln!("{samples} samples, {speed:.0} a second: loss {training:.6}, validation {validation:.6}");
        save(&mut optimiser, &settings.output, &format!("{samples},{training:.7},{validation:.7}"))
            .with_context(|| format!("cannot write to {}", settings.output.display()))?;
    }
    Ok(())
}

/// The state to go on from: the checkpoint, the given network, or random weights.
fn start(settings: &Settings) -> Result<Optimiser> {
    let width = settings.width;
    ensure!(width > 0 && width.is_multiple_of(WIDTH_STEP), "the width must be a multiple of {WIDTH_STEP}");
    let mut model = Model::random(width, &mut Random::seed_from_u64(settings.seed));
    let checkpoint = settings.output.join("checkpoint");
    if let Some(path) = settings.from.as_ref().filter(|_| !checkpoint.exists()) {
        let read = || anyhow::Ok(Network::from_bytes(&fs::read(path)?)?.weights());
        let weights = read().with_context(|| path.display().to_string())?;
        ensure!(weights.input[0].len() <= width, "{} is wider than {width}", path.display());
        model.adopt(&weights);
    }
    let mut optimiser = Optimiser::new(model);
    if checkpoint.exists() {
        optimiser.restore(&checkpoint)?;
    }
    fs::create_dir_all(&settings.output).with_context(|| format!("cannot create {}", settings.output.display()))?;
    Ok(optimiser)
}

fn prepare_threads<'a>(settings: &Settings, corpus: &'a Corpus, steps_done: u64) -> Result<Vec<(Stream<'a>, Passes)>> {
    // A resumed run must not see the same order again.
    let mut random = Random::seed_from_u64(settings.seed ^ steps_done << 32);
    let shares = corpus.training.chunks(corpus.training.len().div_ceil(settings.threads.into()));
    let start = |(games, random): (&[_], _)| {
        Ok((Stream::new(corpus, games.to_vec(), settings.buffer as usize, random)?, Passes::new(settings.width)))
    };
    in_parallel(shares.map(|games| (games, Random::from_rng(&mut random))), start).into_iter().collect()
}

/// Lets each thread gather the gradient of its share of a batch, and returns the summed loss.
fn learn_batch(optimiser: &Optimiser, threads: &mut [(Stream<'_>, Passes)], share: usize) -> Result<f64> {
    let learn = |(stream, passes): &mut (Stream<'_>, Passes)| {
        let mut samples = stream.draw(share)?;
        samples.sort_by_cached_key(Sample::order);
        Ok(passes.learn(&optimiser.model, &optimiser.inputs, &samples))
    };
    in_parallel(threads, learn).into_iter().sum()
}

/// The results of `work` on each part, all done at once. The first part stays on this thread.
fn in_parallel<T: Send, R: Send>(parts: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let (mut parts, work) = (parts.into_iter(), &work);
    let own = parts.next();
    thread::scope(|scope| {
        let others = Vec::from_iter(parts.map(|part| scope.spawn(move || work(part))));
        own.map(work).into_iter().chain(others.into_iter().map(|other| other.join().expect("no work panics"))).collect()
    })
}

fn save(optimiser: &mut Optimiser, folder: &Path, losses: &str) -> std::io::Result<()> {
    // Renaming is atomic, so a kill leaves the old file or the new one.
    let replace = |name: &str, bytes: Vec<u8>| {
        fs::write(folder.join("unfinished"), bytes)
            .and_then(|()| fs::rename(folder.join("unfinished"), folder.join(name)))
    };
    replace("network.net", optimiser.model.quantised().to_bytes())?;
    replace("checkpoint", optimiser.checkpoint())?;
    let mut log = File::options().create(true).append(true).open(folder.join("loss.csv"))?;
    if log.metadata()?.len() == 0 {
        writeln!(log, "samples,training,validation")?;
    }
    writeln!(log, "{losses}")
}
