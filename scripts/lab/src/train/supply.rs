//! An endless supply of batches, from label files of any size. The files are shuffled, so it reads them in blocks.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::Random;
use crate::record::{self, Label, LabelFile};

/// The labels of one read.
const BLOCK: u64 = 1024;

/// Between these leads, in pawns, the chance that a label is used falls from 1 to its least.
const THINNED_LEADS: (f32, f32) = (1.0, 5.0);
const LEAST_CHANCE: f32 = 0.3;

/// Lopsided positions have little to teach, and quick games have more of them than real searches do.
fn chance_to_use(label: &Label) -> f32 {
    let lopsidedness = (label.pawns().abs() - THINNED_LEADS.0) / (THINNED_LEADS.1 - THINNED_LEADS.0);
    1.0 - (1.0 - LEAST_CHANCE) * lopsidedness.clamp(0.0, 1.0)
}

pub struct Supply<'a> {
    folders: &'a [PathBuf],
    files: Vec<LabelFile>,
    /// The blocks that this pass has yet to read: the number of a file, and of a block in it.
    unread: Vec<(u32, u32)>,
    spare: Vec<Label>,
    random: Random,
}

impl<'a> Supply<'a> {
    pub fn new(folders: &'a [PathBuf], random: Random) -> Self {
        Self { folders, files: Vec::new(), unread: Vec::new(), spare: Vec::new(), random }
    }

    /// The next labels, sorted by the number of men.
    pub fn draw(&mut self, count: usize) -> Result<Vec<Label>> {
        while self.spare.len() < count {
            let Some((file, block)) = self.unread.pop() else {
                self.start_pass()?;
                continue;
            };
            let (file, start) = (&self.files[file as usize], u64::from(block) * BLOCK);
            let labels = file.read(start..file.tally.labels.min(start + BLOCK))?;
            self.spare.extend(labels.into_iter().filter(|label| self.random.random::<f32>() < chance_to_use(label)));
        }
        let mut by_men = vec![Vec::new(); 33];
        self.spare.drain(..count).for_each(|label| by_men[label.men_count() as usize].push(label));
        Ok(by_men.concat())
    }

    /// Looks at the folders anew, since labelling may have added to them.
    fn start_pass(&mut self) -> Result<()> {
        self.files.clear();
        for folder in self.folders {
            let files = LabelFile::all_in(folder)?;
            ensure!(record::total(&files).labels > 0, "{} holds no labels", folder.display());
            self.files.extend(files);
        }
        eprintln!("a pass over {}", record::total(&self.files));
        for (file, index) in self.files.iter().zip(0..) {
            self.unread.extend((0..file.tally.labels.div_ceil(BLOCK) as u32).map(|block| (index, block)));
        }
        self.unread.shuffle(&mut self.random);
        Ok(())
    }
}
