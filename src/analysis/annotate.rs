//! Writes a review into a game's PGN, between the bytes that are already there.

use bstr::ByteSlice;

use super::{MoveReview, Review, notes};
use crate::chess::Color;
use crate::notation::pgn::{Kind, MainLine, PgnError, Reader, Record, Token};
use crate::notation::san;
use crate::{Engine, Limits, Verdict};

/// The PGN export format's longest line.
const LINE_WIDTH: usize = 79;
/// Beyond this a line tells more about the search than about the game.
pub(super) const VARIATION_PLIES: usize = 8;

/// A game and its review.
#[derive(Clone, Debug)]
pub struct Annotated {
    /// The game's PGN with the new notes.
    pub pgn: Vec<u8>,
    /// What the engine found.
    pub review: Review,
    /// The game without any of Ferz's notes.
    pub record: Record,
    /// The main line of `record`.
    pub main_line: MainLine,
}

/// Reviews a game with `limits` for each position. Ferz's earlier notes are replaced, and all else keeps its bytes.
pub fn annotate(engine: &mut Engine, original: &Record, limits: &Limits) -> Result<Annotated, PgnError> {
    let original_line = original.main_line()?;
    let bare = notes::strip(original);
    let reread = Reader::new(&bare[..]).next().and_then(Result::ok).filter(|record| record.bytes == bare);
    let stripped = reread.and_then(|record| Some((record.main_line().ok()?, record)));
    // Should hand-made signatures have spoilt the game, leave them in.
    let (main_line, mut record) = stripped.unwrap_or_else(|| (original_line, original.clone()));
    record.number = original.number;

    let review = Review::new(engine, &main_line, limits);
    let mut writer = Writer::new(&record.bytes);
    for (index, (ply, judged)) in main_line.plies.iter().zip(&review.moves).enumerate() {
        let is_last = index + 1 == main_line.plies.len();
        let summaries = Color::ALL
            .into_iter()
            .filter(|_| is_last)
            .filter_map(|color| Some(format!("{color}: {}.", review.summary(color)?)));
        write_move(&mut writer, &record.tokens[ply.tokens.clone()], judged, summaries);
    }
    Ok(Annotated { pgn: writer.finish(), review, record, main_line })
}

/// The value of an `[%eval]`, for White. There is none once the mate has been given.
fn eval_of(verdict: Verdict) -> Option<String> {
    (verdict != Verdict::Mate(0)).then(|| verdict.to_string().trim_start_matches('+').to_owned())
}

/// Adds a move's glyph after its glyphs, the comments after its comments, and the better line after its variations.
fn write_move(writer: &mut Writer<'_>, tokens: &[Token], judged: &MoveReview, summaries: impl Iterator<Item = String>) {
    let end_of = |tokens: &[Token], belongs: fn(&Kind) -> bool| {
        tokens.iter().rfind(|token| belongs(&token.kind)).unwrap_or(&tokens[0]).span.end
    };
    let own = outside_variations(tokens);
    let before_variations = tokens.split(|token| token.kind == Kind::Open).next().unwrap_or(tokens);
    let has_mark = own.iter().any(|token| matches!(token.kind, Kind::Nag(1..=6)));
    let has_eval = own.iter().any(|token| writer.source[token.span.clone()].contains_str(notes::EVAL));

    let glyph = judged.mark.filter(|_| !has_mark).map(|mark| mark as u8);
    let eval = eval_of(judged.verdict()).filter(|_| !has_eval);
    let glyphs_end = end_of(before_variations, |kind| matches!(kind, Kind::Nag(_) | Kind::Remark));
    writer.insert(glyphs_end, glyph.map(|glyph| format!("${glyph}")));
    let comments_end = end_of(before_variations, |kind| *kind != Kind::LineComment && *kind != Kind::Number);
    if eval.is_some() || judged.mark.is_some() {
        writer.insert(comments_end, notes::comment(eval, judged.remark(), glyph));
    }
    for summary in summaries {
        writer.insert(comments_end, notes::comment(None, Some(summary), None));
    }
    if judged.mark.is_some_and(|mark| mark.is_bad()) {
        writer.insert(end_of(tokens, |kind| *kind == Kind::Close).max(comments_end), better_line(judged));
    }
}

/// The tokens that speak of the move itself.
pub(super) fn outside_variations(tokens: &[Token]) -> Vec<&Token> {
    let mut depth = 0;
    let is_outside = |token: &&Token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0
    };
    tokens.iter().filter(is_outside).collect()
}

fn better_line(judged: &MoveReview) -> Vec<String> {
    let (position, best) = (&judged.position, &judged.best);
    let moves = &best.moves[..best.moves.len().min(VARIATION_PLIES)];
    let mut words: Vec<_> = format!("({}", san::numbered(position, moves)).split(' ').map(str::to_owned).collect();
    words.extend(notes::line_comment());
    words.last_mut().into_iter().for_each(|last| last.push(')'));
    words
}

/// Copies a game's bytes, and puts words in between.
struct Writer<'a> {
    source: &'a [u8],
    copied: usize,
    output: Vec<u8>,
    column: usize,
    line_end: &'static [u8],
}

impl<'a> Writer<'a> {
    fn new(source: &'a [u8]) -> Self {
        let line_end = [&b"\r\n"[..], b"\r"].into_iter().find(|end| source.contains_str(end)).unwrap_or(b"\n");
        Self { source, copied: 0, output: Vec::new(), column: 0, line_end }
    }

    fn push(&mut self, bytes: &[u8]) {
        self.column = bytes.rfind_byteset(b"\r\n").map_or(self.column + bytes.len(), |end| bytes.len() - end - 1);
        self.output.extend(bytes);
    }

    /// Each word comes after exactly one space or line end, so that `notes::strip` can restore the source.
    fn insert(&mut self, offset: usize, words: impl IntoIterator<Item = String>) {
        self.push(&self.source[self.copied..offset]);
        self.copied = offset;
        for word in words {
            // Some readers take a line that starts with a bracket for a tag, even inside a comment.
            let breaks = self.column + 1 + word.len() > LINE_WIDTH && !word.starts_with('[');
            self.push(if breaks { self.line_end } else { b" " });
            self.push(word.as_bytes());
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.push(&self.source[self.copied..]);
        self.output
    }
}
