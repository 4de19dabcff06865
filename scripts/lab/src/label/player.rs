//! A player that is just good enough to reach positions worth labelling, in a few microseconds a move.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ferz::chess::{Game, Move, MoveFilter, Position};
use ferz::eval::nnue::Network;
use ferz::eval::{Evaluation, Evaluator, Score};
use rand::RngExt;

use crate::Random;

pub struct Player(Evaluator);

impl Player {
    pub fn new() -> Self {
        Self(Evaluator::new(Evaluation::Full, &Network::default()))
    }

    /// The best move one ply deep, once each has had up to `noise` added to its score. It comes with its own score.
    pub fn choose(&mut self, game: &Game, noise: i32, random: &mut Random) -> (Move, Score) {
        dispatch!(Level::new(), simd => self.choose_with(simd, game, noise, random))
    }

    #[simd]
    fn choose_with<S: Simd>(&mut self, simd: S, game: &Game, noise: i32, random: &mut Random) -> (Move, Score) {
        let (position, moves) = (game.position(), game.position().legal_moves());
        // Each move's sums then follow from these.
        self.0.reset();
        self.0.correction(simd, position);
        let (mut best, mut bar) = ((moves[0], Score::DRAW), -Score::BEST_EVALUATION);
        for &mv in &moves {
            if bar > -Score::BEST_EVALUATION && !position.exchange_gains(mv, 0) {
                continue;
            }
            let (mut next, bonus) = (*position, random.random_range(0..=noise));
            next.play(mv);
            self.0.push(position, mv);
            let score = -self.settle(simd, &next, -(bar - bonus));
            self.0.pop();
            if score + bonus > bar && !game.has_seen(&next) {
                (best, bar) = ((mv, score), score + bonus);
            }
        }
        best
    }

    /// The score once each side has taken what hangs, or any score from `enough` up.
    #[simd]
    fn settle<S: Simd>(&mut self, simd: S, position: &Position, enough: Score) -> Score {
        let standing = self.0.evaluate(simd, position);
        if standing >= enough {
            return standing;
        }
        let Some(mv) = winning_capture(position) else { return standing };
        self.0.push(position, mv);
        let score = -self.settle(simd, &position.after(mv), -standing);
        self.0.pop();
        score.max(standing)
    }
}

/// Of the moves that win material at once, the one that takes the most.
#[inline(always)]
fn winning_capture(position: &Position) -> Option<Move> {
    let (mut best, mut most) = (None, 0);
    position.generate(
        MoveFilter::Noisy,
        #[inline(always)]
        |_, mv| {
            if position.immediate_gain(mv) > most && position.exchange_gains(mv, 1) {
                (best, most) = (Some(mv), position.immediate_gain(mv));
            }
        },
    );
    best
}

/// Whether the side to move is out of check and can win no material at once. A network that had to learn the other
/// positions would spend itself on tactics that the search sees anyway.
pub fn is_quiet(position: &Position) -> bool {
    !position.in_check() && winning_capture(position).is_none()
}
