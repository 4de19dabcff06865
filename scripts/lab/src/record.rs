//! The label files: a header, then positions with the teacher's score in 26 bytes each, already shuffled.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use ferz::chess::{Bitboard, Piece, Position, Setup, Square};

/// The ending of a label file's name.
pub const EXTENSION: &str = "labels";
const MAGIC: [u8; 16] = *b"Ferz labels, 2\r\n";
/// The teacher's units in one pawn of the material count.
pub const TEACHER_PAWN: f32 = 200.0 / 0.45;

/// A position, turned so that White is to move, and what the teacher thinks of it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Label {
    occupied: u64,
    /// Four bits for each man, in the order of the squares.
    pieces: u128,
    pub score: i16,
}

impl Label {
    /// A label that still lacks its score.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (us, real) = (position.turn(), position.occupied().0);
        let (occupied, mut pieces) = ([real, real.swap_bytes()][us as usize], 0u128);
        for square in Bitboard(occupied) {
            let piece = position.piece_at(square.seen_by(us)).map_or(0, |piece| piece as u8 ^ us as u8);
            pieces = pieces >> 4 | u128::from(piece) << 124;
        }
        Self { occupied, pieces: pieces >> (128 - 4 * real.count_ones()), score: 0 }
    }

    /// The score in pawns of the material count.
    #[inline(always)]
    pub fn pawns(&self) -> f32 {
        f32::from(self.score) / TEACHER_PAWN
    }

    #[inline(always)]
    pub fn men_count(&self) -> u32 {
        self.occupied.count_ones()
    }

    #[inline(always)]
    pub fn men(&self) -> impl Iterator<Item = (Piece, Square)> {
        let mut pieces = self.pieces;
        Bitboard(self.occupied).map(move |square| {
            let piece = Piece::ALL[pieces as usize % 16];
            pieces >>= 4;
            (piece, square)
        })
    }

    pub fn position(&self) -> Result<Position> {
        let mut setup = Setup { squares: [None; 64], castling_rooks: Bitboard::EMPTY, ..(&Position::default()).into() };
        self.men().for_each(|(piece, square)| setup.squares[square as usize] = Some(piece));
        Ok(setup.validate()?.0)
    }

    /// Whether there are at most 32 men, of known kinds, with a king on each side.
    fn is_sound(&self) -> bool {
        const ONES: u128 = u128::MAX / 15;
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|bit| self.pieces >> bit & ONES);
        let (kings, men) = (fourth & second, self.occupied.count_ones());
        let has_no_spare_piece = self.pieces.unbounded_shr(4 * men) == 0;
        let has_both_kings = kings.count_ones() == 2 && (kings & first).count_ones() == 1;
        men <= 32 && has_no_spare_piece && fourth & third == 0 && has_both_kings
    }
}

/// What some labels amount to, and what they cost.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    pub labels: u64,
    pub games: u64,
    pub core_seconds: f64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.labels += other.labels;
        self.games += other.games;
        self.core_seconds += other.core_seconds;
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} labels from {} games, in {:.2} core-hours", self.labels, self.games, self.core_seconds / 3600.0)
    }
}

const HEADER_BYTES: u64 = (MAGIC.len() + size_of::<Tally>()) as u64;

pub fn write(path: &Path, tally: Tally, labels: &[Label]) -> Result<()> {
    crate::write_whole(path, &[&MAGIC, bytemuck::bytes_of(&tally), bytemuck::cast_slice(labels)])
}

pub struct LabelFile {
    pub path: PathBuf,
    pub tally: Tally,
}

impl LabelFile {
    /// The label files of a folder, in order of name.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        paths.iter().map(|path| Self::open(path).with_context(|| format!("cannot read {}", path.display()))).collect()
    }

    fn open(path: &Path) -> Result<Self> {
        let (mut file, mut magic, mut tally) = (File::open(path)?, [0; MAGIC.len()], Tally::default());
        ensure!(file.read_exact(&mut magic).is_ok() && magic == MAGIC, "it is not a label file of this version");
        file.read_exact(bytemuck::bytes_of_mut(&mut tally))?;
        let bytes = file.metadata()?.len() - HEADER_BYTES;
        ensure!(bytes == tally.labels.saturating_mul(size_of::<Label>() as u64), "its size does not fit its header");
        Ok(Self { path: path.to_owned(), tally })
    }

    pub fn read(&self, range: Range<u64>) -> Result<Vec<Label>> {
        let read = || {
            let mut labels: Vec<Label> = bytemuck::zeroed_vec((range.end - range.start) as usize);
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(HEADER_BYTES + range.start * size_of::<Label>() as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(&mut labels))?;
            let damaged = labels.iter().position(|label| !label.is_sound());
            damaged.map_or(Ok(labels), |index| anyhow::bail!("label {} is damaged", range.start + index as u64 + 1))
        };
        read().with_context(|| format!("cannot read {}", self.path.display()))
    }
}

/// The tally of several files.
pub fn total(files: &[LabelFile]) -> Tally {
    let mut total = Tally::default();
    files.iter().for_each(|file| total += file.tally);
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(fen: &str) -> Label {
        Label::of(&fen.parse().unwrap())
    }

    #[test]
    fn a_label_is_the_position_as_its_mover_sees_it() {
        let seen = |fen| label(fen).position().unwrap().to_string();
        assert_eq!(seen("r3k3/1p6/8/8/8/8/6Q1/4K3 b"), "4k3/6q1/8/8/8/8/1P6/R3K3 w - - 0 1");
        let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1";
        assert_eq!(seen(start), start);
    }

    #[test]
    fn damage_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.labels");
        write(&path, Tally { labels: 3, ..Tally::default() }, &[label("4k3/8/8/8/8/8/8/R3K3 w"); 3]).unwrap();
        let read = |bytes: &[u8]| {
            fs::write(&path, bytes).unwrap();
            let labels = LabelFile::all_in(folder.path()).and_then(|files| files[0].read(0..3));
            labels.map_or_else(|error| error.root_cause().to_string(), |labels| labels.len().to_string())
        };
        let mut bytes = fs::read(&path).unwrap();
        assert_eq!(read(&bytes), "3");
        assert_eq!(read(&bytes[..bytes.len() - 1]), "its size does not fit its header");
        assert_eq!(read(b"1. e4"), "it is not a label file of this version");
        bytes[HEADER_BYTES as usize + 26 + 8] = 0;
        assert_eq!(read(&bytes), "label 2 is damaged");
    }
}
