//! The tactic by which a line wins its material or mates, where the board shows one.

use super::material::{Booty, Course};
use crate::chess::{Bitboard, Color, Move, Position, Role, Square, attacks};
use crate::notation::san::San;

/// A capture is traced back to one of this many earlier moves of the same side.
const PREPARING_MOVES: usize = 2;

/// A pattern that wins material or mates.
#[expect(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tactic {
    /// A man that can be taken at once, since nothing defends it or a cheaper man attacks it.
    HangingMan,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    /// An attacked piece that is lost wherever it goes.
    TrappedMan,
    BackRankMate,
}

impl Tactic {
    /// Every tactic.
    pub const ALL: [Self; 7] = [
        Self::HangingMan,
        Self::Fork,
        Self::Pin,
        Self::Skewer,
        Self::DiscoveredAttack,
        Self::TrappedMan,
        Self::BackRankMate,
    ];

    /// Its usual name. The first word is in every sentence that tells of it.
    pub fn name(self) -> &'static str {
        ["hanging man", "fork", "pin", "skewer", "discovered attack", "trapped man", "back-rank mate"][self as usize]
    }

    /// The one that a sentence of Ferz's points out.
    pub(crate) fn told_by(sentence: &str) -> Option<Self> {
        let is_named = |tactic: &Self| {
            sentence.split(' ').any(|word| tactic.name().split(' ').next().is_some_and(|stem| word.starts_with(stem)))
        };
        Self::ALL.into_iter().find(is_named)
    }
}

/// A tactic, and the sentence that points it out.
pub type Sighting = (Tactic, String);

/// The tactics by which `winner` comes by its `booty` in `course`.
pub fn behind(course: &Course, winner: Color, booty: &Booty) -> Vec<Sighting> {
    let Some(capture) = decisive_capture(course, winner, booty) else { return Vec::new() };
    let scene = |ply| Scene::new(course, ply, capture);
    if capture >= 2 {
        let keys = (0..=capture - 2).rev().step_by(2).take(PREPARING_MOVES);
        match keys.filter_map(scene).find_map(|scene| scene.preparation()) {
            // A trapped man can be taken at leisure, so the move that caught it may lie far back.
            Some((Tactic::TrappedMan, _)) => {
                let mut scenes = (capture % 2..capture).step_by(2).filter_map(scene);
                return Vec::from_iter(scenes.find_map(|scene| scene.trapped_man()));
            }
            Some(sighting) => return vec![sighting],
            None => {}
        }
    }
    let Some(scene) = scene(capture) else { return Vec::new() };
    let at_once = [scene.hanging_man(), scene.discovery(|target| scene.worth(target) >= Role::Rook.value())];
    at_once.into_iter().flatten().filter(|_| capture < 2).chain(scene.pinned_defender()).collect()
}

/// The ply at which the dearest man of the booty is taken, and not merely traded.
fn decisive_capture(course: &Course, winner: Color, booty: &Booty) -> Option<usize> {
    let value = booty.taken.first().filter(|_| !booty.is_promotion)?.value();
    let value_at = |ply| course.victim(ply).map_or(0, Role::value);
    let is_trade = |ply: usize| {
        let is_paid_at = |other: usize| value_at(other) >= value && course.moves[other].to() == course.moves[ply].to();
        ply > 0 && is_paid_at(ply - 1) || is_paid_at(ply + 1)
    };
    (0..booty.plies).find(|&ply| course.positions[ply].turn() == winner && value_at(ply) == value && !is_trade(ply))
}

/// A mate along the back rank, of a king that its own men hem in.
pub fn back_rank_mate(end: &Position) -> Option<Sighting> {
    let (loser, king) = (end.turn(), end.king(end.turn()));
    let back_rank = Bitboard::rank(loser.back_rank());
    let is_hemmed_in = (attacks::king(king) & !back_rank & end.side(loser)).several();
    let is_along_rank = back_rank.contains(king) && (end.threats().checkers & back_rank).any();
    (is_along_rank && is_hemmed_in).then(|| (Tactic::BackRankMate, "It is a back-rank mate.".to_owned()))
}

