//! `annotate` adds its notes and loses nothing.

mod common;

use bstr::ByteSlice;
use common::ferz;
use ferz::analysis::{self, Mark, Reason};
use ferz::chess::Role;
use ferz::notation::pgn;
use ferz::{Engine, Limits};

const ARGUMENTS: [&str; 4] = ["annotate", "-", "--nodes", "5000"];
const GAME: &[u8] = b"[White \"Ren\xe9 <b>\"]\r\n\r\n1. e4 {[%eval 0.17] [%clk 0:03:00]} e5 ; d\xe9j\xe0 vu <i>\r\n2. Qh5?! (2. Nf3 (2. f4) --)\r\n\
    2... Nc6 3. Bc4 Nf6 $14 (3... g6) 4. Qxf7# 1-0\r\n";

fn annotated(bytes: &[u8], nodes: u64) -> analysis::Annotated {
    let record = pgn::Reader::new(bytes).next().unwrap().unwrap();
    analysis::annotate(&mut Engine::new().unwrap(), &record, &Limits::nodes(nodes)).unwrap()
}

#[test]
fn notes_go_between_the_bytes_and_come_out_again() {
    let once = ferz(&ARGUMENTS, GAME).bytes;
    assert_eq!(annotated(&once, 1).record.bytes, GAME);
    assert_eq!(ferz(&ARGUMENTS, &once).bytes, once);
    let text = once.to_str_lossy().replace("\r\n", " ");
    assert!(
        text.contains("Nf6 $14 $4 {[%eval #1] Ferz: Blunder. Allows mate in 1. [%ferz eval text $4]} (3... g6) (3... "),
        "{text}"
    );
    assert!(
        text.contains("{[%eval 0.17] [%clk 0:03:00]} e5") && text.contains("Ferz: Black: ") && !text.contains('\n'),
        "{text}"
    );
}

#[test]
fn notes_that_a_gui_has_merged_are_still_told_apart() {
    let merged = b"1. e4?? { mine [%eval 9.99] Ferz: Blunder. [%ferz eval text $4] also mine } (1. d4 {[%ferz line]}) (1. c4! {[%ferz line]}) *";
    assert_eq!(annotated(merged, 1).record.bytes.as_bstr(), "1. e4 { mine also mine } (1. c4!) *");
}

#[test]
fn marks_and_reasons_follow_the_search() {
    let review = annotated(b"1. e4 e5 2. Nf3 d6 3. Ng5 Qxg5 *", 20_000).review;
    assert_eq!(
        (review.moves[4].mark, review.moves[4].reason),
        (Some(Mark::Blunder), Some(Reason::Loses(Role::Knight)))
    );
    assert_eq!((review.moves[0].mark, review.moves[5].mark), (None, None));
    let smothered = b"[FEN \"r4r1k/pp4pp/7N/8/2Q5/8/1q3PPP/6K1 w - - 0 1\"]\n1. Qg8+ Rxg8 2. Nf7# 1-0";
    assert_eq!(annotated(smothered, 20_000).review.moves[0].mark, Some(Mark::Brilliant));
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
            && page.contains("class=\"arrow Blunder\"")
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
