//! Levels and contempt.

mod common;

use std::collections::HashSet;

use common::{ferz, game, position, uci};
use ferz::chess::{Color, Game, Move, Outcome};
use ferz::{Control, Engine, Level, Limits, Options, Report, Style, Verdict};

fn engine(style: Style, threads: usize) -> Engine {
    Engine::with_options(Options { style, threads, hash_bytes: 1 << 18, ..Options::default() }).unwrap()
}

fn at_level(elo: u32, seed: u64) -> Style {
    Style { level: Some(Level::of_elo(elo)), seed: Some(seed), ..Style::default() }
}

fn play(engine: &mut Engine, game: &Game, limits: &Limits) -> Report {
    engine.play(game, limits, &Control::default(), |_| {})
}

fn play_out(mut game: Game, mut players: [Engine; 2]) -> (Vec<Move>, Outcome) {
    let mut moves = Vec::new();
    loop {
        if let Some(outcome) = game.outcome() {
            return (moves, outcome);
        }
        let player = &mut players[game.position().turn() as usize];
        moves.extend(play(player, &game, &Limits::depth(9)).best_move());
        game.play(moves[moves.len() - 1]);
    }
}

#[test]
fn a_seed_repeats_a_game_on_any_threads_and_seeds_differ() {
    let moves = |seed, threads| play_out(Game::default(), [0, 1].map(|_| engine(at_level(1100, seed), threads))).0;
    assert_eq!(moves(1, 1), moves(1, 3));
    assert_ne!(moves(1, 1), moves(2, 1));
}

#[test]
fn without_a_seed_games_vary() {
    let mut engine = engine(Style { seed: None, ..at_level(800, 0) }, 1);
    let openings = (0..40).map(|_| play(&mut engine, &Game::default(), &Limits::default()).best_move());
    assert!(HashSet::<_>::from_iter(openings).len() > 2);
}

#[test]
fn the_higher_level_wins() {
    for (lower, higher) in [(500, 1200), (1200, 1900)] {
        let players = |seed| [lower, higher].map(|elo| engine(at_level(elo, seed), 1));
        let wins =
            (0..10).filter(|&seed| play_out(Game::default(), players(seed)).1 == Outcome::Checkmate(Color::Black));
        assert!(wins.count() >= 8, "{higher} against {lower}");
    }
}

#[test]
fn a_club_player_mates_with_a_rook() {
    for seed in 0..10 {
        let players = [engine(at_level(1200, seed), 1), engine(Style::default(), 1)];
        let outcome = play_out(Game::from(position("8/8/8/4k3/8/8/8/KR6 w")), players).1;
        assert_eq!(outcome, Outcome::Checkmate(Color::White), "seed {seed}");
    }
}

#[test]
fn skill_and_rating_share_a_scale() {
    assert_eq!([0, 8, 20].map(|skill| Level::of_skill(skill).map(Level::elo)), [Some(500), Some(1500), None]);
    let moves = |options: &str| {
        let output = ferz(&[], format!("setoption name Seed value 7\n{options}\n{}", "go depth 9\n".repeat(2))).stdout;
        Vec::from_iter(output.lines().map(|line| line.split(" nps").next().unwrap().to_owned()))
    };
    let by_rating = moves("setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 1000");
    assert_eq!(moves("setoption name Skill Level value 4"), by_rating);
    assert_ne!(moves("setoption name UCI_Elo value 1000"), by_rating);
}

#[test]
fn contempt_decides_whether_to_repeat_and_leaves_analysis_alone() {
    let game = game("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1");
    let limits = Limits::depth(7);
    let unbiased = engine(Style::default(), 1).analyse(&game, &limits).lines;
    for (contempt, repeats) in [(-150, true), (150, false)] {
        let mut engine = engine(Style { contempt, ..Style::default() }, 1);
        let line = play(&mut engine, &game, &limits).lines.remove(0);
        assert_eq!((uci(line.moves[0]) == "f6g8", line.verdict == Verdict::Centipawns(-contempt)), (repeats, repeats));
        assert_eq!(engine.analyse(&game, &limits).lines, unbiased);
    }
}

#[test]
fn a_game_at_the_terminal_survives_slips_and_takes_moves_back() {
    let run = ferz(&["play", "--elo", "900", "--seed", "3"], "e5\n\nd4\nundo\ne4\n");
    assert!(run.succeeded && run.stdout.contains("Type a move") && run.stdout.matches("Ferz plays 1...").count() == 2);
    assert!(run.stdout.contains("]\n\n1. e4 "), "{}", run.stdout);
    let mated = ferz(&["play", "--moves", "f3 e5 g4", "--movetime", "200"], "").stdout;
    assert!(mated.contains("Qh4#") && mated.contains("Game over: checkmate, Black wins."), "{mated}");
}

#[test]
fn a_level_reports_every_line_that_was_asked_for() {
    let style = Style { level: Some(Level::of_elo(900)), seed: Some(1), ..Style::default() };
    let play = |lines| {
        let mut engine = Engine::with_options(Options { lines, style: style.clone(), ..Options::default() }).unwrap();
        engine.play(&Game::default(), &Limits::depth(9), &Control::default(), |_| {})
    };
    let firsts = HashSet::<_>::from_iter(play(3).lines.iter().map(|line| line.moves[0].bits()));
    assert_eq!((firsts.len(), play(3).best_move()), (3, play(1).best_move()));
}

#[test]
fn a_game_at_the_terminal_ends_as_a_whole_pgn() {
    let output = ferz(&["play", "7k/8/6K1/8/8/8/8/R7 w - - 0 9"], "Ra8\n").stdout;
    let pgn = &output[output.find("[Event").unwrap()..];
    assert!(
        pgn.contains("[Result \"1-0\"]\n[SetUp \"1\"]\n[FEN \"7k/") && pgn.ends_with("\n\n9. Ra8# 1-0\n\n"),
        "{pgn}"
    );
}
