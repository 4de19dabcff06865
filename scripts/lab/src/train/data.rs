//! Streams samples from the label files in a random order, however large they are.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fearless_simd::{Level, dispatch};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::sample::Sample;
use crate::Random;
use crate::record::{self, GameSpan};

/// One game in this many is never trained on. Whole games, since the positions of one are much alike.
const HELD_OUT_SHARE: u64 = 251;
const VALIDATION_LABELS: usize = 1_500_000;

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
        let labels: usize = self.held_out.iter().map(|(_, span)| span.labels as usize).sum();
        let mut samples = Vec::new();
        for &game in self.held_out.iter().step_by(labels.div_ceil(VALIDATION_LABELS)) {
            self.read(game, &mut samples)?;
        }
        Ok(samples)
    }

    fn read(&self, (file, span): GameAt, samples: &mut Vec<Sample>) -> Result<()> {
        let path = &self.paths[file];
        let mut body = vec![0; span.bytes as usize];
        let read = |mut file: File| file.seek(SeekFrom::Start(span.offset)).and_then(|_| file.read_exact(&mut body));
        File::open(path).and_then(read).with_context(|| format!("cannot read {}", path.display()))?;
        let known = samples.len();
        let replayed = dispatch!(Level::new(), _ => record::replay(
            &body,
            #[inline(always)]
            |position, centipawns| samples.push(Sample::new(position, centipawns)),
        ));
        let is_whole = replayed.is_some() && samples.len() - known == span.labels as usize;
        ensure!(is_whole, "{}: the game at byte {} is damaged", path.display(), span.offset);
        Ok(())
    }
}

/// An endless supply of samples: games come in shuffled order, and their samples pass through a large shuffle buffer.
/// If the buffer holds them all, no game is read twice.
pub struct Stream<'a> {
    corpus: &'a Corpus,
    games: Vec<GameAt>,
    next_game: usize,
    buffer: Vec<Sample>,
    /// If the buffer holds everything: how many samples of this round have been drawn.
    drawn: Option<usize>,
    incoming: Vec<Sample>,
    random: Random,
}

impl<'a> Stream<'a> {
    pub fn new(corpus: &'a Corpus, mut games: Vec<GameAt>, buffer_size: usize, mut random: Random) -> Result<Self> {
        games.shuffle(&mut random);
        let (mut buffer, mut next_game) = (Vec::new(), 0);
        while buffer.len() < buffer_size && next_game < games.len() {
            corpus.read(games[next_game], &mut buffer)?;
            next_game += 1;
        }
        let drawn = (next_game == games.len()).then_some(0);
        Ok(Self { corpus, games, next_game, buffer, drawn, incoming: Vec::new(), random })
    }

    pub fn draw(&mut self, count: usize) -> Result<Vec<Sample>> {
        let size = self.buffer.len();
        if let Some(drawn) = &mut self.drawn {
            let shuffle_one = |_| {
                let place = std::mem::replace(drawn, (*drawn + 1) % size);
                self.buffer.swap(place, self.random.random_range(place..size));
                self.buffer[place]
            };
            return Ok((0..count).map(shuffle_one).collect());
        }
        while self.incoming.len() < count {
            if self.next_game == self.games.len() {
                self.games.shuffle(&mut self.random);
                self.next_game = 0;
            }
            self.corpus.read(self.games[self.next_game], &mut self.incoming)?;
            self.next_game += 1;
        }
        let mut samples = self.incoming.split_off(self.incoming.len() - count);
        for sample in &mut samples {
            std::mem::swap(sample, &mut self.buffer[self.random.random_range(..size)]);
        }
        Ok(samples)
    }
}
