//! Reviews as one self-contained HTML page: [`start`], a [`game`] or [`failure`] for each game, then [`END`].
//!
//! Everything that comes from the PGN is escaped, and the page runs no script.

mod board;
mod graph;

use html_escape::encode_safe as escape;

use super::annotate::{VARIATION_PLIES, outside_variations};
use super::{Annotated, Mark, MoveReview};
use crate::Verdict;
use crate::chess::Color;
use crate::notation::pgn::{Kind, MARKS, PgnError, Ply, Record};
use crate::notation::san::{self, San};

const MOST_DIAGRAMS: usize = 6;

/// The end of the page.
pub const END: &str = "<footer>Analysed by Ferz. Scores are for White; at +1.00 an engine wins half of its games.</footer>\n</body></html>\n";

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
    let Annotated { record, review, main_line, .. } = annotated;
    if review.moves.is_empty() {
        return format!("<article>{}<p>No moves.</p></article>\n", heading(record));
    }
    let anchor = |ply: usize| format!("g{}-{ply}", record.number);
    let summaries: String = Color::ALL
        .into_iter()
        .filter_map(|color| {
            Some(format!("<p class=\"{color}\"><b>{}</b>{}</p>", player(record, color), review.summary(color)?))
        })
        .collect();
    let diagrams: String = turning_points(&review.moves).map(|ply| figure(&review.moves[ply], &anchor(ply))).collect();
    let diagrams = if diagrams.is_empty() {
        diagrams
    } else {
        format!("<h3>Turning points</h3><div class=\"figures\">{diagrams}</div>")
    };
    let moves: String = (main_line.plies.iter().zip(&review.moves).enumerate())
        .map(|(index, (ply, judged))| move_entry(record, ply, judged, &anchor(index)))
        .collect();
    format!(
        "<article>{}<div class=\"summaries\">{summaries}</div>{}{diagrams}<h3>Moves</h3><div class=\"moves\">{moves}</div></article>\n",
        heading(record),
        graph::svg(&review.moves, anchor),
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
fn turning_points(moves: &[MoveReview]) -> impl Iterator<Item = usize> {
    let weight = |ply: usize| match moves[ply].mark {
        Some(Mark::Brilliant) => 1.0,
        Some(Mark::Good | Mark::Interesting) => 0.1,
        _ => moves[ply].loss,
    };
    let mut plies: Vec<_> = (0..moves.len()).filter(|&ply| moves[ply].mark.is_some()).collect();
    plies.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    plies.truncate(MOST_DIAGRAMS);
    plies.sort_unstable();
    plies.into_iter()
}

fn class_of(judged: &MoveReview) -> String {
    judged.mark.map(|mark| format!("{mark:?}")).unwrap_or_default()
}

fn move_text(judged: &MoveReview) -> String {
    judged.mv.map_or("--".to_owned(), |mv| San::new(&judged.position, mv).to_string())
}

/// Such as `12... Nf6?`.
fn numbered_move(judged: &MoveReview) -> String {
    format!("{} {}{}", san::move_number(&judged.position), move_text(judged), judged.mark.map_or("", Mark::symbol))
}

fn score_text(verdict: Verdict) -> String {
    if verdict == Verdict::Mate(0) { "mate".to_owned() } else { verdict.to_string() }
}

/// The remark, and for a bad move the better line.
fn explanation(judged: &MoveReview) -> Option<String> {
    let remark = judged.remark()?;
    if !judged.mark?.is_bad() {
        return Some(remark);
    }
    let (position, best) = (&judged.position, &judged.best);
    let line = san::numbered(position, &best.moves[..best.moves.len().min(VARIATION_PLIES)]);
    let verdict = if position.turn() == Color::White { best.verdict } else { -best.verdict };
    Some(format!("{remark} Better was <i>{line}</i> ({verdict})."))
}

fn figure(judged: &MoveReview, anchor: &str) -> String {
    let better = judged.best.moves.first().filter(|_| judged.mark.is_some_and(Mark::is_bad));
    let class = class_of(judged);
    let arrows = better.map(|&mv| (mv, "better")).into_iter().chain(judged.mv.map(|mv| (mv, class.as_str())));
    format!(
        "<figure>{}<figcaption><a class=\"{class}\" href=\"#{anchor}\">{}</a> ({}) {}</figcaption></figure>",
        board::svg(&judged.position, arrows),
        numbered_move(judged),
        score_text(judged.verdict()),
        explanation(judged).unwrap_or_default(),
    )
}

/// One cell of the table of moves, and under it a row for each of the game's comments and for Ferz's own.
fn move_entry(record: &Record, ply: &Ply, judged: &MoveReview, anchor: &str) -> String {
    let (mut mark, mut notes) = (judged.mark.map(Mark::symbol), String::new());
    for token in outside_variations(&record.tokens[ply.tokens.clone()]) {
        match token.kind {
            Kind::Nag(glyph @ 1..=6) => mark = Some(MARKS[usize::from(glyph) - 1]),
            Kind::Comment | Kind::LineComment => {
                let text = prose_of(&record.text(&token.span));
                notes.extend((!text.is_empty()).then(|| format!("<p>{}</p>", escape(&text))));
            }
            _ => {}
        }
    }
    notes.extend(explanation(judged).map(|text| format!("<p class=\"note {}\">{text}</p>", class_of(judged))));
    format!(
        "<span id=\"{anchor}\" class=\"{} {}\"><small>{}</small> <b>{}{}</b> <small>{}</small></span>{notes}",
        judged.position.turn(),
        class_of(judged),
        san::move_number(&judged.position),
        move_text(judged),
        mark.unwrap_or_default(),
        score_text(judged.verdict()),
    )
}

/// A comment without its delimiters and without commands such as `[%clk 0:03:00]`.
fn prose_of(comment: &str) -> String {
    let mut pieces = comment[1..].trim_end_matches('}').split("[%");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(']').map_or(piece, |(_, after)| after));
    [first].into_iter().chain(rest).collect::<String>().trim().to_owned()
}
