//! `ferz genfens`: random openings, in the words in which OpenBench asks for them.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::input::{Content, Input};
use crate::chess::{Game, Position, Variant};
use crate::notation::epd::Entry;
use crate::notation::{excerpt, pgn};
use crate::{Engine, Limits, Options, Verdict};

/// The random plies from the start position, and from a book's. One more is played half of the time.
const PLIES_FROM_THE_START: u32 = 8;
const PLIES_FROM_A_BOOK: u32 = 2;
const MOST_PLIES: u32 = 200;
/// An opening is tried again if a search this deep gives either side more than so many centipawns.
const CHECKING_DEPTH: u32 = 6;
const LARGEST_LEAD: i32 = 200;
/// After this many tries any lead will do, since the book itself may be lopsided.
const FAIR_TRIES: u32 = 50;
/// Of a larger book, a random sample is kept.
const MOST_BOOK_POSITIONS: usize = 100_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of openings
    count: usize,
    /// Any of: seed N, book FILE (EPD or PGN) or None, plies N
    #[arg(value_name = "NAME VALUE")]
    words: Vec<String>,
}

pub fn run(arguments: &Arguments, options: Options) -> Result<()> {
    let (mut seed, mut book, mut plies) = (0, None, None);
    for pair in arguments.words.chunks(2) {
        match (&*pair[0], pair.get(1)) {
            ("seed", Some(value)) => seed = value.parse().context("seed needs a whole number")?,
            ("book", Some(value)) => book = (value != "None").then_some(Path::new(value)),
            ("plies", Some(value)) => {
                let number = value.parse().ok().filter(|&plies| plies <= MOST_PLIES);
                plies = Some(number.with_context(|| format!("plies needs a number from 0 to {MOST_PLIES}"))?);
            }
            ("quit", None) => {}
            _ => bail!("expected 'seed N', 'book FILE' or 'plies N', not '{}'", excerpt(&pair.join(" "))),
        }
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let starts = book.map_or(Ok(vec![Position::default()]), |path| read_book(path, &mut random))?;
    let plies = plies.unwrap_or(if book.is_some() { PLIES_FROM_A_BOOK } else { PLIES_FROM_THE_START });
    let mut engine = Engine::with_options(options)?;
    for _ in 0..arguments.count {
        let opening = (0..2 * FAIR_TRIES).find_map(|tries| {
            let game = walk(*starts.choose(&mut random)?, plies + random.random_range(0..=plies.min(1)), &mut random)?;
            (tries >= FAIR_TRIES || is_fair(&mut engine, &game)).then(|| *game.position())
        });
        writeln!(io::stdout(), "info string genfens {}", opening.context("every game from the book ends at once")?)?;
    }
    Ok(())
}

fn read_book(path: &Path, random: &mut Xoshiro256PlusPlus) -> Result<Vec<Position>> {
    let input = Input::open(path)?;
    let positions: Box<dyn Iterator<Item = Result<Position>>> =
        if matches!(input.content, Content::Games | Content::Unknown) {
            let games =
                pgn::Reader::new(input.reader).filter(|record| record.as_ref().map_or(true, pgn::Record::is_game));
            Box::new(games.map(|record| Ok(*record?.main_line()?.game().position())))
        } else {
            Box::new(
                input
                    .into_entries(Variant::Chess960)?
                    .filter_map(|entry| entry.and_then(Entry::position).map_err(Into::into).transpose()),
            )
        };
    let mut failure = Ok(());
    let readable = positions.map_while(|position| position.map_err(|error| failure = Err(error)).ok());
    let sample = readable.sample(random, MOST_BOOK_POSITIONS);
    failure.with_context(|| path.display().to_string())?;
    ensure!(!sample.is_empty(), "{} holds no position", path.display());
    Ok(sample)
}

/// The game after some random moves, unless it is over by then.
fn walk(start: Position, plies: u32, random: &mut Xoshiro256PlusPlus) -> Option<Game> {
    let mut game = Game::from(start);
    for _ in 0..plies {
        game.play(*game.position().legal_moves().choose(random)?);
    }
    game.outcome().is_none().then_some(game)
}

fn is_fair(engine: &mut Engine, game: &Game) -> bool {
    let verdict = engine.analyse(game, &Limits::depth(CHECKING_DEPTH)).lines[0].verdict;
    matches!(verdict, Verdict::Centipawns(lead) if lead.abs() <= LARGEST_LEAD)
}
