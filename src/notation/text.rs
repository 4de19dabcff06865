//! From bytes to text, for files and for paths. Whatever is valid UTF-8 is taken for that.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::path::PathBuf;

use bstr::ByteSlice;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::LineReader;
use crate::platform;

/// The longest line of any file.
pub const MAX_LINE_BYTES: usize = 16 << 20;
/// How much of a file, from its first line that is not UTF-8, decides its encoding.
const SAMPLE_BYTES: u64 = 1 << 20;
/// Where a few letters leave the choice open, the detector leans towards the encoding of this top-level domain.
const LEANING: &[u8] = b"de";

/// Turns UTF-16 into UTF-8 by its byte-order mark, and passes all other bytes on as they are.
pub fn transcoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input)
}

/// The same, with a buffer.
pub fn byte_stream<'a>(input: impl Read + Send + 'a) -> Box<dyn BufRead + Send + 'a> {
    Box::new(BufReader::new(transcoded(input)))
}

/// The encoding of all in a file that is not UTF-8, once there has been any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Charset(Option<&'static Encoding>);

impl Charset {
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self.0 {
            Some(legacy) if !bytes.is_utf8() => legacy.decode_without_bom_handling(bytes).0,
            _ => bytes.to_str_lossy(),
        }
    }

    /// A line in which no half of a character looks like ASCII, as in Shift JIS one can look like a brace.
    pub fn masked(self, line: &[u8]) -> Cow<'_, [u8]> {
        let Some(legacy) = self.0.filter(|legacy| !legacy.is_single_byte() && !line.is_utf8()) else {
            return line.into();
        };
        let (mut masked, mut at) = (line.to_vec(), 0);
        while let Some(pair) = line.get(at..at + 2) {
            let is_one_character =
                !pair[0].is_ascii() && legacy.decode_without_bom_handling(pair).0.chars().count() == 1;
            if is_one_character {
                masked[at..at + 2].fill(0xfe);
            }
            at += 1 + usize::from(is_one_character);
        }
        masked.into()
    }
}

/// One line of a file.
pub struct TextLine<'a> {
    /// With its end, as [`LineReader`] cuts them.
    pub bytes: &'a [u8],
    pub number: u64,
    pub charset: Charset,
}

impl TextLine<'_> {
    /// The text, without the blanks and the marks of its system around it.
    pub fn text(&self) -> String {
        self.charset.decode(self.bytes).trim_matches(|c| " \r\n\u{a0}\u{feff}\u{1a}".contains(c)).to_owned()
    }
}

/// The bytes that have been looked at ahead of their turn, and the rest.
type Unread<'a> = Chain<Cursor<Vec<u8>>, Box<dyn BufRead + Send + 'a>>;

/// The lines of a file, with one choice of encoding for all of them.
pub struct TextReader<'a> {
    lines: LineReader<Unread<'a>>,
    line: Vec<u8>,
    charset: Charset,
}

impl<'a> TextReader<'a> {
    pub fn new(input: impl Read + Send + 'a) -> Self {
        Self::with_charset(input, Charset::default())
    }

    pub fn with_charset(input: impl Read + Send + 'a, charset: Charset) -> Self {
        Self {
            lines: LineReader::new(Cursor::default().chain(byte_stream(input)), MAX_LINE_BYTES),
            line: Vec::new(),
            charset,
        }
    }

    pub fn next(&mut self) -> io::Result<Option<TextLine<'_>>> {
        let Some(line) = self.lines.next()? else { return Ok(None) };
        let number = line.number;
        if line.is_cut {
            return Err(io::Error::other(format!(
                "line {number} is longer than the limit of {} MB",
                MAX_LINE_BYTES >> 20
            )));
        }
        line.bytes.clone_into(&mut self.line);
        if self.charset.0.is_none() && !self.line.is_utf8() {
            self.detect()?;
        }
        Ok(Some(TextLine { bytes: &self.line, number, charset: self.charset }))
    }

    fn detect(&mut self) -> io::Result<()> {
        let (ahead, rest) = self.lines.input().get_mut();
        rest.take(SAMPLE_BYTES).read_to_end(ahead.get_mut())?;
        // A chain never goes back to its first part, so it is made anew.
        let (ahead, rest) = (std::mem::take(ahead), std::mem::replace(rest, Box::new(io::empty())));
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for line in
            [&self.line[..]].into_iter().chain(ahead.get_ref().lines_with_terminator().filter(|line| !line.is_utf8()))
        {
            detector.feed(line, false);
        }
        self.charset = Charset(Some(detector.guess(Some(LEANING), Utf8Detection::Deny)));
        *self.lines.input() = ahead.chain(rest);
        Ok(())
    }
}

/// A path from a client. It is too short to tell its encoding, so the system's stands in.
pub fn path_of(bytes: &[u8]) -> PathBuf {
    Charset(Some(platform::legacy_encoding())).decode(bytes).into_owned().into()
}
