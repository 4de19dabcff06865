//! The network's arithmetic, and the evaluation's common sense.

mod common;

use common::{Random, position, random_games};
use fearless_simd::dispatch;
use ferz::chess::{Color, Position};
use ferz::eval::nnue::features::{self, View};
use ferz::eval::nnue::{ACTIVATION_ONE, LOGIT_PER_PAWN, Network, NetworkError, OUTPUT_ONE, Weights};
use ferz::eval::{Evaluation, Evaluator, Score, WinModel};
use ferz::platform::CpuLevel;
use rand::{RngExt, SeedableRng};

/// The network from scratch, in 64 bits and without vectors.
fn plain_correction(weights: &Weights, position: &Position) -> i32 {
    let (bucket, one) = (features::bucket(position), i64::from(ACTIVATION_ONE));
    let mut output = i64::from(weights.output_bias[bucket]) * one;
    for (side, color) in [position.turn(), !position.turn()].into_iter().enumerate() {
        let view = View::new(color, position.king(color));
        let rows: Vec<_> = position.pieces().map(|(piece, square)| view.feature(piece, square)).collect();
        for (neuron, &weight) in weights.output[2 * bucket + side].iter().enumerate() {
            let sum: i64 = rows.iter().map(|&row| i64::from(weights.input[row][neuron])).sum();
            output += sum.clamp(0, one).pow(2) * i64::from(weight);
        }
    }
    (output * i64::from(Score::PAWN) / (LOGIT_PER_PAWN * (one * one * i64::from(OUTPUT_ONE)) as f64) as i64) as i32
}

#[test]
fn lazy_updates_on_every_cpu_level_equal_the_plain_network() {
    let (network, mut random) = (Network::default(), Random::seed_from_u64(1));
    let weights = network.weights();
    for cpu in CpuLevel::available() {
        let mut evaluator = Evaluator::new(Evaluation::Full, &network);
        for (start, moves) in random_games(32, 9) {
            evaluator.reset();
            let mut line = vec![start];
            let mut check = |evaluator: &mut Evaluator, position: &Position| {
                if random.random_bool(0.2) {
                    let fast = dispatch!(cpu.token(), simd => evaluator.correction(simd, position));
                    assert_eq!(fast, plain_correction(&weights, position), "{position} on {cpu}");
                }
            };
            for (ply, &mv) in moves.iter().enumerate() {
                evaluator.push(&line[ply], mv);
                line.push(line[ply].after(mv));
                check(&mut evaluator, &line[ply + 1]);
            }
            for earlier in line.iter().rev().skip(1) {
                evaluator.pop();
                check(&mut evaluator, earlier);
            }
        }
    }
}

#[test]
fn a_damaged_network_is_refused() {
    let mut bytes = Network::default().weights().to_bytes();
    assert_eq!(Network::from_bytes(b"1. e4").unwrap_err(), NetworkError::Format);
    assert!(matches!(Network::from_bytes(&bytes[..bytes.len() - 1]), Err(NetworkError::Size(..))));
    bytes[5000] ^= 1;
    assert_eq!(Network::from_bytes(&bytes).unwrap_err(), NetworkError::Checksum);
}

/// The static score in pawns, for White.
fn pawns(fen: &str, evaluation: Evaluation) -> f64 {
    let position = position(fen);
    let total = Evaluator::new(evaluation, &Network::default()).explain(&position, CpuLevel::default()).total;
    f64::from(if position.turn() == Color::White { total.0 } else { -total.0 }) / f64::from(Score::PAWN)
}

#[test]
fn material_is_exactly_the_count() {
    assert_eq!(pawns("4k3/8/8/8/8/8/P7/RNBQK3 b", Evaluation::Material), 21.0);
    assert_eq!(pawns("nn2k3/8/8/8/8/8/8/4K3 w", Evaluation::Material), -6.0);
}

#[test]
fn dead_draws_score_near_zero() {
    let draws = [
        "7k/8/8/7P/8/3B4/4K3/8 w",
        "8/8/8/p3k3/p1b5/8/8/1K6 b",
        "8/8/4k3/8/8/2NNK3/8/8 w",
        "8/8/4k3/8/8/3BK3/8/8 b",
        "k7/8/8/P7/8/8/4K3/8 w",
    ];
    for fen in draws {
        assert!(pawns(fen, Evaluation::Full).abs() < 0.2, "{fen}");
    }
    assert!(pawns("7k/8/8/7P/8/4B3/4K3/8 w", Evaluation::Full) > 0.8, "the right bishop wins");
}

#[test]
fn lopsided_positions_favour_the_side_with_the_men() {
    let wins = [
        "rnbqkbnr/pppppppp/8/8/8/8/QQQQQQQQ/RNBQKBNR b",
        "4k3/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b",
        "k7/qq6/8/8/8/8/1QQQQQRQ/5QQK b",
        "6k1/5ppp/8/8/8/8/NNNNNNNN/NN2K3 w",
        "b1nbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN b",
    ];
    for fen in wins {
        assert!(pawns(fen, Evaluation::Full) > 5.0, "{fen}");
    }
    assert!(pawns("nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w", Evaluation::Full).abs() < 1.0);
}

#[test]
fn a_score_of_one_pawn_wins_half_the_time() {
    for position in ferz::bench::POSITIONS.map(position) {
        let model = WinModel::FITTED;
        let score = Score(Evaluation::Full.units(100, &position));
        assert_eq!(Evaluation::Full.verdict(score, &position), ferz::Verdict::Centipawns(100));
        assert!(model.chances(score, &position).win.abs_diff(500) <= 10, "{position}");
    }
}
