//! A fixed piece of work. Its node count is the search's signature: the same on every machine and CPU level.

use std::time::Duration;

use super::Engine;
use crate::chess::{Game, Position};
use crate::search::Limits;

/// The depth of the published signature.
pub const DEPTH: u32 = 14;

/// The signature. Only a change of play may alter it.
pub const NODES: u64 = 659_852;

/// Openings, middlegames and endings, one of them from Chess960.
pub const POSITIONS: [&str; 12] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "rn1qkb1r/1p3ppp/p2pbn2/4p3/4P3/1NN1BP2/PPP3PP/R2QKB1R b KQkq - 0 8",
    "r1bq1rk1/pppnn1bp/3p2p1/3Ppp2/2P1P3/2NN1P2/PP2B1PP/R1BQ1RK1 b - - 0 11",
    "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "2rq1rk1/pb2bppp/1p2pn2/n3N1B1/3P4/P1N5/1PBQ1PPP/3RR1K1 b - - 4 17",
    "3r2k1/1q3pp1/p3p2p/1p1nP3/3N2Q1/P6P/1P3PP1/2R3K1 w - - 2 29",
    "2r3k1/1b3pp1/p3p2p/1p6/3N4/P1P2P2/1P1R2PP/6K1 w - - 0 30",
    "8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w - - 3 44",
    "8/3k1p2/1p1b2p1/p2P3p/P1N1K2P/1P4P1/8/8 b - - 2 47",
    "8/1p3k2/p1p3p1/P1P2p1p/1P3P1P/4K1P1/8/8 w - - 0 50",
];

/// Searches each of [`POSITIONS`] afresh, and returns the nodes and the time that they took.
pub fn run(engine: &mut Engine, depth: u32) -> (u64, Duration) {
    POSITIONS.iter().fold((0, Duration::ZERO), |(nodes, time), fen| {
        engine.warm_up();
        let position: Position = fen.parse().expect("the bench positions are valid");
        let report = engine.analyse(&Game::from(position), &Limits::depth(depth));
        (nodes + report.nodes, time + report.elapsed)
    })
}
