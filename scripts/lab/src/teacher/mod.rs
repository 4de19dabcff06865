//! The teacher: Stockfish 17.1's network, which gives labels and nothing else.
//!
//! Its rows take 138 MB, so its cost is memory traffic. Questions are therefore gathered and answered together, one
//! king's place and one slice of neurons at a time, each from the sums of the last question with that king.

mod stack;
mod weights;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x64, i16x32, i32x16};
use fearless_simd_macros::simd;
use ferz::chess::{Color, Position, Role, Square};
use ferz::platform::add_byte_products;

pub use stack::Answer;
use stack::Question;
pub use weights::Weights;
use weights::{KING_PLACES, Quads, ROWS_PER_KING, Row, SLICE_PRODUCTS, STACKS};

/// One side's view of one question.
struct Job {
    question: u32,
    is_waiting_side: bool,
    stack: u8,
    /// Whether the sums start afresh from the bias.
    restarts: bool,
    added: u8,
    removed: u8,
    /// What this view adds to the first layer.
    outputs: [i32; 16],
}

/// The jobs of one side with its king on one square.
#[derive(Default)]
struct Queue {
    jobs: Vec<Job>,
    /// Each job's added rows, then its removed ones.
    rows: Vec<u16>,
    last: Position,
    /// The direct terms of the last position.
    direct: [i32; STACKS],
}

/// A side's view: its back rank at the bottom, and its king on the king's half.
#[derive(Clone, Copy)]
struct View {
    color: Color,
    flip: usize,
    king_place: usize,
}

impl View {
    #[inline(always)]
    fn new(color: Color, king: Square) -> Self {
        let flip = (56 * color as usize) ^ if king.file() < 4 { 7 } else { 0 };
        let seen = king as usize ^ flip;
        Self { color, flip, king_place: 4 * (7 - seen / 8) + 7 - seen % 8 }
    }

    #[inline(always)]
    fn row(self, position: &Position, square: Square) -> usize {
        let piece = position.piece_at(square).expect("the square is occupied");
        let kind = if piece.role() == Role::King { 10 } else { piece as usize ^ self.color as usize };
        64 * kind + (square as usize ^ self.flip)
    }
}

pub struct Teacher<'a> {
    weights: &'a Weights,
    questions: Vec<Question>,
    /// By the king's place, the colour, and the half of the board.
    queues: [[Queue; 4]; KING_PLACES],
}

impl<'a> Teacher<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self { weights, questions: Vec::new(), queues: Default::default() }
    }

    /// Notes a position that is not a check. The nearer it is to the one before, the cheaper its answer.
    #[inline(always)]
    pub fn ask(&mut self, position: &Position) {
        let mut question = Question::new(position, self.weights);
        for color in Color::ALL {
            let view = View::new(color, position.king(color));
            let queue = &mut self.queues[view.king_place][2 * color as usize + view.flip % 2];
            let changed = position.squares_unlike(&queue.last);
            let (mut added, mut removed) = (changed & position.occupied(), changed & queue.last.occupied());
            let restarts = queue.jobs.is_empty() || added.len() + removed.len() > position.occupied().len();
            if restarts {
                (added, removed, queue.direct) = (position.occupied(), Default::default(), [0; STACKS]);
            }
            for (squares, board, sign) in [(added, position, 1), (removed, &queue.last, -1)] {
                for square in squares {
                    let row = view.row(board, square);
                    queue.rows.push(row as u16);
                    for (sum, term) in queue.direct.iter_mut().zip(self.weights.direct[view.king_place][row]) {
                        *sum += sign * term;
                    }
                }
            }
            let is_waiting_side = color != position.turn();
            question.direct += queue.direct[question.stack] * if is_waiting_side { -1 } else { 1 };
            queue.last = *position;
            queue.jobs.push(Job {
                question: self.questions.len() as u32,
                is_waiting_side,
                stack: question.stack as u8,
                restarts,
                added: added.len() as u8,
                removed: removed.len() as u8,
                outputs: [0; 16],
            });
        }
        self.questions.push(question);
    }

    /// The answers to all questions since the last call, in order.
    pub fn answers(&mut self) -> Vec<Answer> {
        dispatch!(Level::new(), simd => self.answers_with(simd))
    }

    #[simd]
    fn answers_with<S: Simd>(&mut self, simd: S) -> Vec<Answer> {
        let weights = self.weights;
        for (queues, rows) in self.queues.iter_mut().zip(weights.rows.iter()) {
            for (slice, rows) in rows.iter().enumerate() {
                for queue in &mut *queues {
                    queue.work_through(simd, &weights.bias[slice], rows, &weights.quads[slice]);
                }
            }
            for queue in queues {
                queue.rows.clear();
                for job in queue.jobs.drain(..) {
                    for (sum, term) in self.questions[job.question as usize].outputs.iter_mut().zip(job.outputs) {
                        *sum += term;
                    }
                }
            }
        }
        let mut answers = Vec::with_capacity(self.questions.len());
        for question in self.questions.drain(..) {
            answers.push(question.answer(weights));
        }
        answers
    }
}

