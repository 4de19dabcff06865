//! Time management: how long a move may take, and when another iteration is not worth starting.

use std::time::Duration;

use super::{Clock, Limits, Params};

/// Further time controls are planned for as if they were this near.
const FURTHEST_CONTROL: u32 = 50;
/// With moves to go: the share of the clock that is spread over them, and how far one move may overrun its part.
const SHARE_BEFORE_CONTROL: f64 = 0.9;
const OVERRUN_BEFORE_CONTROL: f64 = 5.0;
/// This many move overheads stay on the clock, since a busy machine now and then stalls for far longer than usual.
const CUSHION_OVERHEADS: u32 = 9;
/// The share of the cushion that one move may still use, so that no move is made without thinking.
const CUSHION_SHARE: u32 = 16;
/// An unchanged best move earns its full discount after this many iterations.
const STABLE_ITERATIONS: u32 = 8;
const TREND_RANGE: (f64, f64) = (0.75, 1.5);

/// The time that one search may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The usual time after which no iteration starts. Only a clock has one.
    pub soft: Option<Duration>,
    /// The time at which the search breaks off.
    pub hard: Option<Duration>,
}

impl Budget {
    pub fn new(limits: &Limits, overhead: Duration, params: &Params) -> Self {
        let (soft, hard) = limits.clock.map(|clock| share_of(clock, overhead, params)).unzip();
        // However short the time, half of it is left for thinking.
        let fixed = limits.movetime.map(|time| time - overhead.min(time / 2));
        // The prover has no iterations to stop between.
        let hard = if limits.mate.is_some() { soft } else { hard };
        Self { soft, hard: hard.into_iter().chain(fixed).min() }
    }
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

/// The soft and the hard limit. The increment only ever raises the first: it is not ours until the move is made.
fn share_of(clock: Clock, overhead: Duration, params: &Params) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(overhead);
    let cushion = overhead.saturating_mul(CUSHION_OVERHEADS).min(usable);
    let time = usable - cushion + cushion / CUSHION_SHARE;
    let most = time.mul_f64(percent(params.time_hard_percent()));
    let income = clock.increment.min(time).mul_f64(percent(params.time_increment_percent()));
    let (soft, hard) = match clock.moves_to_go.filter(|&moves| moves > 0) {
        Some(moves) => {
            let moves = moves.min(FURTHEST_CONTROL);
            let soft = time.mul_f64(SHARE_BEFORE_CONTROL / f64::from(moves)).saturating_add(income).min(most);
            (soft, soft.min(most.div_f64(OVERRUN_BEFORE_CONTROL)).mul_f64(OVERRUN_BEFORE_CONTROL))
        }
        None => {
            // Each coming move loses whatever of the overhead its increment does not make up for.
            let moves = params.time_moves_planned() as u32;
            let reserve = overhead.saturating_sub(clock.increment).saturating_mul(moves).min(time / 2);
            (((time - reserve) / moves).saturating_add(income), most.min(time - reserve))
        }
    };
    (soft.min(hard), hard)
}

/// What the iterations so far say about how hard the position is.
#[derive(Clone, Copy)]
pub struct Difficulty {
    /// The share of all nodes that went to the best move.
    pub best_move_effort: f64,
    /// The iterations for which the best move has stood.
    pub stable_iterations: u32,
    /// How far the score has fallen against earlier iterations and the last move.
    pub score_drop: i32,
}

impl Difficulty {
    /// The factor on the soft limit.
    pub fn time_factor(&self, params: &Params) -> f64 {
        let effort = percent(params.time_effort_base_percent())
            - percent(params.time_effort_slope_percent()) * self.best_move_effort;
        let (unstable, stable) = (percent(params.time_unstable_percent()), percent(params.time_stable_percent()));
        let settled = f64::from(self.stable_iterations.min(STABLE_ITERATIONS)) / f64::from(STABLE_ITERATIONS);
        let trend = percent(params.time_trend_base_percent())
            + f64::from(self.score_drop) / f64::from(params.margin(params.time_trend_points()));
        effort.max(0.0) * (unstable + (stable - unstable) * settled) * trend.clamp(TREND_RANGE.0, TREND_RANGE.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_ever_overspent() {
        let times = [0, 1, 9, 11, 50, 1_000, 60_000, i64::MAX as u64].map(Duration::from_millis);
        let overhead = Duration::from_millis(10);
        for remaining in times {
            for increment in times {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40), Some(u32::MAX)] {
                    let clock = Clock { remaining, increment, moves_to_go };
                    let (soft, hard) = share_of(clock, overhead, &Params::DEFAULT);
                    assert!(soft <= hard && hard <= remaining.saturating_sub(overhead), "{clock:?}");
                    assert!(remaining <= overhead || !soft.is_zero(), "{clock:?}");
                }
            }
        }
    }

    #[test]
    fn a_long_game_at_the_hard_limit_keeps_a_cushion() {
        let [mut remaining, increment, overhead] = [1000, 10, 10].map(Duration::from_millis);
        for _ in 0..200 {
            remaining -= share_of(Clock { remaining, increment, moves_to_go: None }, overhead, &Params::DEFAULT).1;
            assert!(remaining >= 9 * overhead);
            remaining += increment;
        }
    }

    #[test]
    fn each_sign_of_difficulty_buys_time() {
        let factor = |difficulty: Difficulty| difficulty.time_factor(&Params::DEFAULT);
        let usual = Difficulty { best_move_effort: 0.6, stable_iterations: 4, score_drop: 0 };
        assert!((0.7..1.4).contains(&factor(usual)));
        assert!(factor(Difficulty { best_move_effort: 0.3, ..usual }) > factor(usual));
        assert!(factor(Difficulty { stable_iterations: 0, ..usual }) > factor(usual));
        assert!(factor(Difficulty { score_drop: 30, ..usual }) > factor(usual));
        let easiest = Difficulty { best_move_effort: 1.0, stable_iterations: 99, score_drop: -30_000 };
        let hardest = Difficulty { best_move_effort: 0.0, stable_iterations: 0, score_drop: 30_000 };
        assert!(factor(easiest) > 0.1 && factor(hardest) < 6.0);
    }

    #[test]
    fn a_fixed_time_has_no_soft_limit() {
        let limits = Limits::movetime(Duration::from_millis(100));
        let budget = Budget::new(&limits, Duration::from_millis(10), &Params::DEFAULT);
        assert_eq!((budget.soft, budget.hard), (None, Some(Duration::from_millis(90))));
    }
}
