//! How much less, or more, than the nominal depth a node or a move deserves.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Simd;

use super::moves::Candidate;
use super::node::{Node, Window};
use super::table::{Bound, Finding};
use super::worker::{Search, Searched};
use crate::chess::Move;
use crate::eval::Score;

/// Reductions are summed in fractions of a ply and rounded once.
const PLY: i32 = 1024;

/// 64 times the natural logarithm, from the integers alone, so that every machine searches the same tree.
static LOGARITHM: [i32; 256] = {
    let (mut table, mut sum, mut n) = ([0; 256], 0, 2);
    while n < 256 {
        // ln n - ln (n - 1) is very nearly 1 / (n - 1/2).
        sum += (2 << 20) / (2 * n - 1);
        table[n] = (sum >> 14) as i32;
        n += 1;
    }
    table
};

impl<S: Simd> Search<'_, S> {
    /// The reduction that depth, lateness and history alone ask for, in fractions of a ply.
    #[inline(always)]
    fn base_reduction(&self, node: &Node<'_>, candidate: &Candidate) -> i32 {
        let params = &self.params;
        let logarithm = |n: i32| LOGARITHM[(n as usize).min(255)];
        let lateness = logarithm(node.depth) * logarithm(candidate.number) * params.reduction_slope() / (64 * 64);
        lateness
            + if candidate.is_noisy {
                params.reduction_noisy_base() - PLY * candidate.merit / params.reduction_noisy_history()
            } else {
                params.reduction_quiet_base() - PLY * candidate.merit / params.reduction_quiet_history()
            }
    }

    /// The plies by which a move would probably be reduced, known before it is played.
    #[inline(always)]
    pub fn expected_reduction(&self, node: &Node<'_>, candidate: &Candidate) -> i32 {
        self.base_reduction(node, candidate) / PLY
    }

    /// The plies by which to reduce a late move.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &self,
        node: &Node<'_>,
        candidate: &Candidate,
        alpha: Score,
        gives_check: bool,
    ) -> i32 {
        let params = &self.params;
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let has_noisy_table_move = node.entry.best_move.is_some_and(|mv| node.position.is_noisy(mv));
        let has_deep_entry = node.entry.finding.is_some_and(|found| found.depth >= node.depth);
        // A large correction marks a position that the evaluation does not understand.
        let uncertainty = node.standing.map_or(0, |standing| standing.correction.abs());
        let sum = self.base_reduction(node, candidate)
            + when(node.expects_cutoff, params.reduction_cut_node())
            + when(node.expects_cutoff && node.entry.best_move.is_none(), params.reduction_blind_cut_node())
            + when(PV && alpha > node.window.alpha, params.reduction_after_raise())
            + when(!node.improving, params.reduction_not_improving())
            + when(has_noisy_table_move && !candidate.is_noisy, params.reduction_noisy_table_move())
            + when(self.stack[node.ply + 1].cutoffs > params.many_cutoffs(), params.reduction_many_cutoffs())
            - when(PV, params.reduction_pv())
            - when(node.was_pv, params.reduction_former_pv())
            - when(node.was_pv && has_deep_entry, params.reduction_deep_entry())
            - when(gives_check, params.reduction_check())
            - PLY * uncertainty / params.margin(params.reduction_correction_per_ply());
        sum / PLY
    }

    /// The change of depth for searching again a reduced move that scored `score` against the `best` so far.
    #[inline(always)]
    pub fn second_look(&self, depth: i32, score: Score, best: Score) -> i32 {
        let params = &self.params;
        i32::from(score > best + params.margin(params.deeper_margin() + depth))
            - i32::from(score < best + params.margin(params.shallower_margin()))
    }

    /// With both static scores known, learns what the last move did and second-guesses its reduction.
    #[inline(always)]
    pub fn review_last_move(&mut self, node: &mut Node<'_>) {
        let (parent, params) = (*self.stack.before(node.ply, 1), &self.params);
        let (Some(now), Some(before), None) = (node.standing, parent.evaluation, node.excluded) else { return };
        let our_gain = now.corrected - -before;
        if parent.reduction >= params.hindsight_extension_plies() && our_gain < 0 {
            node.depth += 1;
        } else if parent.reduction >= params.hindsight_reduction_plies()
            && node.depth >= 2
            && our_gain > params.margin(params.hindsight_margin())
        {
            node.depth -= 1;
        }
        if let Some(key) = parent.quiet {
            let limit = params.evaluation_swing_limit();
            self.history.reward_butterfly(key, (-our_gain * params.evaluation_swing_weight()).clamp(-limit, limit));
        }
    }

    /// A node that matters but has no move in the table is badly ordered: a cheaper search will leave one there.
    #[inline(always)]
    pub fn reduce_without_table_move<const PV: bool>(&self, node: &mut Node<'_>) {
        if (PV || node.expects_cutoff)
            && node.entry.best_move.is_none()
            && node.depth >= self.params.iterative_reduction_depth()
        {
            node.depth -= 1;
        }
    }

    /// The plies to add to the table's move if no other comes near it, or a score if others beat beta as well.
    #[inline(always)]
    pub fn singular_extension<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
    ) -> Searched<ControlFlow<Score, i32>> {
        let (Node { position, ply, depth, window, .. }, params) = (*node, self.params);
        let Some(Finding { score: table_score, bound, depth: table_depth }) = node.entry.finding else {
            return Ok(Continue(0));
        };
        if bound == Bound::Upper || table_score.is_decisive() || ply as i32 >= 2 * self.root_depth {
            return Ok(Continue(0));
        }
        if depth < params.singular_depth() {
            // Too shallow to be worth a search. A move that holds a position that looks bad is probably the only one.
            let margin = params.margin(params.shallow_extension_margin());
            let looks_bad = node.standing.is_some_and(|now| now.corrected + margin <= window.alpha);
            return Ok(Continue((looks_bad && bound == Bound::Lower && node.expects_cutoff).into()));
        }
        if table_depth < depth - params.singular_entry_shortfall() {
            return Ok(Continue(0));
        }
        let margin = params.margin(depth * params.singular_slope_percent()) / 100;
        let bar = (table_score - (margin << i32::from(node.was_pv && !PV))).clamp_to_evaluation();
        let mut without_it = Node::new(position, ply, (depth - 1) / 2, Window::below(bar), node.expects_cutoff);
        without_it.excluded = Some(mv);
        let rival = self.search_node::<false>(self.simd, &mut without_it)?;

        Ok(if rival < bar {
            let may_multiply =
                !PV && self.stack.before(ply, 1).multiple_extensions < params.multiple_extensions_per_line();
            let leads_by = |margin| may_multiply && rival < bar - params.margin(margin);
            let is_triple = leads_by(params.triple_extension_margin()) && !position.is_noisy(mv);
            Continue(1 + i32::from(leads_by(params.double_extension_margin())) + i32::from(is_triple))
        } else if !PV && rival >= window.beta && !rival.is_decisive() {
            Break(rival)
        } else if table_score >= window.beta || node.expects_cutoff {
            Continue(-2)
        } else {
            Continue(0)
        })
    }
}

#[test]
fn the_logarithms_are_near_the_true_ones() {
    for (n, &logarithm) in LOGARITHM.iter().enumerate().skip(1) {
        assert!((f64::from(logarithm) / 64.0 - (n as f64).ln()).abs() < 0.06, "ln {n}");
    }
}
