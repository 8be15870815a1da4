//! What a tournament adds to a match: growing, fair openings, the swap rule, the page, and tuning.

#![cfg(feature = "cli")]

mod common;

use std::collections::HashSet;

use common::{Folder, mock_program, replies, run};
use fourline::{Analyzer, FairOpenings, Game, Position, Rules, Wdl};
use serde_json::{Value, json};

const EACH: &str = "--each depth=1 option.Hash=1 --seed 1";
const TWO: &str = "match --engine name=a option.Level=3 --engine name=b option.Level=2";

fn records(folder: &Folder, name: &str) -> Vec<Value> {
    folder.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_resumed_match_takes_more_engines_and_games_and_plays_only_those() {
    let folder = Folder::new();
    let flags = format!("{EACH} --openings auto --out games --pgnout games.pgn --resume");
    folder.run(&format!("{TWO} {flags} --games 3"), "").ok();
    let before = folder.read("games");
    let grown = format!("match --engine name=c option.Level=1 {} {flags} --games 6", &TWO["match".len()..]);
    let printed = json(&folder.run(&format!("{grown} --format json"), "").ok());
    let after = folder.read("games");
    assert!(after.starts_with(&before) && after.lines().count() == 18);
    assert_eq!(folder.read("games.pgn").matches("[Event ").count(), 18);

    let report = folder.run("report games --format json", "");
    assert_eq!(report.err, "");
    assert_eq!(json(&report.out), printed);
    for engine in printed["engines"].as_array().unwrap() {
        let pairs: u64 = engine["pairs"].as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).sum();
        assert_eq!((engine["games"].as_u64(), pairs), (Some(12), 6));
    }
    folder.run(&grown, "").ok();
    folder.run(&format!("{TWO} {flags} --games 6"), "").fails(1, "c is missing");
    folder.run(&grown.replace("Level=2", "Level=4"), "").fails(1, "engines 2 options was");
    folder.run(&format!("{grown} --swap"), "").fails(1, "swap was not set");
    assert_eq!(folder.read("games"), after);
}

#[test]
fn a_test_that_began_on_the_empty_board_goes_on_there() {
    let folder = Folder::new();
    folder.write("empty", "startpos\n");
    let test = format!("{TWO} {EACH} --sprt elo0=0 elo1=1");
    folder.run(&format!("{test} --games 2 --openings empty --out old"), "").ok();
    folder.run(&format!("{test} --games 4 --out old --resume"), "").ok();
    folder.run(&format!("{test} --games 4 --out new"), "").ok();
    assert_eq!([&records(&folder, "old")[3]["opening_plies"], &records(&folder, "new")[3]["opening_plies"]], [0, 4]);
}

#[test]
fn a_strong_engine_passes_a_wide_test_in_either_model() {
    for model in ["logistic", "normalized"] {
        let command = format!(
            "match --engine depth=6 --engine depth=1 option.Strategy=random --sprt elo0=0 elo1=400 model={model}"
        );
        assert!(run(&command, "").ok().contains("H1 accepted"), "{model}");
    }
}

#[test]
fn fair_openings_are_drawn_and_distinct_and_come_on_any_board() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let openings: Vec<Game> = FairOpenings::new(Rules::STANDARD, 1).unwrap().take(400).collect();
    let positions = openings.iter().map(|game| Position::try_from(*game.state()).unwrap());
    assert!(positions.clone().all(|position| analyzer.wdl(position) == Wdl::Draw));
    assert_eq!(
        positions.flat_map(|it| HashSet::from([it, it.mirrored()])).map(|it| it.fen()).collect::<HashSet<_>>().len(),
        { openings.iter().map(|game| 2 - usize::from(game.state().mirrored() == *game.state())).sum::<usize>() }
    );
    for rules in ["--board 9x7", "--board 4x4 --connect 3", "--board 10x8 --connect 7", "--game tictactoe"] {
        let folder = Folder::new();
        folder.run(&format!("{TWO} {EACH} {rules} --games 20 --openings auto --out games"), "").ok();
        let opening = |game: &Value| {
            json!(game["moves"].as_array().unwrap()[..game["opening_plies"].as_u64().unwrap() as usize]).to_string()
        };
        assert_eq!(records(&folder, "games").iter().map(opening).collect::<HashSet<_>>().len(), 10, "{rules}");
    }
}

