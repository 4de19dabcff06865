//! Where the page goes.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use super::{Target, cannot_write, scratch_beside};
use crate::analysis::page;

/// Enough of a file to know a page of Ferz's by.
const HEAD_BYTES: u64 = 1 << 16;

pub enum Report {
    Stream(Box<dyn Write>),
    /// The text so far, which takes the file's place when it is finished.
    File(PathBuf, File),
}

impl Report {
    pub fn open(target: Target, force: bool) -> Result<Self> {
        let path = match target {
            Target::Stream(stream) => return Ok(Self::Stream(stream)),
            Target::File(path) => path,
        };
        let mut head = Vec::new();
        if path.exists() && !force {
            File::open(&path)
                .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
                .with_context(|| cannot_write(&path))?;
        }
        ensure!(
            head.is_empty() || page::is_report(&head),
            "{}: it is no report of Ferz's; --force replaces it",
            cannot_write(&path)
        );
        Ok(Self::File(path.clone(), scratch_beside(&path)?))
    }

    pub fn write(&mut self, html: &str) -> Result<()> {
        let sink: &mut dyn Write = match self {
            Self::Stream(stream) => stream,
            Self::File(_, text) => text,
        };
        sink.write_all(html.as_bytes()).and_then(|()| sink.flush()).context("cannot write the report")
    }

    pub fn finish(mut self) -> Result<()> {
        self.write(page::END)?;
        let Self::File(path, mut text) = self else { return Ok(()) };
        let mut replace = |path: &Path| {
            let mut file = AtomicWriteFile::open(path)?;
            text.rewind().and_then(|()| io::copy(&mut text, &mut file))?;
            file.commit()
        };
        replace(&path).with_context(|| cannot_write(&path))
    }
}
