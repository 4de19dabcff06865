//! Published move counts.

mod common;

use common::{position, shared_records};
use ferz::chess::{Position, Unplayable, perft};
use ferz::notation::{epd::EpdError, fen::FenError};
use ferz::platform::CpuLevel;

#[test]
fn well_known_counts_hold_on_every_cpu_level() {
    let kiwipete = position("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1");
    for cpu in CpuLevel::available() {
        assert_eq!(perft(&Position::default(), 5, cpu), 4_865_609, "{cpu}");
        assert_eq!(perft(&kiwipete, 4, cpu), 4_085_603, "{cpu}");
    }
}

#[test]
fn the_shortcut_for_the_last_two_plies_counts_what_playing_them_counts() {
    let cpu = CpuLevel::default();
    for position in common::random_positions(400, 1) {
        let played: u32 = position.legal_moves().iter().map(|&mv| position.after(mv).move_count()).sum();
        assert_eq!(perft(&position, 2, cpu), u64::from(played), "{position}");
    }
}

fn check_file(name: &str, deepest: u8) {
    let (cpu, mut checked) = (CpuLevel::default(), 0);
    for record in shared_records(&format!("perft/{name}.epd")) {
        let record = match record {
            Err(EpdError::Fen(FenError::Unplayable(Unplayable::TooManyMen(..)))) if name == "tricky_impossible" => {
                continue;
            }
            record => record.unwrap(),
        };
        for depth in 1..=deepest {
            if let Some(count) = record.operand(&format!("d{depth}")) {
                assert_eq!(perft(&record.position, depth, cpu).to_string(), count, "{} at {depth}", record.position);
                checked += 1;
            }
        }
    }
    assert!(checked > 0, "{name}");
}

#[test]
#[ignore = "needs ../shared"]
fn every_public_count_holds_to_depth_4() {
    for name in ["chess960", "double_check", "en_passant", "random", "tricky", "tricky960", "tricky_impossible"] {
        check_file(name, 4);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_standard_counts_hold_to_depth_6() {
    check_file("standard", 6);
}
