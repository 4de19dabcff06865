//! The main line of a proved mate.

use fearless_simd::dispatch;

use super::table::Knowledge;
use super::{Goal, Hunt, Side};
use crate::chess::{Move, Position};
use crate::search::Searched;

impl Hunt<'_> {
    /// The longest resistance within the proof of a direct mate. No defence lasts longer than this line.
    pub fn main_line(&mut self, position: &Position, goal: Goal) -> Searched<Vec<Move>> {
        if !position.can_move() {
            return Ok(Vec::new());
        }
        let mut proofs = self.proved_moves(position, goal)?;
        loop {
            let longest = proofs.iter_mut().max_by_key(|(_, moves)| *moves);
            let (mv, moves) = longest.expect("a proved goal has a proved move");
            let mut line = self.main_line(&position.after(*mv), Goal { moves: *moves, ..goal.next() })?;
            // The proof may have been shortened since its length was noted. Then another defence may be the longest.
            let actual = line.len().div_ceil(2) as u8;
            if std::mem::replace(moves, actual) == actual || goal.side == Side::Attacker {
                line.insert(0, *mv);
                return Ok(line);
            }
        }
    }

    /// The attacker's quickest known move, or all of the defender's, each with the moves that are still needed.
    fn proved_moves(&mut self, position: &Position, goal: Goal) -> Searched<Vec<(Move, u8)>> {
        dispatch!(self.cpu.token(), simd => self.expand(simd, position, goal));
        let mut children = std::mem::take(&mut self.children);
        let known = |knowledge| if let Knowledge::Proved(moves) = knowledge { Some(moves) } else { None };
        children.sort_by_key(|child| known(child.knowledge).unwrap_or(u8::MAX));
        let mut proofs = Vec::new();
        for child in children {
            // The table may have lost a part of the proof.
            let moves = match known(child.knowledge) {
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
}
