//! White's expected score over the game.

use super::{Entry, class_of, numbered_move, score_text};
use crate::chess::Color;

/// About this many move numbers stand under the graph.
const LABELS: usize = 8;

/// The graph, with a link to each move. Only the area is stretched to the page's width, so that dots stay round.
pub fn svg(moves: &[Entry], anchor: impl Fn(usize) -> String) -> String {
    let x = |plies: usize| 100.0 * plies as f64 / moves.len() as f64;
    let y = |score: f64| 97.0 - 94.0 * score;
    let mut outline = format!("M0 100V{:.1}", y(moves[0].expected[0]));
    let (mut marks, label_step) = (String::new(), 5 * (moves.len() / 2 / 5 / LABELS + 1) as u32);
    for (ply, entry) in moves.iter().enumerate() {
        let (left, right, height) = (x(ply), x(ply + 1), y(entry.expected[1]));
        outline += &format!("L{right:.2} {height:.1}");
        let dot = entry
            .mark
            .map(|_| format!("<circle class=\"{}\" cx=\"{right:.2}%\" cy=\"{height:.1}%\" r=\"5\"/>", class_of(entry)));
        marks += &format!(
            "<a href=\"#{}\"><title>{} ({})</title><rect x=\"{left:.2}%\" width=\"{:.2}%\" height=\"100%\"/>{}</a>",
            anchor(ply),
            numbered_move(entry),
            score_text(entry),
            x(1),
            dot.unwrap_or_default(),
        );
        let number = entry.position.fullmove_number();
        if entry.position.turn() == Color::White && number.is_multiple_of(label_step) {
            marks += &format!("<text x=\"{right:.2}%\" y=\"100%\" dy=\"16\">{number}</text>");
        }
    }
    format!(
        "<svg class=\"graph\" role=\"img\" aria-label=\"White's expected score after each move\">\
         <svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><path d=\"{outline}V100Z\"/></svg>\
         <line x2=\"100%\" y1=\"50%\" y2=\"50%\"/>{marks}</svg>"
    )
}
