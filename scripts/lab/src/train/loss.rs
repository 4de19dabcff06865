//! What the network is trained towards.

use crate::yardstick::{LOGIT_PER_PAWN, expected_result};

/// Between these leads, in pawns, the teacher's score starts to give way to a larger material count.
const CLEAR_WIN: (f32, f32) = (4.0, 6.0);
/// How far it gives way at most.
const MATERIAL_SHARE: f32 = 0.6;
/// The weight of the error in pawns. The expected result is flat in won positions, and would leave their scores adrift.
const STEADYING: f32 = 0.0003;
/// Beyond this many pawns, that error counts only linearly.
const OUTLIER: f32 = 1.0;

/// The score to learn. The teacher's hardly grow beyond six pawns, which would leave won positions in no order.
#[inline(always)]
pub fn target(teacher: f32, material: f32) -> f32 {
    let clearness = ((teacher.abs() - CLEAR_WIN.0) / (CLEAR_WIN.1 - CLEAR_WIN.0)).clamp(0.0, 1.0);
    let surplus = (material * teacher.signum() - teacher.abs()).max(0.0);
    teacher + teacher.signum() * MATERIAL_SHARE * clearness * surplus
}

/// The loss of a score, and its slope by that score.
#[inline(always)]
pub fn loss(pawns: f32, target: f32) -> (f32, f32) {
    let result = expected_result(pawns);
    let (error, by_pawns) = (result - expected_result(target), LOGIT_PER_PAWN * result * (1.0 - result));
    let (gap, near_gap) = (pawns - target, (pawns - target).clamp(-OUTLIER, OUTLIER));
    (error * error + STEADYING * near_gap * (2.0 * gap - near_gap), 2.0 * (error * by_pawns + STEADYING * near_gap))
}
