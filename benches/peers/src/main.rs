//! `peers CRATE DEPTH FEN` prints a perft count: one thread, no hash, the last ply counted in bulk.

use std::env;

fn cozy(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut next = board.clone();
                next.play_unchecked(mv);
                leaves += cozy(&next, depth - 1);
            }
            false
        });
    }
    leaves
}

fn main() {
    let [_, name, depth, fen] = &env::args().collect::<Vec<_>>()[..] else { panic!("usage: peers CRATE DEPTH FEN") };
    let depth: u32 = depth.parse().expect("a depth of at least 1");
    let leaves = match name.as_str() {
        "cozy-chess" => cozy(&fen.parse().expect("a FEN"), depth),
        "chess" => chess::MoveGen::movegen_perft_test(&fen.parse().expect("a FEN"), depth as usize) as u64,
        "shakmaty" => {
            let setup: shakmaty::fen::Fen = fen.parse().expect("a FEN");
            let position: shakmaty::Chess = setup.into_position(shakmaty::CastlingMode::Standard).expect("a legal FEN");
            shakmaty::perft(&position, depth)
        }
        _ => panic!("no crate {name}"),
    };
    println!("{leaves}");
}