/// The board after one of the winner's moves, and what is to become of the prize.
struct Scene<'a> {
    before: &'a Position,
    mv: Move,
    after: &'a Position,
    /// Where the man that will be taken stands.
    prize: Square,
    /// Where the man that will take it stands, and the square on which it does so.
    capturer: Square,
    capture_square: Square,
}

impl<'a> Scene<'a> {
    fn new(course: &'a Course, ply: usize, capture: usize) -> Option<Self> {
        let (mv, last) = (course.moves[ply], course.moves[capture]);
        // Where a man that stands on `square` at the capture stood just after `ply`.
        let trace = |square: Square, first: usize| {
            let moves = course.moves[..capture].iter().skip(first).step_by(2);
            moves.rev().fold(square, |square, mv| if mv.to() == square { mv.from() } else { square })
        };
        let (prize, capturer) = (trace(last.victim_square(), ply + 1), trace(last.from(), ply + 2));
        let is_traceable = !course.moves[ply..=capture].iter().any(|mv| mv.is_castling());
        let (before, after) = (&course.positions[ply], &course.positions[ply + 1]);
        is_traceable.then_some(Self { before, mv, after, prize, capturer, capture_square: last.to() })
    }

    fn preparation(&self) -> Option<Sighting> {
        let hits_prize = self.capturer == self.mv.to() && self.reach(self.mv.to()).contains(self.prize);
        let is_decisive = |target| {
            target == self.prize && !hits_prize || hits_prize && self.is_threatened(target, Role::Rook.value())
        };
        (self.fork().or_else(|| self.discovery(is_decisive)).or_else(|| self.line_up())).or_else(|| self.trapped_man())
    }

    fn hanging_man(&self) -> Option<Sighting> {
        let (before, prize) = (self.before, self.prize);
        let is_loose = (before.attackers(prize, before.occupied()) & before.side(!before.turn())).is_empty();
        let role = before.piece_at(prize)?.role();
        let is_outranked = (1..role.value()).contains(&before.mover(self.mv).role().value());
        (is_loose || is_outranked).then(|| (Tactic::HangingMan, format!("The {} on {prize} is hanging.", role.name())))
    }

    fn fork(&self) -> Option<Sighting> {
        let forker = self.mv.to();
        let others = (self.reach(forker) & !Bitboard::of(self.prize)).filter(|&other| self.worth(other) > 1);
        let other = others
            .filter(|&other| self.is_threatened(other, self.worth(forker) + 1))
            .max_by_key(|&other| self.worth(other))?;
        let is_cashed = self.capturer == forker && self.capture_square == self.prize || self.capture_square == forker;
        (self.reach(forker).contains(self.prize) && is_cashed)
            .then(|| (Tactic::Fork, format!("{} forks {} and {}.", self.san(), self.man(other), self.man(self.prize))))
    }

    /// The move uncovers an attack on a man that `matters`.
    fn discovery(&self, matters: impl Fn(Square) -> bool) -> Option<Sighting> {
        let uncovered = self.sliders().filter(|&slider| slider != self.mv.to()).flat_map(|slider| {
            self.reach(slider).filter(move |&target| attacks::between(slider, target).contains(self.mv.from()))
        });
        let target = uncovered.filter(|&target| matters(target)).max_by_key(|&target| self.worth(target))?;
        Some((Tactic::DiscoveredAttack, format!("{} is a discovered attack on {}.", self.san(), self.man(target))))
    }

    /// A pin or a skewer that costs the prize.
    fn line_up(&self) -> Option<Sighting> {
        self.lined_up().find_map(|(slider, front, back)| {
            let (is_new, is_pin) = (slider == self.mv.to(), self.is_pin(slider, front, back));
            let loses_front =
                front == self.prize && (attacks::between(slider, back) | slider).contains(self.capture_square);
            let loses_back = back == self.capture_square && back == self.prize && self.capturer == slider;
            let (san, [first, second]) = (self.san(), [front, back].map(|square| self.man(square)));
            match () {
                () if is_pin && is_new && (loses_front || loses_back) => {
                    Some((Tactic::Pin, format!("{san} pins {first} to {second}.")))
                }
                () if is_pin && loses_front && self.reach(self.mv.to()).contains(front) => {
                    Some(self.old_pin(front, back))
                }
                () if is_new && loses_back && self.worth(front) >= self.worth(back) => {
                    Some((Tactic::Skewer, format!("{san} skewers {first} and {second}.")))
                }
                () => None,
            }
        })
    }

