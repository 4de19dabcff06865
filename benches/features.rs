//! Times each feature through UCI, the command line and the library: `cargo bench --bench features`.
//!
//! Every figure runs from launch to exit on one thread. The games and positions are made up afresh from `FERZ_SEED`.
//! Tablebases, a book and problems are timed if `FERZ_SYZYGY`, `FERZ_BOOK` and `FERZ_PROBLEMS` name them.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use ferz::book::Book;
use ferz::chess::{Game, Move, Position, Variant};
use ferz::notation::{epd, lan::Lan, pgn, san};
use ferz::tablebase::{Probing, Tablebases};
use ferz::{Control, Engine, Level, Limits, Options, Style, analysis};

const ROUNDS: usize = 2;
const NODES: u64 = 1_000;
const DEPTH: u32 = 12;
/// The most moves that are known in a position: 218.
const CROWDED: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
const ENDINGS: [(&str, &str); 2] =
    [("4 men", "8/8/1k6/8/3r4/8/5Q2/6K1 b - - 0 1"), ("7 men", "8/5k2/4p3/r7/3P1P2/4K3/7R/8 w - - 0 1")];

fn main() {
    let seed = env::var("FERZ_SEED").map_or(1, |seed| seed.parse().expect("FERZ_SEED is a number"));
    let positions = (seed << 32..).flat_map(|seed| positions_of(&play(seed, 120, 0))).step_by(7).take(10_000);
    let positions = Vec::from_iter(positions);
    let long_game = (seed << 32..).map(|seed| play(seed, 1000, 60)).find(|moves| moves.len() == 1000).unwrap();

    println!("| Milliseconds | UCI | Command line | Library |\n|---|---|---|---|");
    [1, 10, 200].into_iter().for_each(|count| lines("a middlegame", &positions[4], count));
    lines("218 moves", &CROWDED.parse().unwrap(), 200);
    [1, 1024, 8192].into_iter().for_each(hash);
    [100, 1000].into_iter().for_each(|plies| history(&long_game[..plies]));
    [100, 1000].into_iter().for_each(|plies| annotate(&long_game[..plies]));
    [100, 1_000, 10_000].into_iter().for_each(|count| analyse(&positions[..count]));
    if let Ok(folders) = env::var("FERZ_SYZYGY") {
        ENDINGS.into_iter().for_each(|(name, fen)| tablebases(&folders, name, fen));
    }
    if let Ok(path) = env::var("FERZ_BOOK") {
        book(&path);
    }
    if let Ok(path) = env::var("FERZ_PROBLEMS") {
        let text = fs::read_to_string(path).expect("FERZ_PROBLEMS names an EPD file with dm on each line");
        let problems = Vec::from_iter(text.lines());
        [1, problems.len()].into_iter().for_each(|count| solve(&problems[..count]));
    }
}

/// A game between weak players, who put off each capture and pawn move for `stall` plies.
fn play(seed: u64, plies: usize, stall: u32) -> Vec<Move> {
    let style = Style { level: Some(Level::of_elo(1000)), seed: Some(seed), ..Style::default() };
    let (mut player, mut game) = (engine(Options { style, ..with_hash(1) }), Game::default());
    let next_move = || {
        let position = *game.position();
        let is_wanted = |&mv: &Move| {
            let next = position.after(mv);
            let keeps_pace = stall == 0 || (next.halfmove_clock() > 0) == (position.halfmove_clock() < stall);
            keeps_pace && next.can_move() && !game.has_seen(&next)
        };
        let limits =
            Limits { moves: position.legal_moves().into_iter().filter(is_wanted).collect(), ..Limits::default() };
        let mv = player.play(&game, &limits, &Control::default(), |_| {}).best_move()?;
        game.play(mv);
        game.outcome().is_none().then_some(mv)
    };
    std::iter::from_fn(next_move).take(plies).collect()
}

fn positions_of(moves: &[Move]) -> Vec<Position> {
    let step = |position: &mut Position, &mv| {
        position.play(mv);
        Some(*position)
    };
    moves.iter().scan(Position::default(), step).collect()
}

fn engine(options: Options) -> Engine {
    Engine::with_options(options).unwrap()
}

fn with_hash(megabytes: usize) -> Options {
    Options { hash_bytes: megabytes * Options::MEGABYTE, ..Options::default() }
}

/// The best time of the rounds, as a cell of the table.
fn time<T>(work: impl Fn() -> T) -> String {
    let once = |_| {
        let start = Instant::now();
        drop(work());
        start.elapsed()
    };
    format!("{:.1}", 1000.0 * (0..ROUNDS).map(once).min().unwrap().as_secs_f64())
}

fn command(arguments: &[&str], input: &str) -> String {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    time(|| {
        (&file).rewind().unwrap();
        let mut ferz = Command::new(env!("CARGO_BIN_EXE_ferz"));
        let output = ferz.args(arguments).stdin(file.try_clone().unwrap()).stderr(Stdio::inherit()).output().unwrap();
        assert!(output.status.success() && !String::from_utf8_lossy(&output.stdout).contains("ERROR"));
    })
}

fn uci(input: &str) -> String {
    command(&[], input)
}

fn row(name: &str, cells: [String; 3]) {
    println!("| {name} | {} |", cells.join(" | "));
}

