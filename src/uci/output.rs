//! The one way out: whole ASCII lines, flushed at once, and copied to the debug log.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

/// XBoard gives up an engine that prints one of the system's phrases on the left, taking it for a failed start.
const REWORDED: [(&str, &str); 3] = [
    ("No such file or directory", "it does not exist"),
    ("Permission denied", "no permission"),
    ("not found", "missing"),
];

pub struct Output<'a>(Mutex<Streams<'a>>);

struct Streams<'a> {
    client: Box<dyn Write + Send + 'a>,
    has_left: bool,
    log: Option<File>,
}

impl Streams<'_> {
    fn log(&mut self, direction: &str, line: &[u8]) {
        // A log that cannot be written must not disturb the game.
        if let Some(log) = &mut self.log {
            let _ = log.write_all(&[direction.as_bytes(), line, b"\n"].concat());
        }
    }
}

impl<'a> Output<'a> {
    pub fn new(client: impl Write + Send + 'a) -> Self {
        Self(Mutex::new(Streams { client: Box::new(client), has_left: false, log: None }))
    }

    fn streams(&self) -> MutexGuard<'_, Streams<'a>> {
        self.0.lock().expect("nothing panics while writing")
    }

    /// Sends lines in one piece. Anything but printable ASCII becomes `?`, so that quoted input stays in its line.
    pub fn lines(&self, lines: impl IntoIterator<Item = impl Display>) {
        let mut streams = self.streams();
        let mut bytes = Vec::new();
        for line in lines {
            let start = bytes.len();
            bytes.extend(line.to_string().chars().map(|c| if matches!(c, ' '..='~') { c as u8 } else { b'?' }));
            streams.log("<< ", &bytes[start..]);
            bytes.push(b'\n');
        }
        streams.has_left |= streams.client.write_all(&bytes).and_then(|()| streams.client.flush()).is_err();
    }

    pub fn line(&self, line: impl Display) {
        self.lines([line]);
    }

    pub fn notice(&self, text: impl Display) {
        let text = REWORDED.iter().fold(text.to_string(), |text, (phrase, instead)| text.replace(phrase, instead));
        self.line(format_args!("info string {text}"));
    }

    pub fn error(&self, cause: impl Display) {
        self.notice(format_args!("ERROR {cause}"));
    }

    /// Whether the client has stopped listening.
    pub fn is_closed(&self) -> bool {
        self.streams().has_left
    }

    pub fn log_input(&self, line: &[u8]) {
        self.streams().log(">> ", line);
    }

    /// Appends the conversation to `path` from now on, or stops logging.
    pub fn log_to(&self, path: Option<&Path>) -> io::Result<()> {
        self.streams().log = path.map(|path| File::options().create(true).append(true).open(path)).transpose()?;
        Ok(())
    }
}
