//! Marks are right, and their reasons true.

mod common;

use ferz::analysis::{self, Mark, MoveReview, Reason, Review, Tactic};
use ferz::chess::{Color, Role};
use ferz::notation::{pgn, san};
use ferz::{Engine, Limits, Verdict};

fn review_of(record: &pgn::Record, nodes: u64) -> Review {
    analysis::annotate(&mut Engine::new().unwrap(), record, &Limits::nodes(nodes)).unwrap().review
}

fn review(text: &str) -> Review {
    review_of(&pgn::Reader::new(text.as_bytes()).next().unwrap().unwrap(), 20_000)
}

fn judged(fen: &str, mv: &str) -> MoveReview {
    review(&format!("[FEN \"{fen}\"]\n{mv} *")).moves.remove(0)
}

fn refutation(judged: &MoveReview) -> String {
    san::each(&judged.position.after(judged.mv.unwrap()), &judged.refutation).join(" ")
}

#[test]
fn each_tactic_is_pointed_out() {
    for (fen, mv, explanation) in [
        (
            "rnbqkbnr/ppp2ppp/3p4/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3",
            "Ng5",
            "Loses a knight. The knight on g5 is hanging.",
        ),
        (
            "5rk1/pp3ppp/1b6/3N4/8/8/PP3PPP/R4K2 b - - 0 1",
            "Rc8",
            "Loses a rook. Ne7+ forks the king and the rook on c8.",
        ),
        (
            "3qk2r/pp3ppp/2p5/8/8/7P/PPP2QP1/5RK1 b k - 0 1",
            "Qe7",
            "Loses the queen for a rook. Re1 pins the queen on e7 to the king.",
        ),
        ("8/r4k2/8/8/8/8/1K6/7R b - - 0 1", "Ke7", "Loses a rook. Rh7+ skewers the king and the rook on a7."),
        (
            "r1b2rk1/pp3ppp/1q2p3/8/3P4/3B4/PP3PPP/R2Q1RK1 b - - 0 1",
            "Qxd4",
            "Loses the queen for a bishop. Bxh7+ is a discovered attack on the queen on d4.",
        ),
        (
            "r1bqk2r/4bppp/p2p1n2/1pp5/4P3/1BN5/PPP2PPP/R1BQ1RK1 w - - 0 1",
            "h3",
            "Loses a bishop. After c4 the bishop on b3 is trapped.",
        ),
        ("3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b - - 0 1", "Rd2", "Allows mate in 1. It is a back-rank mate."),
    ] {
        let judged = judged(fen, mv);
        // Whether a pawn changes hands on the way is up to the search.
        assert_eq!(
            judged.explanation.join(" ").replace(" for a pawn", "").replace(" and a pawn", ""),
            explanation,
            "{mv}: {}",
            refutation(&judged)
        );
        assert!(judged.mark.is_some_and(Mark::is_bad) && judged.tactics.len() == 1 && !judged.refutation.is_empty());
    }
}

#[test]
fn what_is_missed_is_named_and_shown() {
    let fork = judged("2r3k1/pp3ppp/1b6/3N4/8/8/PP3PPP/R4K2 w - - 0 1", "a3");
    assert_eq!(fork.explanation, ["Misses Ne7+, which wins a rook.", "Ne7+ forks the king and the rook on c8."]);
    assert_eq!((fork.reason, fork.refutation.len()), (Some(Reason::MissesMaterial(5)), 0));
    assert!((3..=8).contains(&fork.better.len()));
    let stalemate = judged("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6");
    assert_eq!(stalemate.explanation, ["Misses mate in 1.", "Allows a draw by stalemate."]);
}

#[test]
fn a_decided_game_still_gets_its_notes() {
    let slow = judged("6k1/5ppp/8/8/8/8/PPP2PPP/RNBQ1RK1 w - - 0 1", "Qd3");
    assert_eq!((slow.mark, slow.reason), (Some(Mark::Mistake), Some(Reason::MissesMate(1))));
    let gift = judged("6k1/pp3pp1/4b2p/8/8/8/PPP2PPP/RNBQKBNR w - - 0 1", "Qg4");
    assert_eq!((gift.mark, gift.reason), (Some(Mark::Mistake), Some(Reason::Loses(Role::Queen))));
}

#[test]
fn praise_takes_a_real_choice() {
    assert_eq!(judged("r4r1k/pp4pp/7N/8/2Q5/8/1q3PPP/6K1 w - - 0 1", "Qg8+").mark, Some(Mark::Brilliant));
    // The same sacrifice, by a side that wins anyway; and a recapture that is the only move.
    assert_eq!(judged("r4r1k/pp4pp/7N/8/2Q5/8/PPP2PPP/RNB3K1 w - - 0 1", "Qg8+").mark, None);
    assert!(
        review("1. e4 d5 2. exd5 Qxd5 3. Nc3 Qa5 *").moves.iter().all(|judged| judged.mark.is_none_or(Mark::is_bad))
    );
}

#[test]
fn accuracy_follows_the_published_formula() {
    // White falls from 50% to 24.89%, which is 32.40 with its point of grace, and then plays a perfect move.
    let game = review("1. e4 {[%eval 0]} e5 {[%eval 0]} 2. a3 {[%eval -3]} a6 {[%eval -3]} *");
    let [white, black] = Color::ALL.map(|color| game.summary(color).unwrap());
    let (weighted, harmonic) = ((0.5 * 100.0 + 12.0 * 32.40) / 12.5, 2.0 / (1.0 / 100.0 + 1.0 / 32.40));
    assert!((white.accuracy - (weighted + harmonic) / 2.0).abs() < 0.05, "{white}");
    assert_eq!((white.average_centipawn_loss, black.accuracy, black.average_centipawn_loss), (150.0, 100.0, 0.0));
}

#[test]
#[ignore = "needs ../shared"]
fn the_reviews_that_once_misled_are_right() {
    let file = std::fs::File::open(common::shared("../cases/files/review.pgn")).unwrap();
    let records = Vec::from_iter(pgn::Reader::new(file).map(Result::unwrap));
    for nodes in [20_000, 80_000] {
        let reviews = Vec::from_iter(records.iter().map(|record| review_of(record, nodes)));
        let first = |game: usize| &reviews[game].moves[0];
        let says = |game: usize, words: &str| first(game).explanation.iter().any(|sentence| sentence.contains(words));
        let is_grave = |game: usize| matches!(first(game).mark, Some(Mark::Mistake | Mark::Blunder));
        assert!(reviews.iter().flat_map(|review| &review.moves).all(|judged| judged.mark.is_none_or(Mark::is_bad)));
        assert!(is_grave(0) && says(0, "Loses the queen"));
        assert!(is_grave(1) && says(1, "Misses mate in 3") && says(1, "Loses the queen"));
        assert!(is_grave(2) && says(2, "Misses mate in 2") && says(2, "Loses the queen"));
        assert!(says(3, "Misses mate in 1"));
        assert!(first(4).mark == Some(Mark::Blunder) && says(4, "Loses the queen"));
        assert!(first(4).tactics.contains(&Tactic::DiscoveredAttack) && refutation(first(4)).starts_with("Bxb6"));
        assert!(says(5, "Misses Nxf6+, which wins the queen") && says(5, "Nxf6+ forks"));
        assert_eq!(first(6).mark, None);
        assert!(is_grave(7) && says(7, "Loses a knight"));
        assert!(says(8, "Loses the queen"));
        assert_eq!(reviews[9].moves.last().unwrap().verdict(), Verdict::Centipawns(0));
    }
}
