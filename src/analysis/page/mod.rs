//! Reviews as one self-contained HTML page: [`start`], a [`game`] or [`failure`] for each game, then [`END`].
//!
//! Everything that comes from the PGN is escaped, and the page runs no script.

mod board;
mod entry;
mod graph;

use html_escape::encode_safe as escape;

use super::{Annotated, Mark};
use crate::chess::Color;
use crate::notation::pgn::{PgnError, Record};
use crate::notation::san::{self, San};
use entry::Entry;

const MOST_DIAGRAMS: usize = 6;

/// The end of the page.
pub const END: &str = "<footer>Analysed by Ferz. Scores are for White; at +1.00 an engine wins half of its games.</footer>\n</body></html>\n";

/// Whether a file that starts with these bytes is such a page.
pub fn is_report(head: &[u8]) -> bool {
    let (opening, text) = (start(""), String::from_utf8_lossy(head));
    opening.split_once("<title>").is_some_and(|(before_title, _)| text.starts_with(before_title))
        && text.contains(".Blunder")
}

/// The start of the page.
pub fn start(title: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <title>{}</title><style>{}</style></head><body>\n{}",
        escape(title),
        include_str!("style.css"),
        include_str!("pieces.svg"),
    )
}

/// The section of a game that could not be read.
pub fn failure(record: &Record, error: &PgnError) -> String {
    format!(
        "<article>{}<p class=\"failure\">Not analysed: {}</p></article>\n",
        heading(record),
        escape(&error.to_string())
    )
}

/// The section of one game.
pub fn game(annotated: &Annotated) -> String {
    annotated_game(&annotated.record)
}

/// The same for a game that was annotated earlier.
pub fn annotated_game(record: &Record) -> String {
    let mut entries = match record.main_line() {
        Ok(line) => entry::entries(record, &line),
        Err(error) => return failure(record, &error),
    };
    let Some(last) = entries.last_mut() else {
        return format!("<article>{}<p>No moves.</p></article>\n", heading(record));
    };
    let anchor = |ply: usize| format!("g{}-{ply}", record.number);
    let summary = |color: Color| {
        let sentence = last.sentences.extract_if(.., |sentence| sentence.starts_with(&format!("{color}: "))).last()?;
        let figures = sentence.split_once(' ')?.1.trim_end_matches('.');
        Some(format!("<p class=\"{color}\"><b>{}</b>{}</p>", player(record, color), escape(figures)))
    };
    let summaries: String = Color::ALL.into_iter().filter_map(summary).collect();
    let diagrams: String = turning_points(&entries).map(|ply| figure(&entries[ply], &anchor(ply))).collect();
    let diagrams = if diagrams.is_empty() {
        diagrams
    } else {
        format!("<h3>Turning points</h3><div class=\"figures\">{diagrams}</div>")
    };
    let moves: String = entries.iter().enumerate().map(|(ply, entry)| move_cell(entry, &anchor(ply))).collect();
    format!(
        "<article>{}<div class=\"summaries\">{summaries}</div>{}{diagrams}<h3>Moves</h3><div class=\"moves\">{moves}</div></article>\n",
        heading(record),
        graph::svg(&entries, anchor),
    )
}

/// A tag's value, unless it only says that it is unknown.
fn known_tag(record: &Record, name: &str) -> Option<String> {
    let value = record.tag(name)?.replace(".??", "");
    value.contains(|c| !"?*- ".contains(c)).then(|| escape(&value).into_owned())
}

fn player(record: &Record, color: Color) -> String {
    let rating = known_tag(record, &format!("{color}Elo")).map(|elo| format!(" ({elo})")).unwrap_or_default();
    known_tag(record, &color.to_string()).unwrap_or_else(|| color.to_string()) + &rating
}

fn heading(record: &Record) -> String {
    let facts: Vec<_> =
        ["Event", "Site", "Date", "Opening"].into_iter().filter_map(|name| known_tag(record, name)).collect();
    format!(
        "<h2>{} &ndash; {} <span>{}</span></h2><p class=\"facts\">{}</p>",
        player(record, Color::White),
        player(record, Color::Black),
        known_tag(record, "Result").unwrap_or_default(),
        facts.join(" &middot; "),
    )
}

/// The plies that mattered most, in the order of the game.
fn turning_points(moves: &[Entry]) -> impl Iterator<Item = usize> {
    let weight = |ply: usize| match moves[ply].mark {
        Some(Mark::Brilliant) => 1.0,
        Some(Mark::Good | Mark::Interesting) => 0.1,
        _ => (moves[ply].expected[0] - moves[ply].expected[1]).abs(),
    };
    let mut plies: Vec<_> = (0..moves.len()).filter(|&ply| moves[ply].mark.is_some()).collect();
    plies.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    plies.truncate(MOST_DIAGRAMS);
    plies.sort_unstable();
    plies.into_iter()
}

fn class_of(entry: &Entry) -> String {
    entry.mark.map(|mark| format!("{mark:?}")).unwrap_or_default()
}

fn move_text(entry: &Entry) -> String {
    entry.mv.map_or("--".to_owned(), |mv| San::new(&entry.position, mv).to_string())
}

/// Such as `12... Nf6?`.
fn numbered_move(entry: &Entry) -> String {
    format!("{} {}{}", san::move_number(&entry.position), move_text(entry), entry.mark.map_or("", Mark::symbol))
}

fn score_text(entry: &Entry) -> String {
    let gives_mate = || entry.mv.is_some_and(|mv| entry.position.after(mv).is_checkmate());
    entry.verdict.map_or_else(|| if gives_mate() { "mate" } else { "" }.to_owned(), |verdict| verdict.to_string())
}

/// Ferz's words, and for a bad move the better line.
fn explanation(entry: &Entry) -> String {
    let better = entry.better.as_ref().map(|(moves, score)| {
        let score = score.map(|score| format!(" ({score})")).unwrap_or_default();
        format!("Better was <i>{}</i>{score}.", san::numbered(&entry.position, moves))
    });
    Vec::from_iter(entry.sentences.iter().map(|sentence| escape(sentence).into_owned()).chain(better)).join(" ")
}

fn figure(entry: &Entry, anchor: &str) -> String {
    let (better, class) = (entry.better.as_ref().and_then(|(moves, _)| moves.first()), class_of(entry));
    let arrows = better.map(|&mv| (mv, "better")).into_iter().chain(entry.mv.map(|mv| (mv, class.as_str())));
    format!(
        "<figure>{}<figcaption><a class=\"{class}\" href=\"#{anchor}\">{}</a> ({}) {}</figcaption></figure>",
        board::svg(&entry.position, arrows),
        numbered_move(entry),
        score_text(entry),
        explanation(entry),
    )
}

/// One cell of the table of moves, and under it a row for each of the game's comments and for Ferz's own.
fn move_cell(entry: &Entry, anchor: &str) -> String {
    let mut notes = String::from_iter(entry.comments.iter().map(|text| format!("<p>{}</p>", escape(text))));
    let (class, explanation) = (class_of(entry), explanation(entry));
    notes.extend((!explanation.is_empty()).then(|| format!("<p class=\"note {class}\">{explanation}</p>")));
    format!(
        "<span id=\"{anchor}\" class=\"{} {class}\"><small>{}</small> <b>{}{}</b> <small>{}</small></span>{notes}",
        entry.position.turn(),
        san::move_number(&entry.position),
        move_text(entry),
        entry.mark.map_or("", Mark::symbol),
        score_text(entry),
    )
}
