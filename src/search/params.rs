//! Every number that games could tune, declared once. They are constants, except in a `tune` build.

/// A parameter that a `tune` build offers as a UCI option.
#[cfg(feature = "tune")]
#[derive(Clone, Copy, Debug)]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
}

macro_rules! tunables {
    ($($name:ident = $default:literal in $min:literal..=$max:literal,)*) => {
        /// The values of the tunables.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Params {
            $(#[cfg(feature = "tune")] $name: i32,)*
        }

        impl Params {
            /// The values that Ferz ships with.
            pub const DEFAULT: Self = Self { $(#[cfg(feature = "tune")] $name: $default,)* };

            $(
                #[inline(always)]
                pub(super) fn $name(&self) -> i32 {
                    #[cfg(feature = "tune")]
                    return self.$name;
                    #[cfg(not(feature = "tune"))]
                    return $default;
                }
            )*

            /// Changes the tunable of this name, if there is one.
            #[cfg(feature = "tune")]
            pub fn set(&mut self, name: &str, value: i32) {
                match name {
                    $(stringify!($name) => self.$name = value,)*
                    _ => {}
                }
            }
        }

        /// Every tunable.
        #[cfg(feature = "tune")]
        pub const TUNABLES: &[Tunable] =
            &[$(Tunable { name: stringify!($name), default: $default, min: $min, max: $max },)*];
    };
}

tunables! {
    // Evaluation margins pass through `Params::margin`, so one factor fits them all to a network's scale.
    margin_percent = 105 in 50..=250,

    aspiration_depth = 4 in 2..=8,
    aspiration_window = 11 in 4..=30,
    aspiration_square_divisor = 12_000 in 4_000..=40_000,
    aspiration_growth_percent = 40 in 20..=100,

    razoring_depth = 4 in 1..=8,
    razoring_slope = 171 in 100..=300,
    razoring_ceiling = 2_000 in 500..=4_000,
    reverse_futility_depth = 10 in 4..=14,
    reverse_futility_slope = 52 in 25..=100,
    reverse_futility_floor = 10 in 0..=50,
    reverse_futility_threat = 18 in 0..=80,
    reverse_futility_doubt_percent = 32 in 0..=150,
    null_move_depth = 3 in 2..=5,
    null_move_margin = 98 in 0..=250,
    null_move_slope = 14 in 0..=30,
    null_move_reduction = 4 in 2..=6,
    null_move_depth_divisor = 3 in 2..=6,
    null_move_surplus_per_ply = 85 in 50..=250,
    null_move_surplus_plies = 3 in 1..=6,
    null_move_verification_depth = 14 in 8..=20,
    probcut_depth = 5 in 4..=8,
    probcut_margin = 120 in 70..=250,
    probcut_improving = 30 in 0..=80,
    probcut_reduction = 4 in 3..=5,
    iterative_reduction_depth = 4 in 2..=8,

    late_move_base = 3 in 1..=6,
    futility_depth = 8 in 4..=12,
    futility_margin = 94 in 40..=200,
    futility_slope = 62 in 30..=120,
    history_pruning_depth = 5 in 2..=8,
    history_pruning_slope = 3_300 in 1_000..=6_000,
    quiet_exchange_slope = 21 in 8..=40,
    noisy_exchange_slope = 98 in 40..=150,
    noisy_exchange_history_divisor = 80 in 30..=400,
    bad_capture_depth = 10 in 4..=12,
    bad_capture_margin = 50 in 0..=200,
    bad_capture_slope = 56 in 25..=150,

    quiescence_exchange = -44 in -120..=0,
    quiescence_futility = 88 in 50..=200,
    quiescence_moves = 2 in 2..=5,

    singular_depth = 6 in 4..=9,
    singular_entry_shortfall = 3 in 2..=5,
    singular_slope_percent = 68 in 30..=200,
    shallow_extension_margin = 23 in 0..=150,
    double_extension_margin = 10 in 0..=40,
    triple_extension_margin = 69 in 30..=150,
    multiple_extensions_per_line = 8 in 3..=14,

    // Reductions count in 1024ths of a ply.
    reduction_quiet_base = 980 in 200..=1_600,
    reduction_noisy_base = 2 in -1_000..=800,
    reduction_slope = 420 in 280..=560,
    reduction_quiet_history = 8_900 in 4_000..=16_000,
    reduction_noisy_history = 6_300 in 3_000..=16_000,
    reduction_cut_node = 1_670 in 500..=2_500,
    reduction_blind_cut_node = 240 in 0..=2_000,
    reduction_after_raise = 440 in 0..=2_000,
    reduction_deep_entry = 490 in 0..=2_000,
    reduction_pv = 910 in 0..=2_000,
    reduction_former_pv = 1_100 in 0..=2_000,
    reduction_not_improving = 830 in 0..=1_500,
    reduction_check = 910 in 0..=2_000,
    reduction_noisy_table_move = 710 in 0..=2_000,
    reduction_many_cutoffs = 1_170 in 0..=2_000,
    many_cutoffs = 2 in 1..=5,
    reduction_correction_per_ply = 103 in 50..=300,
    deeper_margin = 26 in 10..=80,
    shallower_margin = 5 in 0..=20,
    hindsight_extension_plies = 3 in 2..=5,
    hindsight_reduction_plies = 2 in 1..=4,
    hindsight_margin = 90 in 30..=200,

    history_bonus_slope = 260 in 100..=400,
    history_bonus_offset = 100 in 0..=200,
    history_bonus_limit = 1_970 in 1_000..=4_000,
    history_penalty_slope = 300 in 100..=500,
    history_penalty_offset = 100 in 0..=200,
    history_penalty_limit = 1_150 in 600..=4_000,
    fail_low_bonus_percent = 89 in 0..=150,
    surprise_bonus_percent = 46 in 0..=200,
    surprise_margin = 60 in 20..=150,
    second_look_bonus_percent = 45 in 0..=150,
    evaluation_swing_weight = 4 in 0..=15,
    evaluation_swing_limit = 194 in 100..=1_500,
    victim_weight = 12 in 6..=24,
    good_capture_exchange = -34 in -120..=0,
    good_capture_history_divisor = 80 in 30..=400,
    check_order_bonus = 11_300 in 2_000..=20_000,
    threat_order_bonus = 10_400 in 2_000..=20_000,
    correction_divisor = 169 in 64..=320,
    correction_rate_percent = 103 in 40..=250,

    time_moves_planned = 23 in 12..=45,
    time_increment_percent = 85 in 40..=100,
    time_hard_percent = 65 in 30..=80,
    time_effort_base_percent = 220 in 150..=320,
    time_effort_slope_percent = 180 in 80..=240,
    time_unstable_percent = 126 in 100..=200,
    time_stable_percent = 80 in 50..=100,
    time_trend_base_percent = 90 in 70..=110,
    time_trend_points = 66 in 20..=200,
    // If set, the soft limit goes by nodes at this rate, so that load cannot disturb a tuning game.
    nodes_per_second = 0 in 0..=10_000_000,
}

impl Params {
    /// An evaluation margin, in score units.
    #[inline(always)]
    pub(super) fn margin(&self, points: i32) -> i32 {
        points * (self.margin_percent() * 256 / 100) / 256
    }
}
