//! Spends a review's effort where it matters: a quick pass over the game, then closer looks wherever a mark is at stake.

use super::mark::BAD_MARKS;
use super::material::HORIZON;
use super::{Mark, MoveReview};
use crate::chess::{Game, Move};
use crate::notation::pgn::MainLine;
use crate::{Control, Engine, Limits, Line, Verdict};

// Efforts are multiples of the limits, which are an average for each position.
const QUICK: f64 = 0.3;
const QUICK_RIVAL: f64 = 0.1;
/// A closer look, and the look at a move whose mark is a close call: the share of the whole game, and the most for one.
const CLOSER: Budget = Budget { share: 0.35, most: 6.0 };
const CLOSE_CALL: Budget = Budget { share: 0.25, most: 16.0 };
/// For praise, and for a mark that only a neighbour's closer look has brought up.
const LATE: f64 = 2.0;

/// From this loss of expected score on, a move gets a closer look.
const SUSPICIOUS_LOSS: f64 = 0.035;
/// A loss this near to that of a blunder is a close call.
const NARROW_MARGIN: f64 = 0.035;
/// A line is searched anew for its last plies, which had next to no depth. It must keep its score to these centipawns.
const SHALLOW_PLIES: usize = 2;
const SAME_SCORE: i32 = 150;

struct Budget {
    share: f64,
    most: f64,
}

/// The best line in each position of a game, and the effort that it has had.
pub struct Examiner<'a> {
    engine: &'a mut Engine,
    limits: &'a Limits,
    control: &'a Control,
    main_line: &'a MainLine,
    efforts: Vec<f64>,
    lines: Vec<Option<Line>>,
    /// Each is judged anew when a line on either side of it changes.
    moves: Vec<Option<MoveReview>>,
}

impl<'a> Examiner<'a> {
    pub fn new(engine: &'a mut Engine, main_line: &'a MainLine, limits: &'a Limits, control: &'a Control) -> Self {
        let plies = main_line.plies.len();
        let (efforts, lines, moves) = (vec![0.0; plies + 1], vec![None; plies + 1], vec![None; plies]);
        Self { engine, limits, control, main_line, efforts, lines, moves }
    }

    /// None if it is stopped.
    pub fn review(mut self) -> Option<Vec<MoveReview>> {
        self.look(&vec![true; self.moves.len()], QUICK)?;
        self.look_within(CLOSER, |judged| judged.mark.is_some() || judged.loss >= SUSPICIOUS_LOSS)?;
        self.look_within(CLOSE_CALL, |judged| (judged.loss - BAD_MARKS[0].0).abs() <= NARROW_MARGIN)?;
        let praised = self.praise(&self.select(MoveReview::may_earn_praise), QUICK_RIVAL)?;
        let hopefuls = Vec::from_iter(praised.iter().map(Option::is_some));
        self.look(&hopefuls, LATE)?;
        loop {
            let is_hasty = |ply: usize| self.efforts[ply].min(self.efforts[ply + 1]) <= QUICK;
            let mut unconfirmed = self.select(|judged| judged.mark.is_some());
            unconfirmed.iter_mut().enumerate().for_each(|(ply, is_wanted)| *is_wanted &= is_hasty(ply));
            if !unconfirmed.contains(&true) {
                break;
            }
            self.look(&unconfirmed, LATE)?;
        }
        self.lengthen_unexplained()?;
        let praised = self.praise(&hopefuls, LATE)?;
        let with_praise = |(judged, praise): (MoveReview, _)| MoveReview { mark: judged.mark.or(praise), ..judged };
        Some(self.moves.into_iter().flatten().zip(praised).map(with_praise).collect())
    }

    fn select(&self, is_wanted: impl Fn(&MoveReview) -> bool) -> Vec<bool> {
        self.moves.iter().flatten().map(is_wanted).collect()
    }

    fn look_within(&mut self, budget: Budget, is_wanted: impl Fn(&MoveReview) -> bool) -> Option<()> {
        let wanted = self.select(is_wanted);
        let positions = (0..self.lines.len()).filter(|&ply| borders_on(&wanted, ply)).count();
        self.look(&wanted, (budget.share * self.lines.len() as f64 / positions.max(1) as f64).min(budget.most))
    }

    /// Searches before and after each `wanted` move. It goes backwards, so that each search knows what came of the game.
    fn look(&mut self, wanted: &[bool], effort: f64) -> Option<()> {
        let (mut game, mut was_searched) = (self.main_line.game(), false);
        for ply in (0..self.lines.len()).rev() {
            let is_due = borders_on(wanted, ply) && self.efforts[ply] < effort;
            if is_due {
                let has_ended = ply == self.moves.len() && game.outcome().is_some();
                let line = if has_ended { Line::of_finished(&game) } else { self.search(&game, Vec::new(), effort)? };
                (self.lines[ply], self.efforts[ply]) = (Some(line), effort);
            }
            if let [Some(best), Some(reply), ..] = &self.lines[ply..]
                && (is_due || was_searched)
            {
                self.moves[ply] =
                    Some(MoveReview::new(&game, self.main_line.plies[ply].mv, best.clone(), reply.clone()));
            }
            was_searched = is_due;
            game.undo();
        }
        Some(())
    }

