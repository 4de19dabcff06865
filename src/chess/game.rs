//! A position with the history that led to it, and the ways in which a game ends.

use std::fmt;

use super::{Color, Key, Move, Position};

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This side has given mate.
    Checkmate(Color),
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side can ever mate.
    InsufficientMaterial,
    /// The position stands for the third time.
    Repetition,
    /// Each side has made fifty moves without a capture or a pawn move.
    FiftyMoves,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checkmate(winner) => write!(f, "checkmate, {winner} wins"),
            Self::Stalemate => f.write_str("draw by stalemate"),
            Self::InsufficientMaterial => f.write_str("draw by insufficient material"),
            Self::Repetition => f.write_str("draw by threefold repetition"),
            Self::FiftyMoves => f.write_str("draw by the fifty-move rule"),
        }
    }
}

/// The plies without a capture or a pawn move that make a draw.
const FIFTY_MOVES: u32 = 100;

impl Position {
    /// Whether the fifty-move rule applies. Mate outranks it.
    #[inline(always)]
    pub fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock() >= FIFTY_MOVES && !self.is_checkmate()
    }

    /// The position after a legal move, or after a null move for none.
    pub fn after_move_or_pass(&self, mv: Option<Move>) -> Self {
        mv.map_or_else(|| self.after_pass(), |mv| self.after(mv))
    }

    /// The plies that can still be played before the fifty-move rule applies.
    #[inline(always)]
    pub fn plies_to_fifty_moves(&self) -> u32 {
        FIFTY_MOVES.saturating_sub(self.halfmove_clock())
    }
}

/// A position and those before it. Play may go on past a draw that nobody claimed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    earlier: Vec<Position>,
    current: Position,
}

impl From<Position> for Game {
    fn from(start: Position) -> Self {
        Self { earlier: Vec::new(), current: start }
    }
}

impl Game {
    /// The position on the board.
    pub fn position(&self) -> &Position {
        &self.current
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        self.advance(self.current.after(mv));
    }

    /// Plays a null move. The side to move must not be in check.
    pub fn pass(&mut self) {
        self.advance(self.current.after_pass());
    }

    /// Plays a legal move, or a null move for none.
    pub fn play_or_pass(&mut self, mv: Option<Move>) {
        self.advance(self.current.after_move_or_pass(mv));
    }

    fn advance(&mut self, next: Position) {
        self.earlier.push(std::mem::replace(&mut self.current, next));
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) {
        self.current = self.earlier.pop().unwrap_or(self.current);
    }

    /// This game without the positions that can no longer matter. Cheaper to copy, however long the game.
    pub fn recent(&self) -> Self {
        Self { earlier: self.repeatable().to_vec(), current: self.current }
    }

    /// The keys of the earlier positions that could come again, oldest first.
    pub fn repeatable_keys(&self) -> impl DoubleEndedIterator<Item = Key> {
        self.repeatable().iter().map(Position::key)
    }

    pub(crate) fn repeatable(&self) -> &[Position] {
        // Further back than the fifty-move rule reaches, the game is drawn anyway.
        let plies = self.current.halfmove_clock().min(FIFTY_MOVES) as usize;
        &self.earlier[self.earlier.len().saturating_sub(plies)..]
    }

    /// How often this position has stood before.
    pub fn repetitions(&self) -> usize {
        self.repeatable_keys().filter(|&key| key == self.current.key()).count()
    }

    /// The keys of the positions that have stood at least twice since the last capture or pawn move.
    pub fn repeated_keys(&self) -> impl Iterator<Item = Key> {
        let keys = || self.repeatable_keys().chain([self.current.key()]);
        let stood_before = move |&(index, key): &(usize, Key)| keys().take(index).any(|earlier| earlier == key);
        keys().enumerate().filter(stood_before).map(|(_, key)| key)
    }

    /// Whether `next`, the position after some move, has stood before.
    pub fn has_seen(&self, next: &Position) -> bool {
        self.repeatable_keys().any(|key| key == next.key())
    }

    /// How the game has ended, counting the draws that a player may claim.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.current;
        if !position.can_move() {
            Some(if position.in_check() { Outcome::Checkmate(!position.turn()) } else { Outcome::Stalemate })
        } else if position.has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if position.is_fifty_move_draw() {
            Some(Outcome::FiftyMoves)
        } else {
            (self.repetitions() >= 2).then_some(Outcome::Repetition)
        }
    }
}
