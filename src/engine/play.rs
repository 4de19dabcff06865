//! Choosing a move in a game: from the book, at a level, or by a search that may dislike draws.

use std::hash::{BuildHasher, RandomState};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::{Engine, Event, Level, Manner, Report};
use crate::book::{Book, BookError};
use crate::chess::{Game, Move};
use crate::search::{Control, Limits};

/// A book move is searched this far, to give it a score and a reply to ponder on.
const BOOK_DEPTH: u32 = 6;

/// How to choose among a book's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BookChoice {
    /// At random, in proportion to their weights.
    #[default]
    Weighted,
    /// Always the heaviest.
    Best,
}

/// What [`Engine::play`] minds, and analysis does not.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// The opening book.
    pub book: Option<Book>,
    /// How to choose among its moves.
    pub book_choice: BookChoice,
    /// The number of the last move that may come from it.
    pub book_depth: u32,
    /// None is full strength.
    pub level: Option<Level>,
    /// How many centipawns a draw is worse than an equal game, up to [`MAX_CONTEMPT`](Self::MAX_CONTEMPT) either way.
    pub contempt: i32,
    /// Makes the random choices of the book and the level repeatable.
    pub seed: Option<u64>,
}

impl Style {
    /// The greatest contempt.
    pub const MAX_CONTEMPT: i32 = 200;
}

impl Default for Style {
    fn default() -> Self {
        Self { book: None, book_choice: BookChoice::default(), book_depth: 255, level: None, contempt: 0, seed: None }
    }
}

impl Engine {
    /// Like [`search`](Self::search), but in the options' [`Style`]. The report's first line has the move to play.
    pub fn play(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut observer: impl FnMut(Event<'_>),
    ) -> Report {
        let (position, style, _running) = (game.position(), &self.options.style, control.begin());
        let contempt = style.contempt.clamp(-Style::MAX_CONTEMPT, Style::MAX_CONTEMPT);
        let manner = Manner { contempt: self.options.evaluation.units(contempt, position), ..self.manner() };
        let (moves, level) = (limits.allowed_moves(position), style.level);
        // Going by the position keeps the choices the same whatever was pondered in between.
        let seed = style.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let mut random =
            Xoshiro256PlusPlus::seed_from_u64(seed ^ position.key().0.wrapping_add(position.fullmove_number().into()));
        let no_deeper = |depth: u32| Limits { depth: Some(depth.min(limits.depth.unwrap_or(depth))), ..limits.clone() };

        match self.book_move(game, &moves, &mut random) {
            Ok(Some(mv)) => {
                observer(Event::BookMove(mv));
                let (limits, manner) =
                    (Limits { mate: None, ..no_deeper(BOOK_DEPTH) }, Manner { is_unaided: true, ..manner });
                let report =
                    self.think(game, &Limits { moves: vec![mv], ..limits.clone() }, control, manner, &mut |_| {});
                return self.add_rivals(report, game, &limits, control, manner);
            }
            Ok(None) => {}
            Err(error) => observer(Event::BookFailed(&error)),
        }
        let Some(habits) = level.filter(|_| !moves.is_empty()).map(|level| level.habits_in(position)) else {
            return self.think(game, limits, control, manner, &mut observer);
        };
        let moves = habits.impulse(position, &moves, &self.options, &mut random).map_or(moves, |mv| vec![mv]);
        let (limits, manner) =
            (Limits { mate: None, ..no_deeper(habits.depth(&mut random)) }, Manner { is_unaided: true, ..manner });
        let weighing = Manner { lines: habits.candidates(), ..manner };
        let mut report = self.think(game, &Limits { moves, ..limits.clone() }, control, weighing, &mut |_| {});
        report.lines = vec![habits.choose(&report.lines, |line| line.verdict, &mut random).clone()];
        self.add_rivals(report, game, &limits, control, manner)
    }

    /// Fills up a chosen move's report with the best other moves. Some clients wait for every line that they asked for.
    fn add_rivals(
        &mut self,
        mut report: Report,
        game: &Game,
        limits: &Limits,
        control: &Control,
        manner: Manner,
    ) -> Report {
        let mut moves = limits.allowed_moves(game.position());
        moves.retain(|&mv| Some(mv) != report.best_move());
        if manner.lines > 1 && !moves.is_empty() {
            let manner = Manner { lines: manner.lines - 1, ..manner };
            let rivals = self.think(game, &Limits { moves, ..limits.clone() }, control, manner, &mut |_| {});
            report.lines.extend(rivals.lines);
            (report.nodes, report.elapsed) = (report.nodes + rivals.nodes, report.elapsed + rivals.elapsed);
        }
        report
    }

    fn book_move(
        &self,
        game: &Game,
        allowed: &[Move],
        random: &mut Xoshiro256PlusPlus,
    ) -> Result<Option<Move>, BookError> {
        let (position, style) = (game.position(), &self.options.style);
        let Some(book) = style.book.as_ref().filter(|_| position.fullmove_number() <= style.book_depth) else {
            return Ok(None);
        };
        let mut moves = book.moves(position)?;
        // A book knows no history, and would follow a loop into a draw.
        moves.retain(|found| allowed.contains(&found.mv) && !game.has_seen(&position.after(found.mv)));
        let choice = match style.book_choice {
            BookChoice::Best => moves.first(),
            BookChoice::Weighted => moves.choose_weighted(random, |found| u32::from(found.weight)).ok(),
        };
        Ok(choice.map(|found| found.mv))
    }
}
