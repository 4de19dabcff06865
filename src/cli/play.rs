//! `ferz play`: a game at the terminal.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;

use super::start::Start;
use super::{complain, interrupt, printable};
use crate::book::Book;
use crate::chess::{Color, Game, Move, Outcome, Position};
use crate::notation::{LineReader, diagram, pgn, san};
use crate::{Control, Engine, Event, Level, Limits, Options, Style};

const LONGEST_ANSWER: usize = 256;
/// How long Ctrl-C may go unnoticed while Ferz waits for a move.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Type a move, such as Nf3 or g1f3, or 'undo' or 'quit'. The game is printed as PGN at the end.")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,
    /// Play Black
    #[arg(long)]
    black: bool,
    /// Ferz's level, from 500 to 3000 [default: full strength]
    #[arg(long, value_parser = clap::value_parser!(u32).range(i64::from(*Level::ELO.start())..=i64::from(*Level::ELO.end())))]
    elo: Option<u32>,
    /// The most milliseconds that Ferz thinks for a move
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    movetime: u64,
    /// A Polyglot book for Ferz
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Makes the choices of the book and the level repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(arguments: &Arguments, options: Options) -> Result<()> {
    let book = arguments.book.as_ref().map(Book::open).transpose()?;
    let style = Style { book, level: arguments.elo.map(Level::of_elo), seed: arguments.seed, ..Style::default() };
    let mut engine = Engine::with_options(Options { style, ..options })?;
    let (mut game, mut moves) = (arguments.start.game()?, Vec::new());
    let (start, person) = (*game.position(), if arguments.black { Color::Black } else { Color::White });
    let (answers, control) = (typed_lines(), interrupt::control()?);

    while game.outcome().is_none() && !control.is_stopped() {
        let mv = if game.position().turn() == person {
            match ask(&answers, &game, person, &control)? {
                Answer::Move(mv) => mv,
                Answer::Undo if moves.len() < 2 => continue,
                Answer::Undo => {
                    moves.drain(moves.len() - 2..).for_each(|_| game.undo());
                    continue;
                }
                Answer::Quit => break,
            }
        } else {
            reply(&mut engine, &game, Duration::from_millis(arguments.movetime), &control)?
        };
        game.play(mv);
        moves.push(mv);
    }
    if let Some(outcome) = game.outcome() {
        writeln!(io::stdout(), "\n{}\nGame over: {outcome}.", diagram::plain(game.position(), person).join("\n"))?;
    }
    Ok(io::stdout().write_all(&[b"\n", &as_pgn(&start, &moves, game.outcome(), person)[..]].concat())?)
}

fn as_pgn(start: &Position, moves: &[Move], outcome: Option<Outcome>, person: Color) -> Vec<u8> {
    let result = match outcome {
        Some(Outcome::Checkmate(winner)) => ["1-0", "0-1"][winner as usize],
        Some(_) => "1/2-1/2",
        None => "*",
    };
    let [white, black] = Color::ALL.map(|color| if color == person { "Player" } else { "Ferz" });
    let roster = [
        ("Event", "Casual game"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "-"),
        ("White", white),
        ("Black", black),
        ("Result", result),
    ];
    pgn::write_game(&roster, start, moves, result)
}

/// Standard input, read on a thread of its own so that waiting for it can be given up.
fn typed_lines() -> Receiver<io::Result<String>> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut input = LineReader::new(io::stdin().lock(), LONGEST_ANSWER);
        while let Some(line) = input.next().transpose()
            && sender.send(line.map(|line| line.bytes.to_str_lossy().into_owned())).is_ok()
        {}
    });
    lines
}

enum Answer {
    Move(Move),
    Undo,
    Quit,
}

fn ask(answers: &Receiver<io::Result<String>>, game: &Game, person: Color, control: &Control) -> Result<Answer> {
    let (position, mut stdout) = (game.position(), io::stdout());
    writeln!(stdout, "\n{}", diagram::plain(position, person).join("\n"))?;
    loop {
        write!(stdout, "Your move: ").and_then(|()| stdout.flush())?;
        let line = loop {
            match answers.recv_timeout(PATIENCE) {
                Ok(line) => break line?,
                Err(RecvTimeoutError::Timeout) if !control.is_stopped() => {}
                Err(_) => return Ok(Answer::Quit),
            }
        };
        match line.trim() {
            "" => {}
            text if text.eq_ignore_ascii_case("undo") => return Ok(Answer::Undo),
            text if text.eq_ignore_ascii_case("quit") => return Ok(Answer::Quit),
            text => match san::read(position, text) {
                Ok(mv) => return Ok(Answer::Move(mv)),
                Err(error) => writeln!(stdout, "{}. Type a move, 'undo' or 'quit'.", printable(&error.to_string()))?,
            },
        }
    }
}

fn reply(engine: &mut Engine, game: &Game, time: Duration, control: &Control) -> Result<Move> {
    let report = engine.play(game, &Limits::movetime(time), &control.child(), |event| {
        if let Event::BookFailed(error) = event {
            complain(error);
        }
    });
    let mv = report.best_move().expect("the game is not over");
    writeln!(io::stdout(), "Ferz plays {}", san::numbered(game.position(), &[mv]))?;
    Ok(mv)
}
