//! Where `annotate` writes, and what it never overwrites.

mod common;

use std::fs::{self, File};

use common::Folder;

const GAME: &[u8] = b"[Event \"a\"]\n\n1. e4 {mine} e5 *\n\n";
const OTHER: &[u8] = b"[Event \"b\"]\n\n1. d4 d5 *\n\n";

#[test]
fn a_file_with_other_content_is_replaced_only_by_force() {
    let folder = Folder::with(&[("a.pgn", GAME), ("b.pgn", OTHER), ("locked.pgn", GAME)]);
    fs::create_dir(folder.path("sub")).unwrap();
    let mut permissions = fs::metadata(folder.path("locked.pgn")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.pgn"), permissions).unwrap();
    for options in
        ["-o b.pgn", "--html b.pgn", "-o locked.pgn", "-o n --html sub/../n", "--html a.pgn --force", "--html -"]
    {
        assert!(!folder.ferz(&format!("annotate a.pgn --depth 1 {options}")).succeeded, "{options}");
    }
    let from_stdin = folder
        .command("annotate - --html b.pgn --force")
        .stdin(File::open(folder.path("b.pgn")).unwrap())
        .output()
        .unwrap();
    let appending = File::options().append(true).open(folder.path("a.pgn")).unwrap();
    assert!(
        !from_stdin.status.success()
            && !folder.command("annotate a.pgn").stdout(appending).output().unwrap().status.success()
    );
    assert_eq!(
        (["a.pgn", "b.pgn"].map(|name| folder.read(name).into_bytes()), folder.file_count()),
        ([GAME.into(), OTHER.into()], 4)
    );

    assert!(
        folder.ferz("annotate a.pgn --depth 1 -o b.pgn --force").succeeded && folder.read("b.pgn").contains("mine")
    );
}

#[test]
fn an_earlier_result_is_continued_unless_somebody_has_added_to_it() {
    let folder = Folder::with(&[("a.pgn", GAME)]);
    let run = |depth: u32| folder.ferz(&format!("annotate a.pgn --depth {depth} -o out.pgn --html out.html"));
    assert!(run(1).succeeded && run(2).succeeded);
    fs::write(folder.path("a.pgn"), [GAME, OTHER].concat()).unwrap();
    assert!(run(2).stderr.contains("1 game had been annotated"));
    assert_eq!(folder.read("out.pgn"), folder.ferz("annotate a.pgn --depth 2").stdout);
    assert_eq!(folder.read("out.html").matches("class=\"graph\"").count(), 2);

    let edited = folder.read("out.pgn").replace("mine", "mine too");
    fs::write(folder.path("out.pgn"), &edited).unwrap();
    assert!(run(3).stderr.contains("other games or notes") && folder.read("out.pgn") == edited);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::os::unix::fs::symlink;
    use std::process::{Child, Command, Stdio};

    use super::*;

    #[test]
    fn links_are_written_through() {
        let folder = Folder::with(&[("a.pgn", GAME), ("log.pgn", OTHER)]);
        symlink("/proc/self/fd/1", folder.path("out")).unwrap();
        symlink("new.pgn", folder.path("dangling")).unwrap();
        let log = File::options().append(true).open(folder.path("log.pgn")).unwrap();
        assert!(folder.command("annotate a.pgn --depth 1 -o out").stdout(log).status().unwrap().success());
        assert!(folder.ferz("annotate a.pgn --depth 1 -o dangling").succeeded && folder.path("dangling").is_symlink());
        assert_eq!(folder.read("log.pgn").as_bytes(), [OTHER, folder.read("new.pgn").as_bytes()].concat());
    }

    /// Starts a run in place, and returns when it has finished the first game and is busy with the second.
    fn busy_run() -> (Folder, Child) {
        // The first game's notice shows when it is done. Its positions take no time, unlike the second's.
        let first = b"[FEN \"7k/8/6K1/8/8/8/8/R7 w - - 0 1\"]\n\n1. Ta8# 1-0\n\n";
        let folder = Folder::with(&[("a.pgn", &[first, GAME, OTHER].concat())]);
        let mut child = folder.command(BUSY).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        (folder, child)
    }

    const BUSY: &str = "annotate a.pgn --depth 40 --jobs 1 -o a.pgn --html a.html";

    fn interrupt(child: Child, signal: &str) -> std::process::Output {
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        child.wait_with_output().unwrap()
    }

    #[test]
    fn an_interruption_keeps_finished_games_the_rest_and_whatever_was_added() {
        for signal in ["INT", "TERM"] {
            let (folder, child) = busy_run();
            File::options().append(true).open(folder.path("a.pgn")).unwrap().write_all(b"1. c4 *\n").unwrap();
            let output = interrupt(child, signal);
            assert!(
                output.status.code() == Some(130) && String::from_utf8_lossy(&output.stderr).contains("after 1 game;")
            );
            let text = folder.read("a.pgn");
            assert!(
                text.contains("Ta8# {Ferz:") && text.as_bytes().ends_with(&[GAME, OTHER, b"1. c4 *\n"].concat()),
                "{text}"
            );
            assert!(folder.read("a.html").ends_with("</html>\n") && folder.file_count() == 2);
        }
    }

    #[test]
    fn a_file_that_another_program_changes_is_left_to_it() {
        for is_kept_open in [true, false] {
            let (folder, child) = busy_run();
            let mut file = File::options().write(true).open(folder.path("a.pgn")).unwrap();
            file.write_all(if is_kept_open { b"" } else { b"%" }).unwrap();
            let (_file, before) = (is_kept_open.then_some(file), folder.read("a.pgn"));
            interrupt(child, "INT");
            assert!(folder.read("a.pgn") == before && folder.read("a.ferz1.pgn").contains("Ta8# {Ferz:"));
        }
    }

    #[test]
    fn ctrl_c_prints_the_game_or_the_problem_in_hand() {
        let folder = Folder::with(&[]);
        let problems = "7k/8/6K1/8/8/8/8/R7 w - - dm 1;\nrnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - dm 30;\n";
        for (command, input, cue, expected) in [
            ("play --movetime 1", "e4\n", "Ferz plays", "\n\n1. e4 "),
            ("solve - --hash 1", problems, "Key:", ": 1 sound"),
        ] {
            let mut child = folder
                .command(command)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
            stdin.write_all(input.as_bytes()).unwrap();
            stdout.by_ref().lines().find(|line| line.as_ref().unwrap().contains(cue));
            interrupt(child, "INT");
            assert!(std::io::read_to_string(stdout).unwrap().contains(expected), "{command}");
        }
    }
}
