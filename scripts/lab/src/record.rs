//! The label files: a row of games, each with the lines that the teacher gave along the way.
//!
//! ```text
//! game  = u32 bytes that follow the header, u32 labels, u8 length of the FEN, the FEN, ply*
//! ply   = u8 labels, label*, u16 move played
//! label = u8 moves, u16 move*, i16 centipawns for the side to move at the end of those moves
//! ```
//!
//! Numbers are little-endian. Storing moves rather than positions keeps a label under seven bytes.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ferz::chess::{Move, Position};

/// The ending of a label file's name.
pub const EXTENSION: &str = "labels";

const HEADER_BYTES: usize = 8;

/// A position reached by `moves`, and what the teacher thinks of it.
pub struct Label<'a> {
    pub moves: &'a [Move],
    pub centipawns: i16,
}

/// One game on its way into a file.
pub struct GameWriter {
    bytes: Vec<u8>,
    labels: u32,
}

impl GameWriter {
    pub fn new(start: &Position) -> Self {
        let fen = start.to_string();
        Self { bytes: [&[0; HEADER_BYTES], &[fen.len() as u8][..], fen.as_bytes()].concat(), labels: 0 }
    }

    /// Adds up to 255 labels, of up to 255 moves each from the current position, and the move that the game went on with.
    pub fn push_ply(&mut self, labels: &[Label<'_>], played: Move) {
        self.bytes.push(labels.len() as u8);
        for label in labels {
            self.bytes.push(label.moves.len() as u8);
            self.bytes.extend(label.moves.iter().flat_map(|mv| mv.bits().to_le_bytes()));
            self.bytes.extend(label.centipawns.to_le_bytes());
        }
        self.bytes.extend(played.bits().to_le_bytes());
        self.labels += labels.len() as u32;
    }

    pub fn labels(&self) -> u32 {
        self.labels
    }

    pub fn finish(mut self) -> Vec<u8> {
        let length = (self.bytes.len() - HEADER_BYTES) as u32;
        self.bytes[..4].copy_from_slice(&length.to_le_bytes());
        self.bytes[4..HEADER_BYTES].copy_from_slice(&self.labels.to_le_bytes());
        self.bytes
    }
}

/// Where a game's body lies in its file.
#[derive(Clone, Copy)]
pub struct GameSpan {
    pub offset: u64,
    pub bytes: u32,
    pub labels: u32,
}

/// The label files of a folder, in order of name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}

/// The whole games of a file. One that the end of the file cuts off is left out.
pub fn index(path: &Path) -> Result<Vec<GameSpan>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let size = file.metadata()?.len();
    let mut reader = BufReader::new(file);
    let (mut games, mut offset) = (Vec::new(), HEADER_BYTES as u64);
    while offset <= size {
        let mut header = [[0; 4]; 2];
        reader.read_exact(header.as_flattened_mut())?;
        let [bytes, labels] = header.map(u32::from_le_bytes);
        // After a power cut, a file's tail may be zeros.
        if bytes == 0 || offset + u64::from(bytes) > size {
            break;
        }
        games.push(GameSpan { offset, bytes, labels });
        reader.seek_relative(bytes.into())?;
        offset += u64::from(bytes) + HEADER_BYTES as u64;
    }
    Ok(games)
}
