//! Writes a review into a game's PGN, beside the words that are already there.

use bstr::ByteSlice;

use super::sentences::{BETTER_LINE, VOICE};
use super::stamp::{self, Stamp};
use super::{MoveReview, Review, notes};
use crate::chess::{Color, Move};
use crate::notation::pgn::{Item, Kind, Layout, MainLine, PgnError, Problem, Record};
use crate::notation::{Letters, san};
use crate::{Control, Engine, Limits, Options, Verdict};

/// Beyond this a line tells more about the search than about the game.
const VARIATION_PLIES: usize = 8;

/// A game and its review.
#[derive(Clone, Debug)]
pub struct Annotated {
    /// The game's PGN with the new notes.
    pub pgn: Vec<u8>,
    /// What the engine found.
    pub review: Review,
    /// That PGN, read again.
    pub record: Record,
    /// What was amiss in the game.
    pub notices: Vec<PgnError>,
}

/// Reviews a game with `limits` for each position. Ferz's earlier notes are replaced, and every other word is kept.
pub fn annotate(engine: &mut Engine, original: &Record, limits: &Limits) -> Result<Annotated, PgnError> {
    annotate_until(engine, original, limits, &Control::default()).map(|done| done.expect("nobody can stop it"))
}

/// The same, unless `control` is stopped first.
pub fn annotate_until(
    engine: &mut Engine,
    original: &Record,
    limits: &Limits,
    control: &Control,
) -> Result<Option<Annotated>, PgnError> {
    let line = original.main_line()?;
    let Some(review) = Review::new(engine, &line, limits, control) else { return Ok(None) };
    let record = if line.plies.is_empty() {
        original.clone()
    } else {
        write(original, &line, &review, engine.options(), limits)?
    };
    Ok(Some(Annotated { pgn: record.bytes.clone(), review, record, notices: line.notices }))
}

/// Whether a game is, word for word, what an engine with these options and limits has made of it.
pub fn is_annotated(record: &Record, options: &Options, limits: &Limits) -> bool {
    Stamp::of(record).is_some_and(|stamp| stamp.is_current(options, limits, Layout::new(record, stamp::TAG).checksum()))
}

/// Whether two games differ in nothing but their layout and Ferz's notes.
pub fn is_same_game(one: &Record, other: &Record) -> bool {
    one.bytes == other.bytes || notes::take(one).0.checksum() == notes::take(other).0.checksum()
}

fn write(
    original: &Record,
    line: &MainLine,
    review: &Review,
    options: &Options,
    limits: &Limits,
) -> Result<Record, PgnError> {
    let (mut layout, mut evals) = (notes::take(original).0, Vec::new());
    let summaries = Color::ALL.into_iter().filter_map(|color| Some(format!("{color}: {}.", review.summary(color)?)));
    let mut summaries = Some(summaries.collect());
    for ((item, judged), ply) in notes::main_moves(&mut layout).zip(&review.moves).zip(1..) {
        evals.extend(add_eval(item, judged.verdict()).then_some((ply, judged.verdict())));
        add_words(item, judged, summaries.take_if(|_| ply == review.moves.len()).unwrap_or_default());
    }
    layout.items = with_better_lines(std::mem::take(&mut layout.items), &review.moves, line.letters);
    let stamp = Stamp::new(options, limits, &evals, layout.checksum());
    let moves = |line: &MainLine| Vec::from_iter(line.plies.iter().map(|ply| ply.mv));
    let record = original.edited(&layout.write(&line.start, &stamp.to_string()));
    let irregular = PgnError { game: original.number, line: original.tokens[0].line, problem: Problem::Irregular };
    record.filter(|record| record.main_line().is_ok_and(|written| moves(&written) == moves(line))).ok_or(irregular)
}

/// Puts an `[%eval]` first in a move's comment, unless it has one or has given mate.
fn add_eval(item: &mut Item, verdict: Verdict) -> bool {
    let is_needed = verdict != Verdict::Mate(0) && !item.comment.contains_str(notes::EVAL);
    if is_needed {
        let eval = format!("{} {}]", notes::EVAL, verdict.to_string().trim_start_matches('+'));
        let others = std::mem::replace(&mut item.comment, eval.into());
        item.add_to_comment(&others);
    }
    is_needed
}

/// Marks a move, unless somebody else has, and says why.
fn add_words(item: &mut Item, judged: &MoveReview, summaries: Vec<String>) {
    let mark = judged.mark.filter(|_| item.glyph().is_none());
    item.marks.extend(mark.into_iter().flat_map(|mark| format!(" ${}", mark as u8).into_bytes()));
    let remarks = [mark.map(|mark| format!("{}.", mark.name())), judged.reason.map(|reason| format!("{reason}."))];
    let sentences = Vec::from_iter(remarks.into_iter().flatten().chain(summaries));
    if !sentences.is_empty() {
        item.add_to_comment(format!("{VOICE} {}", sentences.join(" ")).as_bytes());
    }
}

/// Adds the better line after each bad move's other variations.
fn with_better_lines(items: Vec<Item>, moves: &[MoveReview], letters: Letters) -> Vec<Item> {
    let (mut merged, mut moves, mut waiting) = (Vec::new(), moves.iter(), Vec::new());
    for item in items {
        if item.depth == 0 && matches!(item.kind, Kind::Move | Kind::NullMove | Kind::Result) {
            // The next move's number stays with it.
            let place = merged.iter().rposition(|item: &Item| item.kind != Kind::Number).map_or(0, |last| last + 1);
            let bad = moves.next().filter(|judged| judged.mark.is_some_and(|mark| mark.is_bad()));
            merged.splice(
                place..place,
                std::mem::replace(&mut waiting, bad.map(|judged| better_line(judged, letters)).unwrap_or_default()),
            );
        }
        merged.push(item);
    }
    merged.append(&mut waiting);
    merged
}

fn better_line(judged: &MoveReview, letters: Letters) -> Vec<Item> {
    let (position, best) = (&judged.position, &judged.best);
    let moves: &[Move] = &best.moves[..best.moves.len().min(VARIATION_PLIES)];
    let spelt = san::each(position, moves).into_iter().filter_map(|text| Letters::ENGLISH.translate(&text, letters));
    let mut items = Vec::from_iter(
        [Item::new(Kind::Open, "(", 1)].into_iter().chain(spelt.map(|text| Item::new(Kind::Move, text, 1))),
    );
    let sentence = format!("{VOICE} {BETTER_LINE} {}.", best.verdict.for_white(position.turn()));
    items.last_mut().into_iter().for_each(|last| last.add_to_comment(sentence.as_bytes()));
    items.push(Item::new(Kind::Close, ")", 1));
    items
}
