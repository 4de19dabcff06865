//! The accumulators along one line of play. A move only notes what it changed; the sums follow when they are needed.

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::features::{self, View};
use super::kernels::{self, Lanes, Tile};
use super::{ACTIVATION_ONE, LOGIT_PER_PAWN, Network, OUTPUT_ONE};
use crate::chess::{Color, Move, Piece, Position, Role, Square};
use crate::eval::{MAX_PLY, Score};

/// The network's raw output for one pawn.
const OUTPUT_PER_PAWN: i64 =
    (LOGIT_PER_PAWN * ACTIVATION_ONE as f64 * ACTIVATION_ONE as f64 * OUTPUT_ONE as f64) as i64;

type Man = (Piece, Square);

/// The men that a move takes off their squares and puts on others.
#[derive(Clone, Copy)]
struct Change {
    lifted: Man,
    put: Man,
    also: Also,
}

#[derive(Clone, Copy)]
enum Also {
    Nothing,
    Captured(Man),
    RookMoved(Man, Man),
}

impl Change {
    #[inline(always)]
    fn new(parent: &Position, mv: Move) -> Self {
        let (us, mover) = (parent.turn(), parent.mover(mv));
        let lifted = (mover, mv.from());
        if mv.is_castling() {
            let (rook, (king_target, rook_target)) = (Piece::new(us, Role::Rook), mv.castling_targets());
            let also = Also::RookMoved((rook, mv.to()), (rook, rook_target));
            return Self { lifted, put: (mover, king_target), also };
        }
        let put = (mv.promotion().map_or(mover, |role| Piece::new(us, role)), mv.to());
        let also = parent.victim(mv).map_or(Also::Nothing, |victim| Also::Captured((victim, mv.victim_square())));
        Self { lifted, put, also }
    }

    /// Whether the king of `color` crosses the middle or leaves its zone, which renumbers all of that side's features.
    #[inline(always)]
    fn changes_view_of(&self, color: Color) -> bool {
        self.lifted.0 == Piece::new(color, Role::King)
            && View::new(color, self.lifted.1) != View::new(color, self.put.1)
    }
}

#[derive(Clone, Copy, Default)]
struct Step {
    /// None at the start of the line.
    change: Option<Change>,
    is_summed: [bool; 2],
}

/// The last accumulator summed from scratch in one view, and its position: the next one differs by only a few men.
#[derive(Clone)]
struct CachedView {
    position: Option<Position>,
    sums: Vec<Tile>,
}

pub struct Accumulators {
    network: Network,
    steps: [Step; MAX_PLY + 1],
    top: usize,
    /// A row for each step and colour.
    sums: Vec<Tile>,
    cache: [CachedView; View::COUNT],
}

impl Accumulators {
    pub fn new(network: Network) -> Self {
        let sums = bytemuck::zeroed_vec(2 * (MAX_PLY + 1) * network.tiles_per_row());
        let empty = CachedView { position: None, sums: bytemuck::zeroed_vec(network.tiles_per_row()) };
        let cache = std::array::from_fn(|_| empty.clone());
        Self { network, steps: [Step::default(); MAX_PLY + 1], top: 0, sums, cache }
    }

    pub fn reset(&mut self) {
        self.top = 0;
        self.steps[0] = Step::default();
    }

    #[inline(always)]
    pub fn push(&mut self, parent: &Position, mv: Move) {
        self.top += 1;
        self.steps[self.top] = Step { change: Some(Change::new(parent, mv)), is_summed: [false; 2] };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The network's output for `position`, which is the end of the line, in score units.
    #[simd]
    pub fn correction<S: Simd>(&mut self, simd: S, position: &Position) -> i32 {
        for color in Color::ALL {
            self.catch_up(simd, position, color);
        }
        let (us, bucket) = (position.turn(), features::bucket(position));
        let accumulators = [&self.sums[self.span(self.top, us)], &self.sums[self.span(self.top, !us)]];
        let sum = kernels::weigh(simd, accumulators, self.network.output(bucket));
        let output = i64::from(sum) + i64::from(self.network.output_bias[bucket]) * i64::from(ACTIVATION_ONE);
        (output * i64::from(Score::PAWN) / OUTPUT_PER_PAWN) as i32
    }

    #[inline(always)]
    fn span(&self, step: usize, color: Color) -> std::ops::Range<usize> {
        let start = (2 * step + color as usize) * self.network.tiles_per_row();
        start..start + self.network.tiles_per_row()
    }

    /// Brings one side's accumulator up to date from the last summed one, or failing that from the cache.
    #[inline(always)]
    fn catch_up<S: Simd>(&mut self, simd: S, position: &Position, color: Color) {
        let view = View::new(color, position.king(color));
        let mut summed = self.top;
        while !self.steps[summed].is_summed[color as usize] {
            if self.steps[summed].change.is_none_or(|change| change.changes_view_of(color)) {
                return self.refresh(simd, position, color, view);
            }
            summed -= 1;
        }
        for step in summed + 1..=self.top {
            self.replay(simd, step, color, view);
        }
    }

    #[inline(always)]
    fn replay<S: Simd>(&mut self, simd: S, step: usize, color: Color, view: View) {
        let Change { lifted, put, also } = self.steps[step].change.expect("only the first step has no move");
        let (parent, child) = (self.span(step - 1, color), self.span(step, color));
        let (earlier, later) = self.sums.split_at_mut(child.start);
        let (parent, child) = (&earlier[parent], &mut later[..child.len()]);
        let row = |(piece, square): Man| self.network.row(view.feature(piece, square));
        match also {
            Also::Nothing => kernels::update(simd, parent, [row(put)], [row(lifted)], child),
            Also::Captured(victim) => kernels::update(simd, parent, [row(put)], [row(lifted), row(victim)], child),
            Also::RookMoved(from, to) => {
                kernels::update(simd, parent, [row(put), row(to)], [row(lifted), row(from)], child);
            }
        }
        self.steps[step].is_summed[color as usize] = true;
    }

    #[simd]
    fn refresh<S: Simd>(&mut self, simd: S, position: &Position, color: Color, view: View) {
        let span = self.span(self.top, color);
        let cached = &mut self.cache[view.index()];
        let (mut added, mut removed) = (ArrayVec::<_, 32>::new(), ArrayVec::<_, 32>::new());
        let row = |position: &Position, square| {
            self.network.row(view.feature(position.piece_at(square).expect("the square is occupied"), square))
        };
        let mut changed = position.occupied();
        if let Some(earlier) = &cached.position {
            changed = position.squares_unlike(earlier);
            for square in changed & earlier.occupied() {
                removed.push(row(earlier, square));
            }
        }
        for square in changed & position.occupied() {
            added.push(row(position, square));
        }
        for (index, (tile, copy)) in cached.sums.iter_mut().zip(&mut self.sums[span]).enumerate() {
            let mut lanes = Lanes::load(simd, tile);
            for row in &added {
                lanes.add(simd, &row[index]);
            }
            for row in &removed {
                lanes.subtract(simd, &row[index]);
            }
            lanes.store(tile);
            lanes.store(copy);
        }
        cached.position = Some(*position);
        self.steps[self.top].is_summed[color as usize] = true;
    }
}
