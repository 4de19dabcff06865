//! The wording of the engine's answers.

use std::fmt::Write;
use std::time::Duration;

use super::options;
use super::settings::Settings;
use crate::chess::Variant;
use crate::engine::{Line, Report};
use crate::eval::{Bound, Chances, Verdict};
use crate::notation::lan::Lan;

/// Up to this depth every iteration is printed. Beyond it a solved position can run through hundreds in no time.
const ALWAYS_PRINTED_DEPTH: u32 = 30;
const PAUSE_BETWEEN_DEEP_REPORTS: Duration = Duration::from_millis(100);

pub const HELP: &str = "\
Ferz is a chess engine. Load it into a GUI that speaks UCI, such as Cute Chess or Arena, or type:
  position startpos [moves e2e4 ...]    set up a game
  position fen FEN [moves ...]
  go [depth N] [nodes N] [movetime MS]  search; with no limit, until stop
  go mate N                             look for a mate in N moves
  go perft N                            count the ways to play N plies
  stop                                  end the search
  d                                     show the board
  eval                                  show the static evaluation
  uci                                   list the options
  setoption name NAME value VALUE       change one
  quit
Run 'ferz --help' for the commands that need no GUI.";

pub fn handshake() -> impl Iterator<Item = String> {
    let identity = [format!("id name Ferz {}", env!("CARGO_PKG_VERSION")), "id author the Ferz developers".to_owned()];
    identity.into_iter().chain(options::advertisements()).chain(["uciok".to_owned()])
}

/// An `info` line for each line of play.
pub fn info(report: &Report, settings: &Settings) -> impl Iterator<Item = String> {
    report.lines.iter().zip(1..).map(move |(line, rank)| {
        if line.moves.is_empty() {
            return format!("info depth 0 {}", score(line, settings));
        }
        let mut text = format!(
            "info depth {} seldepth {} multipv {rank} {} {} pv",
            line.depth,
            line.selective_depth,
            score(line, settings),
            counts(report),
        );
        for &mv in &line.moves {
            let _ = write!(text, " {}", Lan(mv, settings.variant));
        }
        text
    })
}

/// The `info` line of a report whose lines of play have been printed already.
pub fn pulse(report: &Report) -> String {
    format!("info {}", counts(report))
}

fn counts(report: &Report) -> String {
    let Report { nodes, table_fullness, tablebase_hits, elapsed, .. } = report;
    let (rate, time) = (report.nodes_per_second(), elapsed.as_millis());
    format!("nodes {nodes} nps {rate} hashfull {table_fullness} tbhits {tablebase_hits} time {time}")
}

fn score(line: &Line, settings: &Settings) -> String {
    let mut text = match line.verdict {
        Verdict::Centipawns(centipawns) => format!("score cp {centipawns}"),
        Verdict::Mate(moves) => format!("score mate {moves}"),
    };
    text += match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    if settings.shows_chances {
        let Chances { win, draw, loss } = line.chances;
        text += &format!(" wdl {win} {draw} {loss}");
    }
    text
}

pub const NO_MOVE: &str = "bestmove 0000";

pub fn best_move(report: &Report, variant: Variant) -> String {
    match report.lines[0].moves[..] {
        [] => NO_MOVE.to_owned(),
        [best] => format!("bestmove {}", Lan(best, variant)),
        [best, answer, ..] => format!("bestmove {} ponder {}", Lan(best, variant), Lan(answer, variant)),
    }
}

/// Whether a report adds enough to the one printed before it. A burst of lines hangs some GUIs.
pub fn is_worth_printing(report: &Report, printed: Option<&Report>) -> bool {
    report.lines[0].depth <= ALWAYS_PRINTED_DEPTH
        || printed.is_none_or(|printed| {
            let gist = |report: &Report| (report.lines[0].verdict, report.lines[0].bound, report.best_move());
            gist(printed) != gist(report) || report.elapsed >= printed.elapsed + PAUSE_BETWEEN_DEEP_REPORTS
        })
}
