//! What a line of play wins, once its exchanges are over.

use std::fmt;

use crate::chess::{Color, Move, Position, Role};

/// Material must change hands within this many plies to be a move's doing, and a single pawn sooner.
pub const HORIZON: usize = 16;
const HORIZON_OF_A_PAWN: usize = 10;
/// It must then stay won for this many more.
const LASTING_PLIES: usize = 6;
/// A dearer man that falls within this many more plies belongs to the same combination.
const FOLLOW_UP_PLIES: usize = 3;
/// The longest series of captures that is counted out.
const CAPTURE_PLIES: usize = 6;
/// In pawns: from here on a gain is more than a pawn, as the exchange is.
pub const SUBSTANTIAL: i32 = 2;

/// Some moves, and the position before and after each.
pub struct Course {
    pub moves: Vec<Move>,
    pub positions: Vec<Position>,
}

/// What one side has won after the first plies of a course.
#[derive(Clone, Debug)]
pub struct Booty {
    pub plies: usize,
    /// In pawns.
    pub points: i32,
    /// The men that it took and gave, dearest first. Equal ones cancel out.
    pub taken: Vec<Role>,
    pub given: Vec<Role>,
    /// Whether the gain is a promoted pawn, rather than the men `taken`.
    pub is_promotion: bool,
}

impl Course {
    pub fn new(start: &Position, moves: impl IntoIterator<Item = Move>) -> Self {
        let mut course = Self { moves: Vec::from_iter(moves), positions: vec![*start] };
        for (ply, &mv) in course.moves.iter().enumerate() {
            course.positions.push(course.positions[ply].after(mv));
        }
        course
    }

    pub fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The role of the man that the move at `ply` takes, if there is such a move.
    pub fn victim(&self, ply: usize) -> Option<Role> {
        Some(self.positions.get(ply)?.victim(*self.moves.get(ply)?)?.role())
    }

    /// How many men of each role `side` has gained on its opponent after `plies`. A knight for a bishop is none.
    pub fn men_gained(&self, side: Color, plies: usize) -> [i32; 6] {
        let lead =
            |position: &Position, role| position.men(side, role).len() as i32 - position.men(!side, role).len() as i32;
        let mut gained = Role::ALL.map(|role| lead(&self.positions[plies], role) - lead(&self.positions[0], role));
        let [_, knights, bishops, ..] = &mut gained;
        while *knights * *bishops < 0 {
            (*knights, *bishops) = (*knights - knights.signum(), *bishops - bishops.signum());
        }
        gained
    }

    fn gain(&self, side: Color, plies: usize) -> i32 {
        let lead = |position: &Position| position.material(side) - position.material(!side);
        lead(&self.positions[plies]) - lead(&self.positions[0])
    }

    /// Whether the opponent of `side` can take nothing back after `plies`, and `side` has nothing left to take back.
    fn is_settled(&self, side: Color, plies: usize) -> bool {
        let (position, next) = (&self.positions[plies], self.moves.get(plies));
        if position.turn() == side {
            let last_capture =
                plies.checked_sub(1).filter(|&last| self.victim(last).is_some()).map(|last| self.moves[last].to());
            return last_capture.is_none() || last_capture != next.map(|mv| mv.to());
        }
        // Where the line declines a pawn, the search knows better than a count of captures.
        let points = if next.is_some_and(|&mv| !position.is_noisy(mv)) { SUBSTANTIAL } else { 1 };
        !can_win(position, points) && !captures_win(position, points, CAPTURE_PLIES)
    }

    /// What `side` is up wherever the dust has settled, from `plies` on and for a while.
    fn calm_gains(&self, side: Color, plies: usize) -> Vec<i32> {
        let is_checked =
            |ply| self.positions.get(ply).is_some_and(|position: &Position| position.is_king_attacked(side));
        let is_calm = |&ply: &usize| {
            let is_quiet =
                self.moves.get(ply).map_or_else(|| self.is_settled(side, ply), |&mv| !self.positions[ply].is_noisy(mv));
            is_quiet && !is_checked(ply) && !is_checked(ply + 1)
        };
        let mut calm = (plies..self.positions.len()).filter(is_calm);
        let first = calm.next();
        first
            .into_iter()
            .chain(calm.take_while(|&ply| ply <= plies + LASTING_PLIES))
            .map(|ply| self.gain(side, ply))
            .collect()
    }

    /// Whether the line bears out the `points` that `side` is up after `plies`.
    fn lasts(&self, side: Color, plies: usize, points: i32) -> bool {
        let gains = self.calm_gains(side, plies);
        let Some(&first) = gains.first() else { return false };
        // Amid captures that change nothing by force, the winner may choose to give some back and simplify.
        let is_by_choice = self.positions[plies].turn() != side && self.victim(plies).is_some() && first > SUBSTANTIAL;
        let kept = if is_by_choice { points.min(first) } else { points };
        // The side that has won a piece may well give a pawn back.
        gains.iter().all(|&gain| gain >= kept - i32::from(kept >= SUBSTANTIAL))
    }

