//! How Ferz's notes are told from everybody else's, and taken out again.
//!
//! Each of its comments ends in a signature that lists what it added: `[%ferz eval text $4]` stands for the
//! `[%eval]` and the sentence in this comment, and for the `??` on this move. `[%ferz line]` signs a variation.
//! That still holds after a GUI has merged comments or turned `$4` into `??`.

use std::ops::Range;

use bstr::ByteSlice;

use crate::notation::pgn::{Kind, Record, Token};

const SIGNATURE: &str = "[%ferz";
pub const EVAL: &str = "[%eval";
const VOICE: &str = "Ferz:";

/// A signed comment, in pieces between which a line may break.
pub fn comment(eval: Option<String>, text: Option<String>, glyph: Option<u8>) -> Vec<String> {
    let claims = [
        eval.as_ref().map(|_| "eval".to_owned()),
        text.as_ref().map(|_| "text".to_owned()),
        glyph.map(|n| format!("${n}")),
    ];
    signed(eval, text, &claims.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// The comment that ends one of Ferz's variations.
pub fn line_comment() -> Vec<String> {
    signed(None, None, "line")
}

fn signed(eval: Option<String>, text: Option<String>, claims: &str) -> Vec<String> {
    let (eval, text) = (eval.map(|eval| format!("{EVAL} {eval}]")), text.map(|text| format!("{VOICE} {text}")));
    let mut pieces: Vec<_> = [eval, text, Some(format!("{SIGNATURE} {claims}]}}"))].into_iter().flatten().collect();
    pieces[0].insert(0, '{');
    pieces
}

/// The record's bytes without Ferz's notes. For an annotated game that nobody has touched, that is the original.
pub fn strip(record: &Record) -> Vec<u8> {
    let (bytes, tokens) = (&record.bytes, &record.tokens);
    let mut cuts: Vec<Range<usize>> = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Comment) {
        let (parts, claims) = signed_parts(bytes, token.span.start + 1..token.span.end - 1);
        let length: usize = parts.iter().map(|part| non_blank(&bytes[part.clone()])).sum();
        let is_all_ours = !parts.is_empty() && length + 2 == non_blank(&bytes[token.span.clone()]);
        if is_all_ours && claims.contains(&&b"line"[..]) {
            cuts.extend(untouched_variation(tokens, index));
        }
        cuts.extend(if is_all_ours { vec![token.span.clone()] } else { parts });
        for glyph in claims.iter().filter_map(|claim| claim.strip_prefix(b"$")?.to_str().ok()?.parse().ok()) {
            let mut on_this_move =
                tokens[..index].iter().rev().take_while(|token| !matches!(token.kind, Kind::Move | Kind::Close));
            cuts.extend(on_this_move.find(|token| token.kind == Kind::Nag(glyph)).map(|token| token.span.clone()));
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut done) = (Vec::new(), 0);
    for cut in cuts {
        if cut.start >= done {
            kept.extend(without_separator(&bytes[done..cut.start], &bytes[cut.end..]));
        }
        done = done.max(cut.end);
    }
    kept.extend(&bytes[done..]);
    kept
}

fn non_blank(text: &[u8]) -> usize {
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).count()
}

/// `before` without the one space or line end that came with a note, unless two words would then run together.
fn without_separator<'a>(before: &'a [u8], after: &[u8]) -> &'a [u8] {
    let separator = [&b"\r\n"[..], b" ", b"\n", b"\r"].into_iter().find_map(|separator| before.strip_suffix(separator));
    let ends_line_comment =
        |text: &[u8]| text.rsplit(|byte| b"\r\n}".contains(byte)).next().is_some_and(|line| line.contains(&b';'));
    let would_join = |text: &&[u8]| {
        text.last().is_some_and(u8::is_ascii_alphanumeric) && after.first().is_some_and(u8::is_ascii_alphanumeric)
            || !before.ends_with(b" ") && ends_line_comment(text)
    };
    separator.filter(|text| !would_join(text)).unwrap_or(before)
}

/// Within a comment's text: the spans that signatures claim, their own included, and all their claims.
fn signed_parts(bytes: &[u8], mut text: Range<usize>) -> (Vec<Range<usize>>, Vec<&[u8]>) {
    let (mut parts, mut all_claims) = (Vec::new(), Vec::new());
    let command = |start: usize, end: usize| Some(start..start + bytes[start..end].find_byte(b']')? + 1);
    while let Some(signature) = bytes[text.clone()].find(SIGNATURE).and_then(|at| command(text.start + at, text.end)) {
        let claims: Vec<_> =
            bytes[signature.start + SIGNATURE.len()..signature.end - 1].fields_with(char::is_whitespace).collect();
        let last = |opening: &str, claim: &[u8]| {
            bytes[text.start..signature.start]
                .rfind(opening)
                .map(|at| text.start + at)
                .filter(|_| claims.contains(&claim))
        };
        parts.extend(last(EVAL, b"eval").and_then(|start| command(start, text.end)));
        parts.extend(
            last(VOICE, b"text").map(|start| start..start + bytes[start..signature.start].trim_ascii_end().len()),
        );
        text.start = signature.end;
        parts.push(signature);
        all_claims.extend(claims);
    }
    (parts, all_claims)
}

/// The span of the variation that ends with the comment at `index`, unless somebody has added to it.
fn untouched_variation(tokens: &[Token], index: usize) -> Option<Range<usize>> {
    let opening = tokens[..index].iter().rev().find(|token| !matches!(token.kind, Kind::Move | Kind::Number))?;
    let closing = tokens.get(index + 1)?;
    (opening.kind == Kind::Open && closing.kind == Kind::Close).then_some(opening.span.start..closing.span.end)
}
