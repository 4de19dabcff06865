//! Fits the model of winning chances to the scores and results of games between copies of Ferz.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ferz::chess::Color;
use ferz::eval::WinModel;
use ferz::notation::pgn::{Kind, Reader, Record};

/// Beyond this, in pawns, games are won whatever the model says.
const LARGEST_SCORE: f64 = 6.0;
/// The search for the best fit halves its step down to this, in score units.
const FINEST_STEP: f64 = 0.5;

#[derive(clap::Args)]
pub struct Settings {
    /// PGN files from fastchess, played with the model that this build has, which is needed to undo the normalising
    #[arg(required = true)]
    games: Vec<PathBuf>,
}

struct Observation {
    score: f64,
    stage: f64,
    /// The sign of the mover's result.
    result: i32,
}

pub fn run(settings: &Settings) -> Result<()> {
    let mut observations = Vec::new();
    for path in &settings.games {
        let mut read = || Reader::new(File::open(path)?).try_for_each(|record| observe(&record?, &mut observations));
        read().with_context(|| path.display().to_string())?;
    }
    ensure!(!observations.is_empty(), "no finished game has scores in its comments");
    let WinModel { midpoint, spread } = fit(&observations);
    println!("From {} moves: Self {{ midpoint: {midpoint:.1?}, spread: {spread:.1?} }}", observations.len());
    Ok(())
}

/// Adds each move whose comment starts with a score, as in `{+0.35/12 0.1s}`.
fn observe(record: &Record, observations: &mut Vec<Observation>) -> Result<()> {
    let white_result = match record.tag("Result").as_deref() {
        Some("1-0") => 1,
        Some("1/2-1/2") => 0,
        Some("0-1") => -1,
        _ => return Ok(()),
    };
    let line = record.main_line()?;
    let mut position = line.start;
    for ply in line.plies {
        let comment = record.tokens[ply.tokens].iter().find(|token| token.kind == Kind::Comment);
        let pawns = comment.and_then(|comment| record.text(&comment.span)[1..].split('/').next()?.parse::<f64>().ok());
        if let Some(pawns) = pawns.filter(|pawns| pawns.abs() <= LARGEST_SCORE) {
            let stage = WinModel::stage(&position);
            let result = if position.turn() == Color::White { white_result } else { -white_result };
            observations.push(Observation { score: pawns * WinModel::FITTED.midpoint_at(stage), stage, result });
        }
        position.play(ply.mv.context("a game has a null move")?);
    }
    Ok(())
}

fn log_likelihood(model: &WinModel, observations: &[Observation]) -> f64 {
    let likelihood = |&Observation { score, stage, result }| {
        let (win, loss) = (model.chance_to_win(score, stage), model.chance_to_win(-score, stage));
        [loss, 1.0 - win - loss, win][(result + 1) as usize]
    };
    observations.iter().map(|observation| likelihood(observation).max(f64::MIN_POSITIVE).ln()).sum()
}

/// Moves one number at a time for as long as that makes the results likelier.
fn fit(observations: &[Observation]) -> WinModel {
    let (mut model, mut step) = (WinModel::FITTED, 64.0);
    let mut best = log_likelihood(&model, observations);
    while step >= FINEST_STEP {
        let before = best;
        for (number, change) in (0..4).flat_map(|number| [(number, step), (number, -step)]) {
            let mut trial = model;
            [&mut trial.midpoint, &mut trial.spread][number / 2][number % 2] += change;
            let likelihood = log_likelihood(&trial, observations);
            if likelihood > best {
                (model, best) = (trial, likelihood);
            }
        }
        if best == before {
            step /= 2.0;
        }
    }
    model
}

#[test]
fn the_fit_recovers_the_model_that_made_the_results() {
    use rand::{RngExt, SeedableRng};

    let truth = WinModel { midpoint: [150.0, 400.0], spread: [50.0, 130.0] };
    let mut random = crate::Random::seed_from_u64(1);
    let observe = |_| {
        let (score, stage, luck): (_, _, f64) = (random.random_range(-600.0..600.0), random.random(), random.random());
        let (wins, loses) = (luck < truth.chance_to_win(score, stage), 1.0 - luck < truth.chance_to_win(-score, stage));
        Observation { score, stage, result: i32::from(wins) - i32::from(loses) }
    };
    let fitted = fit(&Vec::from_iter((0..30_000).map(observe)));
    let numbers = |model: WinModel| [model.midpoint, model.spread].concat();
    assert!(numbers(fitted).iter().zip(numbers(truth)).all(|(a, b)| (a - b).abs() < 0.06 * b), "{fitted:?}");
}
