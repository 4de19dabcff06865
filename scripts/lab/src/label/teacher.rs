//! A UCI engine as a child process, asked about many positions at once.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ferz::chess::{Move, Position, Variant};
use ferz::notation::lan::{self, Lan};

use super::Settings;

/// About a third of the time that a teacher needs for a search of depth 1.
const NAP_PER_QUESTION: Duration = Duration::from_micros(20);

/// One of the teacher's lines.
#[derive(Default)]
pub struct Line {
    pub moves: Vec<Move>,
    /// For the side to move at the start of the line; none for a mate.
    pub centipawns: Option<i32>,
}

pub struct Teacher {
    process: Child,
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
    last_line: String,
    go: String,
    unanswered: u32,
}

impl Teacher {
    pub fn start(settings: &Settings) -> Result<Self> {
        let mut process = (Command::new(&settings.teacher).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn())
            .with_context(|| format!("cannot start the teacher {}", settings.teacher.display()))?;
        let input = BufWriter::new(process.stdin.take().expect("stdin is piped"));
        let output = BufReader::with_capacity(1 << 16, process.stdout.take().expect("stdout is piped"));
        let go = settings.go.clone();
        let mut teacher = Self { process, input, output, last_line: String::new(), go, unanswered: 0 };
        teacher.exchange("uci", "uciok")?;
        // The smallest table stays in the CPU's cache, and such short searches need no more.
        let lines = settings.lines;
        for option in ["Hash value 1", "UCI_Chess960 value true", &format!("MultiPV value {lines}")] {
            writeln!(teacher.input, "setoption name {option}")?;
        }
        teacher.exchange("isready", "readyok")?;
        Ok(teacher)
    }

    fn exchange(&mut self, command: &str, reply: &str) -> Result<()> {
        writeln!(self.input, "{command}")?;
        while self.read_line()?.trim() != reply {}
        Ok(())
    }

    /// Queues a search of only these moves, which takes a fraction of the time that all would.
    pub fn ask(&mut self, position: &Position, moves: &[Move]) -> Result<()> {
        self.unanswered += 1;
        // Without the FEN's counters: teachers damp their scores by the fifty-move clock, which the network cannot see.
        let fen = position.to_string();
        let board = fen.rsplitn(3, ' ').last().unwrap_or_default();
        write!(self.input, "position fen {board} 0 1\ngo {} searchmoves", self.go).context(DIED)?;
        moves.iter().try_for_each(|&mv| write!(self.input, " {}", Lan(mv, Variant::Chess960))).context(DIED)?;
        writeln!(self.input).context(DIED)
    }

    /// The lines for the oldest unanswered question, which was about `position`, best first.
    pub fn answer(&mut self, position: &Position) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        loop {
            let text = self.read_line()?;
            if text.starts_with("bestmove") {
                self.unanswered -= 1;
                lines.retain(|line: &Line| !line.moves.is_empty());
                ensure!(!lines.is_empty(), "the teacher gave no scored line for {position}");
                return Ok(lines);
            }
            if let Some((rank, line)) = parse_info(text, position)? {
                lines.resize_with(lines.len().max(rank + 1), Line::default);
                lines[rank] = line;
            }
        }
    }

    fn read_line(&mut self) -> Result<&str> {
        if self.output.buffer().is_empty() {
            self.input.flush().context(DIED)?;
            // Waking for every line would cost a good part of the CPU: let answers pile up while there is work queued.
            std::thread::sleep(NAP_PER_QUESTION * self.unanswered.saturating_sub(1));
        }
        self.last_line.clear();
        ensure!(self.output.read_line(&mut self.last_line).context("cannot read the teacher's output")? > 0, DIED);
        Ok(&self.last_line)
    }
}

const DIED: &str = "the teacher has died";

impl Drop for Teacher {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The rank, from 0, and the content of an `info` line that has an exact score and moves.
fn parse_info(text: &str, position: &Position) -> Result<Option<(usize, Line)>> {
    let mut words = text.split_ascii_whitespace();
    let (mut rank, mut score) = (0, None);
    loop {
        match words.next() {
            Some("multipv") => rank = words.next().and_then(|n| n.parse::<u8>().ok()?.checked_sub(1)).unwrap_or(0),
            Some("cp") => score = words.next().and_then(|n| n.parse().ok()).map(Some),
            Some("mate") => score = Some(None),
            Some("pv") => break,
            Some("string" | "lowerbound" | "upperbound") | None => return Ok(None),
            Some(_) => {}
        }
    }
    let Some(centipawns) = score else { return Ok(None) };
    let (mut moves, mut end) = (Vec::new(), *position);
    for word in words.take(u8::MAX.into()) {
        let mv = lan::read(&end, word).with_context(|| format!("the teacher's move {word} is illegal in {end}"))?;
        moves.push(mv);
        end = end.after(mv);
    }
    Ok(Some((rank.into(), Line { moves, centipawns })))
}
