//! Finds the next token in a line.

use bstr::ByteSlice;

use super::Kind;
use crate::notation::{DASHES, fen, san};

/// The marks of glyphs 1 to 6.
pub const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
/// Spaces that are not ASCII: a byte-order mark, and no-break spaces in UTF-8 and Latin-1.
const WIDE_SPACES: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xc2\xa0", b"\xa0"];
/// An ellipsis in UTF-8 and in Windows-1252.
const DOTS: [&[u8]; 3] = [b".", "…".as_bytes(), b"\x85"];
const NULL_MOVES: [&[u8]; 4] = [b"--", b"z0", b"0000", b"@@@@"];
/// The scores of a game, with `½` in UTF-8 or Latin-1.
const RESULTS: [(&[u8], &[u8]); 7] = [
    (b"1", b"0"),
    (b"0", b"1"),
    (b"1/2", b"1/2"),
    (b"0.5", b"0.5"),
    (b"0,5", b"0,5"),
    ("½".as_bytes(), "½".as_bytes()),
    (b"\xbd", b"\xbd"),
];
/// The tags that are known for such even without quotes, and outside a block of tags.
const COMMON_TAGS: [&str; 10] =
    ["event", "site", "date", "round", "white", "black", "result", "fen", "setup", "variant"];
const REMARKS: [&str; 9] = ["n", "tn", "d", "white", "black", "and", "resigns", "draw", "drawn"];

/// The length of the run of `pieces` at the start of `text`.
fn run_of(text: &[u8], piece_length: impl Fn(&[u8]) -> Option<usize>) -> usize {
    let mut length = 0;
    while let Some(more) = piece_length(&text[length..]) {
        length += more;
    }
    length
}

fn starting(text: &[u8], pieces: &[&[u8]]) -> Option<usize> {
    pieces.iter().find(|piece| text.starts_with(piece)).map(|piece| piece.len())
}

/// The length of the blank space at the start of `text`. People put commas between moves, and DOS ends files with ^Z.
pub fn blank_length(text: &[u8]) -> usize {
    run_of(text, |text| match text.first()? {
        b'\t'..=b'\r' | b' ' | b',' | 0x1a => Some(1),
        _ => starting(text, &WIDE_SPACES),
    })
}

/// The kind and length of the token at the start of `text`, which lies `offset` bytes into its record.
pub fn token(text: &[u8], offset: usize, follows_tag: bool) -> (Kind, usize) {
    let count =
        |from: usize, belongs: fn(&u8) -> bool| from + text[from..].iter().take_while(|byte| belongs(byte)).count();
    match text[0] {
        b'{' => text.find_byte(b'}').map_or((Kind::Unfinished, text.len()), |end| (Kind::Comment, end + 1)),
        b';' => (Kind::LineComment, text.trim_ascii_end().len()),
        b'[' => tag(text, offset)
            .or_else(|| unquoted_tag(text, offset, follows_tag))
            .unwrap_or((Kind::Unfinished, text.trim_ascii_end().len())),
        b'(' => bracketed_remark(text).map_or((Kind::Open, 1), |length| (Kind::Remark, length)),
        b')' => (Kind::Close, 1),
        b'*' => (Kind::Result, 1),
        b'$' => {
            let length = count(1, u8::is_ascii_digit);
            (text[1..length].to_str_lossy().parse().map_or(Kind::Remark, Kind::Nag), length)
        }
        b'!' | b'?' => {
            let length = count(0, |byte| b"!?".contains(byte));
            let glyph = MARKS.iter().position(|mark| mark.as_bytes() == &text[..length]);
            (glyph.map_or(Kind::Remark, |index| Kind::Nag(index as u8 + 1)), length)
        }
        _ if let Some(length) = result_length(text) => (Kind::Result, length),
        _ => {
            let digits = count(0, u8::is_ascii_digit);
            let dots = run_of(&text[digits..], |text| starting(text, &DOTS));
            if dots > 0 { (Kind::Number, digits + dots) } else { word(text) }
        }
    }
}

