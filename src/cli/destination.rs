//! Where output goes: a stream, or a file that is replaced only by a complete one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// The file that `path` leads to, so that a link is written through rather than replaced.
pub fn resolved(path: &Path) -> PathBuf {
    if path.as_os_str() == "-" {
        path.to_owned()
    } else {
        fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_default()
    }
}

pub struct Destination {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write>),
    /// A file that takes the old one's place only when it is finished.
    Replacement(AtomicWriteFile),
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        let sink = if path.as_os_str() == "-" {
            Ok(Sink::Stream(Box::new(io::stdout())))
        } else if path.exists() && !path.is_file() {
            File::create(path).map(|file| Sink::Stream(Box::new(file)))
        } else {
            AtomicWriteFile::open(resolved(path)).map(Sink::Replacement)
        };
        Ok(Self { sink: sink.with_context(|| cannot_write(path))?, path: path.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
            Sink::Replacement(file) => file.write_all(bytes),
        };
        written.with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let Sink::Replacement(file) = self.sink else { return Ok(()) };
        file.commit().with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
