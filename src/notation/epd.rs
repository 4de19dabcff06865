//! Files of positions: a FEN, or an EPD record with its operations, on each line.

use std::fmt;
use std::io::{self, BufRead, Read};

use super::fen::{self, FenError, WithoutCounters};
use super::san::{self, SanError};
use super::{LineReader, excerpt, text};
use crate::chess::{Move, Notice, Position, Variant};

/// The longest line of a file of positions.
pub const MAX_LINE_BYTES: usize = 1 << 16;
/// A line with fewer slashes is no attempt at a board.
const SLASHES_OF_A_BOARD: usize = 3;

/// Why a line is not a position with operations.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EpdError {
    /// The position is wrong.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// A string has no closing quote.
    #[error("the quote in '{0}' is never closed")]
    OpenQuote(String),
    /// An operation's move is wrong.
    #[error("in {0}: {1}")]
    Move(String, SanError),
    /// The line is longer than [`MAX_LINE_BYTES`].
    #[error("a line may have at most {MAX_LINE_BYTES} bytes")]
    TooLong,
}

/// A position, and what its line says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The position.
    pub position: Position,
    /// What was dropped from the FEN.
    pub notices: Vec<Notice>,
    /// Each operation's name in lower case, and its operands as written.
    pub operations: Vec<(String, String)>,
}

impl Record {
    /// Reads one line: four FEN fields, maybe the two counters, then any operations.
    pub fn read(line: &str, variant: Variant) -> Result<Self, EpdError> {
        let (fields, rest) = split_fen(line);
        let mut operations = read_operations(rest)?;
        let mut fields: Vec<_> = fields.split_whitespace().map(str::to_owned).collect();
        for (name, default, index) in [("hmvc", "0", 4), ("fmvn", "1", 5)] {
            let given = operations.extract_if(.., |(known, _)| known == name).last();
            if fields.len() == index {
                fields.push(given.map_or(default.to_owned(), |(_, value)| value));
            }
        }
        let (position, notices) = fen::read(&fields.join(" "), variant)?;
        Ok(Self { position, notices, operations })
    }

    /// An operation's operands, without the quotes around a string.
    pub fn operand(&self, name: &str) -> Option<String> {
        let (_, text) = self.operations.iter().find(|(known, _)| known == name)?;
        let quoted = text.strip_prefix(['"', '“']).and_then(|text| text.strip_suffix(['"', '”']));
        Some(quoted.map_or_else(|| text.clone(), |text| text.replace("\\\"", "\"").replace("\\\\", "\\")))
    }

    /// The moves of an operation such as `bm`. A mate length in their place, as in `bm #3`, names none.
    pub fn moves(&self, name: &str) -> Result<Vec<Move>, EpdError> {
        let operand = self.operand(name).unwrap_or_default();
        let words = operand.split([' ', '\t', ',']).filter(|word| !word.is_empty() && !word.starts_with('#'));
        words
            .map(|word| san::read(&self.position, word).map_err(|error| EpdError::Move(name.to_owned(), error)))
            .collect()
    }

    /// Replaces or adds an operation.
    pub fn set(&mut self, name: &str, operands: impl ToString) {
        self.operations.retain(|(known, _)| known != name);
        self.operations.push((name.to_owned(), operands.to_string()));
    }
}

/// Writes the EPD line, with the counters as operations unless they are at their start.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", WithoutCounters(&self.position))?;
        for (name, operands) in &self.operations {
            write!(f, " {};", format!("{name} {operands}").trim_end())?;
        }
        match (self.position.halfmove_clock(), self.position.fullmove_number()) {
            (0, 1) => Ok(()),
            (clock, number) => write!(f, " hmvc {clock}; fmvn {number};"),
        }
    }
}

/// Splits after the four fields, and after the counters if they are there.
fn split_fen(line: &str) -> (&str, &str) {
    let mut end = 0;
    for index in 0..6 {
        let rest = line[end..].trim_start();
        let word = rest.split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or_default();
        if word.is_empty() || index >= 4 && !word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            break;
        }
        end = line.len() - rest.len() + word.len();
    }
    line.split_at(end)
}

fn read_operations(text: &str) -> Result<Vec<(String, String)>, EpdError> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_separator = |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == ';' && !is_quoted
    };
    let operation = |text: &str| {
        let (name, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        (name.to_ascii_lowercase(), operands.trim().to_owned())
    };
    let mut operations: Vec<_> =
        text.split(is_separator).map(str::trim).filter(|text| !text.is_empty()).map(operation).collect();
    // A string that the end of the line cuts off is harmless, unless it may have swallowed other operations.
    match operations.last_mut() {
        Some((_, open)) if is_quoted && open.trim_end_matches(';').contains(';') => {
            return Err(EpdError::OpenQuote(excerpt(open)));
        }
        Some((_, open)) if is_quoted => *open = format!("{}\"", open.trim_end_matches([';', '\\'])),
        _ => {}
    }
    Ok(operations)
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its number, from 1.
    pub line: u64,
    /// About how many bytes of the file have been read with it.
    pub offset: u64,
    /// Its position, or what is wrong with it. None for a title: text above the first position that is nothing like one.
    pub record: Option<Result<Record, EpdError>>,
}

/// Reads a file of positions in constant memory. It skips blank lines and comments.
pub struct Reader<'a> {
    lines: LineReader<Box<dyn BufRead + Send + 'a>>,
    variant: Variant,
    has_seen_board: bool,
    offset: u64,
}

impl<'a> Reader<'a> {
    /// A reader of `input`.
    pub fn new(input: impl Read + Send + 'a, variant: Variant) -> Self {
        Self {
            lines: LineReader::new(text::byte_stream(input), MAX_LINE_BYTES),
            variant,
            has_seen_board: false,
            offset: 0,
        }
    }

    /// The positions alone. A bad line is an error that gives its number.
    pub fn positions(self) -> impl Iterator<Item = io::Result<Position>> {
        let position = |Entry { line, record, .. }| {
            let record = record.transpose().map_err(|error| io::Error::other(format!("line {line}: {error}")))?;
            Ok(record.map(|record| record.position))
        };
        self.filter_map(move |entry| entry.and_then(position).transpose())
    }
}

impl Iterator for Reader<'_> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.lines.next().transpose()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            self.offset += line.bytes.len() as u64;
            let text = text::encoding_of(line.bytes).decode_without_bom_handling(line.bytes).0;
            let text = unquoted(text.trim_matches(|c: char| c.is_whitespace() || ",\u{feff}\u{1a}".contains(c)));
            if text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//") {
                continue;
            }
            self.has_seen_board |= text.matches('/').count() >= SLASHES_OF_A_BOARD;
            let record = if line.is_cut {
                Some(Err(EpdError::TooLong))
            } else {
                self.has_seen_board.then(|| Record::read(&text, self.variant))
            };
            return Some(Ok(Entry { line: line.number, offset: self.offset, record }));
        }
    }
}

/// A spreadsheet saves a line with quotes in it as one quoted cell.
fn unquoted(line: &str) -> String {
    let cell = line.strip_prefix('"').and_then(|line| line.strip_suffix('"'));
    cell.map_or_else(|| line.to_owned(), |cell| cell.replace("\"\"", "\""))
}
