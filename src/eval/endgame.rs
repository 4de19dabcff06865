//! What labels do not teach: how to drive a king to its mate, and which advantages cannot win.

use super::{Score, wall};
use crate::chess::{Bitboard, Board, Color, Position, Role, Square};

/// On top of the material, so that the search prefers a forced win to a larger but unclear advantage.
const FORCED_WIN: i32 = 8 * Score::PAWN;
const PER_STEP_TO_THE_EDGE: i32 = 60;
const PER_STEP_TO_THE_CORNER: i32 = 240;
const PER_STEP_OF_THE_KING: i32 = 40;
/// An officer that has to leave its king falls to a fork.
const PER_STEP_ASTRAY: i32 = 30;
/// A pawn's promise is known without the network: it grows with each rank.
const PER_PAWN_STEP: i32 = 30;

/// What a score is divided by when the side ahead cannot force mate, and when it seldom does.
const CANNOT_WIN: i32 = 64;
const SELDOM_WINS: i32 = 4;

/// The score, for the side to move, of an ending that is won by chasing the king.
#[inline(always)]
pub fn known_win(position: &Position) -> Option<Score> {
    let loser = Color::ALL.into_iter().find(|&color| position.side(color).len() <= 2 && is_lost(position, color))?;
    Some(chase(position, loser))
}

/// Whether the ending is one that is won by chasing the king, however long that takes.
pub fn is_known_win(position: &Position) -> bool {
    known_win(position).is_some()
}

/// Whether a king with at most one man is lost: alone against enough officers, or with a lesser one against a queen.
fn is_lost(board: &Board, weak: Color) -> bool {
    if !board.side(weak).several() {
        return can_force_mate(board, !weak);
    }
    board.men(!weak, Role::Queen).any() && (board.officers(weak) & !board.role(Role::Queen)).any()
}

fn can_force_mate(board: &Board, strong: Color) -> bool {
    let (bishops, knights) = (board.men(strong, Role::Bishop), board.men(strong, Role::Knight));
    (board.straight_sliders() & board.side(strong)).any()
        || (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any()
        || bishops.any() && knights.any()
        || knights.len() > 2
}

fn chase(position: &Position, weak: Color) -> Score {
    if !position.in_check() && !position.can_move() {
        return Score::DRAW;
    }
    let (hunted, hunter) = (position.king(weak), position.king(!weak));
    let bishops = position.role(Role::Bishop);
    let needs_the_bishops_corner = position.officers(!weak).len() == 2
        && bishops.len() == 1
        && position.straight_sliders().is_empty()
        && position.role(Role::Pawn).is_empty();
    let drive = if needs_the_bishops_corner {
        PER_STEP_TO_THE_CORNER * steps_towards_corner(hunted, (bishops & Bitboard::DARK).any())
    } else {
        PER_STEP_TO_THE_EDGE * steps_from_centre(hunted)
    };
    let approach = 14 - i32::from(hunted.file().abs_diff(hunter.file()) + hunted.rank().abs_diff(hunter.rank()));
    let pawn_steps: i32 = position.role(Role::Pawn).map(|pawn| i32::from(pawn.seen_by(!weak).rank())).sum();
    let straying: i32 = position.officers(weak).map(|officer| i32::from(officer.distance(hunted))).sum();
    let lead = FORCED_WIN
        + PER_STEP_ASTRAY * straying
        + Score::PAWN * (position.material(!weak) - position.material(weak))
        + drive
        + PER_STEP_OF_THE_KING * approach
        + PER_PAWN_STEP * pawn_steps;
    Score(if position.turn() == weak { -lead } else { lead })
}

fn steps_from_centre(square: Square) -> i32 {
    let outwards = |line: u8| i32::from(line.max(7 - line)) - 4;
    outwards(square.file()) + outwards(square.rank())
}

/// The steps from the long diagonal of the other colour towards a corner of the bishop's.
fn steps_towards_corner(square: Square, dark_bishop: bool) -> i32 {
    let file = if dark_bishop { 7 - square.file() } else { square.file() };
    file.abs_diff(square.rank()).into()
}

/// `score` shrunk towards a draw if the side that it favours lacks the means to win.
#[inline(always)]
pub fn scale(board: &Board, score: Score) -> Score {
    let ahead = if score > Score::DRAW { board.turn() } else { !board.turn() };
    let pawns = board.men(ahead, Role::Pawn);
    if pawns.several() && wall::keeps_out(board, ahead) {
        return Score(score.0 / CANNOT_WIN);
    }
    let on_one_edge = (pawns & !Bitboard::file(0)).is_empty() || (pawns & !Bitboard::file(7)).is_empty();
    if on_one_edge { Score(score.0 / drawishness(board, ahead)) } else { score }
}

/// The divisor for a side whose pawns, if it has any, are all on one edge.
fn drawishness(board: &Board, ahead: Color) -> i32 {
    if let Some(pawn) = board.men(ahead, Role::Pawn).first() {
        return if corner_is_held(board, ahead, Square::at(pawn.file(), (!ahead).back_rank())) {
            CANNOT_WIN
        } else {
            1
        };
    }
    let defending_pawns = board.men(!ahead, Role::Pawn);
    let defending_officers = board.material(!ahead) - defending_pawns.len() as i32;
    if !can_force_mate(board, ahead) {
        // Two knights can mate if a pawn spoils the stalemate.
        if board.men(ahead, Role::Knight).several() && defending_pawns.any() { SELDOM_WINS } else { CANNOT_WIN }
    } else if board.material(ahead) < Role::Queen.value()
        && board.material(ahead) - defending_officers <= Role::Bishop.value()
    {
        SELDOM_WINS
    } else {
        1
    }
}

/// Whether the defending king sits by a rook pawn's corner, from which no man of the other side can drive it.
fn corner_is_held(board: &Board, ahead: Color, corner: Square) -> bool {
    let other_colour = if Bitboard::DARK.contains(corner) { !Bitboard::DARK } else { Bitboard::DARK };
    let useful_officers = board.officers(ahead) & !(board.role(Role::Bishop) & other_colour);
    useful_officers.is_empty() && board.king(!ahead).distance(corner) <= 1
}