type Sums<S> = [i16x32<S>; SLICE_PRODUCTS / 16];

impl Queue {
    /// Adds one slice's part of the first layer to every job.
    #[simd]
    fn work_through<S: Simd>(
        &mut self,
        simd: S,
        bias: &Row,
        rows: &[Row; ROWS_PER_KING],
        quads: &[[Quads; STACKS]; 2],
    ) {
        let mut sums: Sums<S> = [i16x32::splat(simd, 0); _];
        let mut listed = self.rows.iter();
        for job in &mut self.jobs {
            if job.restarts {
                for (sum, &start) in sums.iter_mut().zip(&bias.0) {
                    *sum = start.simd_into(simd);
                }
            }
            for &row in listed.by_ref().take(job.added.into()) {
                for (sum, &term) in sums.iter_mut().zip(&rows[usize::from(row)].0) {
                    *sum += i16x32::simd_from(simd, term);
                }
            }
            for &row in listed.by_ref().take(job.removed.into()) {
                for (sum, &term) in sums.iter_mut().zip(&rows[usize::from(row)].0) {
                    *sum -= i16x32::simd_from(simd, term);
                }
            }
            let weights = &quads[usize::from(job.is_waiting_side)][usize::from(job.stack)];
            (weigh_products(simd, &sums, weights) + i32x16::simd_from(simd, job.outputs)).store_array(&mut job.outputs);
        }
    }
}

/// Multiplies the clamped halves of the sums, and weighs only those fours of products that are not all zero.
#[inline(always)]
fn weigh_products<S: Simd>(simd: S, sums: &Sums<S>, weights: &Quads) -> i32x16<S> {
    const HALF: usize = SLICE_PRODUCTS / 32;
    let (zero, mut quads, mut nonzero) = (i32x16::splat(simd, 0), [[0; 16]; HALF / 2], 0u64);
    for (index, quads) in quads.iter_mut().enumerate() {
        let mut products = [i16x32::splat(simd, 0); 2];
        for (half, product) in products.iter_mut().enumerate() {
            let (first, second) = (sums[2 * index + half], sums[HALF + 2 * index + half]);
            *product = (first.max(0).min(127) * second.max(0).min(127)) >> 7;
        }
        let bytes = products[0].saturating_narrow(products[1]).bitcast::<i32x16<S>>();
        nonzero |= bytes.simd_gt(0).to_bitmask() << (16 * index);
        bytes.store_array(quads);
    }
    // Two sums, so that a product need not wait for the one before.
    let (mut outputs, mut others) = (zero, zero);
    while nonzero != 0 {
        let quad = nonzero.trailing_zeros() as usize;
        let inputs = i32x16::splat(simd, quads.as_flattened()[quad]).bitcast();
        (outputs, others) = (others, add_byte_products(simd, outputs, inputs, i8x64::simd_from(simd, weights.0[quad])));
        nonzero &= nonzero - 1;
    }
    outputs + others
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    #[ignore = "needs ../shared, and the teacher's file in target"]
    fn the_teacher_gives_the_published_numbers_on_every_cpu_level() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let weights = Weights::read(&root.join("target/nn-1c0000000000.nnue")).unwrap();
        let table = std::fs::read_to_string(root.join("../shared/data/teacher/scores.tsv")).unwrap();
        let rows = Vec::from_iter(table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))));
        assert_eq!(rows.len(), 300);
        let mut teacher = Teacher::new(&weights);
        for cpu in ferz::platform::CpuLevel::available() {
            // A neighbour is asked about first, so that the sums are updated as well as made afresh.
            for position in rows.iter().map(|row| row[0].parse::<Position>().unwrap()) {
                teacher.ask(&position.legal_moves().first().map_or(position, |&mv| position.after(mv)));
                teacher.ask(&position);
            }
            let answers = dispatch!(cpu.token(), simd => teacher.answers_with(simd));
            assert_eq!(answers.len(), 600);
            for (row, Answer { direct, layers, score }) in rows.iter().zip(answers.iter().skip(1).step_by(2)) {
                assert_eq!([direct, layers, score].map(i32::to_string), row[1..], "{} on {cpu}", row[0]);
            }
        }
    }
}
