//! `annotate` adds its notes and loses nothing.

mod common;

use std::collections::BTreeSet;

use bstr::ByteSlice;
use common::ferz;
use ferz::analysis::{self, Annotator, Commentary};
use ferz::chess::Color;
use ferz::notation::pgn;
use ferz::{Engine, Limits, Options};
use rand::{RngExt, SeedableRng};

const ARGUMENTS: [&str; 4] = ["annotate", "-", "--nodes", "5000"];
const GAME: &[u8] = b"[White \"Ren\xe9 <b>\"]\r\n\r\n1. e4 {[%eval 0.17] [%clk 0:03:00]} e5 ; d\xe9j\xe0 vu <i>\r\n2. Bc4?! (2. Nf3 (2. f4) --)\r\n\
    2... Nc6 3. Qh5 Nf6 $14 (3... g6) 4. Qxf7# 1-0\r\n";

fn annotated(bytes: &[u8], nodes: u64) -> analysis::Annotated {
    let record = pgn::Reader::new(bytes).next().unwrap().unwrap();
    analysis::annotate(&mut Engine::new().unwrap(), &record, &Limits::nodes(nodes)).unwrap()
}

/// The movetext, on one line and with `E` for each of Ferz's numbers.
fn outline(pgn: &[u8]) -> String {
    let text = pgn.to_str_lossy();
    let words = text[text.find("[FerzReview").unwrap()..].split_once(']').unwrap().1.split_whitespace();
    let is_score = |word: &str| {
        word.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit()) && word.contains([']', '}', '%'])
    };
    Vec::from_iter(words.map(|word| {
        if is_score(word) && !word.contains(':') {
            format!("E{}", word.trim_start_matches(|c| "+-.0123456789".contains(c)))
        } else {
            word.to_owned()
        }
    }))
    .join(" ")
}

