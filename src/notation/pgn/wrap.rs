//! Breaks movetext into lines.

use bstr::ByteSlice;

use super::{Item, Kind};

/// The export format's longest line.
const LINE_WIDTH: usize = 79;

pub struct Wrapper {
    bytes: Vec<u8>,
    line_end: &'static [u8],
    column: usize,
    /// The last word, which may still grow.
    word: Option<Vec<u8>>,
}

impl Wrapper {
    pub fn new(line_end: &'static [u8]) -> Self {
        Self { bytes: Vec::new(), line_end, column: 0, word: None }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        self.bytes
    }

    pub fn item(&mut self, item: &Item) {
        match item.kind {
            Kind::Close => self.glue(b")"),
            Kind::Aside => {
                self.new_line();
                self.word(&item.text);
            }
            _ => self.word(&item.text),
        }
        for (index, mark) in item.marks.split_str(" ").enumerate() {
            if index == 0 { self.glue(mark) } else { self.word(mark) }
        }
        if !item.comment.is_empty() {
            self.comment(&item.comment);
        }
        if matches!(item.kind, Kind::LineComment | Kind::Aside) {
            self.new_line();
        }
    }

    /// A comment keeps its own line ends and runs of spaces.
    fn comment(&mut self, text: &[u8]) {
        let mut is_in_command = false;
        self.word(b"{");
        for (index, word) in text.split_str(" ").enumerate() {
            // Some readers take a line that starts with a bracket for a tag, and all skip one that starts with `%`.
            let must_follow = is_in_command || word.is_empty() || word[0] == b'[';
            let fits = self.word.as_ref().is_some_and(|so_far| so_far.len() + word.len() + 2 < LINE_WIDTH);
            match index {
                0 => self.glue(word),
                _ if must_follow && fits || word.is_empty() || word[0] == b'%' => self.glue(&[b" ", word].concat()),
                _ => {
                    self.flush();
                    self.glue(word);
                }
            }
            is_in_command = (is_in_command || word.contains_str("[%")) && !word.ends_with(b"]");
        }
        self.glue(b"}");
    }

    pub fn word(&mut self, word: &[u8]) {
        if !word.is_empty() && self.word.as_deref() != Some(b"(") {
            self.flush();
        }
        self.glue(word);
    }

    fn glue(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.word.get_or_insert_default().extend(bytes);
        }
    }

    fn flush(&mut self) {
        let Some(word) = self.word.take() else { return };
        if self.column > 0 {
            let fits = self.column + 1 + word.find_byteset(b"\r\n").unwrap_or(word.len()) <= LINE_WIDTH;
            self.bytes.extend(if fits { b" " } else { self.line_end });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column = word.rfind_byteset(b"\r\n").map_or(self.column + word.len(), |end| word.len() - end - 1);
        self.bytes.extend(word);
    }

    fn new_line(&mut self) {
        self.flush();
        if std::mem::take(&mut self.column) > 0 {
            self.bytes.extend(self.line_end);
        }
    }
}
