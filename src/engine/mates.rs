//! The engine's use of the prover: solving a problem in full, and a search with a mate limit.

use std::time::{Duration, Instant};

use super::{Engine, EngineError, Event, Options, Report, Request};
use crate::chess::{Game, Move, Position};
use crate::eval::{Score, Verdict};
use crate::mate::{Goal, Hunt, Kind, MAX_MATE_MOVES, Prover, Side, Solution, Stipulation, Terms};
use crate::search::{Bound, Budget, Control, Interrupted, Limits, Searched, Variation};

/// The prover's nodes in the first round of a mate search. Each round doubles them.
const FIRST_ROUND_NODES: u64 = 40_000;
/// For each node that the prover spends on our mate, the other attempts get one over this many.
const BEING_MATED_SHARE: u64 = 16;
const ORDINARY_SHARE: u64 = 64;
/// The search that supplies a move and a score where there is no mate.
const SHORT_SEARCH_NODES: u64 = 50_000;

impl Engine {
    /// Finds every solution of a problem, or proves that there is none, unless `time` runs out or `control` stops it.
    ///
    /// As is the convention for problems, neither repetition nor the fifty-move rule applies.
    pub fn solve(
        &mut self,
        position: &Position,
        stipulation: Stipulation,
        time: Option<Duration>,
        control: &Control,
    ) -> Result<Solution, EngineError> {
        let (mut prover, started) = (self.take_prover()?, Instant::now());
        let _running = control.begin();
        let must_stop = || control.is_stopped() || time.is_some_and(|time| started.elapsed() >= time);
        let terms = Terms { kind: stipulation.kind, first_moves: Vec::new(), drawn: Vec::new(), minds_clock: false };
        let stipulation = Stipulation { moves: stipulation.moves.min(MAX_MATE_MOVES), ..stipulation };
        let solution = prover.hunt(terms, &must_stop).solve(position, stipulation);
        self.prover = Some(prover);
        Ok(solution)
    }

    fn take_prover(&mut self) -> Result<Prover, EngineError> {
        let Options { hash_bytes, cpu, .. } = self.options;
        let refusal = |error| EngineError::Table(hash_bytes / Options::MEGABYTE, error);
        self.prover.take().map_or_else(|| Prover::new(hash_bytes, cpu).map_err(refusal), Ok)
    }

    /// Looks for a mate within `moves`, for either side. With no memory for the prover, the ordinary search must do.
    pub(super) fn find_mate(
        &mut self,
        request: &Request<'_>,
        moves: u32,
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Report {
        let Ok(mut prover) = self.take_prover() else { return self.deepen(request, 0, observer) };
        let Request { game, limits, control, .. } = *request;
        let moves = moves.min(limits.depth.unwrap_or(u32::MAX).div_ceil(2)).min(MAX_MATE_MOVES.into()) as u8;
        let budget = Budget::new(limits, self.options.move_overhead, &self.options.params);
        let time = budget.soft.into_iter().chain(budget.hard).min();
        let must_stop =
            || control.is_stopped() || time.zip(control.time_used()).is_some_and(|(time, used)| used >= time);
        let mut hunt = prover.hunt(terms_of_play(game, &limits.moves, moves), &must_stop);
        let report = self.take_turns(request, &mut hunt, moves, &must_stop, observer);
        self.prover = Some(prover);
        report
    }

    /// Gives ever longer turns to the ordinary search, to our mate and to the opponent's, as any of them may be hard.
    fn take_turns(
        &mut self,
        request: &Request<'_>,
        hunt: &mut Hunt<'_>,
        moves: u8,
        must_stop: &dyn Fn() -> bool,
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Report {
        let node_limit = request.limits.nodes.unwrap_or(u64::MAX);
        let mut attempts = vec![(Side::Attacker, 1), (Side::Defender, BEING_MATED_SHARE)];
        let mut round_nodes = FIRST_ROUND_NODES;
        let mut best: Option<Report> = None;
        loop {
            let turn = if attempts.is_empty() { SHORT_SEARCH_NODES } else { round_nodes / ORDINARY_SHARE };
            let limits = Limits { nodes: Some(node_limit.min(hunt.nodes + turn)), ..request.limits.clone() };
            let latest = self.deepen(&Request { limits: &limits, ..*request }, hunt.nodes, &mut |_| {});
            hunt.nodes = latest.nodes;
            let is_found = is_mate_within(&latest, moves);
            // A turn that was cut short knows less than the one before.
            let report = best.filter(|best| !is_found && best.lines[0].depth > latest.lines[0].depth).unwrap_or(latest);
            if is_found || attempts.is_empty() {
                return Report { nodes: hunt.nodes, elapsed: request.started.elapsed(), ..report };
            }
            observer(Event::Report(&report));
            for (side, share) in std::mem::take(&mut attempts) {
                hunt.node_limit = node_limit.min(hunt.nodes + round_nodes / share);
                match prove(hunt, request.game.position(), Goal { side, moves, is_root: true }) {
                    Ok(Some(mate)) => return self.report(request, &[mate], hunt.nodes),
                    Ok(None) => {}
                    Err(Interrupted) => attempts.push((side, share)),
                }
            }
            if must_stop() || hunt.nodes >= node_limit {
                return Report { nodes: hunt.nodes, elapsed: request.started.elapsed(), ..report };
            }
            round_nodes = round_nodes.saturating_mul(2).min(1 << 40);
            best = Some(report);
        }
    }
}

fn is_mate_within(report: &Report, moves: u8) -> bool {
    let line = &report.lines[0];
    line.bound == Bound::Exact && matches!(line.verdict, Verdict::Mate(found) if found.unsigned_abs() <= moves.into())
}

/// In a game, unlike in a problem, the defender can claim draws.
fn terms_of_play(game: &Game, first_moves: &[Move], moves: u8) -> Terms {
    let position = game.position();
    Terms {
        kind: Kind::Direct,
        first_moves: first_moves.iter().copied().filter(|&mv| position.is_legal(mv)).collect(),
        drawn: game.repeated_keys().collect(),
        minds_clock: position.plies_to_fifty_moves() <= 2 * u32::from(moves),
    }
}

fn prove(hunt: &mut Hunt<'_>, position: &Position, goal: Goal) -> Searched<Option<Variation>> {
    let Some(moves) = hunt.decide(position, goal)? else { return Ok(None) };
    // Reading off the line takes next to no nodes, and must not be lost to the end of a turn.
    hunt.node_limit = u64::MAX;
    let moves = hunt.main_line(position, Goal { moves, ..goal })?;
    let score = if goal.side == Side::Attacker { Score::mating_at(moves.len()) } else { Score::mated_at(moves.len()) };
    Ok(Some(Variation {
        score,
        bound: Bound::Exact,
        depth: moves.len() as u32,
        deepest_ply: moves.len() as u32,
        moves,
    }))
}
