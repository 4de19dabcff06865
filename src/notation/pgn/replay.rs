//! Plays through a record's moves, variations included, and keeps the main line.

use std::ops::Range;

use super::{Kind, Reader, Record, Token};
use crate::chess::{Game, Move, Position, Variant};
use crate::notation::excerpt;
use crate::notation::fen::{self, FenError};
use crate::notation::san::{self, SanError};

/// The deepest nesting of variations.
pub const MAX_NESTING: usize = 1000;
/// The most plies of a main line. The rules allow no game of even 18,000.
const MAX_PLIES: usize = 50_000;

/// Why a game cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {problem}")]
pub struct PgnError {
    /// The game's place in its file, from 1.
    pub game: u64,
    /// The line of the file.
    pub line: u64,
    /// The cause.
    pub problem: Problem,
}

/// What is wrong with a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// A move, with its number.
    #[error("move {0} {1}")]
    Move(String, SanError),
    /// The start position.
    #[error("in the FEN tag: {0}")]
    Fen(FenError),
    /// The game has other rules.
    #[error("the variant '{0}' is not chess or Chess960")]
    Variant(String),
    /// A broken tag or an open comment.
    #[error("'{0}' is never closed")]
    Unfinished(String),
    /// A variation that replaces no move, or a bracket without its partner.
    #[error("a variation {0}")]
    Variation(&'static str),
    /// Variations nest deeper than [`MAX_NESTING`].
    #[error("variations may nest at most {MAX_NESTING} deep")]
    TooDeep,
    /// The main line is longer than any game.
    #[error("a game may have at most {MAX_PLIES} plies")]
    TooLong,
    /// Moves follow a result, where only one game may be given.
    #[error("more moves follow the end of the game")]
    SeveralGames,
}

/// One move of the main line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    /// None for a null move.
    pub mv: Option<Move>,
    /// The indices of its token and of all that follow it, up to the next move: marks, comments and variations.
    pub tokens: Range<usize>,
}

/// The moves that were really played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MainLine {
    /// The position before the first move.
    pub start: Position,
    /// The moves.
    pub plies: Vec<Ply>,
}

impl MainLine {
    /// The game after its last move.
    pub fn game(&self) -> Game {
        let mut game = Game::from(self.start);
        for ply in &self.plies {
            match ply.mv {
                Some(mv) => game.play(mv),
                None => game.pass(),
            }
        }
        game
    }
}

/// A place in one line of play.
#[derive(Clone, Copy)]
struct Cursor {
    position: Position,
    /// Where a variation would start.
    before_last_move: Option<Position>,
}

impl Record {
    fn error(&self, token: &Token, problem: Problem) -> PgnError {
        PgnError { game: self.number, line: token.line, problem }
    }

    /// The main line, once every move of the game has been found legal.
    pub fn main_line(&self) -> Result<MainLine, PgnError> {
        self.main_line_from(self.start()?)
    }

    /// The same from a given position, whatever the tags say.
    fn main_line_from(&self, start: Position) -> Result<MainLine, PgnError> {
        let mut cursor = Cursor { position: start, before_last_move: None };
        let (mut outer, mut plies) = (Vec::new(), Vec::<Ply>::new());
        for (index, token) in self.tokens.iter().enumerate() {
            let fail = |problem| self.error(token, problem);
            match token.kind {
                Kind::Move | Kind::NullMove => {
                    let mv = self.play(token, &mut cursor).map_err(fail)?;
                    plies.extend(outer.is_empty().then_some(Ply { mv, tokens: index..index }));
                }
                Kind::Open => {
                    let position =
                        cursor.before_last_move.ok_or_else(|| fail(Problem::Variation("follows no move")))?;
                    outer.push((std::mem::replace(&mut cursor, Cursor { position, before_last_move: None }), token));
                }
                Kind::Close => {
                    (cursor, _) = outer.pop().ok_or_else(|| fail(Problem::Variation("ends that never began")))?
                }
                Kind::Unfinished => return Err(fail(Problem::Unfinished(excerpt(self.text(&token.span).trim())))),
                Kind::Result if outer.is_empty() => break,
                Kind::Number => continue,
                _ => {}
            }
            if outer.len() > MAX_NESTING || plies.len() > MAX_PLIES {
                return Err(fail(if plies.len() > MAX_PLIES { Problem::TooLong } else { Problem::TooDeep }));
            }
            plies.last_mut().into_iter().for_each(|ply| ply.tokens.end = index + 1);
        }
        match outer.pop() {
            Some((_, opening)) => Err(self.error(opening, Problem::Variation("is never closed"))),
            None => Ok(MainLine { start, plies }),
        }
    }

    fn play(&self, token: &Token, cursor: &mut Cursor) -> Result<Option<Move>, Problem> {
        let (position, text) = (cursor.position, self.text(&token.span));
        let mv = match token.kind {
            Kind::NullMove if position.in_check() => Err(SanError::Illegal(excerpt(&text))),
            Kind::NullMove => Ok(None),
            _ => san::read(&position, &text).map(Some),
        };
        let mv = mv.map_err(|error| Problem::Move(san::move_number(&position), error))?;
        let next = mv.map_or_else(|| position.after_pass(), |mv| position.after(mv));
        *cursor = Cursor { position: next, before_last_move: Some(position) };
        Ok(mv)
    }

    fn start(&self) -> Result<Position, PgnError> {
        let mut variant = Variant::Standard;
        if let Some((name, token)) = self.find_tag("Variant") {
            let key = name.trim().to_ascii_lowercase();
            if key.contains("960") || key.starts_with("fischer") || key.starts_with("freestyle") {
                variant = Variant::Chess960;
            } else if !["", "?", "standard", "normal", "chess", "classical", "from position"].contains(&key.as_str()) {
                return Err(self.error(token, Problem::Variant(excerpt(&name))));
            }
        }
        match self.find_tag("FEN").filter(|(text, _)| !text.trim().is_empty()) {
            Some((text, token)) => {
                Ok(fen::read(&text, variant).map_err(|error| self.error(token, Problem::Fen(error)))?.0)
            }
            None => Ok(Position::default()),
        }
    }
}

/// Plays moves that somebody typed, such as `1. e4 e5 2. Nf3` or `e2e4 e7e5`, from `start`.
pub fn play_text(start: Position, text: &str) -> Result<Game, Problem> {
    // Under a tag, no line is taken for a title.
    let text = format!("[Event \"\"]\n{text}");
    let mut records = Reader::new(text.as_bytes());
    match (records.next(), records.next()) {
        (Some(Ok(record)), None) => Ok(record.main_line_from(start).map_err(|error| error.problem)?.game()),
        _ => Err(Problem::SeveralGames),
    }
}
