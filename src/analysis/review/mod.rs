//! Judges each move of a game by the chances that it keeps or gives away, and says why.

mod examiner;
mod mark;
pub(super) mod material;
mod praise;
mod reason;
mod tactics;

use super::accuracy::{Summary, Swing, capped};
use crate::chess::{Color, Game, Move, Position, Role};
use crate::notation::pgn::MainLine;
use crate::{Control, Engine, Limits, Line, Verdict};
use examiner::Examiner;
pub use mark::Mark;
pub use reason::Reason;
use reason::{Case, Fault};
pub use tactics::Tactic;

/// Unless a reason needs more. Beyond these a line tells more about the search than about the game.
const BETTER_PLIES: usize = 8;
const REPLY_PLIES: usize = 3;

/// A move that costs fewer centipawns is no fault: what it gives up may buy something, or simplify.
const CLEAR_SHORTFALL: i32 = 100;
/// Beyond these scores the evaluation is so flat that even a queen hardly shows in it.
const LOST: i32 = -700;
const WON: i32 = 700;
/// To compare them, a mate counts as this many centipawns, less some for each move, and no other score as more than half.
const MATE_CENTIPAWNS: i32 = 8000;
const CENTIPAWNS_PER_MATING_MOVE: i32 = 50;

/// What the engine thinks of one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveReview {
    /// The position in which it was played.
    pub position: Position,
    /// None for a null move.
    pub mv: Option<Move>,
    /// The best line in that position.
    pub best: Line,
    /// The opponent's best line after it.
    pub reply: Line,
    /// The expected score that it gave away, from 0 to 1.
    pub loss: f64,
    /// The judgement, if the move deserves one.
    pub mark: Option<Mark>,
    /// The gravest thing that the lines show against it. Only a piece that is thrown away in a hopeless game has a
    /// reason but no mark.
    pub reason: Option<Reason>,
    /// All that they show, a sentence for each fault and each tactic.
    pub explanation: Vec<String>,
    /// The tactics among that.
    pub tactics: Vec<Tactic>,
    /// For a bad move, the start of `reply`: enough to show what it allows, and none if it only misses something.
    pub refutation: Vec<Move>,
    /// For a bad move, the start of `best`: enough to show what it misses.
    pub better: Vec<Move>,
}

impl MoveReview {
    /// Judges `mv`, short of praise, which takes a further search.
    pub(super) fn new(game: &Game, mv: Option<Move>, best: Line, reply: Line) -> Self {
        let mut review = Self::unmarked(game.position(), mv, best, reply);
        let Some(mv) = mv else { return review };
        let by_loss = Mark::for_loss(review.loss);
        if by_loss.is_some() || !review.is_best() && review.is_clearly_worse() {
            let faults = Case::new(game, mv, &review).faults();
            let floors =
                faults.iter().filter(|fault| by_loss.is_some() || fault.is_always_noted()).map(Fault::least_mark);
            review.mark = floors.chain(by_loss).max_by_key(|mark| mark.severity());
            review.explain(&faults);
        }
        if review.mark.is_none() && review.swing().before <= LOST && review.hangs_a_piece() {
            Case::new(game, mv, &review).hopeless_gift().inspect(|fault| review.tell(&[fault]));
        }
        review
    }

    /// The move with nothing said of it.
    pub(super) fn unmarked(position: &Position, mv: Option<Move>, best: Line, reply: Line) -> Self {
        let (explanation, tactics, refutation, better) = Default::default();
        let (position, mark, reason) = (*position, None, None);
        let review =
            Self { position, mv, best, reply, loss: 0.0, mark, reason, explanation, tactics, refutation, better };
        Self { loss: if review.is_best() { 0.0 } else { review.swing().loss() }, ..review }
    }

    pub(super) fn without_judgement(&self) -> Self {
        Self::unmarked(&self.position, self.mv, self.best.clone(), self.reply.clone())
    }

    /// Takes over somebody else's mark, and keeps of its own findings only what goes with that.
    pub(super) fn defer_to(&mut self, game: &Game, mark: Mark) {
        let is_agreed = mark.is_bad() && self.mark.is_some_and(Mark::is_bad);
        *self = Self { mark: Some(mark), ..self.without_judgement() };
        if let Some(mv) = self.mv.filter(|_| is_agreed) {
            self.explain(&Case::new(game, mv, self).faults());
        }
    }

    /// Tells those faults that the mark is grave enough for.
    fn explain(&mut self, faults: &[Fault]) {
        let Some(mark) = self.mark else { return };
        let faults = Vec::from_iter(faults.iter().filter(|fault| fault.least_mark().severity() <= mark.severity()));
        self.tell(&faults);
        let missed = faults.iter().find(|fault| fault.reason.is_miss()).map_or(0, |fault| fault.plies);
        self.better = self.best.moves.iter().copied().take(missed.max(BETTER_PLIES)).collect();
    }

