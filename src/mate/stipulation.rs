//! What a problem asks for.

use std::fmt;
use std::str::FromStr;

use crate::notation::excerpt;

/// The longest mate that can be asked for.
pub const MAX_MATE_MOVES: u8 = 120;

/// The kinds of problem. In each, the side to move begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `#N`: it mates against any defence.
    Direct,
    /// `h#N`: both sides work together to have it mated.
    Help,
    /// `s#N`: it forces the other side to mate it.
    SelfMate,
    /// `#-N`: it is mated, whatever it plays.
    Mated,
}

/// A kind of problem, and the most moves that the side to move may take.
#[expect(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    pub kind: Kind,
    pub moves: u8,
}

/// A text that is no stipulation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a stipulation: write #N, h#N, s#N or #-N, with N from 1 to {MAX_MATE_MOVES}")]
pub struct StipulationError(String);

const PREFIXES: [(Kind, &str); 4] =
    [(Kind::Direct, "#"), (Kind::Help, "h#"), (Kind::SelfMate, "s#"), (Kind::Mated, "#-")];

impl FromStr for Stipulation {
    type Err = StipulationError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (prefix, moves) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
            let prefix = prefix.replace(char::is_whitespace, "").replace('‡', "#");
            let (kind, _) = PREFIXES.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(&prefix))?;
            Some(Self { kind, moves: moves.trim().parse().ok().filter(|moves| (1..=MAX_MATE_MOVES).contains(moves))? })
        };
        read().ok_or_else(|| StipulationError(excerpt(text)))
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", PREFIXES[self.kind as usize].1, self.moves)
    }
}
