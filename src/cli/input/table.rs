//! Tables with a column of FENs.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord, Trim};

use super::Bytes;
use crate::chess::Variant;
use crate::cli::complain;
use crate::notation::epd::{Entry, EpdError, MAX_LINE_BYTES, Record};
use crate::notation::text::TextReader;
use crate::notation::{excerpt, fen};

/// The columns that are taken for the EPD operations of the same name.
const OPERATIONS: [&str; 4] = ["bm", "am", "dm", "c0"];

pub fn reader<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All).from_reader(input)
}

pub fn names_fens(name: &str) -> bool {
    ["fen", "epd", "position"].contains(&&*name.trim().to_lowercase())
}

pub fn starts_with_board(cell: &str) -> bool {
    cell.split(' ').next().is_some_and(|word| !word.contains([',', ';', '\t']) && fen::has_board(word))
}

/// Hands out one line of text at a time, so that it knows where each row ends.
struct Feed {
    lines: TextReader<'static>,
    line: Cursor<String>,
    number: u64,
    offset: u64,
    /// The line and the offset at which the row began.
    row_start: Option<(u64, u64)>,
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.line.position() == self.line.get_ref().len() as u64 {
            let Some(line) = self.lines.next()? else { return Ok(0) };
            let text = line.text();
            let (first_line, start) = self.row_start.unwrap_or((line.number, self.offset));
            (self.number, self.offset) = (line.number, self.offset + line.bytes.len() as u64);
            if self.offset - start > MAX_LINE_BYTES as u64 {
                return Err(io::Error::other(format!(
                    "line {first_line}: a row may have at most {MAX_LINE_BYTES} bytes; is a quote left open?"
                )));
            }
            if !text.is_empty() {
                (self.line, self.row_start) = (Cursor::new(text + "\n"), Some((first_line, start)));
            }
        }
        self.line.read(buffer)
    }
}

struct Columns {
    fen: usize,
    /// With the name of the operation that each becomes.
    others: Vec<(usize, &'static str)>,
}

pub struct Rows {
    reader: csv::Reader<Feed>,
    variant: Variant,
    name: PathBuf,
    /// The last row above the first position, and its place.
    header: Option<(StringRecord, Entry)>,
    columns: Option<Columns>,
}

impl Rows {
    pub fn new(input: Bytes, delimiter: u8, variant: Variant, name: &Path) -> Self {
        let feed =
            Feed { lines: TextReader::new(input), line: Cursor::default(), number: 0, offset: 0, row_start: None };
        Self { reader: reader(feed, delimiter), variant, name: name.to_owned(), header: None, columns: None }
    }

    fn read(&mut self) -> io::Result<Option<Entry>> {
        let mut row = StringRecord::new();
        while self.reader.read_record(&mut row)? {
            let feed = self.reader.get_mut();
            let line = feed.row_start.take().map_or(feed.number, |(line, _)| line);
            let mut entry = Entry { line, offset: feed.offset, record: None };
            if row.iter().all(str::is_empty) || row[0].starts_with("# ") || row[0].starts_with("```") {
                continue;
            }
            if let Some(first_board) = row.iter().position(starts_with_board).filter(|_| self.columns.is_none()) {
                self.columns = Some(self.choose_columns(first_board, row.len()));
            }
            if let Some(columns) = &self.columns {
                entry.record = Some(columns.record(&row, self.variant));
                return Ok(Some(entry));
            }
            // A row that has the column's name stays the header, whatever lies between it and the first position.
            if self.header.as_ref().is_some_and(|(header, _)| header.iter().any(names_fens)) {
                return Ok(Some(entry));
            }
            if let Some((_, title)) = self.header.replace((row.clone(), entry)) {
                return Ok(Some(title));
            }
        }
        Ok(None)
    }

    /// Finds the columns by the header, and names those that have no use.
    fn choose_columns(&self, first_board: usize, width: usize) -> Columns {
        let names = Vec::from_iter(self.header.iter().flat_map(|(header, _)| header));
        let named = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let id = named("id")
            .or(names.iter().position(|name| ["Id", "ID", "_id", " id"].iter().any(|end| name.ends_with(end))));
        let operations = OPERATIONS.into_iter().filter_map(|name| Some((named(name)?, name)));
        let columns = Columns {
            fen: named("fen").unwrap_or(first_board),
            others: id.map(|at| (at, "id")).into_iter().chain(operations).collect(),
        };

        let is_used = |index: &usize| *index == columns.fen || columns.others.iter().any(|(at, _)| at == index);
        let name = |index: usize| {
            names
                .get(index)
                .filter(|name| !name.is_empty())
                .map_or(format!("number {}", index + 1), |name| excerpt(name))
        };
        let unused = Vec::from_iter((0..width).filter(|index| !is_used(index)).map(name));
        if !unused.is_empty() {
            complain(format_args!("{}: these columns are not used: {}", self.name.display(), unused.join(", ")));
        }
        columns
    }
}

impl Columns {
    fn record(&self, row: &StringRecord, variant: Variant) -> Result<Record, EpdError> {
        let swallows_a_row = |cell: &&str| cell.split_once('\n').is_some_and(|(_, later)| fen::has_board(later));
        if let Some(cell) = row.iter().find(swallows_a_row) {
            return Err(EpdError::OpenQuote(excerpt(cell)));
        }
        let mut record = Record::read(row.get(self.fen).unwrap_or_default(), variant)?;
        for &(index, name) in &self.others {
            match row.get(index).unwrap_or_default() {
                "" => {}
                text if matches!(name, "id" | "c0") => {
                    record.set(name, format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
                }
                text => record.set(name, text.replace(';', " ")),
            }
        }
        Ok(record)
    }
}

impl Iterator for Rows {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