    fn tell(&mut self, faults: &[&Fault]) {
        for fault in faults {
            self.explanation.push(fault.sentence.clone());
            self.explanation.extend(fault.tactics.iter().map(|(_, sentence)| sentence.clone()));
            self.tactics.extend(fault.tactics.iter().map(|&(tactic, _)| tactic));
        }
        let allowed = faults.iter().find(|fault| !fault.reason.is_miss()).map_or(0, |fault| fault.plies);
        self.reason = faults.first().map(|fault| fault.reason);
        self.refutation =
            self.reply.moves.iter().copied().take(if faults.is_empty() { REPLY_PLIES } else { allowed }).collect();
    }

    /// The verdict after the move, for White.
    pub fn verdict(&self) -> Verdict {
        self.reply.verdict.for_white(!self.position.turn())
    }

    fn is_best(&self) -> bool {
        self.mv.is_some() && self.best.moves.first() == self.mv.as_ref()
    }

    pub(super) fn swing(&self) -> Swing {
        let (before, after) = (capped(self.best.verdict), -capped(self.reply.verdict));
        Swing { mover: self.position.turn(), before, after, mark: self.mark }
    }

    /// The moves, this one included, in which the player still mates.
    fn mate_kept(&self) -> Option<u32> {
        let Verdict::Mate(moves @ ..=0) = self.reply.verdict else { return None };
        Some(moves.unsigned_abs() + 1)
    }

    /// How many centipawns the move is worse than the best, beyond the range of the chances too.
    pub(super) fn shortfall(&self) -> i32 {
        let centipawns = |verdict| match verdict {
            Verdict::Centipawns(lead) => lead.clamp(-MATE_CENTIPAWNS / 2, MATE_CENTIPAWNS / 2),
            Verdict::Mate(moves) => capped(verdict).signum() * MATE_CENTIPAWNS - CENTIPAWNS_PER_MATING_MOVE * moves,
        };
        centipawns(self.best.verdict) + centipawns(self.reply.verdict)
    }

    /// Whether it is a bad move that costs well over a pawn, and no more than a pawn is to be seen.
    fn is_unexplained(&self) -> bool {
        let is_slight = matches!(self.reason, None | Some(Reason::Loses(Role::Pawn) | Reason::MissesMaterial(1)));
        self.mark.is_some_and(Mark::is_bad) && is_slight && self.shortfall() >= 2 * CLEAR_SHORTFALL
    }

    fn hangs_a_piece(&self) -> bool {
        let (after, captured) =
            (self.position.after_move_or_pass(self.mv), self.mv.map_or(0, |mv| self.position.immediate_gain(mv)));
        self.reply
            .moves
            .first()
            .is_some_and(|&reply| after.exchange_gains(reply, captured + 100 * material::SUBSTANTIAL))
    }

    /// Whether it is worth looking for a fault, although the chances have hardly changed.
    fn is_clearly_worse(&self) -> bool {
        match self.best.verdict {
            Verdict::Centipawns(lead) => match lead {
                ..=LOST => self.hangs_a_piece() || self.shortfall() >= CLEAR_SHORTFALL,
                WON.. => self.shortfall() >= if self.hangs_a_piece() { 0 } else { 2 * CLEAR_SHORTFALL },
                _ => self.shortfall() >= CLEAR_SHORTFALL,
            },
            Verdict::Mate(moves @ 1..) if moves.unsigned_abs() <= reason::SHORT_MATE => self.shortfall() >= 0,
            Verdict::Mate(_) => self.shortfall() >= CLEAR_SHORTFALL,
        }
    }
}

/// What the engine thinks of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// One for each ply of the main line.
    pub moves: Vec<MoveReview>,
}

impl Review {
    /// Searches the game, with `limits` as the average for a position. There is no review if `control` stops it.
    pub fn new(engine: &mut Engine, line: &MainLine, limits: &Limits, control: &Control) -> Option<Self> {
        Examiner::new(engine, line, limits, control).review().map(|moves| Self { moves })
    }

    /// The figures of one side, if it has moved.
    pub fn summary(&self, color: Color) -> Option<Summary> {
        let mut swings = Vec::from_iter(self.moves.iter().map(MoveReview::swing));
        // A PGN holds the score of its start only in a better line, and must give the same figures.
        if self.moves.first()?.better.is_empty() {
            swings[0].before = swings[0].after;
        }
        Summary::new(&swings, color)
    }
}
