//! Lines of bytes, of bounded length, however they end.

use std::io::{self, BufRead};

use bstr::ByteSlice;

pub struct Line<'a> {
    /// With the CR or LF that ended it. The LF of a CRLF comes by itself, as waiting for it could block.
    pub bytes: &'a [u8],
    /// From 1.
    pub number: u64,
    /// Whether the line was longer than the limit, and only its start is here.
    pub is_cut: bool,
}

pub struct LineReader<R> {
    input: R,
    limit: usize,
    bytes: Vec<u8>,
    number: u64,
    /// Whether the rest of a line that was cut is still to be skipped.
    is_in_long_line: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(input: R, limit: usize) -> Self {
        Self { input, limit, bytes: Vec::new(), number: 0, is_in_long_line: false }
    }

    /// What has not been read yet.
    pub fn input(&mut self) -> &mut R {
        &mut self.input
    }

    /// The same, for good.
    #[cfg(feature = "cli")]
    pub fn into_input(self) -> R {
        self.input
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        while self.is_in_long_line {
            self.read_to_limit()?;
        }
        let follows_carriage_return = self.bytes.ends_with(b"\r");
        self.read_to_limit()?;
        self.number += u64::from(!(follows_carriage_return && self.bytes == b"\n"));
        Ok((!self.bytes.is_empty()).then_some(Line {
            bytes: &self.bytes,
            number: self.number,
            is_cut: self.is_in_long_line,
        }))
    }

    fn read_to_limit(&mut self) -> io::Result<()> {
        self.bytes.clear();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let end = buffer.find_byteset(b"\r\n");
            let (content, room) = (end.unwrap_or(buffer.len()), self.limit - self.bytes.len());
            self.is_in_long_line = content > room;
            let taken = if self.is_in_long_line { room } else { content + usize::from(end.is_some()) };
            self.bytes.extend(&buffer[..taken]);
            self.input.consume(taken);
            if self.is_in_long_line || end.is_some() || content == 0 {
                return Ok(());
            }
        }
    }
}
