//! Labelling: a quick player makes games, and a teacher scores a few moves of some of their positions.

mod lesson;
mod player;
mod teacher;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ferz::chess::{Position, Variant};
use ferz::notation::epd;
use rand::SeedableRng;

use crate::{Random, record};
use lesson::Lesson;
use player::Player;
use teacher::Teacher;

const REPORT_INTERVAL: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Settings {
    /// The folder for the label files. Run again with the same folder to resume
    folder: PathBuf,
    /// Files of start positions, each drawn from equally often. Name one twice to double its share
    #[arg(long, required = true, num_args = 1..)]
    books: Vec<PathBuf>,
    /// Stop when the folder holds this many labels
    #[arg(long)]
    labels: u64,
    /// The UCI engine that labels
    #[arg(long, default_value = "/usr/games/stockfish")]
    teacher: PathBuf,
    /// The limits of each search
    #[arg(long, default_value = "depth 1")]
    go: String,
    /// The moves that are labelled in one position
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// The plies from one labelled position of a game to the next, on average
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=100))]
    gap: u32,
    /// Teacher processes
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// Games that share a teacher. Use 1 for an engine that cannot queue commands during a search
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u8).range(1..))]
    games: u8,
    /// The seed of the random choices
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

/// What the jobs share.
struct Run<'a> {
    settings: &'a Settings,
    books: Vec<Vec<Position>>,
    labels: AtomicU64,
    failed: AtomicBool,
}

pub fn run(settings: &Settings) -> Result<()> {
    let books = settings.books.iter().map(|path| read_book(path)).collect::<Result<_>>()?;
    fs::create_dir_all(&settings.folder).with_context(|| format!("cannot create {}", settings.folder.display()))?;
    let mut stored = 0;
    for path in record::files_in(&settings.folder)? {
        stored += record::index(&path)?.iter().map(|game| u64::from(game.labels)).sum::<u64>();
    }
    let run = Run { settings, books, labels: stored.into(), failed: false.into() };
    thread::scope(|scope| {
        let job = || run.job().inspect_err(|_| run.failed.store(true, Relaxed));
        let jobs: Vec<_> = (0..settings.jobs).map(|_| scope.spawn(job)).collect();
        run.report_until_done(stored);
        jobs.into_iter().try_for_each(|job| job.join().expect("a job does not panic"))
    })
}

fn read_book(path: &Path) -> Result<Vec<Position>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let book: io::Result<Vec<_>> = epd::Reader::new(file, Variant::Chess960).positions().collect();
    let book = book.with_context(|| path.display().to_string())?;
    ensure!(book.iter().any(Position::can_move), "{} holds no position to play from", path.display());
    Ok(book)
}

impl Run<'_> {
    fn is_done(&self) -> bool {
        self.labels.load(Relaxed) >= self.settings.labels || self.failed.load(Relaxed)
    }

    fn report_until_done(&self, stored: u64) {
        let start = Instant::now();
        let mut next_report = REPORT_INTERVAL;
        let report = || {
            let labels = self.labels.load(Relaxed);
            let rate = (labels - stored) as f64 / start.elapsed().as_secs_f64();
            eprintln!("{labels} of {} labels, {rate:.0} a second", self.settings.labels);
        };
        while !self.is_done() {
            thread::sleep(Duration::from_millis(50));
            if start.elapsed() >= next_report {
                next_report += REPORT_INTERVAL;
                report();
            }
        }
        report();
    }

    /// One teacher, writing one file.
    fn job(&self) -> Result<()> {
        if self.is_done() {
            return Ok(());
        }
        let mut teacher = Teacher::start(self.settings)?;
        let (mut file, mut random) = self.new_file()?;
        let (mut player, mut waiting) = (Player::new(), VecDeque::<Lesson>::new());
        while !self.is_done() {
            let mut lesson = if waiting.len() < self.settings.games.into() {
                Lesson::start(&self.books, &mut random)
            } else {
                let mut lesson = waiting.pop_front().expect("there is at least one game");
                lesson.hear(teacher.answer(lesson.position())?);
                lesson
            };
            if let Some(moves) = lesson.next_question(self.settings, &mut player, &mut random) {
                teacher.ask(lesson.position(), &moves)?;
                waiting.push_back(lesson);
            } else if lesson.record.labels() > 0 {
                self.labels.fetch_add(lesson.record.labels().into(), Relaxed);
                file.write_all(&lesson.record.finish()).context("cannot write the labels")?;
            }
        }
        Ok(())
    }

    /// The first unused file of this seed, and its own random sequence. No file is ever reopened, so a kill can only
    /// tear a tail, and a resumed run repeats no game.
    fn new_file(&self) -> Result<(File, Random)> {
        let seed = self.settings.seed;
        let mut number = 0u32;
        loop {
            let path = self.settings.folder.join(format!("{seed}-{number:04}.{}", record::EXTENSION));
            match File::create_new(&path) {
                Ok(file) => return Ok((file, Random::seed_from_u64(u64::from(seed) << 32 | u64::from(number)))),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(error).with_context(|| format!("cannot create {}", path.display())),
            }
        }
    }
}
