//! Iterative deepening: aspiration windows, several lines at once, and the decision to stop.

use std::cmp::Reverse;
use std::time::Duration;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::MAX_DEPTH;
use super::clock::Difficulty;
use super::node::{Best, Node, Window};
use super::picker::{Picker, Wanted};
use super::table::Bound;
use super::worker::{Interrupted, Search, Searched};
use crate::chess::Move;
use crate::eval::Score;

/// Only a search that has run this long says which move it is on.
const ANNOUNCE_MOVES_AFTER: Duration = Duration::from_secs(3);
/// Before this depth the signs of difficulty are noise. A forced move gets no more, on the clock.
const SETTLED_DEPTH: i32 = 5;
/// On the clock, a mate is played once the depth exceeds twice its plies by this much.
const MATE_CONFIRMATION_DEPTH: i32 = 4;

/// A line of play from the root, and its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// Never empty.
    pub moves: Vec<Move>,
    pub score: Score,
    pub bound: Bound,
    /// The iteration that found it.
    pub depth: u32,
    pub deepest_ply: u32,
}

/// News from a running search.
pub enum Progress<'a> {
    /// The best lines so far, best first.
    Lines(&'a [Variation]),
    /// The root move that an iteration has turned to, and its place from 1.
    Searching { depth: u32, mv: Move, number: u32 },
}

type Observer<'a> = Option<&'a mut dyn FnMut(Progress<'_>)>;

struct RootMove {
    mv: Move,
    /// Its rank by the tablebases, which no score outweighs.
    tier: i32,
    /// What its latest search proved; none if that failed low.
    line: Option<Variation>,
    /// A running average of its scores, which centres the aspiration window.
    average: Option<Score>,
    nodes: u64,
}

impl RootMove {
    fn rank(&self) -> Reverse<(i32, Option<Score>)> {
        Reverse((self.tier, self.line.as_ref().map(|line| line.score)))
    }
}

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
            // A move that took long to refute is the likeliest to take over.
            moves[wanted..].sort_by_key(|root| Reverse((root.tier, root.nodes)));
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

    /// The moves to choose from, in the picker's order, and a line to fall back on if there is no time at all.
    #[simd]
    fn list_root_moves(&mut self, simd: S) -> (Vec<RootMove>, Vec<Variation>) {
        let position = self.task.game.position();
        let mut picker = Picker::new(self.table.probe(position, 0).best_move, Wanted::All);
        let (allowed, ranking) = (self.task.limits.allowed_moves(position), &self.task.ranking);
        let mut moves: Vec<_> = std::iter::from_fn(|| picker.next(self, position, 0))
            .filter(|mv| allowed.contains(mv))
            .map(|mv| RootMove {
                mv,
                tier: ranking.of(mv).map_or(0, |ranked| ranked.rank),
                line: None,
                average: None,
                nodes: 0,
            })
            .collect();
        moves.sort_by_key(RootMove::rank);
        let score = self.evaluator.evaluate(simd, position);
        let fallback = Variation { moves: vec![moves[0].mv], score, bound: Bound::Exact, depth: 0, deepest_ply: 0 };
        (moves, vec![fallback])
    }

    /// Brings the best of `moves` to their front, with an exact score. `done` better moves have been set aside.
    fn aspirate(&mut self, moves: &mut [RootMove], done: usize, observer: &mut Observer<'_>) -> Searched<()> {
        let params = self.params;
        let mut window = Window { alpha: -Score::INFINITE, beta: Score::INFINITE };
        let mut step = params.margin(params.aspiration_window());
        if let Some(centre) = moves[0].average.filter(|_| self.root_depth >= params.aspiration_depth()) {
            step += if centre.is_decisive() { 0 } else { centre.0 * centre.0 / params.aspiration_square_divisor() };
            window = Window { alpha: window.alpha.max(centre - step), beta: window.beta.min(centre + step) };
        }
        let mut fail_highs = 0;
        loop {
            let depth = (self.root_depth - fail_highs).max(1);
            let result = self.search_root(self.simd, moves, done, depth, window, observer);
            moves.sort_by_key(RootMove::rank);
            let score = result?;
            match Bound::of(score, window.alpha, window.beta) {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    window.beta = Score((window.alpha.0 + window.beta.0) / 2).max(window.alpha + 1);
                    window.alpha = (score - step).max(-Score::INFINITE);
                    fail_highs = 0;
                }
                Bound::Lower => {
                    window.beta = (score + step).min(Score::INFINITE);
                    fail_highs = if score.is_decisive() { 1 } else { fail_highs + 1 };
                }
            }
            step = (step + 1 + step * params.aspiration_growth_percent() / 100).min(Score::INFINITE.0);
        }
    }

    #[simd]
    fn search_root(
        &mut self,
        _simd: S,
        moves: &mut [RootMove],
        done: usize,
        depth: i32,
        mut window: Window,
        observer: &mut Observer<'_>,
    ) -> Searched {
        let mut node = Node::new(self.task.game.position(), 0, depth, window, false);
        (node.entry, node.was_pv, node.improving) = (self.table.probe(node.position, 0), true, true);
        self.assess(&mut node);
        self.stack[2].cutoffs = 0;
        let announces = self.task.started.elapsed() > ANNOUNCE_MOVES_AFTER;
        let mut best = Best { score: -Score::INFINITE, mv: None };
        moves[1..].iter_mut().for_each(|root| root.line = None);

        for (root, number) in moves.iter_mut().zip(1..) {
            if announces && let Some(observer) = observer {
                observer(Progress::Searching {
                    depth: self.root_depth as u32,
                    mv: root.mv,
                    number: done as u32 + number,
                });
            }
            let (candidate, nodes_before) = (self.candidate(node.position, 0, root.mv, number as i32), self.nodes);
            let score = self.search_move::<true>(&node, &candidate, 0, window, best.score)?;
            root.nodes += self.nodes - nodes_before;
            root.line = (score > window.alpha).then(|| self.variation(root.mv, score, window));
            if number == 1 || score > window.alpha {
                let average = root.average.filter(|average| !average.is_decisive());
                root.average = Some(average.map_or(score, |average| score.halfway_to(average)));
            }
            best.score = best.score.max(score);
            if score > window.alpha {
                (best.mv, window.alpha) = (Some(root.mv), score);
            }
            if score >= window.beta {
                break;
            }
        }
        // The best of only some moves is not the position's value.
        if done == 0 && self.task.limits.moves.is_empty() && self.task.ranking.moves.is_empty() {
            self.store(&node, best, depth);
        }
        Ok(best.score)
    }

    fn variation(&mut self, mv: Move, score: Score, window: Window) -> Variation {
        self.principal.extend(0, mv);
        Variation {
            moves: self.principal.at_root().to_vec(),
            score,
            bound: Bound::of(score, window.alpha, window.beta),
            depth: self.root_depth as u32,
            deepest_ply: self.deepest_ply as u32,
        }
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
