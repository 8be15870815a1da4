//! Files as other programs write them: each gives the right scores, or a message with the way to settle it.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, Live, run};
use fourline::{Player, Position};
use serde_json::{Value, json};

/// The scores that `solve` prints.
#[track_caller]
fn scores(flags: &str, input: &str) -> Vec<i32> {
    let output = run(&format!("solve {flags}"), input).ok();
    output.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

/// No score is printed, and the message has all of `words`.
#[track_caller]
fn refuses(flags: &str, input: &str, words: &[&str]) {
    let folder = Folder::new();
    folder.write("file", input);
    let refused = folder.run(&format!("solve {flags} file"), "");
    assert!(words.iter().all(|word| refused.err.contains(word)), "{input}: {}", refused.err);
    assert!(refused.fails(1, "").lines().all(|line| line.ends_with(" error")), "{input}");
}

/// The rows of a position, with these symbols for empty, the first player and the second.
fn rows(moves: &str, symbols: [&'static str; 3]) -> Vec<Vec<&'static str>> {
    let cells = moves.parse::<Position>().unwrap().to_cells();
    let symbol = |owner: &Option<Player>| symbols[owner.map_or(0, Player::number) as usize];
    cells.chunks(7).map(|row| row.iter().map(symbol).collect()).collect()
}

const DIGITS: [&str; 3] = ["0", "1", "2"];
const SIGNS: [&str; 3] = ["0", "1", "-1"];
const SWAPPED_SIGNS: [&str; 3] = ["0", "-1", "1"];

fn flat(moves: &str, symbols: [&'static str; 3]) -> String {
    rows(moves, symbols).concat().join(",")
}

fn drawn(moves: &str, symbols: [&'static str; 3], between_cells: &str, between_rows: &str) -> String {
    rows(moves, symbols).iter().map(|row| row.join(between_cells)).collect::<Vec<_>>().join(between_rows)
}

#[test]
fn a_list_of_positions_is_never_one_game() {
    for list in [r#"["4453", "44", "532"]"#, "[4453, 44, 532]", "array(['4453', '44', '532'],\n      dtype='<U4')"] {
        assert_eq!(scores("", list), [-2, 1, 2], "{list}");
        assert!(list.parse::<Position>().unwrap_err().to_string().contains("a list of 3 items"));
    }
    for text in ["4453,44", "4453\n44", "\"4453\" \"44\""] {
        assert!(text.parse::<Position>().unwrap_err().to_string().contains("several positions"), "{text}");
    }
    let folder = Folder::new();
    folder.write("openings", r#"["4453", "44"]"#);
    folder.run("match --engine --engine --each depth=1 --games 4 --openings openings --out games", "").ok();
    let opening = |line: &str| serde_json::from_str::<Value>(line).unwrap()["opening_plies"].clone();
    assert_eq!(folder.read("games").lines().map(opening).collect::<Vec<_>>(), [4, 4, 2, 2]);
}

#[test]
fn a_board_is_the_same_to_the_commands_the_protocol_and_the_library() {
    let floats = ["0.000000000000000000e+00", "1.000000000000000000e+00", "-1.000000000000000000e+00"];
    let plane = |symbols| format!("[[{}]]", drawn("4453", symbols, ", ", "], ["));
    for text in [
        format!("array([[{}]], dtype=int8)", drawn("4453", DIGITS, ", ", "],\n       [")),
        format!("tensor([[{}]])", drawn("4453", ["0.", "1.", "-1."], ", ", "],\n        [")),
        format!("[{}, {}]", plane(["0", "1", "0"]), plane(["0", "0", "1"])),
        format!("[{}]", flat("4453", ["null", "\"X\"", "\"O\""])),
        drawn("4453", floats, " ", " "),
        drawn("4453", [" ", "R", "Y"], "|", "|\n|").replacen(' ', "| ", 1) + "|",
        "4.0,4.0,5.0,3.0".to_owned(),
        "4.453000000000000000e+03".to_owned(),
        "[np.int64(4), np.int64(4), np.int64(5), np.int64(3)]".to_owned(),
    ] {
        assert_eq!(scores("", &text), [-2], "{text}");
        assert_eq!(text.parse::<Position>(), "4453".parse(), "{text}");
        if !text.contains('\n') {
            assert_eq!(run("", format!("position {text}\nsolve\n")).ok(), "score -2\n", "{text}");
        }
    }
}

#[test]
fn a_header_is_lined_up_with_its_rows() {
    for (table, score) in [
        ("position\tscore\n1\t11224455\t17\n", 17),
        ("\"position\" \"score\"\n\"7\" \"44\" 1\n", 1),
        ("# id,position\n612,44\n", 1),
        ("# id position\n6.12e+02 4.4e+01\n", 1),
        (",0\n0,4453\n", -2),
        ("position,moves\n4453,4\n", -2),
        ("Test positions\nmoves score\n44 1\n", 1),
        ("moves\n44\n", 1),
        ("A report\n\"\"\nmoves\n44\n", 1),
    ] {
        assert_eq!(scores("", table), [score], "{table}");
    }
    assert_eq!(run("solve", "Test positions\n44 1\n").fails(1, "put # before a title"), "- error\n44 1\n");
    refuses("", "position,score\n4453\n", &["the row has 1 field, and the header has 2"]);
    refuses("", "id,position\n1,4453,44\n", &["the row has 3 fields"]);
}

#[test]
fn two_readings_get_no_score_and_a_flag_for_each() {
    let cells = flat("414247", SIGNS);
    let mover = format!("{cells}\n{}", flat("445", SWAPPED_SIGNS));
    for (input, readings) in [
        ("sequence,moves\n4453,4\n", [("--field sequence", &[-2][..]), ("--field moves", &[-1])]),
        ("1234,4453\n1235,4455\n", [("--field 1", &[-1, -1]), ("--field 2", &[-2, 18])]),
        ("4 4\n", [("--field 1-", &[1]), ("--field 1", &[-1])]),
        (&format!("{cells},-1"), [("--field 1-42", &[18]), ("--field 1-43", &[-6])]),
        (&mover, [("--first mover", &[18, 2]), ("--first 2", &[-6, 2])]),
    ] {
        refuses("", input, &readings.map(|(flag, _)| flag));
        for (flag, expected) in readings {
            assert_eq!(scores(flag, input), expected, "{input} {flag}");
        }
    }
    assert_eq!(run("solve", "1234,4453\n1235,4455\n").fails(1, "line 1"), "");
    assert_eq!(scores("", "4453 -2 1234 56\n44 1 12 3\n"), [-2, 1]);
}

#[test]
fn a_row_that_another_convention_would_read_stops_the_run() {
    let from_zero = "3342\n3304\n3300\n";
    refuses("", from_zero, &["line 2", "--zero-based"]);
    assert_eq!(scores("--zero-based", "0,3,3\n0,1,2,3\n"), scores("", "144\n1234\n"));
    refuses("--zero-based", "0,1,2\n3,3,4\n", &["could be a header"]);
    // A pipe cannot be read ahead.
    assert_eq!(run("solve", from_zero).fails(1, "--zero-based").lines().count(), 1);
    assert_eq!(run("solve", "4453\n4480\n44\n").fails(1, "line 2"), "4453 -2\n4480 error\n44 1\n");
    let upside_down: Vec<String> = rows("4453", DIGITS).iter().rev().map(|row| row.join(" ")).collect();
    refuses("", &upside_down.join("\n"), &["--cells rows-up"]);
    assert_eq!(scores("--cells rows-up", &upside_down.join("\n")), [-2]);
    run("review - --summary", "position,move\n4453,0\n").fails(1, "--zero-based");
}

#[test]
fn a_flag_is_always_obeyed() {
    assert_eq!(scores("--cells rows", &format!("{}x,o,b,b,b,b,win", "b,".repeat(36))), [-1]);
    assert_eq!(run("solve --board 5x4 --connect 3", "https://example.org/?pos=33").ok(), "33 8\n");
    assert_eq!(scores("--board 5x4 --connect 3", "[Variant \"cfour\"]\n1. c c *"), [8]);
    assert_eq!(scores("--first 2", &drawn("414247", [".", "x", "o"], "", "\n")), [-6]);
    assert_eq!(scores("--zero-based", r#"{"board": "7x6", "moves": [3, 3, 4, 2]}"#), [-2]);
    refuses("--board 7x5", &drawn("4453", DIGITS, " ", "\n"), &["drawn 7x6, and the rules in force are 7x5"]);
    refuses("--connect 3", "position,inarow\n44,4\n", &["its lines are 4 long, not the 3"]);
}

#[test]
fn a_field_that_names_the_turn_or_the_rules_is_used() {
    assert_eq!(scores("", "0000000\n0000000\n0000000\n0002000\n0002000\n1102001\n2\n"), [18]);
    assert_eq!(scores("", &format!("O to move\n{}", drawn("414247", [".", "O", "X"], " ", "\n"))), [18]);
    let swapped = flat("414247", SWAPPED_SIGNS);
    for name in ["player", "turn", "to_move", "mark"] {
        let table = format!("board,{name}\n\"{swapped}\",-1\n\"{}\",1\n\"{swapped}\",1\n", flat("445", SWAPPED_SIGNS));
        assert_eq!(scores("", &table), [18, 2, -6], "{name}");
    }
    refuses("", &format!("board,player\n\"{swapped}\",1\n\"{swapped}\",0\n"), &["'0', which is no side"]);
    assert_eq!(scores("", &format!("board,turn\n\"{}\",6\n", flat("414247", DIGITS))), [18]);
    refuses("", &format!("board,player\n\"{}\",1\n", flat("445", DIGITS)), &["wrong side to move"]);
    for text in [
        "position,rows,columns,inarow\n33,4,5,3\n",
        "board,connect,moves\n5x4,3,33\n",
        r#"{"rules": "5x4c3", "games": [{"moves": [3, 3]}]}"#,
    ] {
        assert_eq!(run("solve", text).ok(), "5/5/5/5 r c3 moves 33 8\n", "{text}");
    }
}

#[test]
fn final_boards_are_read_whichever_side_began() {
    let names: Vec<String> = (1..=42).map(|cell| format!("pos_{cell:02}")).collect();
    for [usual, swapped] in [[SIGNS, SWAPPED_SIGNS], [DIGITS, ["0", "2", "1"]]] {
        let games = [("1212121", usual), ("1212121", swapped), ("71212121", swapped)];
        let mut table = format!("{},winner\n", names.join(","));
        table.extend(games.map(|(moves, symbols)| format!("{},1\n", flat(moves, symbols))));
        assert_eq!(scores("", &table), [-18, -18, -18]);
        // If side 2 began this unfinished game, the ones with equal counts do not show whose turn it is.
        refuses("", &format!("{table}{},0\n", flat("445", swapped)), &["no field such as player", "--first mover"]);
    }
}

#[test]
fn pandas_json_is_read_in_every_layout_and_at_any_size() {
    for text in [
        r#"{"position":{"0":"4453","1":"44"},"score":{"0":-2,"1":1}}"#,
        r#"{"0":{"position":"4453","score":-2},"1":{"position":"44","score":1}}"#,
        r#"{"columns":["score","position"],"index":[0,1],"data":[[-2,"4453"],[1,"44"]]}"#,
        r#"{"position":[4453,44],"score":[-2.0,1.0]}"#,
        r#"[["4453",-2],["44",1]]"#,
        r#"{"4453": -2, "44": 1}"#,
        r#"{"positions": ["4453", "44"], "score": [-2, 1], "meta": {"count": 2}}"#,
    ] {
        assert_eq!(scores("--check", text), [-2, 1], "{text}");
    }
    let count = 100_000;
    let column = |value: &str| (0..count).map(|row| format!("\"{row}\":{value}")).collect::<Vec<_>>().join(",");
    let records = vec![r#"{"position": "4453", "score": -2}"#; count].join(", ");
    let columns = format!("{{\"position\":{{{}}},\"score\":{{{}}}}}", column("\"4453\""), column("-2"));
    for text in [format!("[{records}]"), columns] {
        assert_eq!(scores("--check", &text), vec![-2; count]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_long_list_takes_no_more_memory_than_a_short_one() {
    let mut solver = Live::start("solve --hash 1");
    let mut peak_after = |count: usize| {
        let records = vec![r#"{"position": "4453", "note": "some words to make it longer"}"#; count].join(",");
        solver.until(&format!("[{records}];44"), "44 1");
        solver.peak_megabytes()
    };
    let after_two_megabytes = peak_after(35_000);
    assert!(peak_after(350_000) < after_two_megabytes + 8);
}

#[test]
fn no_digit_of_a_long_number_is_lost() {
    let moves = "22525762534622441115633653436713514";
    let labelled = run("solve --keep --format json", format!("{{\"position\": {moves}, \"id\": {moves}}}")).ok();
    assert_eq!(labelled, format!("{{\"id\":{moves},\"position\":\"{moves}\",\"score\":-2}}\n"));
    for rounded in ["2.252576253462244111e+34", "1.12245e+07", "12345671234567124.0"] {
        refuses("--zero-based", rounded, &["rounded"]);
    }
}

#[test]
fn every_command_reads_what_solve_writes() {
    let input = "4\n1\n4 4 5 3\nstartpos moves 4 4\nstartpos moves d\n5/5/5/5 r c4\n5/5/5/5 r c3 moves 3\n\
                 5/5/5/5 r c3 moves 3 1\n7/7/7/7/3O3/3X3 x 2\n3/1X1/3 o moves 1\n";
    for rules in ["", "--board 7x4 --connect 3"] {
        let written = run(&format!("solve {rules}"), input);
        let expected: Vec<&str> = written.out.lines().collect();
        assert_eq!(expected.len(), 10, "{}", written.err);
        for flags in ["", "--format csv", "--format json", "--keep"] {
            let output = run(&format!("solve {rules} {flags}"), input).out;
            assert_eq!(run(&format!("solve {rules}"), &output).out.lines().collect::<Vec<_>>(), expected, "{output}");
        }
        for line in expected {
            assert_eq!(run(&format!("solve {rules} --check"), line).ok().trim_end(), line);
        }
    }
    assert_eq!(run("solve", "5/5/5/5 r c3 6").ok(), "5/5/5/5 r c3 6\n");
    let kept = run("solve --field sequence --keep", "sequence,moves\n4453,5\n").ok();
    assert_eq!(scores("--check", &kept), [-2]);
}

#[test]
fn a_replay_from_the_game_arena_is_reviewed_however_long_its_thoughts() {
    for thoughts in ["short".to_owned(), "long ".repeat(100_000)] {
        let replay = json!({
            "name": "open_spiel_connect_four",
            "configuration": {"openSpielGameParameters": {"rows": 4, "columns": 5, "x_in_row": 3}},
            "info": {"actionHistory": ["2", "0"], "TeamNames": ["one", "other"]},
            "steps": vec![json!([{"action": {"thoughts": thoughts}, "observation": {}}]); 4],
            "rewards": [-1, 1],
        });
        let review: Value = serde_json::from_str(&run("review - --format json", replay.to_string()).ok()).unwrap();
        let seen = ["position", "players", "result"].map(|name| review[name].clone());
        assert_eq!(seen, [json!("31"), json!(["one", "other"]), json!("p2win")]);
    }
}

#[test]
fn a_record_that_is_wrong_gets_the_real_cause() {
    let folder = Folder::new();
    let line = include_str!("samples/match-v1.jsonl").lines().next().unwrap();
    for (old, new, cause) in [
        ("\"moves\":[6,", "\"moves\":[\"6\",", "moves has a number in quotes"),
        ("\"game\":1", "\"game\":\"1\"", "game has a number in quotes"),
        ("\"version\":1", "\"version\":\"1\"", "version has a number in quotes"),
        ("p1win", "p2win", "its result is p2win, but its moves end in p1win"),
    ] {
        folder.write("games", line.replacen(old, new, 1));
        for command in ["report", "review", "solve"] {
            folder.run(&format!("{command} games"), "").fails(1, cause);
        }
    }
    refuses("", "[Result \"0-1\"]\n1. a b 2. a b 3. a b 4. a 0-1", &["its result is p2win"]);
}

#[test]
fn a_spoiled_row_spoils_its_whole_board() {
    let board = drawn("4453", [".", "x", "o"], " ", "\n");
    refuses("", &board.replacen('x', "q", 1), &["drawn 7x5", "line 6"]);
    refuses("", &board.replacen(". ", "", 1), &["has 7 cells, but the first has 6"]);
    refuses("", &drawn("4453", DIGITS, "\n", "\n"), &["a board's cells go on one line"]);
    assert_eq!(scores("", &format!("{board}\n{}", drawn("44", [".", "x", "o"], " ", "\n"))), [-2, 1]);
    assert_eq!(scores("", &drawn("236156666556173132751534745117732273244442", [".", "x", "o"], " ", "\n")), [0]);
}

#[test]
fn a_drawing_has_the_size_of_the_rules_and_lists_of_moves_are_none() {
    let low = "----Y--\n---YR--\n-YRYY--\n-RYRRR-\n";
    assert!(run("solve -a", format!("-------\n-------\n{low}")).ok().ends_with(" -3 -1 -1 0 -1 0 15\n"));
    refuses("", low, &["--board"]);
    assert_eq!(scores("", &format!("4453\n{}44\n", "1122112\n2211221\n".repeat(3))).len(), 8);
    assert_eq!(scores("", &"111222 0\n".repeat(6)).len(), 6);
}

#[test]
fn what_is_beside_a_position_is_never_guessed_at() {
    for above in ["", "44 1\n", "4 4 5\n"] {
        refuses("", &format!("{above}4 4\n"), &["--field 1-"]);
    }
    assert_eq!(scores("", "startpos moves 44 11"), scores("", "4411"));
    let cells = format!("{}...o.....oxx..", ".".repeat(28));
    refuses("", &format!("{cells}2"), &["could be a label"]);
    assert_eq!(scores("", &format!("{cells} -2")), [-2]);

    let names: Vec<String> = (0..42).map(|cell| format!("{}-{}", cell / 7, cell % 7)).collect();
    assert_eq!(scores("--field 3-44", &format!("game,ply,{}\n1,4,{}", names.join(","), flat("4453", DIGITS))), [-2]);
    refuses("", &format!("game,ply,{}\n1,4,{}", names.join(","), flat("4453", DIGITS)), &["--field 3-44"]);
}

#[test]
fn no_member_that_could_hold_positions_is_passed_over() {
    let grid = |moves| format!("[[{}]]", drawn(moves, DIGITS, ",", "],["));
    refuses("", &format!(r#"{{"a": [{}], "b": [{}]}}"#, grid("4"), grid("1")), &["--field a", "--field b"]);
    let nested = format!(r#"{{"board": {{"numCols": 7, "numRows": 6, "rows": {}}}}}"#, grid("4453"));
    refuses("", &nested, &["--field board.rows"]);
    assert_eq!(scores("--field board.rows", &nested), [-2]);
    let strings = drawn("4453", [".", "X", "O"], "", "\", \"");
    assert_eq!(scores("", &format!(r#"{{"board": ["{strings}"], "columns": [0, 1, 2, 3, 4, 5, 6]}}"#)), [-2]);
}

#[test]
fn play_asks_which_game_of_a_record_and_names_its_players() {
    let folder = Folder::new();
    folder.run("match --engine name=ann --engine name=bob --each depth=1 --out games", "").ok();
    assert!(folder.run("play --load games", "").fails(1, "--number").contains("2. bob against ann"));
    for (flags, typed) in [("", "2\n"), ("--number 2", "")] {
        let screen = folder.run(&format!("play --load games {flags}"), typed).ok();
        assert!(screen.contains("bob (") && !screen.contains("Fourline wins"), "{screen}");
    }
}

#[test]
fn the_first_rows_of_a_slow_pipe_are_still_answered() {
    let mut solver = Live::start("solve");
    assert_eq!(solver.ask("[4, 4, 5, 3]", "4453"), "-2");
    assert_eq!(solver.ask("{\"position\": \"44\"}", "44"), "1");
    assert_eq!(solver.ask("1212121", "1212121"), "-18");
}
