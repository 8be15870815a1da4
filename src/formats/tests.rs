use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::rules::Rules;

/// Each line's moves and score, or its error.
fn read(bytes: impl Into<Vec<u8>>, has_scores: bool) -> Vec<String> {
    let file = TextFile::new("test", Cursor::new(bytes.into())).unwrap();
    let mut reader = PositionReader::new(file, ReadOptions { has_scores, ..ReadOptions::plain(Rules::STANDARD) });
    let lines = std::iter::from_fn(|| reader.read_line().ok().flatten()).flatten();
    lines
        .map(|line| {
            line.parsed.map_or_else(|error| error, |(history, score)| format!("{} {score:?}", history.packed()))
        })
        .collect()
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let clean = "4453 -2\n112 3\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let texts = [
        "4453 -2\r\n112 3\r\n",
        "4453 -2\r112 3",
        "\u{feff}4453,-2\n\n  112 , 3 # note\n;;\n\u{1a}",
        "# comment\nA list of positions\nPosition;Score\n4453;-2;\n112;+3;x\n",
        "sep=,\nid,score,moves\n1,-2,4453\n2,3.0,112\n",
        "\"4453\"\t\"−2\"\n'112\t3\n",
        "=\"4453\",-2\n112.0,3\n",
        "```\n// note\n4453 -2\n112 3#note\n```\n",
        "Positions\nfrom my notebook\n4453 -2\n112 3\n",
        "DDEC -2\nA1A2B1 3\n",
        "4 4 5 3 -2\n1,1,2 3\n",
        "\"4,4,5,3\",-2\n1 1 2;3\n",
        "startpos moves d d e c -2\nposition startpos moves 1 1 2 3\n",
    ];
    let encodings = [
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        [b"Caf\xe9 games\n", clean.as_bytes()].concat(),
    ];
    for bytes in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain(encodings) {
        assert_eq!(read(bytes.clone(), true), ["4453 Some(-2)", "112 Some(3)"], "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_fen_ends_where_its_score_begins() {
    for fen in [
        "7/7/7/7/3y3/3r3",
        "7/7/7/7/3y3/3r3 r",
        "7/7/7/7/3O3/3X3 x 2",
        "7/7/7/7/3p3/3P3[Pp] w - - 0 2",
        "7/7/7/7/3p3/3P3[Pp] w - -",
    ] {
        for line in [format!("{fen} 1"), format!("{fen},1"), format!("\"{fen}\" 1")] {
            assert_eq!(read(line.clone(), true), ["7/7/7/7/3y3/3r3 r Some(1)"], "{line}");
        }
    }
}

#[test]
fn what_is_ambiguous_gets_a_message_with_the_cause() {
    for (line, cause) in [
        ("4 1", "two moves, or a position and its score"),
        ("3302", "--zero-based"),
        ("3 0 2 1", "--zero-based"),
        ("2.25E+36 1", "spreadsheet"),
        ("2252576253462240000000 1", "spreadsheet"),
        ("2,25E+36;1", "spreadsheet"),
        ("4,453", "thousands"),
        ("4 4 5 12", "more moves, or a score"),
    ] {
        let error = &read(line, false)[0];
        assert!(error.starts_with("test, line 1: ") && error.contains(cause), "{line}: {error}");
    }
    assert_eq!(read("4 1", true), ["4 Some(1)"]);
    assert_eq!(read("4 0\n4 -1\nd d\n4 4 5 3", false), ["4 None", "4 None", "44 None", "4453 None"]);
}

#[test]
fn a_spoiled_first_row_is_an_error_and_not_a_title() {
    for text in ["position,score\nNaN,-2\n", "position;score\nabout 4453;-2\n", "\n#VALUE!,-2\n"] {
        assert!(read(text, true)[0].starts_with("test, line 2: move 1"), "{text}");
    }
}

#[test]
fn a_damaged_game_number_is_an_error() {
    let line = include_str!("../../tests/samples/match-v1.jsonl").lines().next().unwrap();
    let read = |text: String| {
        record::next_object::<record::GameRecord>(&mut TextFile::new("test", Cursor::new(text)).unwrap())
    };
    assert!(read(line.to_owned()).unwrap().unwrap().placement.is_some());
    assert!(read(line.replacen("\"game\":1", "\"game\":null", 1)).is_err());
}

#[test]
fn pgn_comments_variations_and_escapes_are_read() {
    let text = "[White \"a \\\"b\\\" \\\\\"]\n[Variant \"cfour\"]\n\n1. P@d1 {x (\n[y \"z\"]\n} @d2 $1 (2. a (b)) 2.P@e1! ; c\n1/2-1/2\n1. a *";
    let mut file = TextFile::new("test", Cursor::new(text)).unwrap();
    let mut next = || pgn::read_game(&mut file, Rules::STANDARD).unwrap();
    let (tags, history) = next().unwrap();
    assert_eq!((tags["white"].as_str(), history.packed().as_str()), ("a \"b\" \\", "445"));
    assert_eq!(next().unwrap().1.packed(), "1");
    assert!(next().is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_line_gives_at_most_one_answer(line in "x?(([0-9]{1,3}|[a-hP@/é=.#\"'“-]|moves|fen|startpos|position|7/7)[ ,;\t]{0,2}){0,9}", has_scores: bool) {
        prop_assert!(read(line, has_scores).len() <= 1);
    }
}
