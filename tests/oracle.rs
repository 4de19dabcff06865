//! The rules and the notation against shakmaty, over random games.

mod common;

use std::collections::HashMap;

use common::{random_games, random_positions, uci};
use ferz::chess::{Game, Move, MoveFilter, Position, Role, Variant};
use ferz::notation::fen::WithoutCounters;
use ferz::notation::lan::{self, Lan};
use ferz::notation::san::{self, San};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, fen::Fen, san::SanPlus};

fn oracle(position: &Position) -> Chess {
    position.to_string().parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

fn sorted(moves: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut moves: Vec<_> = moves.into_iter().collect();
    moves.sort();
    moves
}

#[test]
fn moves_positions_and_endings_agree() {
    for (mut ours, moves) in random_games(300, 2) {
        let mut theirs = oracle(&ours);
        for mv in moves {
            let legal = theirs.legal_moves();
            let name = |mv: &shakmaty::Move| mv.to_uci(CastlingMode::Chess960).to_string();
            assert_eq!(sorted(ours.legal_moves().into_iter().map(uci)), sorted(legal.iter().map(name)), "{ours}");
            let same_move = *legal.iter().find(|&other| name(other) == uci(mv)).unwrap();
            assert_eq!(San::new(&ours, mv).to_string(), SanPlus::from_move(theirs.clone(), same_move).to_string());

            ours.play(mv);
            theirs.play_unchecked(same_move);
            let their_fen = Fen::from_position(&theirs, EnPassantMode::Legal).to_string();
            // Reading their FEN builds every key and threat from scratch.
            assert_eq!(ferz::notation::fen::read(&their_fen, Variant::Chess960).unwrap(), (ours, vec![]));
            assert_eq!(ours.in_check(), theirs.is_check(), "{ours}");
            assert_eq!(ours.is_checkmate(), theirs.is_checkmate(), "{ours}");
            assert_eq!(ours.has_insufficient_material(), theirs.is_insufficient_material(), "{ours}");
        }
    }
}

#[test]
fn a_fen_reads_back_and_keys_tell_positions_apart() {
    let (mut by_key, mut by_text) = (HashMap::new(), HashMap::new());
    for position in random_positions(300, 3) {
        assert_eq!(position.to_string().parse(), Ok(position));
        let text = WithoutCounters(&position).to_string();
        assert_eq!(by_key.entry(position.key()).or_insert(text.clone()), &text);
        assert_eq!(by_text.entry(text).or_insert(position.key()), &position.key());
    }
}

#[test]
fn undoing_a_game_passes_through_the_same_positions() {
    for (start, moves) in random_games(50, 4) {
        let (mut game, mut seen) = (Game::from(start), Vec::new());
        for mv in moves {
            seen.push(*game.position());
            game.play(mv);
        }
        for earlier in seen.iter().rev() {
            game.undo();
            assert_eq!(game.position(), earlier);
        }
    }
}

#[test]
fn the_stages_of_the_generator_split_the_legal_moves() {
    for position in random_positions(200, 5) {
        for (filter, is_noisy) in [(MoveFilter::Noisy, true), (MoveFilter::Quiet, false)] {
            let mut generated = Vec::new();
            position.generate(filter, |role, mv| {
                assert_eq!(role, position.mover(mv).role());
                generated.push(uci(mv));
            });
            let expected = position.legal_moves().into_iter().filter(|&mv| position.is_noisy(mv) == is_noisy);
            assert_eq!(sorted(generated), sorted(expected.map(uci)), "{position}");
        }
        let mates = position.legal_moves().iter().any(|&mv| position.after(mv).is_checkmate());
        assert_eq!(position.can_mate_at_once(), mates, "{position}");
    }
}

#[test]
fn of_all_bit_patterns_only_the_generated_moves_are_legal() {
    for position in random_positions(16, 6).into_iter().step_by(37) {
        let legal = (1..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv));
        assert_eq!(sorted(legal.map(uci)), sorted(position.legal_moves().into_iter().map(uci)), "{position}");
    }
}

#[test]
fn every_written_move_reads_back() {
    for position in random_positions(32, 7).into_iter().step_by(3) {
        for mv in position.legal_moves() {
            assert_eq!(san::read(&position, &San::new(&position, mv).to_string()), Ok(mv), "{position}");
            for text in [Variant::Standard, Variant::Chess960].map(|variant| Lan(mv, variant).to_string()) {
                assert_eq!(lan::read(&position, &text), Some(mv), "{text} in {position}");
                assert_eq!(san::read(&position, &text), Ok(mv), "{text} in {position}");
            }
        }
    }
}

#[test]
fn exchanges_are_valued_to_the_centipawn() {
    let cases = [
        ("4k3/8/3p4/4p3/8/5N2/8/4K3 w", "Nxe5", Role::Pawn.centipawns() - Role::Knight.centipawns()),
        ("4r1k1/8/8/4p3/8/8/4R3/4R1K1 w", "Rxe5", 100),
        ("4r1k1/4r3/8/4p3/8/8/4R3/4R1K1 w", "Rxe5", -400),
        ("8/8/4k3/4p3/8/5N2/8/4R1K1 w", "Nxe5", 100),
        ("3r2k1/8/8/3pP3/8/8/8/3R2K1 w - d6", "exd6", 100),
        ("r5k1/2P5/8/8/8/8/8/6K1 w", "c8=Q", -100),
        ("4k3/8/3p4/8/8/5N2/8/4K3 w", "Ne5", -300),
    ];
    for (fen, text, gain) in cases {
        let position = common::position(fen);
        let mv = san::read(&position, text).unwrap();
        assert!(position.exchange_gains(mv, gain) && !position.exchange_gains(mv, gain + 1), "{text} in {fen}");
    }
}
