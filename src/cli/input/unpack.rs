//! Unpacks zstd, gzip, bzip2 and zip as a stream, whatever the file is called.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, PipeReader, Read, Seek, Write};
use std::path::Path;
use std::thread::{self, JoinHandle};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use zip::ZipArchive;

use super::Bytes;
use crate::cli::complain;
use crate::notation::text;

/// The files that an archive is opened for, most wanted first.
const CHESS_FILES: [&str; 5] = [".pgn", ".epd", ".fen", ".csv", ".tsv"];

/// The content, and whether it was packed.
pub fn unpacked(mut input: Bytes, name: &Path) -> io::Result<(Bytes, bool)> {
    let mut magic = Vec::new();
    input.by_ref().take(4).read_to_end(&mut magic)?;
    let (whole, name) = (Cursor::new(magic.clone()).chain(input), name.to_owned());
    let content: Bytes = match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(whole)),
        [b'B', b'Z', b'h', b'1'..=b'9'] => Box::new(MultiBzDecoder::new(whole)),
        // A skippable frame comes first in what pzstd writes, such as Lichess's database.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => Piped::from(move |output| unzstd(whole, output))?,
        [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6] => Piped::from(move |output| unzip(whole, &name, output))?,
        _ => return Ok((Box::new(whole), false)),
    };
    Ok((content, true))
}

fn unzstd(input: impl Read, output: &mut dyn Write) -> io::Result<()> {
    let (mut input, mut decoder) = (BufReader::new(input), FrameDecoder::new());
    while !input.fill_buf()?.is_empty() {
        match StreamingDecoder::new_with_decoder(&mut input, &mut decoder) {
            Ok(mut frame) => {
                io::copy(&mut frame, output)?;
                if decoder
                    .get_checksum_from_data()
                    .is_some_and(|given| Some(given) != decoder.get_calculated_checksum())
                {
                    return Err(io::Error::other("the archive is damaged: its checksum is wrong"));
                }
            }
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut input.by_ref().take(length.into()), &mut io::sink())?;
            }
            Err(error) => return Err(io::Error::other(error)),
        }
    }
    Ok(())
}

/// Writes the archive's chess files of one kind, one after the other, and names the rest.
fn unzip(mut input: impl Read, name: &Path, output: &mut dyn Write) -> io::Result<()> {
    // The list of files is at the end, and a pipe cannot seek.
    let mut copy: File = tempfile::tempfile()?;
    io::copy(&mut input, &mut copy)?;
    copy.rewind()?;
    let mut archive = ZipArchive::new(BufReader::new(copy))?;
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index)?;
        let path = String::from_utf8_lossy(file.name_raw()).into_owned();
        files.extend((file.is_file() && !path.starts_with("__MACOSX/")).then_some((index, path)));
    }
    let is_of = |path: &str, kind: &str| path.to_lowercase().ends_with(kind);
    let kind = CHESS_FILES.into_iter().find(|kind| files.iter().any(|(_, path)| is_of(path, kind))).unwrap_or("");
    let mut separator = "";
    for (index, path) in files {
        if is_of(&path, kind) {
            output.write_all(std::mem::replace(&mut separator, "\n\n").as_bytes())?;
            io::copy(&mut text::transcoded(archive.by_index(index)?), output)?;
        } else {
            complain(format_args!("{}: only its {kind} files are read, and not {path}", name.display()));
        }
    }
    Ok(())
}

/// What another thread writes, and then the error with which it ended.
struct Piped {
    pipe: PipeReader,
    writer: Option<JoinHandle<io::Result<()>>>,
}

impl Piped {
    fn from(write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static) -> io::Result<Bytes> {
        let (pipe, mut output) = io::pipe()?;
        Ok(Box::new(Self { pipe, writer: Some(thread::Builder::new().spawn(move || write(&mut output))?) }))
    }
}

impl Read for Piped {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(buffer)?;
        if let Some(writer) = self.writer.take_if(|_| length == 0 && !buffer.is_empty()) {
            writer.join().expect("unpacking does not panic")?;
        }
        Ok(length)
    }
}
