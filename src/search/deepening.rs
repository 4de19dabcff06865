//! Iterative deepening: several lines at once, what to keep of each iteration, and the decision to stop.

use fearless_simd::Simd;

use super::MAX_DEPTH;
use super::clock::Difficulty;
use super::root::{Observer, Progress, RootMove, Variation};
use super::state::{Interrupted, Search};
use super::table::Bound;
use crate::eval::Score;

/// Before this depth the signs of difficulty are noise. A forced move gets no more, on the clock.
const SETTLED_DEPTH: i32 = 5;
/// On the clock, a mate is played once the depth exceeds twice its plies by this much.
const MATE_CONFIRMATION_DEPTH: i32 = 4;

/// How the best line has fared over the iterations.
#[derive(Default)]
struct Trend {
    stable_iterations: u32,
    /// The best scores so far, the last move's first.
    scores: Vec<Score>,
}

impl<S: Simd> Search<'_, S> {
    /// Searches ever deeper until a limit is reached, and returns the best lines.
    pub fn deepen(mut self, last_score: Option<Score>, mut observer: Observer<'_>) -> Vec<Variation> {
        let (mut moves, mut lines) = self.list_root_moves(self.simd);
        let wanted = self.task.lines.clamp(1, moves.len());
        let mut trend = Trend { scores: Vec::from_iter(last_score), ..Trend::default() };

        for depth in 1..=self.task.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            (self.root_depth, self.deepest_ply) = (depth as i32, 0);
            let iteration =
                (0..wanted).try_for_each(|done| self.aspirate(top_tier(&mut moves[done..]), done, &mut observer));
            if let Err(Interrupted) = iteration {
                salvage(&moves, depth, &mut lines);
                break;
            }
            moves[..wanted].sort_by_key(RootMove::rank);
            let found: Vec<_> = moves[..wanted].iter().filter_map(|root| root.line.clone()).collect();
            let is_stable = found[0].moves[0] == lines[0].moves[0];
            trend.stable_iterations = if is_stable { trend.stable_iterations + 1 } else { 0 };
            if wanted == 1 && forgets_mate(&lines[0], &found[0]) {
                lines[0].depth = depth;
            } else {
                lines = found;
            }
            trend.scores.push(lines[0].score);
            self.publish_nodes();
            if let Some(observer) = &mut observer {
                observer(Progress::Lines(&lines));
            }
            if self.is_satisfied(top_tier(&mut moves), &trend) {
                break;
            }
        }
        self.publish_nodes();
        lines
    }

    /// Whether another iteration is not wanted, or not worth its time.
    fn is_satisfied(&mut self, moves: &[RootMove], trend: &Trend) -> bool {
        let score = *trend.scores.last().expect("an iteration has finished");
        if self.task.limits.mate.zip(score.moves_to_mate()).is_some_and(|(most, found)| found.unsigned_abs() <= most) {
            return true;
        }
        let Some(soft) = self.budget.soft else { return false };
        let is_settled = self.root_depth >= SETTLED_DEPTH;
        let is_clear = moves.len() == 1 && is_settled
            || score.plies_to_mate().is_some_and(|plies| self.root_depth >= 2 * plies as i32 + MATE_CONFIRMATION_DEPTH);
        let earlier = trend.scores[trend.scores.len().saturating_sub(4)];
        let difficulty = Difficulty {
            best_move_effort: moves[0].nodes as f64 / self.nodes.max(1) as f64,
            stable_iterations: trend.stable_iterations,
            score_drop: ((earlier - score) + (trend.scores[0] - score)) / 2,
        };
        let factor = if is_settled { difficulty.time_factor(&self.params) } else { 1.0 };
        // Thinking on the opponent's time counts as thinking.
        let thought = self.task.started.elapsed().max(self.task.control.time_used().unwrap_or_default());
        let is_enough = is_clear || thought.as_secs_f64() >= soft.as_secs_f64() * factor;
        let is_pondering = self.task.control.time_used().is_none();
        self.has_pondered_enough = is_enough && is_pondering;
        is_enough && !is_pondering
    }
}

/// The first of some sorted moves, and all that the tablebases rank as high.
fn top_tier(moves: &mut [RootMove]) -> &mut [RootMove] {
    let count = moves.iter().take_while(|root| root.tier == moves[0].tier).count();
    &mut moves[..count]
}

/// Pruning can hide a mate that a shallower iteration proved. The proof still stands.
fn forgets_mate(earlier: &Variation, later: &Variation) -> bool {
    earlier.score.is_win() && later.score < earlier.score
}

/// Takes over what a broken-off iteration has shown about the best move. A loss is not shown until all moves have lost.
fn salvage(moves: &[RootMove], depth: u32, lines: &mut Vec<Variation>) {
    if let ([earlier], Some(later)) = (&lines[..], &moves[0].line)
        && later.depth == depth
        && !later.score.is_loss()
        && !forgets_mate(earlier, later)
        && (later.bound == Bound::Exact || later.moves[0] != earlier.moves[0])
    {
        *lines = vec![later.clone()];
    }
}
