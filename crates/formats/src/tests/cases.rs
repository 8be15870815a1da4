//! Small files, each with what it must give.

use fourline_core::text::{CellOrder, Conventions, Numbering};
use fourline_core::{First, Game, Player};

use super::{PLAIN, entries, with};
use crate::{Entry, ReadOptions, Scores, pgn};

/// Each line's moves and score, or its error.
fn read(bytes: impl Into<Vec<u8>>, has_scores: bool) -> Vec<String> {
    let show = |entry: Entry| format!("{} {:?}", entry.game.unwrap().packed(), entry.claims.score);
    let options = ReadOptions { scores: if has_scores { Scores::Own } else { Scores::None }, ..PLAIN };
    entries(bytes, options).into_iter().map(|entry| entry.map_or_else(|error| error, show)).collect()
}

/// Each entry's moves, or FEN, or error.
fn games(text: &str, options: ReadOptions) -> Vec<String> {
    entries(text, options)
        .into_iter()
        .map(|entry| entry.map_or_else(|error| error, |entry| entry.game.unwrap().to_string()))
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
        "# comment\nA list of positions\nPosition;Score\n4453;-2;\n112;+3\n",
        "sep=,\nid,score,moves\n1,-2,4453\n2,3.0,112\n",
        "\"4453\"\t\"−2\"\n'112\t3\n",
        "=\"4453\",-2\n112.0,3\n",
        "```\n// note\n4453 -2\n112 3#note\n```\n",
        "12 positions\n=====\nfrom my notebook\nmoves score\n4453 -2\n112 3\n",
        "DDEC -2\nA1A2B1 3\n",
        "4 4 5 3 -2\n1,1,2 3\n",
        "\"4,4,5,3\",-2\n1 1 2;3\n",
        "startpos moves d d e c -2\nposition startpos moves 1 1 2 3\n",
    ];
    let encodings = [
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        [b"Caf\xe9 games\nmoves score\n", clean.as_bytes()].concat(),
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
        ("4 1", "'4' (--field 1), or '4 1' (--field 1-)"),
        ("3302", "--zero-based"),
        ("3 0 2 1", "--zero-based"),
        ("2.25E+36 1", "spreadsheet"),
        ("2252576253462240000000 1", "spreadsheet"),
        ("2,25E+36;1", "spreadsheet"),
        ("4,453", "thousands"),
        ("4 4 5 12", "(--field 1-3), or '4 4 5 12'"),
        ("1,4453", "put a header"),
        ("7 4453", "put a header"),
        ("1,44", "put a header"),
        ("1,alice,4453", "put a header"),
        ("round 1,4453", "(--field 2)"),
        ("[36413211, 13]", "for one row use --field 1"),
        ("[385, 36413211, 13]", "for one row use --field 2"),
        ("0,3,6,4,1,3,2,1,1", "(--field 2-)"),
        ("\"1\" 4 6 4", "--field 2-"),
        ("startpos 4", "(--field 1), or 'startpos 4'"),
        ("ddez -2\nddec -2", "'ddez'"),
        ("startpso\n44", "'startpso'"),
        ("x4453\n44", "'x4453'"),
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
        assert!(read(text, true)[0].starts_with("test, line 2: "), "{text}");
    }
}

