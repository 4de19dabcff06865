//! Streams samples from the label files in a random order, however large they are.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fearless_simd::{Level, dispatch};
use ferz::chess::{MoveFilter, MoveList, Position};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::sample::Sample;
use crate::Random;
use crate::record::{self, GameSpan};

/// One game in this many is never trained on. Whole games, since the positions of one are much alike.
const HELD_OUT_SHARE: u64 = 251;
const VALIDATION_SAMPLES: usize = 400_000;

/// A game, and the number of its file.
type GameAt = (usize, GameSpan);

pub struct Corpus {
    paths: Vec<PathBuf>,
    pub training: Vec<GameAt>,
    held_out: Vec<GameAt>,
}

impl Corpus {
    pub fn open(folder: &Path) -> Result<Self> {
        let paths = record::files_in(folder)?;
        let mut games = Vec::new();
        for (file, path) in paths.iter().enumerate() {
            games.extend(record::index(path)?.into_iter().filter(|span| span.labels > 0).map(|span| (file, span)));
        }
        // Going by the offset keeps a game on its side as the folder grows. A file's first game is always held out.
        let first_offset = record::HEADER_BYTES as u64;
        let (held_out, training): (Vec<_>, Vec<_>) =
            games.into_iter().partition(|(_, span)| span.offset % HELD_OUT_SHARE == first_offset);
        ensure!(!held_out.is_empty() && !training.is_empty(), "{} holds too few labels", folder.display());
        Ok(Self { paths, training, held_out })
    }

    pub fn training_labels(&self) -> u64 {
        self.training.iter().map(|(_, span)| u64::from(span.labels)).sum()
    }

    pub fn validation_samples(&self) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        for &game in &self.held_out {
            if samples.len() < VALIDATION_SAMPLES {
                self.read(game, &mut samples)?;
            }
        }
        Ok(samples)
    }

    fn read(&self, (file, span): GameAt, samples: &mut Vec<Sample>) -> Result<()> {
        let path = &self.paths[file];
        let mut body = vec![0; span.bytes as usize];
        let read = |mut file: File| file.seek(SeekFrom::Start(span.offset)).and_then(|_| file.read_exact(&mut body));
        File::open(path).and_then(read).with_context(|| format!("cannot read {}", path.display()))?;
        let mut labels = 0;
        let replayed = dispatch!(Level::new(), _ => record::replay(
            &body,
            #[inline(always)]
            |position, centipawns| {
                labels += 1;
                if is_quiet(position) {
                    samples.push(Sample::new(position, centipawns));
                }
            },
        ));
        let is_whole = replayed.is_some() && labels == span.labels;
        ensure!(is_whole, "{}: the game at byte {} is damaged", path.display(), span.offset);
        Ok(())
    }
}

/// Whether the side to move can win no material at once. A teacher's line often stops short of such a capture while its
/// score includes it, and a network that tried to learn those would spend itself on tactics that the search sees anyway.
#[inline(always)]
fn is_quiet(position: &Position) -> bool {
    let mut noisy = MoveList::new();
    position.generate(
        MoveFilter::Noisy,
        #[inline(always)]
        |_, mv| noisy.push(mv),
    );
    for &mv in &noisy {
        if position.exchange_gains(mv, 1) {
            return false;
        }
    }
    true
}

/// An endless supply of samples: games come in shuffled order, and their samples pass through a large shuffle buffer.
pub struct Stream<'a> {
    corpus: &'a Corpus,
    games: Vec<GameAt>,
    next_game: usize,
    buffer: Vec<Sample>,
    incoming: Vec<Sample>,
    random: Random,
}

impl<'a> Stream<'a> {
    pub fn new(corpus: &'a Corpus, games: Vec<GameAt>, buffer_size: usize, random: Random) -> Result<Self> {
        let labels: usize = games.iter().map(|(_, span)| span.labels as usize).sum();
        let mut stream =
            Self { corpus, next_game: games.len(), games, buffer: Vec::new(), incoming: Vec::new(), random };
        stream.read_until(buffer_size.min(labels))?;
        stream.buffer = std::mem::take(&mut stream.incoming);
        Ok(stream)
    }

    fn read_until(&mut self, samples: usize) -> Result<()> {
        let mut count_at_last_round = None;
        while self.incoming.len() < samples {
            if self.next_game == self.games.len() {
                ensure!(
                    count_at_last_round.replace(self.incoming.len()) != Some(self.incoming.len()),
                    "no label is of a quiet position"
                );
                self.games.shuffle(&mut self.random);
                self.next_game = 0;
            }
            self.corpus.read(self.games[self.next_game], &mut self.incoming)?;
            self.next_game += 1;
        }
        Ok(())
    }

    /// Draws `count` samples from the buffer, and puts new ones in their places.
    pub fn draw(&mut self, count: usize) -> Result<Vec<Sample>> {
        self.read_until(count)?;
        let mut samples = self.incoming.split_off(self.incoming.len() - count);
        let size = self.buffer.len();
        for sample in &mut samples {
            std::mem::swap(sample, &mut self.buffer[self.random.random_range(..size)]);
        }
        Ok(samples)
    }
}