#[test]
fn the_engine_swaps_when_that_is_better_and_opens_so_that_it_is_not() {
    let answer =
        |moves: &str| replies(&format!("setoption name Swap value true;position startpos moves {moves};go")).remove(0);
    let swaps = ["1", "2", "3", "4", "4 swap"].map(|moves| answer(moves) == "bestmove swap");
    assert_eq!(swaps, [false, false, false, true, false]);
    assert!(["bestmove 3", "bestmove 5"].contains(&answer("").as_str()));
    assert_eq!(
        replies(
            "setoption name Swap value true;position startpos moves 1 swap 2 1 2 1 2 1;query result;undo;query p1turn"
        ),
        ["response p2win", "response false"]
    );
    for (commands, cause) in [
        ("moves 4 swap", "needs the option Swap"),
        ("setoption name Swap value true;moves swap", "only the second move"),
        ("setoption name Swap value true;moves 4 swap swap", "only the second move"),
        ("setoption name Swap value true;moves 4 4 swap", "only the second move"),
    ] {
        assert!(replies(commands)[0].contains(cause), "{commands}");
    }
}

#[test]
fn a_swapped_game_keeps_its_players_in_every_file() {
    let folder = Folder::new();
    folder.write("centre", "4\n");
    let engines = "--engine name=weak option.Level=1 option.Swap=false --engine name=best";
    let flags = "--each nodes=100000 --swap --games 1 --openings centre --out games --pgnout games.pgn";
    let played = folder.run(&format!("match {engines} {flags}"), "");
    assert!(played.err.contains("weak has no option Swap"), "{}", played.err);
    let game = &records(&folder, "games")[0];
    assert_eq!(
        [&game["version"], &game["p1"], &game["moves"][1], &game["result"]],
        [&json!(2), &json!("weak"), &json!("swap"), &json!("p2win")]
    );
    assert!(
        folder.read("games.pgn").contains("[Result \"0-1\"]")
            && folder.read("games.pgn").contains("1. P@d1 {book} swap {")
    );
    for file in ["games", "games.pgn"] {
        let review = json(&folder.run(&format!("review {file} --format json"), "").ok());
        assert_eq!(
            [&review["players"], &review["result"], &review["swapped"]],
            [&json!(["best", "weak"]), &json!("p1win"), &json!(true)]
        );
        assert_eq!(review["engine_scores"][2], game["move_info"][3]["score"]);
    }
    let report = json(&folder.run("report games --blunders --format json", "").ok());
    assert_eq!([&report["engines"][1]["wins"], &report["engines"][1]["accuracy"]["kept"]], [&json!(1), &json!(1.0)]);
}

#[test]
fn a_person_and_the_engine_change_sides_in_a_swap() {
    let folder = Folder::new();
    let shown = folder.run("play --swap --ascii", "4\nsave game\n").ok();
    assert!(shown.contains("Fourline swaps") && shown.contains("O to move>"), "{shown}");
    assert_eq!(json(&folder.read("game"))["moves"], json!([4, "swap"]));
    assert!(folder.run("play --load game --ascii", "1\n").ok().contains("Fourline (X) plays"));
    assert!(folder.run("play --swap --ascii --side second", "swap\n").ok().contains("Fourline (O) plays"));
    assert!(folder.run("play --side second", "swap\n").ok().contains("start it with --swap"));
}

#[test]
fn the_samples_of_version_2_and_of_a_tuning_open() {
    let folder = Folder::new();
    for name in ["match-v2.jsonl", "game-v2.json", "tuning-v1.jsonl"] {
        folder.copy(&format!("samples/{name}"), name);
    }
    let report = json(&folder.run("report match-v2.jsonl --format json", "").ok());
    assert_eq!([&report["games"], &report["engines"][0]["name"]], [&json!(6), &json!("best")]);
    assert_eq!(json(&folder.run("review game-v2.json --format json", "").ok())["swapped"], true);
    folder.run(&format!("{TUNE_LEVEL} --games 8 --out tuning-v1.jsonl --resume"), "").ok();
    assert_eq!(records(&folder, "tuning-v1.jsonl").last().unwrap()["pairs"], 4);
}

#[test]
fn mates_count_plies_in_every_dialect() {
    let folder = Folder::new();
    folder.write("later", "4455\n");
    for proto in ["ugi", "uci"] {
        folder.run(&format!("match --engine --engine --each proto={proto} nodes=9999 --games 1 --openings later --out games --force"), "").ok();
        let scores: Vec<_> =
            (4..7).map(|ply| records(&folder, "games")[0]["move_info"][ply]["score"].clone()).collect();
        assert_eq!(scores, ["mate 3", "mate -2", "mate 1"], "{proto}");
    }
}

