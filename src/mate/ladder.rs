//! Which length of mate to try next, when nobody has said how long it is.
//!
//! A bound that is too low must be refuted in full, and one that is too high lets the prover wander. So several bounds,
//! the rungs, take turns. Each round doubles the turns and reaches higher.

use super::{Goal, MAX_MATE_MOVES, Side};

/// In positions.
const FIRST_TURN: u64 = 2_000;
/// In moves.
const FIRST_REACH: u32 = 10;
const REACH_PER_ROUND: u32 = 3;
/// A bound just below a known mate is the likeliest to hold, so it gets this many turns in one.
const TURNS_TO_SHORTEN: u64 = 3;

/// The attempts at one side's mate, from the root of a search.
pub struct Ladder {
    side: Side,
    /// No mate takes this few moves.
    refuted: u8,
    /// No longer mate is of interest.
    ceiling: u8,
    aim: Aim,
    rung: u8,
    round: u32,
    /// The positions that its turns have visited.
    pub work: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Find,
    Shorten,
    /// Any mate up to the ceiling will do, so that no lower rung is worth a turn.
    FindWithin,
}

impl Ladder {
    /// For the shortest mate, or for any within `limit`. `side` is the part that the side to move plays.
    pub fn new(side: Side, limit: Option<u8>) -> Self {
        let (aim, ceiling) = limit.map_or((Aim::Find, MAX_MATE_MOVES), |limit| (Aim::FindWithin, limit));
        Self { side, refuted: 0, ceiling, aim, rung: 1, round: 0, work: 0 }
    }

    /// Whether no rung is left to try.
    pub fn is_done(&self) -> bool {
        self.refuted >= self.ceiling
    }

    fn highest_rung(&self) -> u8 {
        let reach = (FIRST_REACH + REACH_PER_ROUND * self.round).max(u32::from(self.refuted) + 1);
        if self.aim == Aim::Find { reach.min(self.ceiling.into()) as u8 } else { self.ceiling }
    }

    /// The next turn's goal.
    pub fn goal(&self) -> Goal {
        let rung = if self.aim == Aim::FindWithin { self.ceiling } else { self.rung.max(self.refuted + 1) };
        Goal { side: self.side, moves: rung.min(self.highest_rung()), is_root: true }
    }

    /// The positions that the next turn may visit.
    pub fn turn(&self) -> u64 {
        let is_likeliest = self.aim == Aim::Shorten && self.goal().moves == self.ceiling;
        (FIRST_TURN << self.round.min(40)) * if is_likeliest { TURNS_TO_SHORTEN } else { 1 }
    }

    /// The turn has shown that there is no such mate.
    pub fn refute(&mut self) {
        self.refuted = self.goal().moves;
    }

    /// The turn has settled nothing.
    pub fn climb(&mut self) {
        match self.goal().moves {
            moves if moves == self.highest_rung() => (self.rung, self.round) = (1, self.round + 1),
            moves => self.rung = moves + (moves / 2).max(1),
        }
    }

    /// A mate is known, so that only one of at most `moves` would be news.
    pub fn lower_ceiling(&mut self, moves: u8) {
        if moves < self.ceiling {
            (self.ceiling, self.rung) = (moves, moves);
            self.aim = if self.aim == Aim::Find { Aim::Shorten } else { self.aim };
        }
    }
}

#[test]
fn the_rungs_rise_between_what_is_refuted_and_what_is_known() {
    let round = |ladder: &mut Ladder| {
        let (turn, mut rungs) = (ladder.round, Vec::new());
        while ladder.round == turn {
            rungs.push(ladder.goal().moves);
            ladder.climb();
        }
        rungs
    };
    let mut ladder = Ladder::new(Side::Attacker, None);
    ladder.refute();
    assert_eq!(round(&mut ladder), [2, 3, 4, 6, 9, 10]);
    ladder.lower_ceiling(5);
    assert_eq!([round(&mut ladder), round(&mut ladder)], [vec![5], vec![2, 3, 4, 5]]);
    assert_eq!(round(&mut Ladder::new(Side::Attacker, Some(7))), [7]);
}
