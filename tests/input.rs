//! What the commands read: tables, packed files, and files of the wrong kind.

mod common;

use std::io::{Cursor, Write};

use common::ferz;
use serde_json::Value;

const FEN: &str = "5rk1/1p3ppp/pq3b2/8/8/1P1Q1N2/P4PPP/3R2K1 w - - 2 27";
const ANALYSE: [&str; 6] = ["analyse", "-", "--depth", "1", "--format", "json"];

/// One field of each result.
fn analysed(input: impl AsRef<[u8]>, field: &str) -> Vec<String> {
    let run = ferz(&ANALYSE, input);
    assert!(run.succeeded, "{}", run.stderr);
    let value = |line| serde_json::from_str::<Value>(line).unwrap()[field].as_str().unwrap_or("-").to_owned();
    run.stdout.lines().map(value).collect()
}

#[test]
fn a_tables_column_of_fens_is_analysed() {
    let own = ferz(&["analyse", "-", "--depth", "1", "--format", "csv"], format!("{FEN}\n{FEN}")).stdout;
    let tables = [
        format!("FEN,Evaluation\n{FEN},+56\n{FEN},-10"),
        format!("{FEN}\t900\n{FEN}"),
        format!("\u{feff}My puzzles;;\r\n;;\r\nNo;Note;Position\r\n1;\"a;\r\nb\";{FEN}\r\n;;\r\n2;c; {FEN} \r\n"),
        format!("fen;note\r{FEN};nice move\r{FEN};"),
        format!("7,\"{FEN}\"\n8,\"{FEN}\""),
        own,
    ];
    for table in tables {
        assert_eq!(analysed(&table, "fen"), [FEN; 2], "{table}");
    }
    assert_eq!(analysed(format!("1. e4 lines\n\n{FEN}"), "fen"), [FEN]);
    let puzzles = format!("PuzzleId,FEN,Moves\n\"a \"\"1\"\"\",{FEN},d3d6");
    assert_eq!(analysed(&puzzles, "id"), ["a \"1\""]);
    assert!(ferz(&ANALYSE, puzzles).stderr.contains("these columns are not used: Moves"));
    assert_eq!(analysed(format!("{FEN}\tid \"a, b\"; c0 \"c\";"), "id"), ["a, b"]);
}

#[test]
fn a_bad_row_is_named() {
    let cases = [
        (format!("fen,note\n{FEN},a\n\n,b"), "line 4: the FEN has no board"),
        (format!("fen,note\n{FEN},\"a\n{FEN},b"), "line 2: the quote in"),
        (format!("fen,note\n{FEN},\"{}", "a\n".repeat(40_000)), "line 2: a row may have at most 65536 bytes"),
    ];
    for (table, message) in cases {
        let run = ferz(&ANALYSE, table);
        assert!(!run.succeeded && run.stderr.contains(message), "{}", run.stderr);
    }
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(text).unwrap();
    packer.finish().unwrap()
}

/// The text twice over, in each format.
fn packed_twice(text: &[u8]) -> [Vec<u8>; 4] {
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    bzip2.write_all(text).unwrap();
    let frame = ruzstd::encoding::compress_to_vec(text, ruzstd::encoding::CompressionLevel::Fastest);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("readme.txt", &b"Enjoy"[..]), ("a.fen", text), ("more/b.FEN", text)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text).unwrap();
    }
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab";
    [
        gzip(text).repeat(2),
        bzip2.finish().unwrap().repeat(2),
        [skippable, &frame[..]].concat().repeat(2),
        zip.finish().unwrap().into_inner(),
    ]
}

#[test]
fn packed_files_are_read_whole_or_named_as_damaged() {
    for packed in packed_twice(format!("{FEN}\n").as_bytes()) {
        assert_eq!(analysed(&packed, "fen"), [FEN; 2]);
        let cut = ferz(&ANALYSE, &packed[..packed.len() - 9]);
        assert!(!cut.succeeded && cut.stderr.contains("cannot read standard input"), "{}", cut.stderr);
    }
    for packed in packed_twice(b"1. e4 *\n") {
        assert_eq!(ferz(&["annotate", "-", "--depth", "1"], packed).stdout.matches("[%eval").count(), 2);
    }
}

#[test]
fn a_small_archive_with_a_huge_line_meets_the_limit() {
    let bomb = gzip(&[b'x'; 1 << 20]).repeat(10_000);
    for command in ["analyse", "annotate"] {
        assert!(ferz(&[command, "-"], &bomb).stderr.contains("line 1 is longer than the limit of 16 MB"));
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_named_in_one_line() {
    let cases = [
        ("analyse", format!("[FEN \"{FEN}\"]\n\n1. Qd6 *"), "holds games"),
        ("solve", "My games\n\n1.e4 e5 *".to_owned(), "holds games"),
        ("annotate", format!("{FEN}\n{FEN}"), "holds positions"),
        ("annotate", format!("id,fen\n1,{FEN}"), "holds positions"),
        ("analyse", "\u{7f}ELF\0\0".to_owned(), "neither text nor packed"),
    ];
    for (command, input, message) in cases {
        let run = ferz(&[command, "-"], input);
        assert!(!run.succeeded && run.stderr.contains(message) && run.stderr.lines().count() == 1, "{}", run.stderr);
    }
}

#[test]
fn a_closed_standard_error_is_no_crash() {
    let folder = common::Folder::with(&[("bad.fen", "8/8/8/8/8/8/8/8 w\n".repeat(9).as_bytes())]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(folder.command("analyse bad.fen").stderr(writer).status().unwrap().code(), Some(1));
}
