//! The label files: a row of games, each with the lines that the teacher gave along the way.
//!
//! ```text
//! game  = u32 bytes that follow the header, u32 labels, u8 length of the FEN, the FEN, ply*
//! ply   = u8 labels, label*, u16 move played
//! label = u8 moves, u16 move*, i16 centipawns for the side to move at the end of those moves
//! ```
//!
//! Numbers are little-endian. Storing moves rather than positions keeps a label to about a dozen bytes.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ferz::chess::{Move, Position};

/// The ending of a label file's name.
pub const EXTENSION: &str = "labels";

pub const HEADER_BYTES: usize = 8;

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

/// Replays a game's body, and gives `visit` each labelled position with its centipawns. None if the body is damaged.
#[inline(always)]
pub fn replay(mut body: &[u8], mut visit: impl FnMut(&Position, i16)) -> Option<()> {
    #[inline(always)]
    fn take_word(bytes: &mut &[u8]) -> Option<[u8; 2]> {
        bytes.split_off(..2)?.try_into().ok()
    }
    #[inline(always)]
    fn play_next(bytes: &mut &[u8], position: &mut Position) -> Option<()> {
        let mv = Move::from_bits(u16::from_le_bytes(take_word(bytes)?))?;
        position.is_legal(mv).then_some(())?;
        position.play(mv);
        Some(())
    }
    let fen_length = usize::from(*body.split_off_first()?);
    let mut position: Position = str::from_utf8(body.split_off(..fen_length)?).ok()?.parse().ok()?;
    while let Some(&labels) = body.split_off_first() {
        for _ in 0..labels {
            let mut leaf = position;
            for _ in 0..*body.split_off_first()? {
                play_next(&mut body, &mut leaf)?;
            }
            visit(&leaf, i16::from_le_bytes(take_word(&mut body)?));
        }
        play_next(&mut body, &mut position)?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game() -> (Vec<u8>, Position) {
        let start = Position::default();
        let mv = start.legal_moves()[3];
        let mut writer = GameWriter::new(&start);
        writer.push_ply(&[Label { moves: &[mv], centipawns: -31 }], mv);
        (writer.finish(), start.after(mv))
    }

    #[test]
    fn a_game_reads_back_as_written() {
        let ((bytes, leaf), mut labels) = (game(), Vec::new());
        replay(&bytes[HEADER_BYTES..], |position, centipawns| labels.push((*position, centipawns))).unwrap();
        assert_eq!(labels, [(leaf, -31)]);
    }

    #[test]
    fn an_illegal_move_is_damage() {
        let mut bytes = game().0;
        *bytes.last_mut().unwrap() ^= 0x0c;
        assert_eq!(replay(&bytes[HEADER_BYTES..], |_, _| {}), None);
    }

    #[test]
    fn a_truncated_file_loses_only_its_tail() {
        let (game, file) = (game().0, tempfile::NamedTempFile::new().unwrap());
        let bytes = game.repeat(3);
        for length in 0..=bytes.len() {
            fs::write(file.path(), &bytes[..length]).unwrap();
            assert_eq!(index(file.path()).unwrap().len(), length / game.len());
        }
    }
}