#[test]
fn each_move_gets_one_comment_in_the_export_format() {
    let once = ferz(&ARGUMENTS, GAME).bytes;
    assert!(
        once.starts_with(b"[White \"Ren\xe9 <b>\"]\r\n[FerzReview \"nodes 5000; evals 2-6 ")
            && once.contains_str(b"; d\xe9j\xe0 vu <i>\r\n")
    );
    assert!(
        once.lines_with_terminator()
            .all(|line| line.len() <= 81 && line.ends_with(b"\r\n") && !line.starts_with(b"[%"))
    );
    let text = outline(&once);
    for part in [
        "1. e4 {[%eval E] [%clk 0:03:00]} 1... e5 {[%eval E]} ;",
        "2. Bc4?! {[%eval E]} (2. Nf3 (2. f4) 2... --)",
        "3... Nf6 $14 $4 {[%eval #1] Ferz: Blunder. Allows mate in 1. Refutation: 4. Qxf7#.} (3... g6) (3... ",
        "{Ferz: Better line, E}) 4. Qxf7# {Ferz: White: ",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(
        outline(&annotated(b"1. e4 {a} {b} (1. d4 {c} {d}) {e} e5 *", 1).pgn)
            .starts_with("1. e4 {[%eval E] a b e} (1. d4 {c d}) 1... e5")
    );
}

#[test]
fn a_second_run_replaces_only_what_the_first_wrote() {
    let (once, other) = (annotated(GAME, 5000).pgn, annotated(GAME, 300).pgn);
    assert_eq!(outline(&annotated(&once, 300).pgn), outline(&other));
    assert_eq!(annotated(&other, 5000).pgn.as_bstr(), once.as_bstr());
    let again = ferz(&ARGUMENTS, &once);
    assert!(again.bytes == once && again.stderr.contains("1 game had been annotated"));

    let edited = once
        .replace("Qxf7#.}", "Qxf7#. Ouch. Ferz: you are right.}")
        .replace("{Ferz: Better", "{I saw this. Ferz: Better");
    let text = outline(&annotated(&edited, 300).pgn);
    assert!(
        text.contains("{[%eval #1] Ouch. Ferz: you are right. Ferz: Blunder.") && text.contains("{I saw this.})"),
        "{text}"
    );
}

#[test]
fn another_programs_marks_and_evaluations_stay() {
    let once = annotated(b"1. e4 e5 2. Ba6?! bxa6 *", 2000).pgn;
    let first = once.find("[%eval ").unwrap() + "[%eval ".len();
    let changed = [&once[..first], b"9", once[first..].trim_prefix(b"-")].concat();
    let again = annotated(&changed, 300).pgn;
    assert!(
        again.contains_str("1. e4 {[%eval 9")
            && outline(&again).contains("2. Ba6?! {[%eval E]")
            && !again.contains_str("Blunder.")
    );
}

#[test]
fn the_notes_of_version_0_1_are_brought_over() {
    let old = b"[Event \"x\"]\n\n1. e4 {[%eval 7.77]} e5 {mine} {[%eval 0.74] [%ferz eval]} 2. Ba6 $4\n\
        {[%eval -5.59] Ferz: Blunder. MY NOTE: a slip. [%ferz eval text $4]} (2. Nf3 Nc6 3.\nd4 {[%ferz line]}) (2. c4! {[%ferz line]})\n\
        bxa6?? { [%eval 8.88] Ferz: Blunder. Loses a rook. [%ferz eval text] Ferz: White: 0 inaccuracies, 1 mistake, 1 blunder, 29.9% lost per move. [%ferz text] also mine } *";
    let plain =
        b"[Event \"x\"]\n\n1. e4 {[%eval 7.77]} e5 {mine} 2. Ba6 {MY NOTE: a slip.} (2. c4!) bxa6?? {also mine} *";
    assert_eq!(annotated(old, 2000).pgn.as_bstr(), annotated(plain, 2000).pgn.as_bstr());
}

#[test]
fn a_better_line_is_in_the_games_language() {
    let once = annotated(b"1. e4 e5 2. Dh5 Sc6 3. Lc4 Sf6 4. Dxf7# 1-0", 5000);
    assert_eq!(
        Vec::from_iter(once.record.main_line().unwrap().notices.iter().map(ToString::to_string)),
        ["game 1, line 3: read with German piece letters"]
    );
    assert!(outline(&once.pgn).contains("Refutation: 4. Dxf7#.} (3... "));
    assert_eq!(Commentary::read(&once.record).unwrap().moves[5].refutation, once.review.moves[5].refutation);
}

/// As Lichess exports a game, but with evaluations that see nothing wrong in 3. Ng5 and a slip in 4. d3.
const JUDGED: &str = "1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Nf3 {[%eval 0.2]} d6 {[%eval 0.4]} 3. Ng5 {[%eval 0.3] mine} \
    Qxg5 {[%eval 0.3]} 4. d3?? {(0.30 → -9.00) Blunder. d4 was\r\nbest.} {[%eval -9.0] [%clk 0:01:00]} (4. d4) Qe3+?! *";

#[test]
fn another_programs_judgement_is_not_contradicted() {
    let text = outline(&annotated(JUDGED.as_bytes(), 5000).pgn);
    assert!(text.contains("3. Ng5 {[%eval E] mine} 3...") && text.contains("[%clk 0:01:00]} (4. d4) 4..."), "{text}");
    // Their `?!` is too mild for a lost queen, so only the reply is shown.
    assert!(text.contains("Qe3+?! {[%eval E] Ferz: Best reply: 5. ") && !text.contains("Loses"), "{text}");
    assert!(text.contains("{Ferz: Better line.})") && text.contains("0 mistakes, 1 blunder. Black:"), "{text}");
}

#[test]
fn replace_reviews_afresh_and_goes_on_where_it_stopped() {
    let folder = common::Folder::with(&[("in.pgn", JUDGED.as_bytes())]);
    let run = || folder.ferz("annotate in.pgn --nodes 5000 --replace -o out.pgn");
    assert!(run().succeeded && run().stderr.contains("1 game had been annotated"));
    let text = outline(folder.read("out.pgn").as_bytes());
    assert!(text.contains("3. Ng5 $4 {[%eval E] mine Ferz: Blunder. Loses a knight."), "{text}");
    assert!(text.contains("4. d3 {[%eval E] [%clk 0:01:00]} (4. d4) 4... Qe3+ $4"), "{text}");
    assert!(!text.contains("was") && !text.contains('→') && !folder.read("out.pgn").contains("-9.0]"));
}

#[test]
fn every_sentence_is_known_again_and_read_back_as_it_was_meant() {
    let mut engine = Engine::with_options(Options { hash_bytes: 1 << 16, ..Options::default() }).unwrap();
    let mut tactics = BTreeSet::new();
    for (start, moves) in common::random_games(64, 5) {
        let text = pgn::write_game(&[("Variant", "Chess960")], &start, &moves[..moves.len().min(60)], "*");
        let record = pgn::Reader::new(&text[..]).next().unwrap().unwrap();
        let once = analysis::annotate(&mut engine, &record, &Limits::nodes(400)).unwrap();
        assert!(Annotator::default().is_same_game(&record, &once.record), "{}", once.pgn.as_bstr());
        let game = Commentary::read(&once.record).unwrap();
        for (read, meant) in game.moves.iter().zip(&once.review.moves) {
            assert_eq!((read.mark, read.explanation.join(" ")), (meant.mark, meant.explanation.join(" ")));
            assert_eq!((&read.refutation, &read.better), (&meant.refutation, &meant.better));
            assert_eq!(Vec::from_iter(read.tactics()), meant.tactics);
            tactics.extend(read.tactics());
        }
        assert_eq!(Color::ALL.map(|color| game.summary(color)), Color::ALL.map(|color| once.review.summary(color)));
    }
    assert!(tactics.len() >= 5, "{tactics:?}");
}

#[test]
fn an_unreadable_game_is_passed_on_and_reported() {
    let bad = "[Event \"b\"]\n\n1. e4 e4 *\n\n";
    let run = ferz(&ARGUMENTS, format!("{bad}[Event \"c\"]\n\n1. d4 *\n"));
    assert!(run.stdout.starts_with(bad) && run.stdout.contains("1. d4 {[%eval"));
    assert!(!run.succeeded && run.stderr.contains("game 1, line 3: move 1... e4 is illegal"), "{}", run.stderr);
}

#[test]
fn a_file_can_be_annotated_in_place_with_a_report_whose_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let [pgn, html] = ["game.pgn", "game.html"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&pgn, GAME).unwrap();
    assert!(!ferz(&["annotate", &pgn, "--html", &pgn], "").succeeded);
    assert!(!ferz(&["annotate", "-", "--output", &pgn], "no game here").succeeded);
    assert_eq!(std::fs::read(&pgn).unwrap(), GAME);

    assert!(ferz(&["annotate", &pgn, "--nodes", "5000", "--output", &pgn, "--html", &html], "").succeeded);
    assert_eq!(std::fs::read(&pgn).unwrap(), ferz(&ARGUMENTS, GAME).bytes);
    let page = std::fs::read_to_string(&html).unwrap();
    assert!(
        page.contains("René &lt;b&gt;")
            && page.contains("déjà vu &lt;i&gt;")
            && page.contains("<div class=\"Black Blunder\" data-tries=")
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn no_word_of_a_mangled_game_is_lost() {
    let seed = b"Title\n\n[Event \"e\"]\n[White Ann]\n{start} 1. e4!? {one\ntwo [%clk 0:01:00]} (1. d4 $2 (1. c4) ; three\n) {four}\n\
        % five\n1... e5 +- 2. Ba6 {Ferz: six} bxa6 1 - 0 {seven}\n\nGame 2: 1. Sf3 --\n";
    let words = |text: &[u8]| {
        Vec::from_iter(
            text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty()).map(<[u8]>::to_vec),
        )
    };
    let mut engine = Engine::with_options(Options { hash_bytes: 1 << 12, ..Options::default() }).unwrap();
    let (mut random, mut written) = (common::Random::seed_from_u64(4), 0);
    for _ in 0..std::env::var("FERZ_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap()) {
        let mut bytes = seed.to_vec();
        for _ in 0..random.random_range(1..4) {
            let (at, donor) = (random.random_range(..bytes.len() - 8), random.random_range(..seed.len() - 8));
            bytes.splice(
                at..at + random.random_range(0..8),
                seed[donor..donor + random.random_range(0..8)].iter().copied(),
            );
        }
        for record in pgn::Reader::new(&bytes[..]).map(Result::unwrap) {
            let Ok(once) = analysis::annotate(&mut engine, &record, &Limits::nodes(5)) else { continue };
            let twice = analysis::annotate(&mut engine, &once.record, &Limits::nodes(9)).unwrap();
            let kept = words(&twice.pgn);
            let is_whole = words(&record.bytes).iter().all(|word| kept.iter().any(|other| other.contains_str(word)));
            assert!(
                is_whole && Annotator::default().is_same_game(&record, &twice.record),
                "{}\n{}",
                record.bytes.as_bstr(),
                twice.pgn.as_bstr()
            );
            assert!(analysis::page::game(&twice).ends_with("</article>\n"));
            written += 1;
        }
    }
    assert!(written > 1000, "{written}");
}