fn tag(text: &[u8], offset: usize) -> Option<(Kind, usize)> {
    let name_start = 1 + blank_length(&text[1..]);
    let name_end = name_start
        + text[name_start..].iter().take_while(|&&c| c.is_ascii_alphanumeric() || b"_-+#=: ".contains(&c)).count();
    let opening = name_end + blank_length(&text[name_end..]);
    let name_end = name_start + text[name_start..name_end].trim_ascii_end().len();
    if name_start == name_end || text.get(opening) != Some(&b'"') {
        return None;
    }
    // Some programs do not escape quotes or backslashes, so the value ends at a quote that a bracket follows.
    let mut escaped_end = None;
    let mut ends = text.find_iter("\"").filter(|&quote| quote > opening).filter_map(|quote| {
        let bracket = quote + 1 + blank_length(&text[quote + 1..]);
        (text.get(bracket) == Some(&b']')).then_some((quote, bracket))
    });
    let is_unescaped = |&end: &(usize, usize)| {
        escaped_end = Some(end);
        text[..end.0].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
    };
    let (closing, bracket) = ends.find(is_unescaped).or(escaped_end)?;
    Some((Kind::Tag(offset + name_start..offset + name_end, offset + opening + 1..offset + closing), bracket + 1))
}

fn unquoted_tag(text: &[u8], offset: usize, follows_tag: bool) -> Option<(Kind, usize)> {
    let (start, end) = (1 + blank_length(&text[1..]), text.find_byte(b']')?);
    let name = start..start + text[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let value = name.end + blank_length(&text[name.end..])..end;
    let is_common = COMMON_TAGS.iter().any(|tag| tag.as_bytes().eq_ignore_ascii_case(&text[name.clone()]));
    let is_tag = (is_common || follows_tag && !name.is_empty()) && !text[..end].contains(&b'"');
    is_tag
        .then(|| (Kind::Tag(offset + name.start..offset + name.end, offset + value.start..offset + value.end), end + 1))
}

/// The length of `(e.p.)` or the like, which is no variation.
fn bracketed_remark(text: &[u8]) -> Option<usize> {
    let end = text[..text.len().min(12)].find_byte(b')')?;
    (end > 1 && is_remark(&text[1..end])).then_some(end + 1)
}

fn word(text: &[u8]) -> (Kind, usize) {
    let is_end = |index: usize| match &text[index..] {
        // The brackets of `e8(Q)` belong to the move.
        [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] => false,
        [b')', ..] if index >= 2 && text[index - 2] == b'(' => false,
        // Only the Latin-1 no-break space is skipped: the same byte also occurs inside UTF-8 characters.
        [0xa0, ..] => text[index - 1].is_ascii(),
        rest => b"{([);$!?*".contains(&rest[0]) || blank_length(&rest[..rest.len().min(3)]) > 0,
    };
    let length = (1..text.len()).find(|&index| is_end(index)).unwrap_or(text.len());
    let word = &text[..length];
    let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(word)) {
        (Kind::NullMove, length)
    } else if RESULTS[2..].iter().any(|(half, _)| word == *half) {
        (Kind::Result, length)
    } else if word.contains(&b'/') && fen::has_board(&word.to_str_lossy()) {
        (Kind::Unfinished, text.trim_ascii_end().len())
    } else if digits > 0 && word[0] != b'0' {
        (Kind::Number, digits)
    } else {
        (if is_remark(word) { Kind::Remark } else { Kind::Move }, length)
    }
}

/// The length of a result, with any dash or a colon between its scores, and maybe spaces.
fn result_length(text: &[u8]) -> Option<usize> {
    RESULTS.into_iter().find_map(|(first, second)| {
        let rest = text.strip_prefix(first)?.trim_ascii_start();
        let dash = match bstr::decode_utf8(rest) {
            (Some(dash), length) if DASHES.contains(&dash) => length,
            _ => starting(rest, &[b"--", b"-", b":", b"/", b"\x96", b"\x97"])?,
        };
        let rest = rest[dash..].trim_ascii_start().strip_prefix(second)?;
        rest.first()
            .is_none_or(|next| !next.is_ascii_alphanumeric() && !b"-/".contains(next))
            .then_some(text.len() - rest.len())
    })
}

/// A check or en passant written apart from its move, a word of resignation, or a sign such as `+-` or `±`.
fn is_remark(word: &[u8]) -> bool {
    let letters = word.trim_with(|c| ".+#".contains(c));
    san::SUFFIXES.iter().chain(&REMARKS).any(|remark| letters.eq_ignore_ascii_case(remark.as_bytes()))
        || !word.iter().any(|byte| byte.is_ascii_alphanumeric() || b"}]".contains(byte))
}
