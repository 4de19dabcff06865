//! The yardstick: how far a network is from the teacher, on positions that it was not trained on.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fearless_simd::{Level, dispatch};
use ferz::eval::nnue::Network;
use ferz::eval::{self, Evaluation, Evaluator, Score};

use crate::record::{Label, LabelFile};

/// What a lead of one pawn adds to the log odds of winning.
pub const LOGIT_PER_PAWN: f32 = 0.75;

#[derive(clap::Args)]
pub struct Settings {
    /// A folder of label files that no network has been trained on
    labels: PathBuf,
    /// The network, if not the embedded one
    network: Option<PathBuf>,
}

pub fn run(settings: &Settings) -> Result<()> {
    let network = settings.network.as_deref().map(crate::read_network).transpose()?.unwrap_or_default();
    let yardstick = Yardstick::read(&settings.labels)?;
    let Fit { error, scale } = yardstick.measure(&network)?;
    println!("error {error:.6} at a scale of {scale:.3}, on {} positions", yardstick.0.len());
    Ok(())
}

/// The expected result, from 0 to 1, of a lead of so many pawns.
#[inline(always)]
pub fn expected_result(pawns: f32) -> f32 {
    1.0 / (1.0 + (-LOGIT_PER_PAWN * pawns).exp())
}

/// A network's scores in pawns, by the engine's own arithmetic.
pub fn scores(network: &Network, labels: &[Label]) -> Result<Vec<f32>> {
    let mut evaluator = Evaluator::new(Evaluation::Full, network);
    let score = |label: &Label| {
        let position = label.position()?;
        evaluator.reset();
        let correction = dispatch!(Level::new(), simd => evaluator.correction(simd, &position));
        Ok((eval::material(&position) + correction).0 as f32 / Score::PAWN as f32)
    };
    labels.iter().map(score).collect()
}

pub struct Yardstick(Vec<Label>);

/// The mean squared difference in expected result, once the network's scores have the scale that fits best.
pub struct Fit {
    pub error: f64,
    pub scale: f32,
}

impl Yardstick {
    pub fn read(folder: &Path) -> Result<Self> {
        let files = LabelFile::all_in(folder)?;
        let labels = files.iter().map(|file| file.read(0..file.tally.labels)).collect::<Result<Vec<_>>>()?.concat();
        ensure!(!labels.is_empty(), "{} holds no labels", folder.display());
        Ok(Self(labels))
    }

    pub fn measure(&self, network: &Network) -> Result<Fit> {
        let targets = self.0.iter().map(|label| expected_result(label.pawns()));
        let pairs = Vec::from_iter(scores(network, &self.0)?.into_iter().zip(targets));
        let error_at = |scale: f32| {
            let squares =
                pairs.iter().map(|(pawns, target)| f64::from(expected_result(scale * pawns) - target).powi(2));
            squares.sum::<f64>() / pairs.len() as f64
        };
        // A ternary search, since the error has one valley.
        let (mut low, mut high) = (0.25, 4.0);
        while high - low > 0.002 {
            let third = (high - low) / 3.0;
            if error_at(low + third) < error_at(high - third) { high -= third } else { low += third }
        }
        Ok(Fit { error: error_at(low), scale: low })
    }
}
