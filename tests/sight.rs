//! Zugzwang, stalemate and fortresses, where the search's usual guesses fail.

mod common;

use std::assert_matches;

use common::{game, uci};
use ferz::{Engine, Limits, Line, Verdict};

fn best_line(fen: &str, nodes: u64) -> Line {
    Engine::new().unwrap().analyse(&game(fen, ""), &Limits::nodes(nodes)).lines.remove(0)
}

fn centipawns(fen: &str, nodes: u64) -> i32 {
    match best_line(fen, nodes).verdict {
        Verdict::Centipawns(centipawns) => centipawns,
        Verdict::Mate(moves) => moves.signum() * 10_000,
    }
}

#[test]
fn a_win_by_zugzwang_is_found() {
    for (fen, key) in [("1q1k4/2Rr4/8/2Q3K1/8/8/8/8 w", "g5h6"), ("8/8/p1p5/1p5p/1P5p/8/PPP2K1p/4R1rk w", "e1f1")] {
        let line = best_line(fen, 400_000);
        assert_eq!(uci(line.moves[0]), key, "{fen}");
        assert_matches!(line.verdict, Verdict::Mate(1..) | Verdict::Centipawns(200..), "{fen}");
    }
}

#[test]
fn a_rook_that_cannot_be_taken_draws() {
    assert_eq!(centipawns("7k/5Q2/8/8/6P1/5K1P/r7/8 b", 400_000), 0);
}

#[test]
fn a_desperado_counts_for_much_until_the_king_is_shown_to_escape() {
    // The results are those of the tablebases.
    for drawn in ["8/8/3k4/7R/8/1q6/8/K7 w", "8/k7/8/8/8/6q1/8/1R5K w", "K7/2q5/8/8/7k/8/8/6R1 w"] {
        assert!(centipawns(drawn, 20_000) > -400, "{drawn}");
    }
    for lost in ["8/8/8/5k2/3R4/8/5q2/7K w", "8/8/6k1/8/8/8/2q5/K6R w", "7K/8/6q1/8/4k3/2R5/8/8 w"] {
        assert!(centipawns(lost, 100_000) < -800, "{lost}");
    }
}

#[test]
fn a_lead_that_cannot_break_through_sinks_for_either_side_to_move() {
    for turn in ["w", "b"] {
        let fen = format!("4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/R3K2R {turn}");
        let [early, late] = [3_000, 1_500_000].map(|nodes| centipawns(&fen, nodes).abs());
        assert!(late < 50 && late < early, "{early} and then {late}");
    }
}

#[test]
fn a_lead_stays_where_a_sacrifice_breaks_through_or_the_win_is_only_slow() {
    for fen in
        ["3kb3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/R1BQK2R w", "8/8/3pk3/4r3/8/8/1Q6/4K3 w", "8/8/8/4k3/8/8/8/KBN5 w"]
    {
        assert!(centipawns(fen, 600_000) > 100, "{fen}");
    }
}
