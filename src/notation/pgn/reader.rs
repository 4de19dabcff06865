//! Cuts a stream into games, holding only one at a time.

use std::io::{self, Read};

use bstr::ByteSlice;

use super::{Kind, Record, Token, between, lexer};
use crate::notation::text::{Charset, MAX_LINE_BYTES, TextReader};

/// The most text that one game may have: a thousand times that of a heavily annotated one.
pub const MAX_GAME_BYTES: usize = MAX_LINE_BYTES;

/// Yields the games of a PGN file. Their bytes, put together, are the whole file.
pub struct Reader<'a> {
    lines: TextReader<'a>,
    charset: Charset,
    /// The draft's bytes as the file has them.
    bytes: Vec<u8>,
    line_number: u64,
    games: u64,
    draft: Draft,
}

/// How far a game has come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Title,
    Tags,
    Moves,
    Over,
}

/// The game being read. Its bytes are [masked](Charset::masked), and end with the current line.
#[derive(Default)]
struct Draft {
    bytes: Vec<u8>,
    tokens: Vec<Token>,
    /// The bytes that are accounted for.
    done: usize,
    stage: Stage,
    has_event: bool,
    open_variations: usize,
    plies: usize,
}

impl<'a> Reader<'a> {
    /// A reader of `input`.
    pub fn new(input: impl Read + Send + 'a) -> Self {
        Self::with_charset(input, Charset::default())
    }

    pub(super) fn with_charset(input: impl Read + Send + 'a, charset: Charset) -> Self {
        Self {
            lines: TextReader::with_charset(input, charset),
            charset,
            bytes: Vec::new(),
            line_number: 0,
            games: 0,
            draft: Draft::default(),
        }
    }

    fn read(&mut self) -> io::Result<Option<Record>> {
        while self.draft.absorb(self.line_number) {
            let Some(line) = self.lines.next()? else { break };
            (self.line_number, self.charset) = (line.number, line.charset);
            if self.draft.bytes.len() + line.bytes.len() > MAX_GAME_BYTES {
                let (game, line, megabytes) = (self.games + 1, line.number, MAX_GAME_BYTES >> 20);
                return Err(io::Error::other(format!(
                    "game {game}, line {line}: a game may have at most {megabytes} MB"
                )));
            }
            self.bytes.extend(line.bytes);
            self.draft.bytes.extend(&*line.charset.masked(line.bytes));
        }
        let Draft { bytes: mut rest, tokens, done, .. } = std::mem::take(&mut self.draft);
        rest.drain(..done);
        self.draft.bytes = rest;
        let mut record = Record { charset: self.charset, bytes: self.bytes.drain(..done).collect(), tokens, number: 0 };
        self.games += u64::from(record.is_game());
        record.number = self.games;
        Ok((!record.bytes.is_empty()).then_some(record))
    }
}

impl Iterator for Reader<'_> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl Draft {
    /// Takes in the rest of the current line. Returns false if another game starts at `self.done`.
    fn absorb(&mut self, line: u64) -> bool {
        if !self.continue_comment() {
            return false;
        }
        if self.starts_line() && !self.absorb_aside(line) {
            return false;
        }
        loop {
            self.done += lexer::blank_length(&self.bytes[self.done..]);
            if self.done == self.bytes.len() {
                return true;
            }
            let (kind, length) = lexer::token(&self.bytes[self.done..], self.done, self.stage == Stage::Tags);
            if !self.advance(&kind, length) {
                return false;
            }
            self.push(kind, length, line);
        }
    }

    fn push(&mut self, kind: Kind, length: usize, line: u64) {
        self.tokens.push(Token { kind, span: self.done..self.done + length, line });
        self.done += length;
    }

    fn starts_line(&self) -> bool {
        self.bytes[..self.done].last().is_none_or(|byte| b"\r\n".contains(byte))
    }

    /// Takes in a title, a label or an escaped line. Returns false if it is the label of the next game.
    fn absorb_aside(&mut self, line: u64) -> bool {
        let rest = &self.bytes[self.done..];
        let label = between::label_length(rest).filter(|_| rest[0] != b'%' && self.open_variations == 0);
        if label.is_some() && matches!(self.stage, Stage::Moves | Stage::Over) {
            return false;
        }
        let is_title = matches!(self.stage, Stage::Title | Stage::Over) && between::is_prose(rest);
        if let Some(length) = label.or((is_title || rest.starts_with(b"%")).then(|| rest.trim_ascii_end().len())) {
            self.push(Kind::Aside, length, line);
        }
        true
    }

    /// Lets an open comment run on into this line. Returns false if it was never closed and a new game starts here.
    fn continue_comment(&mut self) -> bool {
        let Some(comment) = self.tokens.last_mut() else { return true };
        if comment.kind != Kind::Unfinished || self.bytes[comment.span.start] != b'{' {
            return true;
        }
        let rest = &self.bytes[self.done..];
        let end = rest.find_byte(b'}');
        if between::starts_game(rest, &self.bytes[comment.span.clone()]) {
            return false;
        }
        self.done += end.map_or(rest.len(), |end| end + 1);
        comment.span.end = self.done;
        comment.kind = if end.is_some() { Kind::Comment } else { Kind::Unfinished };
        true
    }

    /// Notes a token. Returns false if it belongs to the next game.
    fn advance(&mut self, kind: &Kind, length: usize) -> bool {
        let text = &self.bytes[self.done..self.done + length];
        match kind {
            Kind::Tag(name, _) => {
                let is_event = self.bytes[name.clone()].eq_ignore_ascii_case(b"Event");
                if matches!(self.stage, Stage::Moves | Stage::Over) || is_event && self.has_event {
                    return false;
                }
                (self.stage, self.has_event) = (Stage::Tags, self.has_event || is_event);
            }
            Kind::Number | Kind::Move if self.stage == Stage::Over => return false,
            Kind::Number if matches!(text, b"1." | b"1") && self.may_start_over(length) => return false,
            Kind::Unfinished if self.stage == Stage::Over && text[0] != b'{' => return false,
            Kind::Number | Kind::Move | Kind::NullMove => {
                self.stage = Stage::Moves;
                self.plies += usize::from(*kind != Kind::Number && self.open_variations == 0);
            }
            Kind::Open => self.open_variations += 1,
            Kind::Close => self.open_variations = self.open_variations.saturating_sub(1),
            Kind::Result if self.open_variations == 0 => self.stage = Stage::Over,
            _ => {}
        }
        true
    }

    /// Whether a move number 1 of this length is a new game's. After a single ply, some write it before Black's move.
    fn may_start_over(&self, length: usize) -> bool {
        let has_more_dots = self.bytes[self.done + length..].trim_ascii_start().starts_with(b".");
        self.open_variations == 0 && !has_more_dots && (self.plies > 1 || self.plies == 1 && self.starts_line())
    }
}
