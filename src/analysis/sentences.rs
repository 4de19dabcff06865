//! Ferz's words in a comment: its name, and then sentences of known forms. Whatever follows those is somebody else's.
//!
//! People keep annotated games, so a form that Ferz has once written stays on this list.

use std::ops::Range;

use bstr::ByteSlice;

use super::Mark;

pub const VOICE: &str = "Ferz:";
/// With its score, it ends each of Ferz's variations.
pub const BETTER_LINE: &str = "Better line,";

/// Longer than any word of the forms.
const LONGEST_WORD: usize = 20;
/// Besides the names of the marks. `#` stands for a number, and `|` parts a word's alternatives.
const FORMS: [&str; 6] = [
    "Allows|Misses mate in #.",
    "Loses the queen.|exchange.",
    "Loses a pawn.|knight.|bishop.|rook.",
    "Loses # points of material.",
    "White:|Black: # inaccuracy,|inaccuracies, # mistake,|mistakes, # blunder,|blunders, #% lost per move.",
    "Better line, #.|+#.|-#.|##.|#-#.",
];

/// Ferz's sentences in a comment, and the parts of it that they take up.
pub fn find(comment: &[u8]) -> (Vec<String>, Vec<Range<usize>>) {
    let (mut sentences, mut parts) = (Vec::new(), Vec::new());
    for start in comment.find_iter(VOICE) {
        let mut end = start + VOICE.len();
        while let Some(length) = sentence_length(&comment[end..]) {
            sentences.push(Vec::from_iter(comment[end..end + length].to_str_lossy().split_whitespace()).join(" "));
            end += length;
        }
        parts.extend((end > start + VOICE.len()).then_some(start..end));
    }
    (sentences, parts)
}

fn sentence_length(text: &[u8]) -> Option<usize> {
    let marks = Mark::ALL.map(|mark| format!("{}.", mark.name()));
    marks.iter().map(String::as_str).chain(FORMS).find_map(|form| {
        let rest = form.split(' ').try_fold(text, |rest, choices| {
            let rest = rest.trim_ascii_start();
            let (word, rest) =
                rest.split_at(rest.iter().take(LONGEST_WORD).take_while(|byte| !byte.is_ascii_whitespace()).count());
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
