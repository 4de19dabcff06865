//! The arguments of `go`. However wrong they are, a search follows: the client is waiting for a move.

use std::time::Duration;

use crate::chess::{Color, Position};
use crate::notation::{excerpt, lan};
use crate::search::{Clock, Limits};

const FLAGS: [&str; 3] = ["infinite", "ponder", "searchmoves"];
const NUMBERS: [&str; 9] = ["wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate"];
/// Enough to show what is wrong, however many words there are.
const MOST_COMPLAINTS: usize = 10;

#[derive(Default)]
pub struct Go {
    /// The limits that need no position.
    limits: Limits,
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    search_moves: Option<Vec<String>>,
    infinite: bool,
    complaints: Vec<String>,
}

fn is_keyword(word: &str) -> bool {
    FLAGS.iter().chain(&NUMBERS).any(|keyword| keyword.eq_ignore_ascii_case(word))
}

impl Go {
    pub fn parse(arguments: &str) -> Self {
        let mut go = Self::default();
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut values = std::iter::from_fn(|| words.next_if(|word| !is_keyword(word)));
            match word.to_ascii_lowercase().as_str() {
                "infinite" => go.infinite = true,
                "ponder" => go.limits.ponder = true,
                "searchmoves" => go.search_moves = Some(values.map(str::to_owned).collect()),
                name if NUMBERS.contains(&name) => {
                    let value = values.next().unwrap_or_default();
                    match value.parse::<f64>() {
                        Ok(number) if number.is_finite() => go.set(name, number as u64),
                        _ => go.complaints.push(format!("go {name} needs a number, not '{}'", excerpt(value))),
                    }
                }
                _ => go.complaints.push(format!("go has no argument '{}'", excerpt(word))),
            }
        }
        if !go.complaints.is_empty() && !go.infinite && !go.has_limit() {
            // The limit that was meant is lost, and without one the search would never end.
            go.limits.movetime = Some(Duration::ZERO);
        }
        go
    }

    /// A negative number has become 0, which means "at once".
    fn set(&mut self, name: &str, number: u64) {
        let (time, count) = (Duration::from_millis(number), u32::try_from(number).unwrap_or(u32::MAX));
        let side = usize::from(name.starts_with('b'));
        match name {
            "wtime" | "btime" => self.times[side] = Some(time),
            "winc" | "binc" => self.increments[side] = time,
            "movestogo" => self.moves_to_go = Some(count),
            "movetime" => self.limits.movetime = Some(time),
            "depth" => self.limits.depth = Some(count),
            "nodes" => self.limits.nodes = Some(number),
            _ => self.limits.mate = Some(count),
        }
    }

    fn has_limit(&self) -> bool {
        self.limits.is_bounded() || self.times != [None; 2]
    }

    /// Whether the move must be held back until `stop`.
    pub fn is_infinite(&self) -> bool {
        self.infinite || !self.has_limit() && !self.limits.ponder
    }

    pub fn is_ponder(&self) -> bool {
        self.limits.ponder
    }

    /// Whether the search ends by itself once it is not pondering.
    pub fn is_bounded(&self) -> bool {
        self.has_limit() && !self.infinite
    }

    /// The limits for `position`, and what was wrong with the arguments.
    pub fn limits(&self, position: &Position) -> (Limits, Vec<String>) {
        let (mut limits, mut complaints) = (self.limits.clone(), self.complaints.clone());
        // Given only the opponent's clock, take it for ours: any limit beats none.
        let clock_of = |color: Color| {
            let (time, increment) = (self.times[color as usize], self.increments[color as usize]);
            time.map(|remaining| Clock { remaining, increment, moves_to_go: self.moves_to_go })
        };
        limits.clock = clock_of(position.turn()).or(clock_of(!position.turn())).filter(|_| !self.infinite);
        for word in self.search_moves.iter().flatten().filter(|&word| word != "0000") {
            match lan::read(position, word) {
                Some(mv) if limits.moves.contains(&mv) => {}
                Some(mv) => limits.moves.push(mv),
                None => complaints.push(format!("searchmoves skips the illegal move {}", excerpt(word))),
            }
        }
        complaints.truncate(MOST_COMPLAINTS);
        if self.search_moves.is_some() && limits.moves.is_empty() {
            complaints.push("searchmoves names no legal move, so all moves are searched".to_owned());
        }
        (limits, complaints)
    }
}
