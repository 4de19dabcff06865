//! The one way in: a file or standard input is unpacked, and known by its content.

mod content;
mod positions;
mod table;
mod unpack;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use same_file::Handle;

use crate::chess::Variant;
use crate::notation::epd::{self, Entry};
pub use content::Content;
pub use positions::{Positions, Source};

pub type Bytes = Box<dyn Read + Send>;

/// A file or standard input, and a progress bar that shows only at a terminal.
pub struct Input {
    pub name: PathBuf,
    /// Unpacked, and no longer in UTF-16.
    pub reader: Bytes,
    pub content: Content,
    /// Which file it is, if it is an ordinary one.
    pub identity: Option<Handle>,
    pub is_packed: bool,
    pub progress: ProgressBar,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let name = if path.as_os_str() == "-" { Path::new("standard input") } else { path };
        Self::open_as(path, name).with_context(|| format!("cannot read {}", name.display()))
    }

    fn open_as(path: &Path, name: &Path) -> Result<Self> {
        let (reader, handle): (Bytes, _) = if path.as_os_str() == "-" {
            (Box::new(io::stdin()), Handle::stdin())
        } else {
            let file = File::open(path)?;
            (Box::new(file.try_clone()?), Handle::from_file(file))
        };
        let size =
            |handle: &Handle| handle.as_file().metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        let identity = handle.ok().filter(|handle| size(handle).is_some());
        ensure!(identity.is_none() || identity != Handle::stdout().ok(), "the output goes to the same file");
        let (reader, is_packed) = unpack::unpacked(reader, name)?;
        let (reader, content) = content::recognise(reader)?;

        let size = identity.as_ref().and_then(size).filter(|&size| size > 0 && !is_packed);
        let template =
            if size.is_some() { "{wide_bar} {percent}% {msg}, {eta} left" } else { "{spinner} {msg} in {elapsed}" };
        let progress = ProgressBar::new(size.unwrap_or(0)).with_style(ProgressStyle::with_template(template)?);
        Ok(Self {
            name: name.to_owned(),
            reader,
            content,
            identity,
            is_packed,
            progress: progress.with_finish(ProgressFinish::AndClear),
        })
    }

    /// The lines of a file of positions, or the rows of a table.
    pub fn into_entries(self, variant: Variant) -> Result<Box<dyn Iterator<Item = io::Result<Entry>> + Send>> {
        Ok(match self.content {
            Content::Games => bail!("{} holds games, not positions: try 'ferz annotate'", self.name.display()),
            Content::Table { delimiter } => Box::new(table::Rows::new(self.reader, delimiter, variant, &self.name)),
            Content::Positions | Content::Unknown => Box::new(epd::Reader::new(self.reader, variant)),
        })
    }
}

/// Runs `print` with the progress bar out of its way, if both share the terminal.
pub fn beside<R>(progress: &ProgressBar, print: impl FnOnce() -> R) -> R {
    if !progress.is_hidden() && console::user_attended() { progress.suspend(print) } else { print() }
}
