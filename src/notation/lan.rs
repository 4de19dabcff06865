//! Moves as UCI writes them: `e2e4`, `e7e8q`.

use std::fmt;

use crate::chess::{Move, MoveFilter, Position, Role, Square, Variant, Wing};

/// A move as UCI spells it in this variant.
#[derive(Clone, Copy, Debug)]
pub struct Lan(pub Move, pub Variant);

impl fmt::Display for Lan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(mv, variant) = *self;
        // From any other squares, the king's own move could be mistaken for a plain one.
        let as_king_move = variant == Variant::Standard && mv.is_castling() && mv.is_standard_castling();
        write!(f, "{}{}", mv.from(), if as_king_move { mv.castling_targets().0 } else { mv.to() })?;
        mv.promotion().map_or(Ok(()), |role| write!(f, "{}", role.letter().to_ascii_lowercase()))
    }
}

/// The legal move that `text` names, in either case. Castling may be `e1h1`, `e1g1` or `O-O` in either variant.
pub fn read(position: &Position, text: &str) -> Option<Move> {
    let castling =
        |matches: &dyn Fn(Move) -> bool| position.legal_moves().into_iter().find(|&mv| mv.is_castling() && matches(mv));
    if let Some(wing) = castling_wing(text) {
        return castling(&|mv| Wing::of(mv.from(), mv.to()) == wing);
    }
    let square = |file: u8, rank: u8| Square::from_name(&[file.to_ascii_lowercase(), rank]);
    let (from, to, promotion) = match *text.as_bytes() {
        [a, b, c, d] => (square(a, b)?, square(c, d)?, None),
        [a, b, c, d, role] => (square(a, b)?, square(c, d)?, Some(Role::from_letter(char::from(role))?)),
        _ => return None,
    };
    let mut found = None;
    position.generate(MoveFilter::Between(from, to), |_, mv| {
        if mv.promotion() == promotion {
            found = Some(mv);
        }
    });
    found.or_else(|| castling(&|mv| (mv.from(), mv.castling_targets().0, None) == (from, to, promotion)))
}

/// The wing that `O-O` or `O-O-O` names, written with letters or zeros.
pub(super) fn castling_wing(text: &str) -> Option<Wing> {
    match text {
        "O-O" | "0-0" | "o-o" => Some(Wing::King),
        "O-O-O" | "0-0-0" | "o-o-o" => Some(Wing::Queen),
        _ => None,
    }
}