#[test]
fn an_error_names_the_entrant_and_the_likely_slip() {
    run(&format!("match --engine --engine name=mine cmd={} arg=mute timeout=0.2", mock_program()), "")
        .fails(1, "mine: it gave no handshake");
    if std::env::var_os("QEMU_LD_PREFIX").is_none() {
        run("match --engine --engine cmd=python3~bot.py", "").fails(1, "arg=");
    }
    run(&format!("match --engine --engine name=mine cmd={} proto=codingame", mock_program()), "")
        .fails(1, "mine: a CodinGame bot plays only");
    run("match --engine --engine proto=kaggle", "").fails(2, "needs cmd=");
}

#[test]
fn names_stay_text_in_the_terminal_and_on_the_page() {
    let folder = Folder::new();
    let names = "--engine name=</script><b>\u{202e}x --engine name=\"'&";
    let table = folder.run(&format!("match {names} {EACH} --out games --html page.html"), "").ok();
    assert!(table.contains("<b>\\u{202e}x") && !table.contains('\u{202e}'), "{table}");
    folder.run("report games --html report.html", "").ok();
    let page = folder.read("page.html");
    assert_eq!(page, folder.read("report.html"));
    assert_eq!(
        [page.matches("</script>").count(), page.matches("<b>\\u").count(), page.matches('\u{202e}').count()],
        [2, 0, 0]
    );
    assert_eq!(page.matches("\"discs\":[").count(), 2);
    folder.write("notes.html", "<p>mine");
    folder.run("report games --html notes.html", "").fails(1, "not a tournament's page");
    folder.run("report games --html games", "").fails(1, "games");
}

#[test]
fn the_page_follows_a_running_match() {
    let folder = Folder::new();
    let command = format!("{TWO} {EACH} --games 100000000 --html page.html");
    let _running = common::Running::start(&folder, &command, || folder.read("page.html").contains("\"discs\":["));
    assert!(folder.read("page.html").contains("<body data-live>"));
    folder.run(&command, "").fails(1, "another program is writing");
}

const TUNE_LEVEL: &str = "spsa --engine depth=6 option.Hash=1 --param Level=2:1:7";

#[test]
fn tuning_raises_a_level_and_goes_on_to_the_same_values() {
    let folder = Folder::new();
    let command = format!("{TUNE_LEVEL} --games 300 --out tuning");
    let values = folder.run(&command, "").ok();
    assert!(json(&values)["Level"].as_u64().unwrap() >= 5, "{values}");
    let whole = folder.read("tuning");
    folder.write("tuning", &whole[..whole.len() * 9 / 10]);
    folder.run(&command, "").fails(1, "add --resume");
    folder.run(&format!("{command} --resume --seed 2"), "").fails(1, "seed was 1");
    assert_eq!(folder.run(&format!("{command} --resume"), "").ok(), values);
    assert_eq!(records(&folder, "tuning").len(), 151);

    run("spsa --engine --param Level=2:1:70 --games 2", "").fails(1, "from 1 to 10");
    run("spsa --engine --param Level=2.0:1:7 --games 2", "").fails(1, "whole numbers");
    run("spsa --engine --param Levle=2:1:7 --games 2", "").fails(1, "no option 'Levle'");
    run("spsa --engine option.Level=3 --param Level=2:1:7 --games 2", "").fails(2, "twice");
}

#[cfg(unix)]
#[test]
fn a_large_field_needs_few_open_files() {
    let engines = format!(" --engine 'cmd={}' arg=claims-draw", mock_program().replace('~', " ")).repeat(40);
    let script =
        format!("ulimit -n 100; exec \"$0\" match{engines} --each proto=ugi --tournament gauntlet --out games");
    let folder = Folder::new();
    common::finish(
        std::process::Command::new("sh")
            .args(["-c", &script, common::PROGRAM])
            .current_dir(folder.path(""))
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap(),
    )
    .ok();
    assert_eq!(records(&folder, "games").len(), 78);
}

#[test]
fn a_pgn_has_the_swap_rule_only_if_its_tag_is_on() {
    let judged = |tags: &str| {
        let folder = Folder::new();
        folder.write("game.pgn", format!("[Variant \"cfour\"]\n{tags}\n1. P@a1 P@d1 *\n"));
        folder.run("review game.pgn", "").ok()
    };
    assert_eq!(judged("[Swap \"0\"]\n"), judged(""));
    assert_ne!(judged("[Swap \"1\"]\n"), judged(""));
}