#[test]
fn a_header_places_the_columns_whatever_else_is_in_it() {
    for text in [
        "name,position\nround 1,4453\n",
        "id,moves,p1,p2\n1,4453,a,b\n",
        "Results of 2024\n\n#;Opening;Position\n1;44;4453\n",
        ",position\n0,4453\n",
        "name\tFen\tposition\n#1\t\t4 4 5 3\n",
        "note,position\n\"two\nlines, \"\"quoted\"\"\",\"4,4,5,3\"\nnote,position\n",
        "| id | position |\n|---|---|\n| 1 | 4453 |\n",
        "id position\n1 4453\n",
        "position\n4,4,5,3\n",
        "1. 4453\n",
        "7) 4453\n",
        "startpos 4 4 5 3\n",
        "startpos 4453\n",
        "1. d1 d2 2. e1 c1\n",
        "[4, 4, 5, 3]\n",
        "https://connect4.gamesolver.org/en/?pos=4453\n",
        "{\"id\": 1, \"position\": \"4453\"}\n",
        "{\"moves\": [4, 4, 5, 3]}\n",
    ] {
        assert_eq!(games(text, PLAIN), ["4453"], "{text}");
    }
    for (text, cause) in [
        ("position,score\n,1\n", "the position is missing"),
        ("position,score\n\"\"\"\"\"\",1\n", "the position is missing"),
        ("{\"moves\": \"''\"}\n", "the position is missing"),
        ("note sequence score\nsee 4453 35444646 4\n", "the row has 4 fields"),
        ("id,position\n1,# none\n", "the position is missing"),
        ("id,fen\n1,7/7/7/7/3p3/3P3[Pp]53 w\n", "'[Pp]53' is no reserve of discs"),
        ("id,fen\n1,7/7/7/7/3y3/3r3 r 53\n", "'53' is no count of its moves"),
        ("id,fen\n1,7/7/7/7/3y3/3r3 r 1 2 3\n", "'3' is no count of its moves"),
        ("id,position\n1,4,4,5,3\n", "the row has 5 fields"),
        ("position,name\n4,4,5,3,x\n", "the row has 5 fields"),
        ("id,position\n1,\"4453\n2,44\n", "line 2: a quote is never closed"),
    ] {
        assert!(games(text, PLAIN)[0].contains(cause), "{text}: {:?}", games(text, PLAIN));
    }
    assert_eq!(games("1. 4453\n2. 3344\n3. 4\n", PLAIN), ["4453", "3344", "4"]);
}

#[test]
fn lists_from_zero_are_read_under_their_flag() {
    let from_zero = |board: &str| {
        with(|given| {
            *given = Conventions { numbering: Numbering::FromZero, ..Conventions::plain(board.parse().unwrap()) }
        })
    };
    assert_eq!(games("[3, 3, 4]\n0101010\n?pos=4453", from_zero("7x6")), ["445", "1212121", "4453"]);
    assert_eq!(
        games("0101010\n9", from_zero("10x6")),
        ["10/10/10/10/10/10 r moves abababa", "10/10/10/10/10/10 r moves j"]
    );
    assert!(games("[3, 0]", PLAIN)[0].contains("--zero-based"));
}

#[test]
fn boards_are_read_as_others_write_them() {
    let fen = "7/7/7/7/3y3/2yrr2 r";
    let rows = format!("{}00020000021100", "0".repeat(28));
    let columns = "bbbbbbbbbbbbobbbbbxobbbbxbbbbbbbbbbbbbbbbb";
    let joined = |cells: &str, separator: &str| cells.chars().map(String::from).collect::<Vec<_>>().join(separator);
    let grid =
        |draw: &dyn Fn(&str) -> String| (0..6).map(|row| draw(&rows[7 * row..][..7])).collect::<Vec<_>>().join("\n");
    let squares: Vec<String> =
        ('a'..='g').flat_map(|column| (1..=6).map(move |row| format!("{column}{row}"))).collect();
    let numbered: Vec<String> = (1..=42).map(|cell| format!("pos_{cell:02}")).collect();
    let digits = format!(
        "{}\ttarget\n{}\t1\n",
        squares.join("\t"),
        joined(&columns.replace('b', "0").replace('o', "1").replace('x', "2"), "\t")
    );
    let letters = |row: &str| row.replace('0', ".").replace('1', "x").replace('2', "o");
    for text in [
        rows.clone(),
        format!("{rows}1"),
        joined(&rows, ","),
        format!("[{}]", joined(&rows, ", ")),
        format!("{{\"board\": [{}], \"mark\": 1}}", joined(&rows, ",")),
        format!("{{\n\"board\": [\n{}\n]}}", grid(&|row| format!("[{}]", joined(row, ","))).replace('\n', ",\n")),
        format!("id,board\n7,\"[{}]\"", joined(&rows, ", ")),
        format!("{},winner\n{},0", numbered.join(","), joined(&rows, ",").replace('2', "-1")),
        format!("{},loss", joined(columns, ",")),
        format!("{},Class\n{},loss", squares.join(","), joined(columns, ",")),
        grid(&letters),
        format!("1 2 3 4 5 6 7\n{}\n+-------------+\n", grid(&|row| format!("|{}|", joined(&letters(row), "|")))),
        format!("[{}]", grid(&|row| format!("[{}.]", joined(row, ". ")))),
        format!("{:#}", fen.parse::<fourline_core::State>().unwrap()),
    ] {
        assert_eq!(games(&text, PLAIN), [fen], "{text}");
    }
    assert!(games(&digits, PLAIN)[0].contains("--first"));
    assert_eq!(games(&digits, with(|given| given.first = Some(First::Two))), [fen]);
    assert!(games(&joined(columns, ","), PLAIN)[0].contains("--cells columns"));
    assert_eq!(games(&joined(columns, ","), with(|given| given.cell_order = Some(CellOrder::Columns))), [fen]);
    assert!(games(&joined(&rows[1..], ","), PLAIN)[0].contains("there are 41 cells"));
    assert_eq!(games(&format!("{0}\n\n{0}\n44", grid(&letters)), PLAIN), [fen, fen, "44"]);
}

