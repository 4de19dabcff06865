//! All that a run needs to go on from, and its file.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

use super::model::Model;

/// Near enough for the first step, after which it is measured.
const STARTING_UNIT: f64 = 1e-4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Progress {
    pub steps: u64,
    pub samples: u64,
    pub core_seconds: f64,
    /// What 1 stands for in the byte of an accumulator's gradient.
    pub gradient_unit: f64,
}

pub struct State {
    pub progress: Progress,
    pub weights: Model,
    /// The running means of each weight's gradient, and of its square.
    pub means: Model,
    pub squares: Model,
}

impl State {
    pub fn new(weights: Model) -> Self {
        let progress = Progress { gradient_unit: STARTING_UNIT, ..Progress::zeroed() };
        Self { progress, means: Model::zeroed(weights.width()), squares: Model::zeroed(weights.width()), weights }
    }

    fn parts(&mut self) -> Vec<&mut [u8]> {
        let numbers = [&mut self.weights, &mut self.means, &mut self.squares].into_iter().flat_map(Model::numbers);
        [bytemuck::bytes_of_mut(&mut self.progress)].into_iter().chain(numbers.map(bytemuck::cast_slice_mut)).collect()
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        crate::write_whole(path, &Vec::from_iter(self.parts().into_iter().map(|part| &*part)))
    }

    pub fn restore(&mut self, path: &Path) -> Result<()> {
        let mut read = || {
            let (file, parts) = (File::open(path)?, self.parts());
            let size: usize = parts.iter().map(|part| part.len()).sum();
            ensure!(file.metadata()?.len() == size as u64, "it is damaged, or of another width");
            let mut file = BufReader::new(file);
            parts.into_iter().try_for_each(|part| Ok(file.read_exact(part)?))
        };
        read().with_context(|| format!("cannot resume from {}", path.display()))
    }
}
