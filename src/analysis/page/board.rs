//! A diagram with arrows, as SVG. The board and the men are drawn once, in `pieces.svg`.

use crate::chess::{Move, Position, Square};

const SQUARE: f64 = 40.0;
/// An arrow's outline, pointing right from the origin: the widths of its shaft and head, and the head's length.
const SHAFT: f64 = 3.5;
const HEAD: f64 = 10.0;
const HEAD_LENGTH: f64 = 15.0;

fn corner(square: Square) -> (f64, f64) {
    (SQUARE * f64::from(square.file()), SQUARE * f64::from(7 - square.rank()))
}

/// The position from White's side, with an arrow of the given class for each move.
pub fn svg<'a>(position: &Position, arrows: impl Iterator<Item = (Move, &'a str)>) -> String {
    let men = position.pieces().map(|(piece, square)| {
        let (x, y) = corner(square);
        format!("<use href=\"#{}\" class=\"{}\" x=\"{x}\" y=\"{y}\"/>", piece.role().name(), piece.color())
    });
    let content: String = men.chain(arrows.map(|(mv, class)| arrow(mv, class))).collect();
    format!(
        "<svg class=\"board\" viewBox=\"0 0 320 320\" role=\"img\" aria-label=\"{position}\"><use href=\"#board\"/>{content}</svg>"
    )
}

fn arrow(mv: Move, class: &str) -> String {
    let target = if mv.is_castling() && mv.is_standard_castling() { mv.castling_targets().0 } else { mv.to() };
    let ((x, y), (to_x, to_y)) = (corner(mv.from()), corner(target));
    let (length, angle) = (((to_x - x).powi(2) + (to_y - y).powi(2)).sqrt(), (to_y - y).atan2(to_x - x).to_degrees());
    let (neck, x, y) = (length - HEAD_LENGTH, x + SQUARE / 2.0, y + SQUARE / 2.0);
    format!(
        "<path class=\"arrow {class}\" transform=\"translate({x} {y}) rotate({angle:.1})\" \
         d=\"M8 -{SHAFT}H{neck:.0}V-{HEAD}L{length:.0} 0L{neck:.0} {HEAD}V{SHAFT}H8Z\"/>"
    )
}