#[test]
fn a_kaggle_episode_has_its_players_rules_and_ending() {
    let step = |cells: &str| {
        format!("[{{\"action\": 0, \"observation\": {{\"board\": [{}{cells}]}}}}, {{}}]", "0,".repeat(15))
    };
    let steps = ["0,0,0,0,0", "0,0,1,0,0", "2,0,1,0,0", "2,0,1,0,0"].map(step).join(",\n");
    let text = format!(
        "{{\"configuration\": {{\"rows\": 4, \"columns\": 5, \"inarow\": 3}}, \"info\": {{\"TeamNames\": [\"a\", \"b\"]}},\n\"statuses\": [\"TIMEOUT\", \"DONE\"], \"steps\": [{steps}]}}"
    );
    let Entry { game, details, .. } = entries(text, PLAIN).remove(0).unwrap();
    let details = details.unwrap();
    assert_eq!(
        (game.unwrap().to_string().as_str(), details.players),
        ("5/5/5/5 r c3 moves 31", Some(["a".into(), "b".into()]))
    );
    assert_eq!(details.ending, Some((fourline_core::Outcome::Win(Player::Second), "timeout".to_owned())));
}

#[test]
fn every_form_of_the_moves_scores_is_read() {
    let options = ReadOptions { scores: Scores::OfMoves, ..PLAIN };
    for text in [
        "444444 -1 0 1 - 1 0 -1",
        "4 4 4 4 4 4 -1 0 1 - 1 0 -1",
        "444444,-1,0,1,,1,0,-1",
        "position,move1,move2,move3,move4,move5,move6,move7\n444444,-1,0,1,,1,0,-1",
        "{\"position\": \"444444\", \"scores\": [-1, 0, 1, null, 1, 0, -1]}",
        "{\"moves\": \"444444\", \"move score\": [-1, 0, 1, -99, 1, 0, -1]}",
    ] {
        let moves = entries(text, options.clone()).remove(0).unwrap().claims.moves.unwrap();
        assert_eq!(moves, [Some(-1), Some(0), Some(1), None, Some(1), Some(0), Some(-1)], "{text}");
    }
    assert_eq!(games("4 1 2 3 4 5 6 7", options.clone()), ["4"]);
    assert!(games("4453 -2 9 9", options)[0].contains("3 scores for 7 moves"));
}

#[test]
fn pgn_is_read_by_its_standard() {
    let text = "[White \"a \\\"b\\\" \\\\\"][Black \"c\"]\n[Variant \"cfour\"]\n\n1. P@d1 {x (\n[y \"z\"]\n} @d2 $1 (2. a (b)) 2.P@e1! ; c\n1/2-1/2\n1. a *";
    assert_eq!(games(text, PLAIN), ["445", "1"]);
    assert_eq!(entries(text, PLAIN).remove(0).unwrap().details.unwrap().players.unwrap()[0], "a \"b\" \\");
    for (text, expected) in [
        ("1 P@d1 P@d2 2 P@e1", &["445"][..]),
        ("1. 4 4\n2. 5 3\n1. 1 2", &["4453", "12"]),
        ("% note\n{before}\n[Event \"a\"]\n1.P@d1$1 P@d2*\n{between}\n[Event \"b\"]\n1.P@a1 1-0", &["44", "1"]),
        ("[SetUp \"1\"] [FEN \"7/7/7/7/7/3P3[Pp] b - - 0 1\"]\n1... P@d2 *", &["7/7/7/7/7/3r3 y moves 4"]),
    ] {
        assert_eq!(games(text, PLAIN), expected, "{text}");
    }
    for (text, cause) in [
        ("[Event \"a\"]\n1. d1 {open\n\n[Event \"b\"]\n1. a1 {closed} *", "a comment is never closed"),
        ("[Event \"a\"]\n1. d1 {open", "a comment is never closed"),
        ("[Event \"a\"]\n1. d1 (1. a1 *\n[Event \"b\"] *", "a variation is never closed"),
        ("[Event \"a\"]\n1 4 4 2 5 3 *", "give each a full stop"),
        ("1. 4\n2. 5", "move number 2 comes where 1 is due"),
    ] {
        assert!(games(text, PLAIN)[0].contains(cause), "{text}: {:?}", games(text, PLAIN));
    }
}

