//! Finds the magic factors by trying sparse random numbers.

use ferz::chess::magic::Slider;
use ferz::chess::{Bitboard, Square};
use rand::{Rng, SeedableRng};

use crate::Random;

const SEED: u64 = 1;

/// The Rust source that holds a factor for every slider and square.
pub fn source_file() -> String {
    let mut random = Random::seed_from_u64(SEED);
    let mut source = "//! Magic factors, written by `cargo run --release -p ferz-lab -- magics`.\n".to_owned();
    for (slider, name) in [(Slider::Bishop, "BISHOP"), (Slider::Rook, "ROOK")] {
        let factors: Vec<_> = Square::all().map(|from| format!("{:#018x},", find(slider, from, &mut random))).collect();
        let rows: Vec<_> = factors.chunks(4).map(|row| format!("    {}\n", row.join(" "))).collect();
        source += &format!("\n#[rustfmt::skip]\npub const {name}: [u64; 64] = [\n{}];\n", rows.concat());
    }
    source
}

/// A factor under which two sets of blockers share an index only if they give the same attacks.
fn find(slider: Slider, from: Square, random: &mut Random) -> u64 {
    let blockers = slider.blockers(from);
    let subsets = std::iter::successors(Some(blockers.0), |&subset| Some(subset.checked_sub(1)? & blockers.0));
    let cases: Vec<_> = subsets.map(|subset| (subset, slider.trace(from, Bitboard(subset)))).collect();
    // Each slot remembers the factor that filled it, which saves clearing the table between tries.
    let mut slots = vec![(0, Bitboard::EMPTY); cases.len()];
    loop {
        let factor = random.next_u64() & random.next_u64() & random.next_u64();
        let fits = cases.iter().all(|&(subset, attacks)| {
            let slot = &mut slots[(subset.wrapping_mul(factor) >> (64 - blockers.len())) as usize];
            let (filled_by, earlier) = std::mem::replace(slot, (factor, attacks));
            filled_by != factor || earlier == attacks
        });
        if fits {
            return factor;
        }
    }
}

#[test]
fn the_engine_holds_the_factors_that_the_finder_finds() {
    assert_eq!(source_file(), include_str!("../../../src/chess/magic/factors.rs").replace('\r', ""));
}
