//! Stored analysis: a text file of deep results by position, from which later searches start.
//!
//! Lines are only ever added, each batch by one write to the end of the file. So it takes no lock for several engines
//! to share it, and a kill can at worst cut off the last line.

mod index;
mod record;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use crate::chess::Position;
use crate::eval::Bound;
use index::Index;
use record::Fields;
pub(crate) use record::Record;

/// Room for about twenty million positions.
const MOST_BYTES: u64 = 2 << 30;
/// The title must stand within these.
const START_BYTES: u64 = 4096;
/// Of the bad lines that one reading meets, only so many are named.
const MOST_COMPLAINTS: usize = 10;
const UNPOISONED: &str = "nothing panics under this lock";

/// What is wrong with an analysis file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The system cannot read or write it.
    #[error("cannot use the analysis file {}: {}", .0.display(), .1)]
    Unusable(PathBuf, io::Error),
    /// It is something else, and has been left alone.
    #[error("{} is not an analysis file: {}", .0.display(), .1)]
    Foreign(PathBuf, String),
    /// The line of this number is passed over. The others count.
    #[error("{}, line {}, is passed over: {}", .0.display(), .1, .2)]
    Line(PathBuf, usize, String),
    /// So are this many more.
    #[error("{}: {} more lines are passed over", .0.display(), .1)]
    MoreLines(PathBuf, usize),
}

/// An open analysis file, for [`Options::store`](crate::Options::store). Clones share it.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    path: PathBuf,
    index: RwLock<Index>,
    errors: Mutex<Vec<StoreError>>,
}

impl Store {
    /// Reads the file, or makes it. Bad lines go to [`take_errors`](Self::take_errors).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let store = Self(Arc::new(Shared {
            path: path.as_ref().to_owned(),
            index: RwLock::default(),
            errors: Mutex::default(),
        }));
        store.exchange(&[])?;
        Ok(store)
    }

    /// The number of positions known.
    pub fn positions(&self) -> usize {
        self.0.index.read().expect(UNPOISONED).positions()
    }

    /// The bad lines and the failures to read or write since the last call.
    pub fn take_errors(&self) -> Vec<StoreError> {
        std::mem::take(&mut self.0.errors.lock().expect(UNPOISONED))
    }

    /// The exact result and the bound that are known of `position`.
    pub(crate) fn look_up(&self, position: &Position) -> [Option<Record>; 2] {
        let key = record::key_of(position);
        [Bound::Exact, Bound::Lower].map(|kind| {
            let index = self.0.index.read().expect(UNPOISONED);
            let (offset, line) = index.line(key, kind)?;
            let fields = Fields::read(line).ok().filter(|fields| suits_clock(fields, position))?;
            let read = fields.into_record(position).map_err(|fault| self.bad_line(&index, offset, fault));
            drop(index);
            let pass_over = |error| {
                self.note(error);
                self.0.index.write().expect(UNPOISONED).forget(key, kind);
            };
            read.map_err(pass_over).ok()
        })
    }

    /// Writes those of `records` that the file lacks, and reads what other engines have written.
    pub(crate) fn add(&self, records: &[(Position, Record)]) {
        self.exchange(records).unwrap_or_else(|error| self.note(error));
    }

    fn exchange(&self, records: &[(Position, Record)]) -> Result<(), StoreError> {
        let lines = Vec::from_iter(records.iter().map(|(position, record)| record.to_line(position)));
        let mut index = self.0.index.write().expect(UNPOISONED);
        let mut file = self.reopen()?;
        self.read_on(&mut file, &mut index)?;
        let news = String::from_iter(lines.iter().filter(|line| index.is_news(line)).flat_map(|line| [line, "\n"]));
        if !news.is_empty() {
            self.check_size((index.text.len() + news.len() + 1) as u64)?;
            // The line break ends whatever a killed engine left unfinished.
            file.write_all(format!("\n{news}").as_bytes()).map_err(|error| self.unusable(error))?;
            self.read_on(&mut file, &mut index)?;
        }
        Ok(())
    }

    /// Going by the path each time lets users merge or replace the file while an engine runs.
    fn reopen(&self) -> Result<File, StoreError> {
        let (path, mut start) = (&self.0.path, Vec::new());
        // Opening a pipe would wait for ever.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(StoreError::Foreign(path.clone(), "it is no ordinary file".to_owned()));
        }
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(|error| self.unusable(error))?;
        match (&file).take(START_BYTES).read_to_end(&mut start).map_err(|error| self.unusable(error))? {
            0 => file.write_all(index::header().as_bytes()).map_err(|error| self.unusable(error))?,
            _ => index::check_start(&start).map_err(|fault| StoreError::Foreign(path.clone(), fault))?,
        }
        Ok(file)
    }

    fn read_on(&self, file: &mut File, index: &mut Index) -> Result<(), StoreError> {
        self.check_size(file.metadata().map_err(|error| self.unusable(error))?.len())?;
        let mut read = || {
            if !goes_on_from(file, &index.text)? {
                *index = Index::default();
                file.rewind()?;
            }
            file.read_to_end(&mut index.text)
        };
        read().map_err(|error| self.unusable(error))?;
        let (mut faults, mut more) = (Vec::new(), 0);
        index.catch_up(
            |offset, fault| if faults.len() < MOST_COMPLAINTS { faults.push((offset, fault)) } else { more += 1 },
        );
        faults.into_iter().for_each(|(offset, fault)| self.note(self.bad_line(index, offset, fault)));
        if more > 0 {
            self.note(StoreError::MoreLines(self.0.path.clone(), more));
        }
        Ok(())
    }

    fn check_size(&self, bytes: u64) -> Result<(), StoreError> {
        let too_large =
            || self.unusable(io::Error::other(format!("it has reached the limit of {} GB", MOST_BYTES >> 30)));
        if bytes > MOST_BYTES { Err(too_large()) } else { Ok(()) }
    }

    fn unusable(&self, error: io::Error) -> StoreError {
        StoreError::Unusable(self.0.path.clone(), error)
    }

    fn bad_line(&self, index: &Index, offset: usize, fault: String) -> StoreError {
        StoreError::Line(self.0.path.clone(), index.line_number(offset), fault)
    }

    /// A full disk fails again at every iteration, but is named once.
    fn note(&self, error: StoreError) {
        let mut errors = self.0.errors.lock().expect(UNPOISONED);
        if errors.last().is_none_or(|last| last.to_string() != error.to_string()) {
            errors.push(error);
        }
    }
}

/// Whether `file` still has the end of `text` in its place. If so, reading goes on after it.
fn goes_on_from(file: &mut File, text: &[u8]) -> io::Result<bool> {
    let (start, mut found) = (text.len().saturating_sub(START_BYTES as usize), Vec::new());
    file.seek(SeekFrom::Start(start as u64))?;
    file.take((text.len() - start) as u64).read_to_end(&mut found)?;
    Ok(found == text[start..])
}

/// Whether the fifty-move rule was as near for the stored search, or is out of its reach either way.
fn suits_clock(fields: &Fields<'_>, position: &Position) -> bool {
    let sooner = fields.clock.saturating_sub(position.halfmove_clock());
    fields.clock == position.halfmove_clock() || sooner + 2 * fields.depth < position.plies_to_fifty_moves()
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Store").field(&self.0.path).finish()
    }
}
