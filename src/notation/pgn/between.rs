//! Tells the text between games from the games themselves.

use bstr::ByteSlice;

use super::{Kind, lexer};
use crate::notation::{fen, san};

/// No label in front of a game is longer.
const LONGEST_LABEL: usize = 200;

/// Whether a line outside any game is a title or a remark, rather than the start of tags or moves.
pub fn is_prose(mut line: &[u8]) -> bool {
    if !line.starts_with(b"[") && line.contains(&b'/') && fen::has_board(&line.to_str_lossy()) {
        return false;
    }
    let mut is_numbered = false;
    loop {
        line = &line[lexer::blank_length(line)..];
        if line.is_empty() {
            return is_numbered;
        }
        let (kind, length) = lexer::token(line, 0, false);
        match kind {
            Kind::Number => is_numbered = true,
            // A word with a digit after a move number is a move, if perhaps a bad one.
            Kind::Move if is_numbered && line[..length].iter().any(u8::is_ascii_digit) && length <= 7 => return false,
            Kind::Move => return !san::looks_like_move(&line[..length].to_str_lossy()),
            Kind::Remark | Kind::Nag(_) | Kind::Open | Kind::Close | Kind::Result => return true,
            Kind::Unfinished => return line[0] == b'[' && !line.contains(&b'"'),
            _ => return false,
        }
        line = &line[length..];
    }
}

/// Whether a line starts with a tag.
pub fn is_tag(line: &[u8]) -> bool {
    line.starts_with(b"[") && matches!(lexer::token(line, 0, false).0, Kind::Tag(..))
}

/// Whether a line starts with a numbered move, maybe after a label.
#[cfg(feature = "cli")]
pub fn has_first_moves(line: &[u8]) -> bool {
    label_length(line).is_some() || numbered_moves(line).next().is_some_and(|(start, _)| start == 0)
}

/// Where a line has a move after its number, such as `12. Nf3`, and that number.
pub fn numbered_moves(line: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    line.find_iter(".").filter_map(|dot| {
        let digits = line[..dot].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let next = line[dot..].trim_start_with(|c| ". ".contains(c));
        let word = &next[..next.iter().take(10).take_while(|byte| !byte.is_ascii_whitespace()).count()];
        let is_move = digits > 0 && word.iter().any(u8::is_ascii_digit) && san::looks_like_move(&word.to_str_lossy());
        is_move.then_some((dot - digits, &line[dot - digits..dot]))
    })
}

/// The length of a label such as `Game 1:`, if the line has one in front of a game's first moves.
pub fn label_length(line: &[u8]) -> Option<usize> {
    let mut moves = numbered_moves(&line[..line.len().min(LONGEST_LABEL)]);
    let (start, _) = moves.next().filter(|&(start, number)| start > 0 && number == b"1")?;
    let label = &line[..start];
    let is_set_off = label.trim_end_with(|c| c == ' ').last().is_some_and(|last| b":)-\t,|".contains(last));
    let is_label = is_prose(label) && label.find_byteset(b"{;(").is_none();
    (is_label && (is_set_off || moves.next().is_some())).then_some(label.trim_ascii_end().len())
}

/// Whether a line in a comment is rather the start of the next game, given the comment so far.
pub fn starts_game(line: &[u8], comment: &[u8]) -> bool {
    let is_tag = is_tag(line);
    if !is_tag && !line.starts_with(b"1.") {
        return false;
    }
    let (text, blank) = comment.split_at(comment.trim_ascii_end().len());
    let follows_blank_line = blank.find_iter("\n").count().max(blank.find_iter("\r").count()) >= 2;
    let last_word = text.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let follows_result = !last_word.is_empty() && lexer::token(last_word, 0, false).0 == Kind::Result;
    if is_tag {
        !line.contains(&b'}') && (follows_blank_line || follows_result || line.starts_with(b"[Event "))
    } else {
        follows_blank_line && follows_result
    }
}
