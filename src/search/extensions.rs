//! How much more depth the table's move deserves, where it seems to be the only good one.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Simd;

use super::node::Node;
use super::state::Search;
use super::table::Finding;
use super::window::Window;
use crate::chess::Move;
use crate::eval::{Bound, Score};
use crate::interrupted::Searched;

impl<S: Simd> Search<'_, S> {
    /// The plies to add to the table's move, or a score that ends the node.
    #[inline(always)]
    pub fn extension<const PV: bool>(&mut self, node: &Node<'_>, mv: Move) -> Searched<ControlFlow<Score, i32>> {
        let Some(Finding { score, bound, depth }) = node.entry.finding else { return Ok(Continue(0)) };
        if bound == Bound::Upper || score.is_decisive() || node.ply as i32 >= 2 * self.root_depth {
            Ok(Continue(0))
        } else if node.depth < self.params.singular_depth() {
            Ok(Continue((bound == Bound::Lower && self.needs_a_rescue(node)).into()))
        } else if depth < node.depth - self.params.singular_entry_shortfall() {
            Ok(Continue(0))
        } else {
            self.singular_extension::<PV>(node, mv, score)
        }
    }

    /// Whether a node should fail high although it looks bad. A move that manages that is probably the only one.
    #[inline(always)]
    fn needs_a_rescue(&self, node: &Node<'_>) -> bool {
        let margin = self.params.margin(self.params.shallow_extension_margin());
        node.expects_cutoff && node.falls_short(node.window.alpha, margin)
    }

    /// Searches the other moves. It extends if none comes near `table_score`, and ends the node if one beats beta too.
    #[inline(always)]
    fn singular_extension<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
        table_score: Score,
    ) -> Searched<ControlFlow<Score, i32>> {
        let (Node { position, ply, depth, window, .. }, params) = (*node, self.params);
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
