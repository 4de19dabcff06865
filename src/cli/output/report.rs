//! Where the page goes.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use super::{Target, cannot_write};
use crate::analysis::page;

/// Enough of a file to know a page of Ferz's by.
const HEAD_BYTES: u64 = 1 << 16;

pub struct Report {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Stream(Box<dyn Write>),
    /// A file that takes the old one's place only when it is finished.
    Replacement(AtomicWriteFile),
}

impl Report {
    pub fn open(path: &Path, target: Target, force: bool) -> Result<Self> {
        let open = || match target {
            Target::Stream(stream) => Ok(Sink::Stream(stream)),
            Target::File(file) => {
                let mut head = Vec::new();
                if file.exists() && !force {
                    File::open(&file)?.take(HEAD_BYTES).read_to_end(&mut head)?;
                }
                ensure!(head.is_empty() || page::is_report(&head), "it is no report of Ferz's; --force replaces it");
                Ok(Sink::Replacement(AtomicWriteFile::open(file)?))
            }
        };
        Ok(Self { sink: open().with_context(|| cannot_write(path))?, path: path.to_owned() })
    }

    pub fn write(&mut self, html: &str) -> Result<()> {
        let written = match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(html.as_bytes()).and_then(|()| stream.flush()),
            Sink::Replacement(file) => file.write_all(html.as_bytes()),
        };
        written.with_context(|| cannot_write(&self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        self.write(page::END)?;
        let Sink::Replacement(file) = self.sink else { return Ok(()) };
        file.commit().with_context(|| cannot_write(&self.path))
    }
}
