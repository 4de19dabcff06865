//! How much more depth the table's move deserves, where it seems to be the only good one.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Simd;

use super::node::Node;
use super::state::{Search, Searched};
use super::table::{Bound, Finding};
use super::window::Window;
use crate::chess::Move;
use crate::eval::Score;

impl<S: Simd> Search<'_, S> {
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
