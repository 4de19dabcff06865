//! The search, through the library.

mod common;

use std::time::Duration;

use common::{game, position, uci};
use ferz::chess::{Color, Game, Outcome};
use ferz::platform::CpuLevel;
use ferz::{Bound, Control, Engine, Evaluation, Limits, Options, Report, Verdict, bench};

fn engine(options: Options) -> Engine {
    Engine::with_options(options).unwrap()
}

fn search(fen: &str, limits: &Limits) -> Report {
    Engine::new().unwrap().analyse(&Game::from(position(fen)), limits)
}

#[test]
fn every_cpu_level_searches_the_same_tree() {
    let nodes = |cpu| bench::run(&mut engine(Options { cpu, ..Options::default() }), 8).0;
    let counts: Vec<_> = CpuLevel::available().into_iter().map(nodes).collect();
    assert!(counts[0] > 10_000 && counts.iter().all(|&count| count == counts[0]), "{counts:?}");
}

#[test]
fn the_bench_has_its_published_count() {
    assert_eq!(bench::run(&mut Engine::new().unwrap(), bench::DEPTH).0, bench::NODES);
}

#[test]
fn a_cleared_engine_repeats_itself_and_a_used_one_profits() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::from(position(bench::POSITIONS[2])));
    let first = engine.analyse(&game, &Limits::depth(10));
    assert_ne!(engine.analyse(&game, &Limits::depth(10)).nodes, first.nodes);
    engine.clear();
    let again = engine.analyse(&game, &Limits::depth(10));
    assert_eq!((again.lines, again.nodes), (first.lines, first.nodes));
}

#[test]
fn a_node_limit_is_exact_and_even_none_yields_a_move() {
    for nodes in [0, 1, 77, 5000] {
        let report = search(bench::POSITIONS[5], &Limits::nodes(nodes));
        assert_eq!(report.nodes, nodes);
        assert!(report.best_move().is_some());
    }
    let control = Control::default();
    control.stop();
    assert!(
        Engine::new().unwrap().search(&Game::default(), &Limits::default(), &control, |_| {}).best_move().is_some()
    );
}

#[test]
fn changing_the_evaluation_forgets_the_other_ones_scores() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::from(position("4k3/pp6/8/8/8/8/PP6/R3K3 w")));
    engine.analyse(&game, &Limits::depth(8));
    engine.set_options(Options { evaluation: Evaluation::Material, ..Options::default() }).unwrap();
    assert_eq!(engine.analyse(&game, &Limits::depth(1)).lines[0].verdict, Verdict::Centipawns(500));
}

#[test]
fn a_refused_table_leaves_the_engine_as_it_was() {
    let mut engine = Engine::new().unwrap();
    assert!(engine.set_options(Options { hash_bytes: usize::MAX / 2, threads: 2, ..Options::default() }).is_err());
    assert_eq!(engine.options(), &Options::default());
    assert!(engine.analyse(&Game::default(), &Limits::depth(3)).best_move().is_some());
}

#[test]
fn several_lines_are_sorted_and_distinct_on_several_threads() {
    let mut engine = engine(Options { lines: 30, threads: 2, ..Options::default() });
    let report = engine.analyse(&Game::default(), &Limits::depth(5));
    let score = |verdict| if let Verdict::Centipawns(centipawns) = verdict { -centipawns } else { panic!("no mate") };
    assert!(report.lines.is_sorted_by_key(|line| score(line.verdict)));
    let first_moves: std::collections::HashSet<_> = report.lines.iter().map(|line| line.moves[0]).collect();
    assert_eq!((first_moves.len(), report.lines.len()), (20, 20));
}

#[test]
fn a_lost_side_takes_the_threefold_repetition() {
    let game = game("1n4k1/8/8/8/8/8/2QR4/6K1 w", "Qc1 Na6 Qc2 Nb8 Qc1 Na6 Qc2");
    let line = &Engine::new().unwrap().analyse(&game, &Limits::depth(6)).lines[0];
    assert_eq!(
        (line.verdict, Vec::from_iter(line.moves.iter().map(|&mv| uci(mv)))),
        (Verdict::Centipawns(0), vec!["a6b8".into()])
    );
}

