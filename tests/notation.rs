//! FEN, EPD, SAN and PGN as people write them, and as nobody should.

mod common;

use common::{Random, game, position, uci};
use ferz::chess::{Color, Notice, Outcome, Position, Square, Variant};
use ferz::notation::{epd, fen, pgn, san};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[test]
fn a_bad_fen_names_its_fault() {
    let cases = [
        ("", "no board"),
        ("4k3/8/8/8/8/8/8/4K3", "no side to move"),
        ("4k3/8/8/8/8/8/4K3 w", "has 7"),
        ("4k3/8/8/8/8/9/8/4K3 w", "rank 3 needs 8 squares, but has 9"),
        ("4k3/8/8/8/8/7x/8/4K3 w", "rank 3 holds 'x'"),
        ("4k3/8/8/8/8/8/8/4K3 w X -", "castling"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", "en passant"),
        ("4k3/8/8/8/8/8/8/4K3 w - - x 1", "half-move clock"),
        ("8/8/8/8/8/8/8/4K3 w", "Black has 0 kings"),
        ("4k2P/8/8/8/8/8/8/4K3 b", "pawn stands on h8"),
        ("4k2R/8/8/8/8/8/8/4K3 w", "Black is in check"),
        ("4k3/8/8/8/8/NNNNNNNN/NNNNNNNN/4K3 w", "17 men"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn stale_rights_are_dropped_with_a_notice() {
    let (read, notices) = fen::read("4k3/8/8/8/8/8/8/R3K1R1 w KQ e6 3 9", Variant::Standard).unwrap();
    assert_eq!(read.to_string(), "4k3/8/8/8/8/8/8/R3K1R1 w Q - 3 9");
    assert_eq!(notices, [Notice::StaleCastling(Color::White, Square::H1), Notice::StaleEnPassant(Square::E6)]);
    let (read, notices) = fen::read("4k3/8/8/8/8/8/8/R3K1R1 w KQ - 3 9", Variant::Chess960).unwrap();
    assert_eq!((read.to_string().as_str(), notices), ("4k3/8/8/8/8/8/8/R3K1R1 w GA - 3 9", vec![]));
}

#[test]
fn every_ending_is_recognised() {
    let cases = [
        (START, "f3 e5 g4 Qh4", Some(Outcome::Checkmate(Color::Black))),
        ("7k/8/6K1/5Q2/8/8/8/8 w", "Qf7", Some(Outcome::Stalemate)),
        ("k7/8/8/8/8/8/1p6/B1B4K w", "Baxb2", Some(Outcome::InsufficientMaterial)),
        (START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", None),
        (START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", Some(Outcome::Repetition)),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra7", Some(Outcome::FiftyMoves)),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", Some(Outcome::Checkmate(Color::White))),
    ];
    for (fen, moves, outcome) in cases {
        assert_eq!(game(fen, moves).outcome(), outcome, "{moves}");
    }
}

#[test]
fn moves_are_read_as_books_print_them() {
    let position = position("r5k1/4P3/2p5/3pP3/2b5/1P3B2/8/R3K1NR w KQ d6 0 1");
    let spellings: [(&str, &[&str]); 7] = [
        ("e1a1", &["O-O-O", "0-0-0", "o-o-o", "0–0–0!?", "e1c1", "Ke1-c1"]),
        ("e5d6", &["exd6", "e:d6", "ed6", "ed", "exd6e.p.", "exd6 ep", "e5xd6"]),
        ("e7e8q", &["e8=Q+", "e8Q", "e8(Q)ch", "e7e8q", "e8/Q", "e8♕", "E8=Q"]),
        ("g1h3", &["Nh3", "Ng1-h3", "♘h3", "♞h3", "nh3", "NH3", "Nh3??", "Ngh3"]),
        ("b3c4", &["bxc4", "bc", "b3:c4", "BXC4"]),
        ("f3d5", &["Bxd5+", "B:d5ch", "Bd5:", "bxd5", "Bf3×d5++", "Bxd5#"]),
        ("b3b4", &["b4", "Pb4", "B4", "b3-b4"]),
    ];
    for (expected, texts) in spellings {
        for text in texts {
            assert_eq!(san::read(&position, text).map(uci).as_deref(), Ok(expected), "{text}");
        }
    }
    for (text, cause) in
        [("e8", "ambiguous"), ("Bxc4", "illegal"), ("d6", "illegal"), ("O-O", "illegal"), ("Zz9", "not a move")]
    {
        assert!(san::read(&position, text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

fn records(bytes: &[u8]) -> Vec<pgn::Record> {
    pgn::Reader::new(bytes).map(Result::unwrap).collect()
}

fn main_lines(bytes: &[u8]) -> Vec<String> {
    let moves = |record: &pgn::Record| {
        let line = record.main_line().unwrap();
        san::each(&line.start, &Vec::from_iter(line.plies.iter().filter_map(|ply| ply.mv))).join(" ")
    };
    records(bytes).iter().filter(|record| record.is_game()).map(moves).collect()
}

#[test]
fn movetext_is_read_as_people_type_it() {
    let texts: [&[u8]; 8] = [
        b"1.e4 Nf6 2.e5 d5 3.exd6 *",
        b"1 e4 Nf6 2 e5 d5 3 e:d6 e.p. 1-0",
        b"1. e4 {a\n(long} 1 . . . Nf6! 2. e5 $1 (2. d3 (2. d4) ; no )\n) 2... d5 3. exd6 (e.p.) +-",
        b"My best game, 1. round\r\r[event \"x \"y\" \\\"]\r\r1. e4, Nf6 2. e5 d5 3. ed6 Black resigns",
        b"\xef\xbb\xbf[White \"Ren\xc3\xa9\"]\r\n\r\n[Black \"?\"]\r\n1.\xc2\xa0e4 1\xe2\x80\xa6Nf6 2. e5 d5 3. exd6 \xc2\xbd-\xc2\xbd\r\n",
        b"%skipped 1. d4\ne2e4 g8f6 e4e5 d7d5 e5d6",
        "2024 club final\n1. e4 ♞f6 2. e5 d5 3. exd6 1–0\nThe end".as_bytes(),
        b"1.E4 NF6 2.E5 D5 3.EXD6",
    ];
    for text in texts {
        assert_eq!(main_lines(text), ["e4 Nf6 e5 d5 exd6"], "{}", String::from_utf8_lossy(text));
    }
    let utf16: Vec<_> = "\u{feff}1. e4 * 1. d4 *".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(main_lines(&utf16), ["e4", "d4"]);
}

#[test]
fn games_are_told_apart_however_they_are_set_off() {
    let texts = [
        "1. e4 e5\n\n1. d4 d5\n\n1. c4",
        "1.e4 e5\n1.d4 d5\n1.c4",
        "1. e4 e5 1 d4 d5 1. c4",
        "Game 1: 1. e4 e5 0-1\n\nAnna - Ben\t1. d4 d5\nThird game: 1. c4",
        "1. e4 e5 0.5-0.5\n\n1. d4 d5 1 - 0\n\n1. c4 ½ – ½",
        "[Event T]\n[White Team \"x\"]\n[Variant \"FRC\"]\n1. e4 1. e5 *\n[White Ann]\n[Variant \"Odds Chess\"]\n1. d4 d5 0:1\n1. c4",
    ];
    for text in texts {
        assert_eq!(main_lines(text.as_bytes()), ["e4 e5", "d4 d5", "c4"], "{text}");
    }
    for next in ["[White \"b\"]\n\n1. d4 {so} d5 *", "1. d4 {so} d5 *"] {
        let games = records(format!("1. e4 {{oops e5 *\n\n{next}").as_bytes());
        assert!(games[0].main_line().unwrap_err().to_string().contains("'{oops e5 *' is never closed"));
        assert_eq!(games[1].main_line().unwrap().plies.len(), 2);
    }
    assert_eq!(main_lines(b"[SetUp 1]\n[FEN 4k3/8/8/8/8/8/8/R3K3 w - - 0 1]\n\n1. Ra8 *"), ["Ra8+"]);
}

fn notices(text: &str) -> String {
    let notices = records(text.as_bytes()).into_iter().flat_map(|record| record.main_line().unwrap().notices);
    Vec::from_iter(notices.map(|notice| notice.problem.to_string())).join("; ")
}

#[test]
fn foreign_letters_are_read_and_named() {
    let games = [
        ("1. Pf3 Pf6 2. Pc3 Pc6", "Dutch", "Nf3 Nf6 Nc3 Nc6"),
        ("1. e4 e5 2. Cc3 Cc6", "Spanish", "e4 e5 Nc3 Nc6"),
        ("1. e4 e5 2. Cf3 Re7 3. Fc4 De8", "French", "e4 e5 Nf3 Ke7 Bc4 Qe8"),
        ("1. h4 g5 2. hxg5 h6 3. gxh6 Sf6 4. h7 Tg8 5. hxg8=D", "German", "h4 g5 hxg5 h6 gxh6 Nf6 h7 Rg8 hxg8=Q"),
    ];
    for (text, language, moves) in games {
        assert_eq!(main_lines(text.as_bytes()), [moves]);
        assert!(notices(text).contains(language), "{text}");
    }
    assert_eq!(
        (main_lines(b"1. Pe4 Pd5 2. Exd5"), notices("1. Pe4 Pd5 2. Exd5")),
        (vec!["e4 d5 exd5".to_owned()], String::new())
    );
}

#[test]
fn doubtful_text_is_named_and_the_main_line_read() {
    let cases = [
        (
            "1. e4 e5 2. Nf3 (2. Bc5 Nf6 (2... a6)) Nc6 *",
            "in a variation, which is kept as it is: move 2. Bc5 is illegal",
        ),
        ("1. e4 {oops e5 2. Nf3 {fine} e6 *", "a '}' may be missing"),
        ("What to do after 3. Bb5\n\n1. e4 *", "its moves are not played"),
        ("[FEN \"4k3/8/8/8/8/8/8/4K3 w K -\"]\n1. Kd1 *", "in the FEN tag"),
    ];
    for (text, notice) in cases {
        assert!(notices(text).contains(notice), "{text}: {}", notices(text));
    }
}

#[test]
fn one_encoding_serves_a_whole_file() {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    let cases = [
        (WINDOWS_1252, "Tromsø", "café"),
        (WINDOWS_1251, "Уфа", "Белые получают решающее преимущество"),
        (SHIFT_JIS, "東京", "チェスのマスターが好む最初の一手です"),
    ];
    for (encoding, site, comment) in cases {
        let text = format!("[Site \"{site}\"]\n\n1. d4 *\n\n[Site \"?\"]\n\n1. e4 {{{comment}}} e5 *\n");
        let bytes = encoding.encode(&text).0;
        assert_eq!(records(&bytes)[0].tag("Site").unwrap(), site);
        assert_eq!(main_lines(&bytes), ["d4", "e4 e5"]);
    }
    assert_eq!(records(b"[Site \"Troms\xf8\"]\n\n1. e4 *")[0].tag("Site").unwrap(), "Tromsø");
}

#[test]
fn words_after_a_position_are_played_or_named() {
    let read = |line: &str| epd::Record::read(line, Variant::Standard).unwrap();
    for line in [
        format!("{START} moves e2e4 e7e5"),
        format!("position fen {START} moves e2e4 e7e5"),
        "startpos moves e4 e5".to_owned(),
    ] {
        assert_eq!((read(&line).game(), read(&line).remarks().len()), (game(START, "e4 e5"), 0), "{line}");
    }
    for words in ["\t900", ",+56", " e2e4 e7e5", " 1. Qa2;", " won for White"] {
        let record = read(&format!("8/8/8/3k4/8/8/8/Q3K3 w - -{words}"));
        assert_eq!((record.position.halfmove_clock(), record.remarks().len()), (0, 1), "{words}");
    }
    assert!(read(&format!("{START} ;D1 20; c1 \"x\"; bm e4")).remarks().is_empty());
    assert!(read(&format!("{START} ;D1 20;")).to_string().ends_with(" D1 20;"));
}

#[test]
fn a_bad_game_names_game_line_and_move_and_spares_the_next() {
    let cases = [
        ("1. d4 d5\r\n2. Nf3 Nf6 3. Nd2 *", "game 2, line 5: move 3. Nd2 is ambiguous: it could be Nbd2 or Nfd2"),
        ("1. e4 e5 2. Sf3 Sc6 3. Lb6 *", "game 2, line 4: with German piece letters, move 3. Lb6 is illegal"),
        ("[Variant \"Atomic960\"]", "game 2, line 4: the variant 'Atomic960' is not chess or Chess960"),
        (
            "8/8/4k3/8/8/8/4P3/4K3 w - -\n1. e4 *",
            "game 2, line 4: a FEN must stand in a tag, as in [FEN \"8/8/4k3/8/8/8/4P3/4K3 w - -\"]",
        ),
        ("1. e4 (1. d4", "game 2, line 4: a variation is never closed"),
        ("1. e4 {so", "game 2, line 4: '{so' is never closed"),
        ("[Variant \"Atomic\"]", "game 2, line 4: the variant 'Atomic' is not chess or Chess960"),
    ];
    for (moves, message) in cases {
        let games = records(format!("1. e4 *\n\n[Event \"b\"]\n{moves}\n\n[Event \"c\"]\n1. c4 *").as_bytes());
        assert_eq!(games[1].main_line().unwrap_err().to_string(), message);
        assert_eq!(games[2].main_line().unwrap().plies.len(), 1);
    }
    let nested = format!("1. e4 {}", "(1. d4 ".repeat(pgn::MAX_NESTING + 1));
    assert_eq!(records(nested.as_bytes())[0].main_line().unwrap_err().problem, pgn::Problem::TooDeep);
}

#[test]
fn an_epd_line_keeps_its_operations() {
    let line = r#"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8# Rb1; id "a \"b\"; c"; hmvc 7; fmvn 30;"#;
    let record = epd::Record::read(line, Variant::Standard).unwrap();
    assert_eq!(record.position.to_string(), "7k/8/6K1/8/8/8/8/R7 w - - 7 30");
    assert_eq!(record.moves("bm").unwrap().into_iter().map(uci).collect::<Vec<_>>(), ["a1a8", "a1b1"]);
    assert_eq!(record.operand("id").unwrap(), r#"a "b"; c"#);
    assert_eq!(record.to_string(), line);
}

/// Set `FERZ_FUZZ_ROUNDS` for a longer run.
#[test]
fn mangled_input_never_panics_and_pgn_loses_no_byte() {
    let seeds: [&[u8]; 4] = [
        b"r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1",
        b"r3k2r/8/8/3pP3/8/8/8/R3K2R w HAha - bm exd6 O-O; id \"a;b\"; hmvc 3;\n",
        "[Event \"é\"]\n[FEN \"4k3/P7/8/8/8/8/8/4K2R w K\"]\n\n1. a8(Q)ch {c} (1. 0-0 $2 -- ; x\n) ♚e7!? ½-½\n"
            .as_bytes(),
        "♘g1×f3e.p.++".as_bytes(),
    ];
    let rounds = std::env::var("FERZ_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let mut random = Random::seed_from_u64(8);
    for _ in 0..rounds {
        let mut bytes = seeds.choose(&mut random).unwrap().to_vec();
        for _ in 0..random.random_range(1..6) {
            let (at, donor) = (random.random_range(0..=bytes.len()), seeds.choose(&mut random).unwrap());
            let mut insert: Vec<_> =
                donor[random.random_range(..donor.len())..].iter().copied().take(random.random_range(0..5)).collect();
            insert.extend(random.random_bool(0.2).then(|| random.random_range(0..0xfe)));
            bytes.splice(at..bytes.len().min(at + random.random_range(0..4)), insert);
        }
        let text = String::from_utf8_lossy(&bytes);
        if let Ok((position, _)) = fen::read(&text, Variant::Chess960) {
            assert_eq!(position.to_string().parse(), Ok(position));
            assert!(position.legal_moves().iter().all(|&mv| !position.after(mv).is_king_attacked(position.turn())));
        }
        assert!(san::read(&Position::default(), &text).into_iter().all(|mv| Position::default().is_legal(mv)));
        epd::Reader::new(&bytes[..], Variant::Standard)
            .filter_map(|entry| entry.unwrap().record?.ok())
            .for_each(|record| drop(record.moves("bm")));
        let games = records(&bytes);
        games.iter().for_each(|record| drop(record.main_line()));
        assert_eq!(games.into_iter().flat_map(|record| record.bytes).collect::<Vec<_>>(), bytes);
    }
}
