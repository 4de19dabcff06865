//! Repetitions in the search: those that have happened, and those that are one move away.

use crate::chess::{Bitboard, Game, Key, Move, Position, attacks};

/// The positions before the current one, oldest first.
pub struct Path {
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
struct Step {
    key: Key,
    /// The men of the side that has just moved.
    waiting_men: Bitboard,
    /// Inside the tree, one return to a position is a draw: it could be repeated again. Up to the root it takes two.
    return_draws: bool,
    /// The real moves since the last null move, this step's included.
    real_moves: u32,
}

impl Step {
    #[inline(always)]
    fn new(position: &Position, return_draws: bool, real_moves: u32) -> Self {
        Self { key: position.key(), waiting_men: position.side(!position.turn()), return_draws, real_moves }
    }

    /// Whether one move leads from `position` back to here.
    #[inline(always)]
    fn is_one_move_from(&self, position: &Position) -> bool {
        let ours = position.side(position.turn());
        let (mut left, mut entered) = (self.waiting_men & !ours, ours & !self.waiting_men);
        if !left.several()
            && let (Some(from), Some(to)) = (entered.next(), left.next())
            && let Some(man) = position.piece_at(from)
        {
            let (key, _) = position.likely_key_and_clock_after(Move::plain(from, to));
            return key == self.key && attacks::of(man, from, position.occupied()).contains(to);
        }
        false
    }
}

impl Path {
    /// The path up to and including the root's move.
    pub fn new(game: &Game) -> Self {
        let mut path = Self { steps: Vec::with_capacity(512) };
        for (position, real_moves) in game.repeatable().iter().chain([game.position()]).zip(1..) {
            let return_draws = path.steps.iter().any(|step| step.key == position.key());
            path.steps.push(Step::new(position, return_draws, real_moves));
        }
        path
    }

    /// Notes that the search leaves a position below the root.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, by_null_move: bool) {
        let real_moves = if by_null_move { 0 } else { self.real_moves() + 1 };
        self.steps.push(Step::new(position, true, real_moves));
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.steps.pop();
    }

    #[inline(always)]
    fn real_moves(&self) -> u32 {
        self.steps.last().map_or(0, |step| step.real_moves)
    }

    /// Whether `test` holds for a drawing position `nearest`, `nearest + 2`, ... plies back.
    #[inline(always)]
    fn any_back(&self, position: &Position, nearest: usize, test: impl Fn(&Step) -> bool) -> bool {
        let reach = position.halfmove_clock().min(self.real_moves()) as usize;
        let mut distance = nearest;
        while distance <= reach {
            let step = &self.steps[self.steps.len() - distance];
            if step.return_draws && test(step) {
                return true;
            }
            distance += 2;
        }
        false
    }

    /// Whether `position` is drawn by repetition.
    #[inline(always)]
    pub fn repeats(&self, position: &Position) -> bool {
        self.any_back(position, 4, |step| step.key == position.key())
    }

    /// Upcoming repetition: whether the side to move has a move that draws.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position) -> bool {
        self.any_back(
            position,
            3,
            #[inline(always)]
            |step| step.is_one_move_from(position),
        )
    }
}

#[test]
fn an_upcoming_repetition_is_one_that_a_legal_move_makes() {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;

    let (mut random, mut found) = (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..300 {
        let mut position: Position = "k7/p7/P7/2n1b3/8/1p4B1/1P3R2/6K1 w".parse().unwrap();
        let (mut path, mut keys) = (Path { steps: Vec::new() }, Vec::new());
        while let Some(&mv) = position.legal_moves().choose(&mut random).filter(|_| keys.len() < 30) {
            path.push(&position, false);
            keys.push(position.key());
            position.play(mv);
            let returns = position.legal_moves().iter().any(|&mv| keys.contains(&position.after(mv).key()));
            assert_eq!(path.can_repeat(&position), returns, "{position}");
            found += u32::from(returns);
        }
    }
    assert!(found > 50, "only {found} positions could repeat");
}