    /// A man that cannot escape is taken at leisure, often past the end of a line. So where a move costs far more than
    /// its lines show, they are played on.
    fn lengthen_unexplained(&mut self) -> Option<()> {
        let mut game = self.main_line.game();
        for ply in (0..self.moves.len()).rev() {
            let after = game.recent();
            game.undo();
            if let Some(judged) = self.moves[ply].take_if(|judged| judged.is_unexplained()) {
                let (best, reply) = (self.lengthened(&game, judged.best)?, self.lengthened(&after, judged.reply)?);
                self.moves[ply] = Some(MoveReview::new(&game, judged.mv, best, reply));
            }
        }
        Some(())
    }

    /// `line` up to the horizon, or for as long as further searches agree with it.
    fn lengthened(&mut self, start: &Game, mut line: Line) -> Option<Line> {
        // The line of a mate or a draw is its proof.
        let Verdict::Centipawns(lead @ (..=-1 | 1..)) = line.verdict else { return Some(line) };
        while line.moves.len() < HORIZON {
            let (mut game, kept) = (start.recent(), line.moves.len().saturating_sub(SHALLOW_PLIES));
            line.moves[..kept].iter().for_each(|&mv| game.play(mv));
            let rest = self.search(&game, Vec::new(), QUICK)?;
            let lead = if kept.is_multiple_of(2) { lead } else { -lead };
            let agrees = matches!(rest.verdict, Verdict::Centipawns(later) if (later - lead).abs() <= SAME_SCORE);
            if !agrees || rest.moves.len() <= SHALLOW_PLIES {
                break;
            }
            line.moves.splice(kept.., rest.moves);
        }
        Some(line)
    }

    /// The praise that each `wanted` move earns beside the best of the other moves.
    fn praise(&mut self, wanted: &[bool], effort: f64) -> Option<Vec<Option<Mark>>> {
        let (mut game, mut marks) = (self.main_line.game(), vec![None; wanted.len()]);
        for ply in (0..wanted.len()).rev() {
            game.undo();
            let hopeful = self.moves[ply].as_ref().filter(|judged| wanted[ply] && judged.may_earn_praise()).cloned();
            if let Some(judged @ MoveReview { mv: Some(mv), .. }) = hopeful {
                let others = game.position().legal_moves().into_iter().filter(|&other| other != mv);
                marks[ply] = judged.praise(mv, &self.search(&game, others.collect(), effort)?);
            }
        }
        Some(marks)
    }

    fn search(&mut self, game: &Game, moves: Vec<Move>, effort: f64) -> Option<Line> {
        self.engine.examine(game, &Limits { moves, ..self.limits.scaled(effort) }, 1, self.control)?.pop()
    }
}

/// Whether a wanted move leads to the position at `ply`, or is played in it.
fn borders_on(wanted: &[bool], ply: usize) -> bool {
    wanted[ply.saturating_sub(1)..wanted.len().min(ply + 1)].contains(&true)
}

#[test]
fn a_line_that_ends_before_a_trapped_man_falls_is_played_on() {
    use crate::notation::pgn::read_text;

    let start = "r1bqk2r/4bppp/p2p1n2/1pp5/4P3/1BN5/PPP2PPP/R1BQ1RK1 w".parse().unwrap();
    let (blunder, longer) = (read_text(start, "h3").unwrap(), read_text(start, "h3 c4 e5 dxe5 Qf3").unwrap());
    let (mut engine, limits, control) = (Engine::new().unwrap(), Limits::nodes(20_000), Control::default());
    let mut examiner = Examiner::new(&mut engine, &blunder, &limits, &control);
    examiner.look(&[true], 1.0);
    let MoveReview { mv, best, mut reply, .. } = examiner.moves[0].take().unwrap();
    reply.moves = longer.plies[1..].iter().filter_map(|ply| ply.mv).collect();
    examiner.moves[0] = Some(MoveReview::new(&Game::from(start), mv, best, reply));
    let tactics = |examiner: &Examiner<'_>| examiner.moves[0].as_ref().unwrap().tactics.clone();

    assert_eq!(tactics(&examiner), []);
    examiner.lengthen_unexplained();
    assert_eq!(tactics(&examiner), [super::Tactic::TrappedMan]);
}
