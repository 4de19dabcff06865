//! The lab's commands, end to end.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs the lab in `folder`, and returns whether it succeeded and what it said.
fn lab(folder: &Path, arguments: &str) -> (bool, String) {
    fs::write(folder.join("book"), ferz::bench::POSITIONS.join("\n")).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_ferz-lab")).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    (output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
#[cfg(unix)]
fn a_teacher_that_dies_is_reported() {
    let (succeeded, said) =
        lab(tempfile::tempdir().unwrap().path(), "label data --labels 10 --teacher true --books book");
    assert!(!succeeded && said.contains("the teacher has died"), "{said}");
}

#[test]
fn a_damaged_network_is_reported() {
    let (succeeded, said) = lab(tempfile::tempdir().unwrap().path(), "train data out --samples 1 --from book");
    assert!(!succeeded && said.contains("not a network file"), "{said}");
}

#[test]
#[ignore = "needs Debian's stockfish"]
fn labelling_and_training_repeat_resume_and_learn() {
    let folder = tempfile::tempdir().unwrap();
    let (path, succeed) = (folder.path(), |arguments: &str| assert!(lab(folder.path(), arguments).0, "{arguments}"));
    for arguments in ["a --labels 15000", "b --labels 15000", "a --labels 30000"] {
        succeed(&format!("label {arguments} --books book"));
    }
    let read = |name: &str| fs::read(path.join(name)).unwrap();
    assert_eq!(read("a/1-0000.labels"), read("b/1-0000.labels"));
    assert_ne!(read("a/1-0001.labels")[..100], read("a/1-0000.labels")[..100]);

    for samples in [20_000, 300_000] {
        succeed(&format!("train a out --width 128 --batch 1000 --threads 2 --samples {samples}"));
    }
    let log = String::from_utf8(read("out/loss.csv")).unwrap();
    let rows: Vec<Vec<f64>> =
        log.lines().skip(1).map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    assert!(rows.len() == 2 && rows[1][0] == 300_000.0 && rows[1][1] < 0.8 * rows[0][1], "{log}");
    assert!(ferz::eval::nnue::Network::from_bytes(&read("out/network.net")).is_ok());
}