fn lines(name: &str, position: &Position, count: usize) {
    let (fen, multipv, depth) = (position.to_string(), count.to_string(), DEPTH.to_string());
    let cells = [
        uci(&format!("setoption name MultiPV value {count}\nposition fen {fen}\ngo depth {DEPTH}")),
        command(&["analyse", &fen, "--multipv", &multipv, "--depth", &depth, "--hash=16", "--format=json"], ""),
        time(|| {
            engine(Options { lines: count, ..with_hash(16) }).analyse(&Game::from(*position), &Limits::depth(DEPTH))
        }),
    ];
    row(&format!("MultiPV {count} to depth {DEPTH}, {name}"), cells);
}

fn hash(megabytes: usize) {
    let search = format!("ucinewgame\ngo nodes {NODES}\n");
    let (hash, nodes) = (format!("--hash={megabytes}"), format!("--nodes={NODES}"));
    let search_twice = || {
        let mut engine = engine(with_hash(megabytes));
        for _ in 0..2 {
            engine.clear();
            engine.analyse(&Game::default(), &Limits::nodes(NODES));
        }
    };
    let cells = [
        uci(&format!("setoption name Hash value {megabytes}\n{search}{search}")),
        command(&["analyse", "-", "--jobs=1", &hash, &nodes], &format!("{0}\n{0}", Position::default())),
        time(search_twice),
    ];
    row(&format!("Hash {megabytes} MB: search, clear, search"), cells);
}

/// As in a game, each search is sent all the moves so far.
fn history(moves: &[Move]) {
    let (mut played, mut input) = (String::new(), String::new());
    for &mv in moves {
        played += &format!(" {}", Lan(mv, Variant::Standard));
        input += &format!("position startpos moves{played}\ngo nodes {NODES}\n");
    }
    let follow = || {
        let (mut engine, mut game) = (engine(Options::default()), Game::default());
        for &mv in moves {
            game.play(mv);
            engine.analyse(&game, &Limits::nodes(NODES));
        }
    };
    row(&format!("A search at each ply of {} moves", moves.len() / 2), [uci(&input), String::new(), time(follow)]);
}

fn annotate(moves: &[Move]) {
    let text = san::numbered(&Position::default(), moves);
    let (limits, nodes) = (Limits::nodes(NODES), format!("--nodes={NODES}"));
    let review = || {
        let record = pgn::Reader::new(text.as_bytes()).next().unwrap().unwrap();
        analysis::annotate(&mut engine(with_hash(1)), &record, &limits).unwrap()
    };
    let cells = [String::new(), command(&["annotate", "-", "--jobs=1", "--hash=1", &nodes], &text), time(review)];
    row(&format!("Annotating {} moves", moves.len() / 2), cells);
}

fn analyse(positions: &[Position]) {
    let fens = String::from_iter(positions.iter().map(|position| format!("{position}\n")));
    let searches =
        String::from_iter(fens.lines().map(|fen| format!("ucinewgame\nposition fen {fen}\ngo nodes {NODES}\n")));
    let search_all = || {
        let mut engine = engine(with_hash(1));
        for &position in positions {
            engine.clear();
            engine.analyse(&Game::from(position), &Limits::nodes(NODES));
        }
    };
    let cells = [
        uci(&format!("setoption name Hash value 1\n{searches}")),
        command(&["analyse", "-", "--jobs=1", "--hash=1", &format!("--nodes={NODES}"), "--format=json"], &fens),
        time(search_all),
    ];
    row(&format!("Analysing {} positions", positions.len()), cells);
}

fn tablebases(folders: &str, name: &str, fen: &str) {
    let search = || {
        let probing = Probing { tables: Tablebases::open_list(folders), ..Probing::default() };
        let game = Game::from(fen.parse::<Position>().unwrap());
        engine(Options { probing, ..with_hash(16) }).analyse(&game, &Limits::depth(DEPTH))
    };
    let cells = [
        uci(&format!("setoption name SyzygyPath value {folders}\nposition fen {fen}\ngo depth {DEPTH}")),
        command(&["analyse", fen, "--syzygy", folders, &format!("--depth={DEPTH}"), "--hash=16", "--format=json"], ""),
        time(search),
    ];
    row(&format!("Tablebases to depth {DEPTH}, {name}"), cells);
}

fn book(path: &str) {
    let cells = [
        uci(&format!("setoption name BookFile value {path}\nsetoption name OwnBook value true\ngo depth 1")),
        command(&["book", path], ""),
        time(|| Book::open(path).unwrap().moves(&Position::default()).unwrap()),
    ];
    row("A book move", cells);
}

/// `go mate` stops at the first key, where the others find them all, with their variations.
fn solve(lines: &[&str]) {
    let read = |line: &&str| {
        let record = epd::Record::read(line, Variant::Standard).unwrap();
        (record.position, record.operand("dm").expect("each problem has a dm"))
    };
    let problems = Vec::from_iter(lines.iter().map(read));
    let searches = problems.iter().map(|(position, moves)| format!("position fen {position}\ngo mate {moves}\n"));
    let solve_all = || {
        let mut engine = engine(with_hash(16));
        for (position, moves) in &problems {
            engine.solve(position, format!("#{moves}").parse().unwrap(), None, &Control::default()).unwrap();
        }
    };
    let cells = [
        uci(&String::from_iter(searches)),
        command(&["solve", "-", "--jobs=1", "--hash=16"], &lines.join("\n")),
        time(solve_all),
    ];
    row(&format!("Mate problems: {}", lines.len()), cells);
}
