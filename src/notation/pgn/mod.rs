//! Portable Game Notation, read without losing a byte.
//!
//! A [`Reader`] cuts a file into [`Record`]s: the bytes of one game and the tokens in them. Nothing is rebuilt for
//! writing: notes go in between the tokens, so all else stays exactly as it was.

mod lexer;
mod reader;
mod replay;

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;

pub use lexer::MARKS;
pub use reader::{MAX_GAME_BYTES, Reader};
pub use replay::{MAX_NESTING, MainLine, PgnError, Ply, Problem, play_text};

/// What a piece of a game's text is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `[Name "value"]`, with the spans of both.
    Tag(Range<usize>, Range<usize>),
    /// Text in braces.
    Comment,
    /// Text from a semicolon to the end of the line.
    LineComment,
    /// A move number, or its dots.
    Number,
    /// A move, or a word that stands where only a move could.
    Move,
    /// `--` or `Z0`.
    NullMove,
    /// A numeric annotation glyph, or a mark such as `!?` that stands for one.
    Nag(u8),
    /// A word that adds to a move without changing it, such as `e.p.` or `+-`.
    Remark,
    /// The start of a variation.
    Open,
    /// The end of a variation.
    Close,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    Result,
    /// A broken tag, or a comment that is never closed.
    Unfinished,
}

/// A piece of a game's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Where it lies in the record's bytes.
    pub span: Range<usize>,
    /// The line of the file on which it starts.
    pub line: u64,
}

/// The text of one game, with whatever stood between it and the next. Text that holds no game has no tags or moves.
#[derive(Clone, Debug)]
pub struct Record {
    /// The bytes, exactly as in the file.
    pub bytes: Vec<u8>,
    /// The tokens, in order. Titles and lines that start with `%` are in none.
    pub tokens: Vec<Token>,
    /// The game's place in its file, from 1.
    pub number: u64,
    encoding: &'static Encoding,
}

impl Record {
    /// Whether there is a game here, rather than only a title or blank lines.
    pub fn is_game(&self) -> bool {
        self.tokens.iter().any(|token| matches!(token.kind, Kind::Tag(..) | Kind::Move | Kind::Unfinished))
    }

    /// Some of the bytes as text, in the encoding that the game seems to have.
    pub fn text(&self, span: &Range<usize>) -> Cow<'_, str> {
        self.encoding.decode_without_bom_handling(&self.bytes[span.clone()]).0
    }

    /// The value of a tag, whose name may be in any case.
    pub fn tag(&self, wanted: &str) -> Option<String> {
        self.find_tag(wanted).map(|(value, _)| value)
    }

    fn find_tag(&self, wanted: &str) -> Option<(String, &Token)> {
        self.tokens.iter().find_map(|token| match &token.kind {
            Kind::Tag(name, value) if self.bytes[name.clone()].eq_ignore_ascii_case(wanted.as_bytes()) => {
                Some((self.text(value).replace("\\\"", "\"").replace("\\\\", "\\"), token))
            }
            _ => None,
        })
    }
}
