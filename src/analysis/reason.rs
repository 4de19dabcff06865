//! Why a move is bad, where the search's own lines show it.

use std::fmt;

use crate::chess::{Move, Position, Role};
use crate::{Bound, Line, Verdict};

/// A loss must show within this many plies to be a move's doing, and still stand at the end of the line.
const TACTICAL_PLIES: usize = 6;

/// What a bad move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The opponent can now mate in this many moves.
    AllowsMate(u32),
    /// There was a mate in this many moves, and now there is none.
    MissesMate(u32),
    /// It loses a man for at most a pawn, or the queen for less than she is worth.
    Loses(Role),
    /// It loses a rook for a minor piece.
    LosesExchange,
    /// It loses this many pawns' worth in some other way.
    LosesMaterial(u32),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AllowsMate(moves) => write!(f, "Allows mate in {moves}"),
            Self::MissesMate(moves) => write!(f, "Misses mate in {moves}"),
            Self::Loses(Role::Queen) => f.write_str("Loses the queen"),
            Self::Loses(role) => write!(f, "Loses a {}", role.name()),
            Self::LosesExchange => f.write_str("Loses the exchange"),
            Self::LosesMaterial(pawns) => write!(f, "Loses {pawns} points of material"),
        }
    }
}

fn proved_mate(line: &Line) -> Option<i32> {
    match line.verdict {
        Verdict::Mate(moves) if line.bound == Bound::Exact => Some(moves),
        _ => None,
    }
}

impl Reason {
    /// Why `mv` is worse than `best`, given the opponent's best `reply` to it.
    pub(super) fn find(position: &Position, mv: Move, best: &Line, reply: &Line) -> Option<Self> {
        match (proved_mate(best), proved_mate(reply)) {
            (_, Some(moves @ 1..)) => return Some(Self::AllowsMate(moves.unsigned_abs())),
            (Some(moves @ 1..), None) => return Some(Self::MissesMate(moves.unsigned_abs())),
            _ => {}
        }
        let played = [&[mv], &reply.moves[..]].concat();
        let (loss, change) =
            (-lasting_gain(position, &played), material_change(position, quiet_start(position, &played)));
        // A pawn may come back later. What the best line loses as well is not this move's fault.
        if loss <= 0 || loss + 1 < -worth(&change) || loss <= -lasting_gain(position, &best.moves) {
            return None;
        }
        let officers: Vec<_> = change.iter().copied().filter(|&(role, _)| role != Role::Pawn).collect();
        Some(match officers[..] {
            [] if loss == 1 => Self::Loses(Role::Pawn),
            [(role, -1)] if loss >= role.value() - 1 => Self::Loses(role),
            [(Role::Knight | Role::Bishop, 1), (Role::Rook, -1)] => Self::LosesExchange,
            [.., (Role::Queen, -1)] => Self::Loses(Role::Queen),
            _ if loss > 1 => Self::LosesMaterial(loss.unsigned_abs()),
            _ => return None,
        })
    }
}

/// The first few moves, and then as many as it takes for the captures and checks to end.
fn quiet_start<'a>(start: &Position, moves: &'a [Move]) -> &'a [Move] {
    let mut position = *start;
    for (ply, &mv) in moves.iter().enumerate() {
        let next = position.after(mv);
        if ply >= TACTICAL_PLIES && !position.is_noisy(mv) && !position.in_check() && !next.in_check() {
            return &moves[..ply];
        }
        position = next;
    }
    moves
}

/// The pawns' worth that the side to move is up, or down, both soon and at the end of `moves`.
pub(super) fn lasting_gain(start: &Position, moves: &[Move]) -> i32 {
    let (beginning, mut position) = (quiet_start(start, moves), *start);
    // A line may break off in the middle of an exchange, so its last captures do not count.
    let is_noisy = Vec::from_iter(moves.iter().map(|&mv| {
        let before = position;
        position.play(mv);
        before.is_noisy(mv)
    }));
    let settled = is_noisy.iter().rposition(|&is_noisy| !is_noisy).map_or(0, |last| last + 1).max(beginning.len());
    let [soon, at_end] = [beginning, &moves[..settled]].map(|moves| worth(&material_change(start, moves)));
    at_end.clamp(soon.min(0), soon.max(0))
}

fn worth(change: &[(Role, i32)]) -> i32 {
    change.iter().map(|&(role, count)| role.value() * count).sum()
}

/// The men that the side to move gains on the opponent over `moves`, cheapest first. A knight for a bishop is none.
pub(super) fn material_change(start: &Position, moves: &[Move]) -> Vec<(Role, i32)> {
    let (us, end) = (start.turn(), moves.iter().fold(*start, |position, &mv| position.after(mv)));
    let lead = |position: &Position, role| position.men(us, role).len() as i32 - position.men(!us, role).len() as i32;
    let mut change = Role::ALL.map(|role| (role, lead(&end, role) - lead(start, role)));
    let [_, (_, knights), (_, bishops), ..] = &mut change;
    while *knights * *bishops < 0 {
        (*knights, *bishops) = (*knights - knights.signum(), *bishops - bishops.signum());
    }
    change.into_iter().filter(|&(_, count)| count != 0).collect()
}
