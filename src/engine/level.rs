//! Weaker play. A level errs as people do: it looks only so far, it misjudges moves that are nearly as good as the
//! best, and now and then it forgets to ask what the opponent can do. No clock enters, so all machines play alike.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Options;
use crate::chess::{Move, Position};
use crate::eval::{Evaluator, Verdict};

/// From this rating on, people know by heart how to mate a lone king. Below it they do that as if twice as highly rated.
const CLUB_ELO: u32 = 1_200;
const BY_HEART: Habits = habits(12.0, 1.0, 1.0, 0.0);
/// What a mate is worth in centipawns, and what each move to it takes off.
const MATE_WORTH: i32 = 200_000;
const MATE_DELAY: i32 = 500;

/// A playing strength below the engine's best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u32);

/// How a player of some strength thinks.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    /// The plies that are searched. A fraction is the chance of one more.
    sight: f64,
    /// The number of best moves that are considered.
    candidates: f64,
    /// A move that is this many centipawns worse than another is played e times less often.
    tolerance: f64,
    /// The chance to choose by the look of the position after each move, without any reply.
    carelessness: f64,
}

const fn habits(sight: f64, candidates: f64, tolerance: f64, carelessness: f64) -> Habits {
    Habits { sight, candidates, tolerance, carelessness }
}

/// The habits at some ratings, from games that `scripts/levels.py` plays. Those between are interpolated.
const SCALE: [(u32, Habits); 7] = [
    (500, habits(1.0, 7.0, 85.0, 0.7)),
    (1_000, habits(1.3, 6.0, 44.0, 0.17)),
    (1_500, habits(2.8, 5.0, 27.0, 0.03)),
    (1_750, habits(4.5, 4.0, 18.0, 0.008)),
    (2_000, habits(5.8, 3.0, 11.0, 0.002)),
    (2_500, habits(8.7, 3.0, 6.0, 0.0)),
    (3_000, habits(11.5, 2.0, 2.0, 0.0)),
];

impl Level {
    /// The ratings that there are levels for.
    pub const ELO: RangeInclusive<u32> = SCALE[0].0..=SCALE[SCALE.len() - 1].0;
    /// The skill that stands for full strength.
    pub const FULL_SKILL: u32 = 20;

    /// The level nearest to a rating.
    pub fn of_elo(elo: u32) -> Self {
        Self(elo.clamp(*Self::ELO.start(), *Self::ELO.end()))
    }

    /// The ratings in even steps, from 0 for the lowest. [`FULL_SKILL`](Self::FULL_SKILL) is no level.
    pub fn of_skill(skill: u32) -> Option<Self> {
        let (lowest, highest) = Self::ELO.into_inner();
        (skill < Self::FULL_SKILL).then(|| Self(lowest + (highest - lowest) * skill / Self::FULL_SKILL))
    }

    /// Its rating.
    pub fn elo(self) -> u32 {
        self.0
    }

    pub(super) fn habits_in(self, position: &Position) -> Habits {
        let faces_lone_king = !position.side(!position.turn()).several();
        if faces_lone_king && self.0 >= CLUB_ELO {
            return BY_HEART;
        }
        let elo = if faces_lone_king { 2 * self.0 } else { self.0 };
        let above = SCALE.partition_point(|&(rating, _)| rating < elo).max(1);
        let ((low_elo, low), (high_elo, high)) = (SCALE[above - 1], SCALE[above]);
        let share = f64::from(elo - low_elo) / f64::from(high_elo - low_elo);
        let between = |habit: fn(Habits) -> f64| habit(low) + (habit(high) - habit(low)) * share;
        Habits {
            sight: between(|habits| habits.sight),
            candidates: between(|habits| habits.candidates),
            tolerance: between(|habits| habits.tolerance),
            carelessness: between(|habits| habits.carelessness),
        }
    }
}

impl Habits {
    pub fn depth(&self, random: &mut impl Rng) -> u32 {
        (self.sight + random.random::<f64>()) as u32
    }

    pub fn candidates(&self) -> usize {
        self.candidates.round() as usize
    }

    /// Now and then, one of `moves` that merely looks good.
    pub fn impulse(
        &self,
        position: &Position,
        moves: &[Move],
        options: &Options,
        random: &mut impl Rng,
    ) -> Option<Move> {
        if !random.random_bool(self.carelessness) {
            return None;
        }
        let mut evaluator = Evaluator::new(options.evaluation, &options.network);
        let glance = |&mv: &Move| match position.after(mv) {
            next if next.is_checkmate() => (mv, Verdict::Mate(1)),
            next => (mv, -options.evaluation.verdict(evaluator.explain(&next, options.cpu).total, &next)),
        };
        let mut looks = Vec::from_iter(moves.iter().map(glance));
        looks.sort_by_key(|&(_, verdict)| -worth(verdict));
        looks.truncate(self.candidates());
        Some(self.choose(&looks, |&(_, verdict)| verdict, random).0)
    }

    /// One of some `choices`, the better ones more often.
    pub fn choose<'a, T>(&self, choices: &'a [T], verdict: impl Fn(&T) -> Verdict, random: &mut impl Rng) -> &'a T {
        let best = choices.iter().map(|choice| worth(verdict(choice))).max().unwrap_or_default();
        let weight = |choice: &T| (f64::from(worth(verdict(choice)) - best) / self.tolerance).exp();
        choices.choose_weighted(random, weight).expect("the best choice weighs 1")
    }
}

fn worth(verdict: Verdict) -> i32 {
    match verdict {
        Verdict::Centipawns(centipawns) => centipawns,
        Verdict::Mate(moves) => MATE_WORTH * moves.signum() - MATE_DELAY * moves,
    }
}
