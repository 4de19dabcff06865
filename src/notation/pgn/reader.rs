//! Cuts a stream into games, holding only one at a time.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;

use super::{Kind, Record, Token, lexer};
use crate::notation::{LineReader, san, text};

/// The most text that one game may have: a thousand times that of a heavily annotated one.
pub const MAX_GAME_BYTES: usize = 16 << 20;

/// Yields the games of a PGN file. Their bytes, put together, are the whole file.
pub struct Reader<'a> {
    lines: LineReader<Box<dyn BufRead + Send + 'a>>,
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

/// The game being read. Its bytes end with the current line.
#[derive(Default)]
struct Draft {
    bytes: Vec<u8>,
    tokens: Vec<Token>,
    /// The bytes that are accounted for.
    done: usize,
    stage: Stage,
    has_event: bool,
    open_variations: usize,
}

impl<'a> Reader<'a> {
    /// A reader of `input`.
    pub fn new(input: impl Read + Send + 'a) -> Self {
        let lines = LineReader::new(text::byte_stream(input), MAX_GAME_BYTES);
        Self { lines, line_number: 0, games: 0, draft: Draft::default() }
    }

    fn read(&mut self) -> io::Result<Option<Record>> {
        while self.draft.absorb(self.line_number) {
            let Some(line) = self.lines.next()? else { break };
            self.line_number = line.number;
            if line.is_cut || self.draft.bytes.len() + line.bytes.len() > MAX_GAME_BYTES {
                let (game, line, megabytes) = (self.games + 1, line.number, MAX_GAME_BYTES >> 20);
                return Err(io::Error::other(format!(
                    "game {game}, line {line}: a game may have at most {megabytes} MB"
                )));
            }
            self.draft.bytes.extend(line.bytes);
        }
        let Draft { bytes: mut rest, tokens, done, .. } = std::mem::take(&mut self.draft);
        let bytes: Vec<_> = rest.drain(..done).collect();
        self.draft.bytes = rest;
        let mut record = Record { encoding: text::encoding_of(&bytes), bytes, tokens, number: self.games + 1 };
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
        let rest = &self.bytes[self.done..];
        let is_between_games = matches!(self.stage, Stage::Title | Stage::Over);
        let starts_line = self.bytes[..self.done].last().is_none_or(|byte| b"\r\n".contains(byte));
        if starts_line && (rest.starts_with(b"%") || is_between_games && is_prose(rest)) {
            self.done = self.bytes.len();
        }
        loop {
            self.done += lexer::blank_length(&self.bytes[self.done..]);
            if self.done == self.bytes.len() {
                return true;
            }
            let (kind, length) = lexer::token(&self.bytes[self.done..], self.done);
            if !self.advance(&kind) {
                return false;
            }
            self.tokens.push(Token { kind, span: self.done..self.done + length, line });
            self.done += length;
        }
    }

    /// Lets an open comment run on into this line. Returns false if it was never closed and a new game starts here.
    fn continue_comment(&mut self) -> bool {
        let Some(comment) = self.tokens.last_mut() else { return true };
        if comment.kind != Kind::Unfinished || self.bytes[comment.span.start] != b'{' {
            return true;
        }
        let rest = &self.bytes[self.done..];
        let end = rest.find_byte(b'}');
        if end.is_none() && rest.starts_with(b"[Event \"") {
            return false;
        }
        self.done += end.map_or(rest.len(), |end| end + 1);
        comment.span.end = self.done;
        comment.kind = if end.is_some() { Kind::Comment } else { Kind::Unfinished };
        true
    }

    /// Notes a token. Returns false if it belongs to the next game.
    fn advance(&mut self, kind: &Kind) -> bool {
        match kind {
            Kind::Tag(name, _) => {
                let is_event = self.bytes[name.clone()].eq_ignore_ascii_case(b"Event");
                if matches!(self.stage, Stage::Moves | Stage::Over) || is_event && self.has_event {
                    return false;
                }
                (self.stage, self.has_event) = (Stage::Tags, self.has_event || is_event);
            }
            Kind::Number | Kind::Move if self.stage == Stage::Over => return false,
            Kind::Unfinished if self.stage == Stage::Over && self.bytes[self.done] == b'[' => return false,
            Kind::Number | Kind::Move | Kind::NullMove => self.stage = Stage::Moves,
            Kind::Open => self.open_variations += 1,
            Kind::Close => self.open_variations = self.open_variations.saturating_sub(1),
            Kind::Result if self.open_variations == 0 => self.stage = Stage::Over,
            _ => {}
        }
        true
    }
}

/// Whether a line outside any game is a title or a remark, rather than the start of tags or moves.
fn is_prose(mut line: &[u8]) -> bool {
    let mut is_numbered = false;
    loop {
        line = &line[lexer::blank_length(line)..];
        if line.is_empty() {
            return is_numbered;
        }
        let (kind, length) = lexer::token(line, 0);
        match kind {
            Kind::Number => is_numbered = true,
            // A word with a digit after a move number is a move, if perhaps a bad one.
            Kind::Move if is_numbered && line[..length].iter().any(u8::is_ascii_digit) && length <= 7 => return false,
            Kind::Move => return !san::looks_like_move(&line[..length].to_str_lossy()),
            Kind::Remark | Kind::Nag(_) | Kind::Open | Kind::Close | Kind::Result => return true,
            Kind::Unfinished => return line[0] == b'[' && !line.contains(&b'"'),
            _ => return false,
        }
        line = &line[length..];
    }
}
