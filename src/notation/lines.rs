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
}

impl<R: BufRead> LineReader<R> {
    pub fn new(input: R, limit: usize) -> Self {
        Self { input, limit, bytes: Vec::new(), number: 0 }
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let follows_carriage_return = self.bytes.ends_with(b"\r");
        self.bytes.clear();
        let mut is_cut = false;
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let end = buffer.find_byteset(b"\r\n");
            let room = self.limit.saturating_sub(self.bytes.len());
            let content = end.unwrap_or(buffer.len());
            is_cut |= content > room;
            self.bytes.extend(&buffer[..content.min(room)]);
            self.bytes.extend(end.map(|end| buffer[end]));
            self.input.consume(content + usize::from(end.is_some()));
            if end.is_some() || content == 0 {
                break;
            }
        }
        self.number += u64::from(!(follows_carriage_return && self.bytes == b"\n"));
        Ok((!self.bytes.is_empty()).then_some(Line { bytes: &self.bytes, number: self.number, is_cut }))
    }
}