fn variations(text: &str) -> Result<Vec<String>, String> {
    let entry = entries(text, PLAIN).remove(0).unwrap();
    let games = entry.details.unwrap().variations.games(&entry.game.unwrap());
    games.map(|games| games.iter().map(Game::to_string).collect()).map_err(|error| error.to_string())
}

#[test]
fn a_variation_replaces_the_move_before_it_and_a_remark_gives_none() {
    for (moves, expected) in [
        ("1. d1 d2 (1... e1 2. c1) (1... a1) 2. e1", &["453", "41"][..]),
        ("1. d1 (1. a1 {or (b1)} b1 (1... c1 $2 2. c2!) 2. a2 1-0) d2", &["133", "121"]),
        ("1. 4 4 (1... 5\n2. 3) 2. 5", &["453"]),
        ("1. 4 4 (1... 5) (good)", &["45"]),
        ("1. 4 4 (1... 5 (or so) 2. 3)", &["453"]),
        ("1. d1 (1) d2 (3)", &[]),
        ("1 P@d1 P@d2 2 P@e1 (2 P@a1 @a2)", &["4411"]),
        ("1. d1 (good move) (bad) d2 (3 seconds) 2. e1 () ((a1)) (2. a5)", &[]),
        ("1. d1 d2 (2. e1)", &[]),
        ("(1. a1) 1. d1", &[]),
    ] {
        assert_eq!(variations(&format!("[Event \"a\"]\n{moves} *")).unwrap(), expected, "{moves}");
    }
    let after_fen = "[FEN \"7/7/7/7/7/3P3[Pp] b - - 0 9\"]\n9... d2 (9... a1) *";
    assert_eq!(variations(after_fen).unwrap(), ["7/7/7/7/7/3r3 y moves 1"]);

    let too_many = format!("1. d1 {}d2 *", "(1. a1)\n".repeat(10_000));
    assert_eq!(games(&too_many, PLAIN), ["44"]);
    assert!(variations(&too_many).unwrap_err().contains("more than 64 KB of variations"));
}

#[test]
fn written_variations_read_back() {
    let mut random = fastrand::Rng::with_seed(31);
    for rules in ["7x6", "4x4", "12x9", "9x7c5", "tictactoe"].repeat(40) {
        let mut branch_off = |game: &Game| {
            let mut line = game.clone();
            line.truncate(random.usize(..=game.moves().len()));
            for _ in 0..random.usize(1..12) {
                let choices: Vec<usize> = line.state().children().map(|(choice, _)| choice).collect();
                random.choice(choices).into_iter().for_each(|choice| line.play(choice).unwrap());
            }
            line
        };
        let start = Game::new(rules.parse().unwrap());
        let game = branch_off(&start);
        let lines: Vec<Game> = (0..5).map(|_| branch_off(&game)).collect();
        let others = lines.iter().filter(|line| !game.moves().starts_with(line.moves()));
        let mut expected: Vec<String> = others.map(Game::to_string).collect();

        let text = pgn::Annotations { variations: lines, ..Default::default() }.write(&game);
        let mut found = variations(&text).unwrap();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn an_array_of_objects_reads_like_its_objects() {
    for text in
        [r#"[{"position":"4453"},{"position":"112"}]"#, "[\n {\n \"position\": \"4453\"\n },\n {\"position\": 112}\n]"]
    {
        assert_eq!(games(text, PLAIN), games("4453\n112", PLAIN));
    }
}

#[test]
fn a_board_with_one_bad_cell_is_no_title() {
    let board = format!("{}1,0,0,0\n", "0,".repeat(37));
    for word in ["NaN", "about 0", "unknown"] {
        let read = entries(format!("{word},{board}0,{board}"), PLAIN);
        assert!(read.len() == 2 && read[0].is_err() && read[1].is_ok(), "{word}");
    }
}