#[test]
fn every_exact_mate_is_shown_to_its_end() {
    let (mut engine, mut mates) = (Engine::new().unwrap(), 0);
    for start in common::random_positions(48, 10).into_iter().step_by(11) {
        let line = engine.analyse(&Game::from(start), &Limits::nodes(3000)).lines.remove(0);
        if let (Verdict::Mate(moves), Bound::Exact) = (line.verdict, line.bound) {
            assert_eq!(line.moves.len() as i32, if moves > 0 { 2 * moves - 1 } else { -2 * moves }, "{start}");
            assert!(line.moves.iter().fold(start, |position, &mv| position.after(mv)).is_checkmate(), "{start}");
            mates += 1;
        }
    }
    assert!(mates > 10, "only {mates} mates");
}

#[test]
fn the_elementary_mates_are_given_in_time() {
    for fen in ["8/8/8/4k3/8/8/8/KQ6 w", "8/8/8/4k3/8/8/8/KR6 w", "8/8/8/4k3/8/8/8/KBB5 w"] {
        let (mut engine, mut game) = (Engine::new().unwrap(), Game::from(position(fen)));
        while game.outcome().is_none() {
            game.play(engine.analyse(&game, &Limits::nodes(20_000)).best_move().unwrap());
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate(Color::White)), "{fen}");
    }
}

#[test]
fn time_limits_wait_for_the_end_of_pondering() {
    let (mut engine, control) = (Engine::new().unwrap(), Control::default());
    let limits = Limits { ponder: true, ..Limits::movetime(Duration::ZERO) };
    let report = engine.search(&Game::default(), &limits, &control, |event| {
        if matches!(event, ferz::Event::Report(report) if report.nodes > 20_000) {
            control.start_clock(std::time::Instant::now());
        }
    });
    assert!(report.nodes > 20_000);
}

#[test]
fn a_control_serves_one_search_after_another() {
    let (mut engine, control, game) = (Engine::new().unwrap(), ferz::Control::default(), ferz::chess::Game::default());
    let mut depth = |limits: &Limits, last: u32| {
        let observer = |event: ferz::Event<'_>| {
            if matches!(event, ferz::Event::Report(report) if report.lines[0].depth == last) {
                control.stop();
            }
        };
        engine.search(&game, limits, &control, observer).lines[0].depth
    };
    assert!(depth(&Limits::depth(20), 3) < 20 && control.is_stopped());
    assert_eq!(depth(&Limits::depth(11), 99), 11);
    control.stop();
    assert!(depth(&Limits::depth(20), 99) < 20);
}

#[test]
fn a_move_takes_its_part_of_the_clock_and_leaves_most() {
    for (remaining, increment, moves_to_go) in [(5000, 0, None), (3000, 100, None), (4000, 0, Some(20))] {
        let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
        let clock = Some(ferz::Clock { remaining, increment, moves_to_go });
        let started = std::time::Instant::now();
        search(bench::POSITIONS[2], &Limits { clock, ..Limits::default() });
        assert!((remaining / 200..remaining * 3 / 4).contains(&started.elapsed()), "{:?}", started.elapsed());
    }
}

#[test]
fn a_long_search_reports_from_inside_its_iterations() {
    let (mut engine, control) = (engine(Options { lines: 20, ..Options::default() }), Control::default());
    let mut mixed = None;
    engine.search(&Game::default(), &Limits::depth(19), &control, |event| {
        if let ferz::Event::Report(report) = event
            && report.lines.iter().any(|line| line.depth != report.lines[0].depth)
        {
            mixed = Some(report.clone());
            control.stop();
        }
    });
    let report = mixed.expect("a report with lines of two iterations");
    let first_moves: std::collections::HashSet<_> = report.lines.iter().map(|line| line.moves[0]).collect();
    assert!(first_moves.len() == 20 && report.elapsed >= Duration::from_secs(1));
}

#[test]
fn no_thread_is_an_error() {
    assert!(Engine::with_options(Options { threads: 0, ..Options::default() }).is_err());
}
