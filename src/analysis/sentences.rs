//! Ferz's words in a comment: its name, and then sentences of known forms. Whatever follows those is somebody else's.
//!
//! People keep annotated games, so a form that Ferz has once written stays on this list.

use std::ops::Range;

use bstr::ByteSlice;

use super::Mark;

pub const VOICE: &str = "Ferz:";
/// With its score, it ends each of Ferz's variations.
pub const BETTER_LINE: &str = "Better line,";

/// Besides the names of the marks. `#` stands for a number, and `|` parts a word's alternatives.
const FORMS: [&str; 6] = [
    "Allows|Misses mate in #.",
    "Loses the queen.|exchange.",
    "Loses a pawn.|knight.|bishop.|rook.",
    "Loses # points of material.",
    "White:|Black: # inaccuracy,|inaccuracies, # mistake,|mistakes, # blunder,|blunders, #% lost per move.",
    "Better line, #.|+#.|-#.|##.|#-#.",
];

/// Takes Ferz's words out of a comment, and returns its sentences.
pub fn take(comment: &mut Vec<u8>) -> Vec<String> {
    let (mut sentences, mut from) = (Vec::new(), 0);
    while let Some(start) = comment[from..].find(VOICE).map(|at| from + at) {
        let (mut end, before) = (start + VOICE.len(), sentences.len());
        while let Some(length) = sentence_length(&comment[end..]) {
            sentences.push(
                bstr::join(" ", comment[end..end + length].fields_with(char::is_whitespace))
                    .to_str_lossy()
                    .into_owned(),
            );
            end += length;
        }
        from = if sentences.len() == before { end } else { cut(comment, start..end) };
    }
    sentences
}

/// Removes a part of a comment, with the space on one side of it. Returns where the rest now starts.
pub fn cut(comment: &mut Vec<u8>, part: Range<usize>) -> usize {
    let (before, after) = (comment[..part.start].trim_ascii_end().len(), comment[part.end..].trim_ascii_start().len());
    let is_inside = before > 0 && after > 0;
    comment.splice(before..comment.len() - after, is_inside.then_some(b' '));
    before
}

/// The mark that a sentence names.
pub fn mark_of(sentence: &str) -> Option<Mark> {
    Mark::ALL.into_iter().find(|mark| sentence.strip_suffix('.') == Some(mark.name()))
}

fn sentence_length(text: &[u8]) -> Option<usize> {
    let marks = Mark::ALL.map(|mark| format!("{}.", mark.name()));
    marks.iter().map(String::as_str).chain(FORMS).find_map(|form| {
        let rest = form.split(' ').try_fold(text, |rest, choices| {
            let rest = rest.trim_ascii_start();
            let (word, rest) = rest.split_at(rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count());
            choices.split('|').any(|choice| choice.as_bytes() == shape(word)).then_some(rest)
        });
        Some(text.len() - rest?.len())
    })
}

/// A word with `#` for each number in it.
fn shape(word: &[u8]) -> Vec<u8> {
    let runs = word.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit());
    Vec::from_iter(runs.map(|run| if run[0].is_ascii_digit() { b'#' } else { run[0] })).replace("#.#", "#")
}
