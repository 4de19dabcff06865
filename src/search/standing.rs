//! What a node is worth before any of its moves is searched.

use fearless_simd::Simd;

use super::fortress::without_progress;
use super::node::Node;
use super::state::Search;
use super::table::{Entry, Finding};
use crate::eval::{Evaluation, Score};

/// The half-move clock at which damping would leave nothing of an evaluation.
const DAMPING_SPAN: i32 = 200;

/// A node's static score at each stage of refinement.
#[derive(Clone, Copy)]
pub struct Standing {
    /// As the evaluator gave it.
    pub raw: Score,
    /// What correction history added.
    pub correction: i32,
    /// Damped and corrected.
    pub corrected: Score,
    /// The same, or the table's score where that says more.
    pub estimate: Score,
}

impl Node<'_> {
    #[inline(always)]
    pub fn is_improving(&self) -> bool {
        self.improvement > 0
    }

    /// A large correction marks a position that the evaluation does not understand.
    #[inline(always)]
    pub fn uncertainty(&self) -> i32 {
        self.standing.map_or(0, |now| now.correction.abs())
    }
    /// Whether the static score cannot beat `alpha` even with `margin` added. In check there is none to go by.
    #[inline(always)]
    pub fn falls_short(&self, alpha: Score, margin: i32) -> bool {
        self.standing.is_some_and(|now| now.corrected + margin <= alpha)
    }
}

impl<S: Simd> Search<'_, S> {
    /// Gives the node its static score, unless it is in check.
    #[inline(always)]
    pub fn assess(&mut self, node: &mut Node<'_>) {
        let position = node.position;
        if position.in_check() {
            self.stack[node.ply].evaluation = None;
            return;
        }
        let raw = if let Some(raw) = node.entry.evaluation {
            raw
        } else {
            let raw = self.evaluator.evaluate(self.simd, position);
            self.table.store(
                self.table_salt,
                position,
                node.ply,
                Entry { evaluation: Some(raw), was_pv: node.was_pv, ..node.entry },
            );
            raw
        };
        let (correction, corrected) = match self.evaluation {
            Evaluation::Material => (0, raw),
            Evaluation::Full => {
                let bias = self.corrections.bias(position, &self.stack.recent_moves(node.ply));
                let correction = bias / self.params.correction_divisor();
                let clock = (position.halfmove_clock().min(100)) as i32;
                (correction, Score(raw.0 * (DAMPING_SPAN - clock) / DAMPING_SPAN + correction).clamp_to_evaluation())
            }
        };
        let corrected = self.awaits_progress(node).map_or(corrected, |bar| without_progress(corrected, bar));
        let estimate = match node.entry.finding {
            Some(Finding { score, bound, .. }) if !score.is_decisive() && bound.settles(score, corrected) => score,
            _ => corrected,
        };
        self.stack[node.ply].evaluation = Some(corrected);
        node.standing = Some(Standing { raw, correction, corrected, estimate });
    }

    /// Tells the node how much it is improving.
    #[inline(always)]
    pub fn note_trend(&self, node: &mut Node<'_>) {
        let earlier = self.stack.before(node.ply, 2).evaluation.or(self.stack.before(node.ply, 4).evaluation);
        let (Some(now), limit) = (node.standing, self.params.improvement_limit()) else { return };
        node.improvement = earlier.map_or(1, |earlier| (now.corrected - earlier).clamp(-limit, limit));
    }
}
