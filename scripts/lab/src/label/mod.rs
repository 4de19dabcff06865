//! Labelling: games supply quiet positions, and the teacher scores them.

mod player;
mod quick;
mod searched;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use ferz::chess::{Game, Position, Variant};
use ferz::notation::epd;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::Random;
use crate::record::{self, Label, LabelFile, Tally};
use crate::teacher::{Teacher, Weights};
use quick::QuickGames;
use searched::SearchedGames;

/// About 100 MB, or half a minute's work. A kill loses no more.
const LABELS_PER_FILE: u64 = 4_000_000;
/// Enough to be worth one walk through the teacher's weights.
const QUESTIONS_AT_ONCE: usize = 200_000;

#[derive(clap::Args)]
pub struct Settings {
    /// The folder for the label files. Run again with the same folder to resume
    folder: PathBuf,
    /// Stockfish 17.1's network, nn-1c0000000000.nnue
    #[arg(long)]
    teacher: PathBuf,
    /// Files of start positions, each drawn from equally often. Name one twice to double its share
    #[arg(long, required = true, num_args = 1..)]
    books: Vec<PathBuf>,
    /// Stop when the folder holds this many labels
    #[arg(long)]
    labels: u64,
    /// Play by searches of this many nodes, and label positions that they evaluate. Otherwise a quick player plays
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// With --nodes: look at one in this many of the positions evaluated
    #[arg(long, default_value_t = 499, requires = "nodes", value_parser = clap::value_parser!(u32).range(1..))]
    gap: u32,
    /// The most random plies that follow a book position
    #[arg(long, default_value_t = 4)]
    random_plies: u32,
    /// The seed of the random choices. Folders that are used together need different ones
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

pub fn run(settings: &Settings) -> Result<()> {
    let books = settings.books.iter().map(|path| read_book(path)).collect::<Result<Vec<_>>>()?;
    let weights = Weights::read(&settings.teacher)?;
    let folder = &settings.folder;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let missing = settings.labels.saturating_sub(record::total(&LabelFile::all_in(folder)?).labels);
    let files = missing.div_ceil(LABELS_PER_FILE);

    // A file's name is its seed, so a resumed run repeats no game.
    let named = |number: u64| (number, folder.join(format!("{}-{number:04}.{}", settings.seed, record::EXTENSION)));
    let unused = (0..).map(named).filter(|(_, path)| !path.exists());
    unused.take(files as usize).par_bridge().try_for_each(|(number, path)| {
        let mut random = Random::seed_from_u64(u64::from(settings.seed) << 32 | number);
        let (tally, labels) = fill_file(settings, &books, &weights, missing.div_ceil(files), &mut random)?;
        let (rate, each) = (tally.labels as f64 / tally.core_seconds, tally.labels as f64 / tally.games as f64);
        eprintln!("{}: {rate:.0} labels a second, {each:.1} a game", path.display());
        record::write(&path, tally, &labels)
    })?;
    eprintln!("{}", record::total(&LabelFile::all_in(folder)?));
    Ok(())
}

fn read_book(path: &Path) -> Result<Vec<Position>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let book: io::Result<Vec<_>> = epd::Reader::new(file, Variant::Chess960).positions().collect();
    let book = book.with_context(|| path.display().to_string())?;
    ensure!(book.iter().any(Position::can_move), "{} holds no position to play from", path.display());
    Ok(book)
}

/// A way to play games, and to find positions in them that are worth labelling.
trait Source {
    fn play(&mut self, game: Game, random: &mut Random, lessons: &mut Lessons<'_>);
}

fn fill_file(
    settings: &Settings,
    books: &[Vec<Position>],
    weights: &Weights,
    wanted: u64,
    random: &mut Random,
) -> Result<(Tally, Vec<Label>)> {
    let started = ThreadTime::now();
    let mut source: Box<dyn Source> = match settings.nodes {
        Some(nodes) => Box::new(SearchedGames::new(nodes, settings.gap)?),
        None => Box::new(QuickGames::new()),
    };
    let mut lessons = Lessons { teacher: Teacher::new(weights), labels: Vec::new(), scored: 0 };
    let mut games = 0;
    while (lessons.labels.len() as u64) < wanted {
        source.play(opening(books, settings.random_plies, random), random, &mut lessons);
        games += 1;
        if lessons.labels.len() - lessons.scored >= QUESTIONS_AT_ONCE {
            lessons.score();
        }
    }
    lessons.score();
    let mut labels = lessons.labels;
    labels.shuffle(random);
    Ok((Tally { labels: labels.len() as u64, games, core_seconds: started.elapsed().as_secs_f64() }, labels))
}

fn opening(books: &[Vec<Position>], random_plies: u32, random: &mut Random) -> Game {
    let start = books.choose(random).and_then(|book| book.choose(random)).expect("no book is empty");
    let mut game = Game::from(*start);
    for _ in 0..random.random_range(0..=random_plies) {
        if let Some(&mv) = game.position().legal_moves().choose(random) {
            game.play(mv);
        }
    }
    game
}

/// The labels of one file, of which the last still wait for the teacher.
struct Lessons<'a> {
    teacher: Teacher<'a>,
    labels: Vec<Label>,
    scored: usize,
}

impl Lessons<'_> {
    #[inline(always)]
    fn add(&mut self, position: &Position) {
        self.teacher.ask(position);
        self.labels.push(Label::of(position));
    }

    fn score(&mut self) {
        for (label, answer) in self.labels[self.scored..].iter_mut().zip(self.teacher.answers()) {
            label.score = answer.score.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        self.scored = self.labels.len();
    }
}
