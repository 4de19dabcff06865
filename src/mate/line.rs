//! The main line of a proved mate.

use std::cmp::Reverse;

use fearless_simd::dispatch;

use super::expansion::Child;
use super::table::Knowledge;
use super::{Goal, Hunt, Side};
use crate::chess::{Move, Position};
use crate::interrupted::Searched;

impl Hunt<'_> {
    /// The longest resistance within the proof of a direct mate. Where the defender begins, there is a line for each
    /// of up to `wanted` first moves, longest first, and no other defence lasts longer.
    pub fn main_lines(&mut self, position: &Position, goal: Goal, wanted: usize) -> Searched<Vec<Vec<Move>>> {
        let (mut proofs, mut lines) = (self.proved_moves(position, goal)?, Vec::<Vec<Move>>::new());
        proofs.sort_by_key(|&(_, moves)| Reverse(moves));
        for (mv, moves) in proofs {
            // A proof may have been shortened since its length was noted, so a later one can turn out longer.
            if lines.get(wanted - 1).is_some_and(|line| (line.len() - 1).div_ceil(2) >= moves.into()) {
                break;
            }
            let line = [vec![mv], self.main_line(&position.after(mv), Goal { moves, ..goal.next() })?].concat();
            lines.insert(lines.partition_point(|other| other.len() >= line.len()), line);
        }
        lines.truncate(wanted);
        Ok(lines)
    }

    fn main_line(&mut self, position: &Position, goal: Goal) -> Searched<Vec<Move>> {
        if !position.can_move() {
            return Ok(Vec::new());
        }
        self.check_limits()?;
        let line = self.main_lines(position, goal, 1)?.pop().expect("a proved goal has a proved move");
        // Noting the true length keeps each transposition from being followed again.
        self.table.put(self.key(position, goal), goal.moves, Knowledge::Proved(line.len().div_ceil(2) as u8), 0);
        Ok(line)
    }

    /// The attacker's quickest known move, or all of the defender's, each with the moves that are still needed.
    fn proved_moves(&mut self, position: &Position, goal: Goal) -> Searched<Vec<(Move, u8)>> {
        let known = |child: &Child| if let Knowledge::Proved(moves) = child.knowledge { Some(moves) } else { None };
        let mut children = self.children_of(position, goal);
        // The table may have lost a part of the proof.
        if goal.side == Side::Attacker && children.iter().all(|child| known(child).is_none()) {
            self.decide(position, goal)?;
            children = self.children_of(position, goal);
        }
        children.sort_by_key(|child| known(child).unwrap_or(u8::MAX));
        let mut proofs = Vec::new();
        for child in children {
            let moves = match known(&child) {
                Some(moves) => Some(moves),
                None => self.decide(&position.after(child.mv), goal.next())?,
            };
            proofs.extend(moves.map(|moves| (child.mv, moves)));
            if goal.side == Side::Attacker && !proofs.is_empty() {
                break;
            }
        }
        Ok(proofs)
    }

    fn children_of(&mut self, position: &Position, goal: Goal) -> Vec<Child> {
        dispatch!(self.cpu.token(), simd => self.expand(simd, position, goal));
        std::mem::take(&mut self.children)
    }
}