    /// What `side` has won for good by about `plies`; nothing if it has lost.
    pub fn won_by(&self, side: Color, plies: usize) -> i32 {
        self.calm_gains(side, plies.min(self.moves.len())).into_iter().min().unwrap_or(0).max(0)
    }

    /// The first thing of note that `side` wins for good: more than a pawn if it can, and else a pawn.
    pub fn booty(&self, side: Color) -> Option<Booty> {
        // A race of pawns is forced for far longer.
        let is_pawn_ending = Color::ALL.iter().all(|&color| self.positions[0].officers(color).is_empty());
        let horizon = self.moves.len().min(if is_pawn_ending { usize::MAX } else { HORIZON });
        let mut wins = (1..=horizon).filter_map(|plies| self.booty_after(side, plies));
        let Some(first) = wins.clone().find(|win| win.points >= SUBSTANTIAL) else {
            return wins.next().filter(|win| win.plies <= HORIZON_OF_A_PAWN || is_pawn_ending);
        };
        let follows_up = |so_far: &Booty, next: &Booty| {
            let is_dearer = next.points >= so_far.points + SUBSTANTIAL && next.taken.first() > so_far.taken.first();
            is_dearer && (so_far.plies..=so_far.plies + FOLLOW_UP_PLIES).contains(&next.plies)
        };
        Some(wins.fold(first, |so_far, next| if follows_up(&so_far, &next) { next } else { so_far }))
    }

    fn booty_after(&self, side: Color, plies: usize) -> Option<Booty> {
        let points = self.gain(side, plies);
        if points <= 0 || !self.lasts(side, plies, points) || !self.is_settled(side, plies) {
            return None;
        }
        let gained = self.men_gained(side, plies);
        let men = |sign: i32| {
            let of_role = |role| std::iter::repeat_n(role, (sign * gained[role as usize]).max(0) as usize);
            Vec::from_iter(Role::ALL.into_iter().rev().flat_map(of_role))
        };
        let (taken, given) = (men(1), men(-1));
        // A promotion changes the count too, but nobody has taken a queen by it.
        let were_captured = |men: &[Role], by: Color| {
            let victims =
                || (0..plies).filter(|&ply| self.positions[ply].turn() == by).filter_map(|ply| self.victim(ply));
            men.chunk_by(Role::eq).all(|same| victims().filter(|&role| role == same[0]).count() >= same.len())
        };
        let officers = |men: &[Role]| men.iter().take_while(|&&role| role != Role::Pawn).count();
        let is_promotion = !were_captured(&taken[..officers(&taken)], side);
        let is_plain = were_captured(&taken, side) && were_captured(&given[..officers(&given)], !side);
        (is_promotion || is_plain).then_some(Booty { plies, points, taken, given, is_promotion })
    }
}

/// Whether the side to move has a capture or a promotion that wins this many pawns in the exchange.
pub fn can_win(position: &Position, points: i32) -> bool {
    position.legal_moves().into_iter().any(|mv| position.exchange_gains(mv, 100 * points))
}

/// The same by a series of captures and promotions anywhere, which sees overloaded defenders.
fn captures_win(position: &Position, points: i32, plies: usize) -> bool {
    let wins = |mv| !captures_win(&position.after(mv), position.immediate_gain(mv) / 100 - points + 1, plies - 1);
    points <= 0
        || plies > 0
            && position.legal_moves().into_iter().filter(|&mv| position.immediate_gain(mv) >= 100 * points).any(wins)
}

impl Booty {
    /// Whether it is a rook for a minor piece, with or without pawns.
    pub fn is_the_exchange(&self) -> bool {
        let no_officer = |men: &[Role]| men.iter().all(|&role| role == Role::Pawn);
        matches!((&self.taken[..], &self.given[..]),
            ([Role::Rook, more @ ..], [Role::Knight | Role::Bishop, back @ ..]) if no_officer(more) && no_officer(back))
    }
}

/// Such as `the queen and a pawn for a rook`.
impl fmt::Display for Booty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |men: &[Role]| Vec::from_iter(men.chunk_by(Role::eq).map(|same| counted(same[0], same.len())));
        let (mut taken, mut given) = (words(&self.taken), words(&self.given));
        if self.is_the_exchange() {
            (taken[0], _) = ("the exchange".to_owned(), given.remove(0));
        }
        f.write_str(&listed(&taken))?;
        if given.is_empty() { Ok(()) } else { write!(f, " for {}", listed(&given)) }
    }
}

fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

fn counted(role: Role, count: usize) -> String {
    match count {
        1 if role == Role::Queen => "the queen".to_owned(),
        1 => format!("a {}", role.name()),
        2 => format!("two {}s", role.name()),
        _ => format!("{count} {}s", role.name()),
    }
}
