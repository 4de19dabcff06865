//! What a node is worth before any of its moves is searched.

use fearless_simd::Simd;

use super::Node;
use crate::eval::{Evaluation, Score};
use crate::search::aids::fortress::without_progress;
use crate::search::selectivity::zugzwang::has_desperado;
use crate::search::state::Search;
use crate::search::table::{Entry, SearchResult};

/// The half-move clock at which damping would leave nothing of an evaluation.
const DAMPING_SPAN: i32 = 200;
/// What a deficit is divided by while a desperado checks. Endless checks are long to prove and an escape is short, so the
/// side ahead has to show one.
const DESPERADO_DIVISOR: i32 = 8;

/// A node's static score at each stage of refinement.
#[derive(Clone, Copy)]
pub struct StaticEval {
    /// As the evaluator gave it.
    pub raw: Score,
    /// What correction history added.
    pub bias: i32,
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

    /// A large bias marks a position that the evaluation does not understand.
    #[inline(always)]
    pub fn bias_size(&self) -> i32 {
        self.eval.map_or(0, |now| now.bias.abs())
    }

    /// Whether the static score cannot beat `alpha` even with `margin` added. In check there is none to go by.
    #[inline(always)]
    pub fn falls_short(&self, alpha: Score, margin: i32) -> bool {
        self.eval.is_some_and(|now| now.corrected + margin <= alpha)
    }
}

impl<S: Simd> Search<'_, S> {
    /// Gives the node its static score, unless it is in check, and leaves the raw one in the table.
    #[inline(always)]
    pub fn evaluate_and_cache(&mut self, node: &mut Node<'_>) {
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
        let (bias, corrected) = match self.evaluation {
            Evaluation::Material => (0, raw),
            Evaluation::Full if has_desperado(position) && raw < Score::DRAW => (0, Score(raw.0 / DESPERADO_DIVISOR)),
            Evaluation::Full => {
                let sum = self.correction_history.bias(position, &self.stack.recent_moves(node.ply));
                let bias = sum / self.params.bias_divisor();
                let clock = (position.halfmove_clock().min(100)) as i32;
                (bias, Score(raw.0 * (DAMPING_SPAN - clock) / DAMPING_SPAN + bias).clamp_to_evaluation())
            }
        };
        let corrected = self.awaits_progress(node).map_or(corrected, |bar| without_progress(corrected, bar));
        let estimate = match node.entry.result {
            Some(SearchResult { score, bound, .. }) if !score.is_decisive() && bound.settles(score, corrected) => score,
            _ => corrected,
        };
        self.stack[node.ply].evaluation = Some(corrected);
        node.eval = Some(StaticEval { raw, bias, corrected, estimate });
    }

    /// What the last move has done to our static score, if that is known on both sides of it.
    #[inline(always)]
    pub fn eval_swing(&self, node: &Node<'_>) -> Option<i32> {
        let before = self.stack.before(node.ply, 1).evaluation.filter(|_| node.excluded.is_none())?;
        Some(node.eval?.corrected - -before)
    }

    /// Tells the node how much it is improving.
    #[inline(always)]
    pub fn set_improvement(&self, node: &mut Node<'_>) {
        let earlier = self.stack.before(node.ply, 2).evaluation.or(self.stack.before(node.ply, 4).evaluation);
        let (Some(now), limit) = (node.eval, self.params.improvement_limit()) else { return };
        node.improvement = earlier.map_or(1, |earlier| (now.corrected - earlier).clamp(-limit, limit));
    }
}