    /// The capture works since the only man that could take back is pinned.
    fn pinned_defender(&self) -> Option<Sighting> {
        let defenders = self.after.attackers(self.mv.to(), self.after.occupied()) & self.after.side(self.after.turn());
        let mut pins =
            self.lined_up().filter(|&(slider, front, back)| slider != self.mv.to() && self.is_pin(slider, front, back));
        let (_, front, back) = pins.find(|&(_, front, _)| defenders == Bitboard::of(front))?;
        (self.worth(self.mv.to()) >= self.before.victim(self.mv)?.role().value()).then(|| self.old_pin(front, back))
    }

    fn old_pin(&self, front: Square, back: Square) -> Sighting {
        (Tactic::Pin, format!("{} uses the pin of {} to {}.", self.san(), self.man(front), self.man(back)))
    }

    fn trapped_man(&self) -> Option<Sighting> {
        let (after, prize) = (self.after, self.prize);
        if after.in_check() || self.worth(prize) == 1 || after.threats().pins().contains(prize) {
            return None;
        }
        let passed = after.after_pass();
        let is_attacked = passed.legal_moves().into_iter().any(|mv| mv.to() == prize && passed.exchange_gains(mv, 1));
        let can_escape = after.legal_moves().into_iter().any(|mv| mv.from() == prize && after.exchange_gains(mv, 0));
        (is_attacked && !can_escape)
            .then(|| (Tactic::TrappedMan, format!("After {} {} is trapped.", self.san(), self.man(prize))))
    }

    /// Each of the winner's sliders with two of the loser's men in its line, the nearer first.
    fn lined_up(&self) -> impl Iterator<Item = (Square, Square, Square)> {
        self.sliders().flat_map(move |slider| {
            self.reach(slider).filter_map(move |front| {
                let beyond =
                    self.reach_with(slider, self.after.occupied() & !Bitboard::of(front)) & !self.reach(slider);
                Some((slider, front, beyond.first()?))
            })
        })
    }

    fn is_pin(&self, slider: Square, front: Square, back: Square) -> bool {
        self.worth(back) > self.worth(front) && self.is_threatened(back, self.worth(slider) + 1)
    }

    /// Whether an attack on the loser's man must be answered, as it is undefended or worth at least `dear`.
    fn is_threatened(&self, square: Square, dear: i32) -> bool {
        let defenders = self.after.attackers(square, self.after.occupied()) & self.after.side(self.after.turn());
        self.worth(square) >= dear || defenders.is_empty()
    }

    fn sliders(&self) -> Bitboard {
        (self.after.diagonal_sliders() | self.after.straight_sliders()) & self.after.side(self.before.turn())
    }

    /// The loser's men that the man on `from` attacks.
    fn reach(&self, from: Square) -> Bitboard {
        self.reach_with(from, self.after.occupied())
    }

    fn reach_with(&self, from: Square, occupied: Bitboard) -> Bitboard {
        let attacked = self.after.piece_at(from).map_or(Bitboard::EMPTY, |piece| attacks::of(piece, from, occupied));
        attacked & self.after.side(self.after.turn())
    }

    fn role(&self, square: Square) -> Role {
        self.after.piece_at(square).expect("a man stands there").role()
    }

    /// In pawns, with the king dearest.
    fn worth(&self, square: Square) -> i32 {
        if self.role(square) == Role::King { 100 } else { self.role(square).value() }
    }

    fn man(&self, square: Square) -> String {
        match self.role(square) {
            Role::King => "the king".to_owned(),
            role => format!("the {} on {square}", role.name()),
        }
    }

    fn san(&self) -> San<'_> {
        San::new(self.before, self.mv)
    }
}
