//! Positions and moves as text.

pub mod diagram;
pub mod epd;
pub mod fen;
pub mod lan;
mod letters;
mod lines;
pub mod pgn;
pub mod san;
pub(crate) mod text;

pub use letters::Letters;
pub(crate) use lines::LineReader;

/// What word processors and typesetters make of a hyphen.
const DASHES: [char; 6] = ['‐', '‑', '‒', '–', '—', '−'];

/// A piece of somebody's input, made fit for one line of an error message: short, and without control characters.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut excerpt: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        excerpt.push_str("...");
    }
    excerpt
}
