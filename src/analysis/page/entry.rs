//! What an annotated game says of each move. The page shows nothing else, so it cannot disagree with the PGN.

use crate::Verdict;
use crate::analysis::review::expected_score;
use crate::analysis::{Mark, notes};
use crate::chess::{Color, Move, Position};
use crate::notation::pgn::{Item, Kind, MainLine, Ply, Record};
use crate::notation::{Letters, san};

pub struct Entry {
    pub position: Position,
    /// None for a null move.
    pub mv: Option<Move>,
    pub mark: Option<Mark>,
    /// For White, after the move. A mate on the board has none.
    pub verdict: Option<Verdict>,
    /// White's expected score, before the move and after it.
    pub expected: [f64; 2],
    /// Ferz's words.
    pub sentences: Vec<String>,
    /// Everybody else's.
    pub comments: Vec<String>,
    /// The better line, and its score for White.
    pub better: Option<(Vec<Move>, Option<Verdict>)>,
}

pub fn entries(record: &Record, line: &MainLine) -> Vec<Entry> {
    let (layout, notes) = notes::take(record);
    let items = Vec::from_iter(layout.items.iter().filter(|item| item.depth == 0).skip_while(|item| !item.is_move()));
    let (mut position, mut so_far) = (line.start, None);
    let entry = |((ply, note), items): ((&Ply, notes::Note), &[&Item])| {
        let before = position;
        position = ply.mv.map_or_else(|| before.after_pass(), |mv| before.after(mv));
        let of_mate = position.is_checkmate().then_some(f64::from(before.turn() == Color::White));
        let after = of_mate.or(note.eval.map(expected_score)).or(so_far).unwrap_or(0.5);
        let line_comments = items.iter().filter(|item| item.kind == Kind::LineComment).map(|item| &item.text[1..]);
        let comments =
            [&items[0].comment[..]].into_iter().chain(line_comments).map(|text| prose_of(&record.decode(text)));
        Entry {
            position: before,
            mv: ply.mv,
            mark: note.glyph.map(|glyph| Mark::ALL[usize::from(glyph) - 1]),
            verdict: note.eval.filter(|_| of_mate.is_none()),
            expected: [so_far.replace(after).unwrap_or(after), after],
            sentences: note.sentences,
            comments: comments.filter(|text| !text.is_empty()).collect(),
            better: note.better.map(|(moves, score)| (replay(before, &moves, line.letters), score)),
        }
    };
    line.plies.iter().zip(notes).zip(items.chunk_by(|_, next| !next.is_move())).map(entry).collect()
}

fn replay(mut position: Position, moves: &[String], letters: Letters) -> Vec<Move> {
    let play = |text: &String| {
        let mv = san::read(&position, &letters.translate(text, Letters::ENGLISH)?).ok()?;
        position.play(mv);
        Some(mv)
    };
    moves.iter().map_while(play).collect()
}

/// A comment without commands such as `[%clk 0:03:00]`.
fn prose_of(comment: &str) -> String {
    let mut pieces = comment.split("[%");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(']').map_or(piece, |(_, after)| after));
    [first].into_iter().chain(rest).collect::<String>().trim().to_owned()
}
