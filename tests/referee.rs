//! `fourline match`, `report` and `check`, against engines that misbehave.

#![cfg(feature = "cli")]

mod common;

use std::collections::HashSet;
use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::path::MAIN_SEPARATOR;
#[cfg(unix)]
use std::process::Command;

use common::{Folder, PROGRAM, mock_program, wait_until};
use serde_json::{Value, json};

const QUICK: &str =
    "match --engine name=a option.Level=3 --engine name=b option.Level=2 --each depth=1 option.Hash=1 --seed 1";

fn mock(fault: &str) -> String {
    format!("--engine name=mock cmd={} arg={fault}", mock_program())
}

fn records(folder: &Folder, name: &str) -> Vec<Value> {
    folder.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn games_in_order(folder: &Folder, names: &[&str]) -> Vec<Value> {
    let mut games: Vec<Value> = names.iter().flat_map(|name| records(folder, name)).collect();
    games.sort_by_key(|game| game["game"].as_u64());
    games.iter().map(|game| json!([game["game"], game["p1"], game["moves"], game["result"]])).collect()
}

fn mocks_started(folder: &Folder) -> usize {
    folder.path("alive").read_dir().map_or(0, Iterator::count)
}

fn assert_none_alive(folder: &Folder) {
    assert!(mocks_started(folder) > 0);
    for entry in folder.path("alive").read_dir().unwrap() {
        let file = File::open(entry.unwrap().path()).unwrap();
        wait_until(|| file.try_lock().is_ok());
    }
}

#[test]
fn a_faulty_engine_forfeits_each_game_and_is_restarted() {
    for (fault, limit, reason) in [
        ("exits", "depth=1", "crash"),
        ("z9", "nodes=10", "illegal move"),
        ("stutters", "depth=1", "extra move"),
        ("silent", "depth=1 timeout=1", "hang"),
        ("silent", "tc=0.05", "time forfeit"),
        ("floods", "st=0.05", "time forfeit"),
    ] {
        let folder = Folder::new();
        let standings =
            folder.run(&format!("match {} {limit} --engine depth=1 --games 2 --out games", mock(fault)), "").ok();
        assert!(standings.contains(&format!("mock forfeited 2: {reason}")), "{standings}");
        let games = records(&folder, "games");
        assert_eq!([&games[0]["result"], &games[1]["result"], &games[1]["reason"]], ["p2win", "p1win", reason]);
        assert_eq!(mocks_started(&folder), 4, "two starts before the match, and one for each game");
        assert_none_alive(&folder);
    }
}

#[test]
fn the_referees_own_rules_decide() {
    let folder = Folder::new();
    folder.write("openings", "bgbgb\n");
    folder
        .run(
            &format!(
                "match --engine depth=1 {} --each depth=1 --games 1 --openings openings --out games",
                mock("claims-draw")
            ),
            "",
        )
        .ok();
    let game = &records(&folder, "games")[0];
    assert_eq!(
        [&game["moves"], &game["result"], &game["reason"]],
        [&json!([2, 7, 2, 7, 2, 1, 2]), &json!("p1win"), &json!("line")]
    );
}

#[test]
fn noise_is_harmless_and_no_process_outlives_the_match() {
    for fault in ["chatty", "immortal", "uci-only"] {
        let folder = Folder::new();
        folder.run(&format!("match {} --engine --each depth=2 --out games", mock(fault)), "").ok();
        assert!(records(&folder, "games").iter().all(|game| game.get("detail").is_none()), "{fault}");
        assert_none_alive(&folder);
    }
}

#[test]
fn an_engine_that_does_not_start_means_no_results() {
    // qemu reports a missing program as one that exits.
    let is_emulated = std::env::var_os("QEMU_LD_PREFIX").is_some();
    let folder = Folder::new();
    for (engine, cause) in [
        ("--engine cmd=./missing".to_owned(), if is_emulated { "./missing" } else { "cannot start ./missing" }),
        (mock("mute") + " timeout=0.2", "no handshake"),
    ] {
        assert_eq!(folder.run(&format!("match --engine {engine} --out games"), "").fails(1, cause), "");
        assert!(!folder.path("games").exists());
    }
    assert_none_alive(&folder);
    folder.run("match --engine", "").fails(2, "twice");
    folder.run("match --engine --engine tc=fast", "").fails(2, "tc=");
}

#[test]
fn every_dialect_meets_every_other_in_every_game() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my folder")).unwrap();
    let copy = folder.path(&format!("my folder/my engine; true{EXE_SUFFIX}"));
    // A file that has just been written may not be runnable while another test is forking.
    #[cfg(unix)]
    std::os::unix::fs::symlink(PROGRAM, copy).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(PROGRAM, copy).unwrap();
    for rules in ["--game cfour", "--game tictactoe", "--board 11x4"] {
        let engines = ["ugi", "uci", "cfp"]
            .map(|proto| format!("--engine cmd=my~folder{MAIN_SEPARATOR}my~engine;~true proto={proto}"))
            .join(" ");
        let out = rules.replace([' ', '-'], "");
        folder
            .run(
                &format!(
                    "match {rules} {engines} --each st=0.002 timemargin=60000 option.Hash=1 --concurrency 2 --out {out}"
                ),
                "",
            )
            .ok();
        let games = records(&folder, &out);
        assert!(games.len() == 6 && games.iter().all(|game| game.get("detail").is_none()), "{games:?}");
    }
}

#[test]
fn a_gauntlet_pairs_the_first_engine_with_each_other() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK} --engine name=c --tournament gauntlet --games 3 --out games"), "").ok();
    let pairings: Vec<_> = records(&folder, "games")
        .iter()
        .map(|game| format!("{}{}", game["p1"].as_str().unwrap(), game["p2"].as_str().unwrap()))
        .collect();
    assert_eq!(pairings, ["ab", "ba", "ac", "ca", "ab", "ac"]);
}

#[test]
fn twenty_kills_lose_no_game_and_repeat_none() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(13);
    let command = format!("{QUICK} --games 1500 --concurrency 2 --out games --pgnout games.pgn --resume");
    for _ in 0..20 {
        let before = folder.read("games");
        let whole = &before[..before.rfind('\n').map_or(0, |end| end + 1)];
        let mut child = folder.command(&command).spawn().unwrap();
        let goal = whole.len() + random.usize(1..3000);
        wait_until(|| folder.read("games").len() > goal.max(before.len()) || child.try_wait().unwrap().is_some());
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(folder.read("games").starts_with(whole));
        // A real kill seldom tears a line, so tear what a next game would have written.
        let torn = folder.read("games")[..60].to_owned();
        folder.write("games", folder.read("games") + &torn[..random.usize(..torn.len())]);
        let pgn = folder.read("games.pgn");
        folder.write("games.pgn", &pgn[..pgn.len().saturating_sub(random.usize(..300))]);
    }
    folder.run(&command, "").ok();
    folder.run(&format!("{QUICK} --games 1500 --out straight"), "").ok();
    assert_eq!(games_in_order(&folder, &["games"]), games_in_order(&folder, &["straight"]));
    let pgn = folder.read("games.pgn");
    assert_eq!(
        [pgn.matches("[Event ").count(), pgn.matches("[Result ").count(), pgn.matches("\n\n").count()],
        [1500, 1500, 3000]
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_standings() {
    let folder = Folder::new();
    let child = folder.command(&format!("{QUICK} --games 100000000 --out games")).spawn().unwrap();
    wait_until(|| folder.read("games").lines().count() > 3);
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let standings = common::finish(child).fails(1, "add --resume");
    assert_eq!(
        standings.lines().nth(1).unwrap().split_whitespace().nth(1).unwrap(),
        records(&folder, "games").len().to_string()
    );
}

#[test]
fn recorded_games_are_never_overwritten_or_mixed() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK} --games 4 --out games"), "").ok();
    let before = folder.read("games");
    folder.run(&format!("{QUICK} --games 4 --out games"), "").fails(1, "--resume");
    folder.run(&format!("{QUICK} --games 2 --out games --resume"), "").fails(1, "games was 4, and is now 2");
    folder.run(&format!("{QUICK} --games 4 --out games --resume --shard 1/2"), "").fails(1, "shard 1/1");
    assert_eq!(folder.read("games"), before);
    for (notes, cause) in [("my notes", "not a match record"), ("{ my notes", "not a match record")] {
        folder.write("notes", notes);
        folder.run(&format!("{QUICK} --out notes --resume"), "").fails(1, cause);
        assert_eq!(folder.read("notes"), notes);
    }
}

#[test]
fn shards_add_up_to_the_whole_match() {
    let folder = Folder::new();
    folder.write("openings", folder.run("openings --plies 3", "").ok());
    let command = format!("{QUICK} --games 21 --openings openings");
    let whole = folder.run(&format!("{command} --out whole"), "").ok();
    (1..=3).for_each(|shard| _ = folder.run(&format!("{command} --shard {shard}/3 --out part{shard}"), "").ok());
    assert_eq!(games_in_order(&folder, &["part1", "part2", "part3"]), games_in_order(&folder, &["whole"]));
    assert_eq!(folder.run("report part3 part1 part2", "").ok(), whole);
    folder.run("report part1 part3", "").fails(1, "there is no shard 2/3");
    assert_eq!(folder.run("report part1 part2 part3 part2", "").fails(1, "doubled"), whole);
}

#[test]
fn sprt_stops_a_clear_match_early() {
    let folder = Folder::new();
    let command = "match --engine option.Level=7 --engine option.Level=1 --each depth=5 --seed 1 --games 5000 --sprt elo0=0 elo1=50 --out games";
    assert!(folder.run(command, "").ok().contains("H1 accepted"));
    let played = folder.read("games");
    assert!(played.lines().count() < 200);
    folder.run(&format!("{command} --resume"), "").ok();
    assert_eq!(folder.read("games"), played);
    assert!(folder.run("report games --sprt elo0=0 elo1=50", "").ok().contains("H1 accepted"));
}

#[test]
fn a_name_stays_text_everywhere() {
    let folder = Folder::new();
    let name = "=\"a\"\\\n[b,c]";
    folder.run(&format!("match --engine name={name} --engine --each depth=1 --out games --pgnout games.pgn"), "").ok();
    assert_eq!(records(&folder, "games")[0]["p1"], name);
    assert!(folder.read("games.pgn").contains("\n[White \"=\\\"a\\\"\\\\ [b,c]\"]\n"));
    assert!(folder.run("report games --format csv", "").ok().contains("\n\"'=\"\"a\"\"\\\n[b,c]\",2,"));
    let report: Value = serde_json::from_str(&folder.run("report games --format json", "").ok()).unwrap();
    assert_eq!(report["engines"][0]["name"], name);
}

#[test]
fn a_version_1_record_reports_and_resumes() {
    let folder = Folder::new();
    folder.copy("samples/match-v1.jsonl", "games");
    let report: Value = serde_json::from_str(&folder.run("report games --format json --blunders", "").ok()).unwrap();
    let engine = &report["engines"][0];
    assert_eq!([&engine["name"], &engine["games"], &engine["wins"]], [&json!("a"), &json!(3), &json!(3)]);
    for blunder in engine["accuracy"]["blunders"].as_array().unwrap() {
        let position = blunder["position"].as_str().unwrap();
        let value = |result: &Value| ["loss", "draw", "win"].iter().position(|word| result == word).unwrap() as i32 - 1;
        let after = format!("{}{}", position.replace("startpos", ""), blunder["played"].as_str().unwrap());
        folder
            .run(
                "solve --weak --check",
                format!("{position} {}\n{after} {}\n", value(&blunder["from"]), -value(&blunder["to"])),
            )
            .ok();
    }
    assert!(engine["accuracy"]["blunders"][0].is_object());
    folder.run(&format!("{QUICK} --games 4 --out games --resume"), "").ok();
    assert_eq!(records(&folder, "games").len(), 4);
    folder.write("later", "{\"version\":3}\n");
    folder.run("report later", "").fails(1, "format version 3");
}

#[test]
fn check_says_what_failed_and_what_was_expected() {
    let folder = Folder::new();
    let report = folder.run(&format!("check {} z9", mock_program()), "").fails(1, "");
    assert!(report.contains("ok      identity\n"), "{report}");
    assert!(report.contains("FAILED  depth: it played 'z9' after startpos: it is off the board; the columns are 1 to 7, or a to g; expected a legal move"), "{report}");
    assert!(report.contains("FAILED  quit: it kept running; expected an exit"), "{report}");
    assert_none_alive(&folder);
}

#[test]
fn fourline_passes_every_item_of_its_own_check() {
    for proto in ["ugi", "uci", "cfp"] {
        // A busy machine can miss a tight deadline once. An engine that is too slow misses it every time.
        let mut never_passed: Option<HashSet<String>> = None;
        for _ in 0..6 {
            let report = Folder::new().run(&format!("check --proto {proto} {}", PROGRAM.replace(' ', "~")), "").out;
            assert!(report.ends_with(&format!("in the {proto} dialect\n")), "{report}");
            let failures: Vec<&str> = report.lines().filter(|line| line.starts_with("FAILED")).collect();
            assert!(failures.iter().all(|line| line.contains("did not answer in time")), "{report}");
            let failed = never_passed.get_or_insert_with(|| failures.iter().map(|&line| line.to_owned()).collect());
            failed.retain(|old| failures.iter().any(|line| line.split(':').next() == old.split(':').next()));
            if failed.is_empty() {
                break;
            }
        }
        assert_eq!(never_passed, Some(HashSet::new()), "{proto}");
    }
}

#[test]
fn a_resume_loses_nothing_that_it_did_not_write() {
    let folder = Folder::new();
    let command = format!("{QUICK} --games 4 --out games --pgnout games.pgn --resume");
    folder.run(&command, "").ok();
    let record = folder.read("games");
    let pgn = folder.read("games.pgn");
    let appended = format!("{}\n[Event \"mine\"]\n\n1. P@d1 *", &pgn[..pgn.len() - 60]);
    folder.write("games.pgn", &appended);
    folder.run(&command, "").ok();
    assert_eq!(folder.read("games.pgn"), format!("{appended}\n\n{}", &pgn[pgn.rfind("[Event").unwrap()..]));

    let last_game = pgn.rfind("[Event").unwrap();
    for cut in [1, 3].into_iter().chain(pgn[last_game..].match_indices("\n[").map(|(at, _)| at + 2)) {
        folder.write("games.pgn", &pgn[..last_game + cut]);
        folder.run(&command, "").ok();
        assert_eq!(folder.read("games.pgn"), pgn);
    }

    let changed = format!("{}\n", &record[..record.len() - 40]);
    folder.write("games", &changed);
    folder.run(&command, "").fails(1, "delete that line");
    assert_eq!(folder.read("games"), changed);
}

#[cfg(unix)]
#[test]
fn a_match_survives_a_hang_up_under_nohup() {
    let folder = Folder::new();
    let mut nohup = Command::new("nohup");
    nohup.arg(PROGRAM).args(format!("{QUICK} --games 100000000 --out games").split(' ')).current_dir(folder.path(""));
    let mut child = nohup.stdout(std::process::Stdio::null()).spawn().unwrap();
    let games = || folder.read("games").lines().count();
    wait_until(|| games() > 0);
    assert!(Command::new("kill").args(["-HUP", &child.id().to_string()]).status().unwrap().success());
    let before = games();
    wait_until(|| games() > before + 100);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn engines_end_when_the_referee_is_killed() {
    for has_shell in [true, false] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("match {} proto=ugi depth=1 --engine", mock("hangs")));
        if !has_shell && cfg!(unix) {
            command.env("PATH", folder.path(""));
        }
        let mut child = command.spawn().unwrap();
        wait_until(|| mocks_started(&folder) == 3);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_none_alive(&folder);
    }
}

#[cfg(unix)]
#[test]
fn the_referees_own_failure_is_no_engines_loss() {
    let folder = Folder::new();
    let script = format!("ulimit -n 24; exec \"$0\" {QUICK} --games 400 --concurrency 12 --out games");
    let output = Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.path("")).output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && error.contains("Too many open files"), "{error}");
    assert!(records(&folder, "games").iter().all(|game| game.get("detail").is_none()));
}

#[test]
fn settings_that_an_engine_rules_out_stop_the_match_before_it_begins() {
    let folder = Folder::new();
    for (engine, cause) in [
        ("--engine option.Level=80".to_owned(), "Level takes a number from 1 to 10, not '80'"),
        ("--engine option.Strategy=clasic".to_owned(), "one of 'best, classic, random'"),
        ("--engine option.Levle=3".to_owned(), "no option 'Levle'"),
        ("--engine option.BookFile=missing".to_owned(), "it refused its settings: error: BookFile"),
        ("--engine option.Connect=5".to_owned(), "give --connect instead"),
        ("--engine option.Board=9x7".to_owned(), "give --board instead"),
        (mock("lists") + " option.Max~Depth=10", "from 1 to 9"),
        (mock("lists"), "does not play cfour"),
    ] {
        assert_eq!(folder.run(&format!("match --engine {engine} --out games"), "").fails(1, cause), "");
        assert!(!folder.path("games").exists());
    }
    let played = folder
        .run(
            &format!(
                "match --engine cmd={} arg=lists option.UGI_Variant=chess tc=0+0.01 --engine option.Clear~Hash",
                mock_program()
            ),
            "",
        )
        .ok();
    assert!(played.contains("\nMock [2J ") && !played.contains('\x1b'), "{played}");
}

#[test]
fn a_forfeit_says_how_the_engine_ended_and_what_it_wrote() {
    let folder = Folder::new();
    let standings = folder
        .run(
            &format!("match {} stderr=errors --engine --each depth=1 --out games --pgnout games.pgn", mock("panics")),
            "",
        )
        .ok();
    let status = if cfg!(windows) { "exit code: 3" } else { "exit status: 3" };
    let detail = format!(
        "it exited when asked for a move; {status}; its standard error ends:\n    Traceback\n    ValueError:  [31mno move"
    );
    assert!(standings.contains(&format!("mock in game 1: {detail}")), "{standings}");
    assert_eq!(records(&folder, "games")[1]["detail"], detail);
    assert_eq!(folder.read("errors").matches("Traceback").count(), 2);
    assert!(
        folder.read("games.pgn").contains("[Termination \"abandoned\"]") && !folder.read("games.pgn").contains("??")
    );
    assert!(folder.run("review games --number 2", "").ok().contains("X won: crash."));
    assert!(
        folder
            .run(&format!("check {} panics", mock_program()), "")
            .fails(1, "")
            .contains(&format!("{status}; its standard error ends:"))
    );

    folder.run(&format!("match {} st=60 --engine depth=1 --out orphaned", mock("orphans")), "").ok();
    assert_eq!(records(&folder, "orphaned")[0]["reason"], "crash");
    assert_none_alive(&folder);
}

#[test]
fn each_move_keeps_what_its_engine_said() {
    let folder = Folder::new();
    folder.write("openings", "4453\n4455\n1212121\n");
    let flags =
        "--each depth=3 --games 6 --openings openings --opening-plies 2 --out games --pgnout games.pgn --log-file log";
    folder.run(&format!("match --engine name=a --engine name=b {flags}"), "").ok();
    let games = records(&folder, "games");
    let moves = games[0]["moves"].as_array().unwrap();
    let info = games[0]["move_info"].as_array().unwrap();
    assert_eq!([&games[0]["moves"][1], &games[2]["moves"][1], &games[4]["moves"][1]], [4, 2, 4]);
    assert!(moves.len() == info.len() && info[1].is_null() && info[2]["ms"].is_f64() && info[2]["nodes"].is_u64());
    assert!(info[2]["depth"] == 3 && info[2]["score"].as_str().unwrap().starts_with("cp "));
    assert!(
        folder.read("games.pgn").contains("1. P@d1 {book} P@d2 {book}\n2. ")
            && folder.read("log").contains("game 2, b > bestmove")
    );
    for file in ["games", "games.pgn"] {
        let review: Value =
            serde_json::from_str(&folder.run(&format!("review {file} --number 1 --format json"), "").ok()).unwrap();
        assert_eq!([&review["moves"][1]["grade"], &review["engine_scores"][2]], [&json!("opening"), &info[2]["score"]]);
    }
}

#[test]
fn repeats_give_no_verdict_and_no_margin() {
    let folder = Folder::new();
    folder.write("empty", "startpos\n");
    let command = "match --engine depth=4 --engine depth=1 --each option.Hash=1 --sprt elo0=0 elo1=50 --openings empty";
    let standings = folder.run(&format!("{command} --out games"), "").fails(1, "the games only repeat");
    assert!(
        standings.contains("no verdict yet") && standings.contains("only 2 of 202 games are distinct"),
        "{standings}"
    );
    let report: Value = serde_json::from_str(&folder.run("report games --format json", "").ok()).unwrap();
    assert_eq!(
        [&report["distinct_games"], &report["engines"][0]["elo_margin"], &report["engines"][0]["los"]],
        [&json!(2), &Value::Null, &Value::Null]
    );
    folder.write("huge", folder.read("games").replace("\"game\":1,", "\"game\":4000000000,"));
    folder.run("report huge", "").fails(1, "at most 1000000000 games");
}

#[test]
fn three_engines_get_joint_ratings() {
    let folder = Folder::new();
    assert!(
        folder
            .run(&format!("{QUICK} --engine name=c option.Level=1 --games 60 --out games"), "")
            .ok()
            .contains("joint ratings: a +")
    );
    let report: Value = serde_json::from_str(&folder.run("report games --format json", "").ok()).unwrap();
    let ratings = [0, 1, 2].map(|engine| report["engines"][engine]["rating"].as_f64().unwrap());
    assert!(ratings.is_sorted_by(|a, b| a > b) && ratings.iter().sum::<f64>().abs() < 1e-6);
}

#[test]
fn a_record_has_one_writer_at_a_time() {
    let folder = Folder::new();
    let command = format!("{QUICK} --games 100000000 --out games --resume");
    let mut first = folder.command(&command).spawn().unwrap();
    wait_until(|| folder.read("games").lines().count() > 1);
    let second = folder.run(&command, "");
    first.kill().unwrap();
    first.wait().unwrap();
    second.fails(1, "another program is writing games");
}

#[test]
fn an_engine_that_stops_reading_does_not_block_the_referee() {
    // Together the options are more than a pipe holds on Windows, and as much as its command lines do.
    let options: String = (0..30).map(|number| format!(" option.O{number}={}", "x".repeat(1000))).collect();
    let folder = Folder::new();
    folder.run(&format!("match {} timeout=3 {options} --engine", mock("deaf")), "").fails(1, "in time");
    assert_none_alive(&folder);
}

#[cfg(unix)]
#[test]
fn a_match_needs_no_shell() {
    let folder = Folder::new();
    let child = folder.command(&format!("{QUICK} --out games")).env("PATH", folder.path("")).spawn().unwrap();
    common::finish(child).ok();
    let games = records(&folder, "games");
    assert!(games.len() == 2 && games.iter().all(|game| game.get("detail").is_none()), "{games:?}");
}

/// Suspends the referee while the mock withholds its first move, which it would otherwise be blamed for.
#[cfg(unix)]
fn run_with_pause(folder: &Folder, arguments: &str) -> common::Finished {
    let child = folder.command(arguments).spawn().unwrap();
    wait_until(|| folder.path("waiting").exists());
    for signal in ["-STOP", "-CONT"] {
        assert!(Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
    }
    common::finish(child)
}

#[cfg(unix)]
#[test]
fn a_game_in_which_the_referee_was_suspended_is_played_again() {
    let folder = Folder::new();
    folder.write("openings", "121212\n");
    let arguments = format!("match {} tc=5 --engine --games 1 --openings openings --out games", mock("waits"));
    run_with_pause(&folder, &arguments).ok();
    let games = records(&folder, "games");
    assert_eq!(games.len(), 1);
    assert_eq!([&games[0]["result"], &games[0]["reason"]], ["p1win", "line"]);
}

#[cfg(unix)]
#[test]
fn an_item_in_which_the_check_was_suspended_is_tried_again() {
    // The pause must fall within the item's third of a second, which a busy machine can miss.
    let check = || run_with_pause(&Folder::new(), &format!("check --needed {} waits", mock_program())).out;
    assert!((0..6).any(|_| check().contains("ok      move time")));
}

#[cfg(unix)]
#[test]
fn a_bare_program_name_is_found_at_hand_or_on_the_path() {
    let folder = Folder::new();
    for (place, name) in [("", "here"), ("bots", "there"), ("bin", "installed")] {
        std::fs::create_dir_all(folder.path(place)).unwrap();
        std::os::unix::fs::symlink(PROGRAM, folder.path(place).join(name)).unwrap();
    }
    let run =
        |arguments: &str| common::finish(folder.command(arguments).env("PATH", folder.path("bin")).spawn().unwrap());
    // Neither a file that cannot be run nor a folder hides the program on the path.
    folder.write("installed", "notes");
    std::fs::create_dir(folder.path("bots/installed")).unwrap();
    for engine in ["cmd=here", "cmd=there dir=bots", "cmd=here dir=bots", "cmd=installed", "cmd=installed dir=bots"] {
        run(&format!("match --engine {engine} --engine --each depth=1 option.Hash=1 --games 1")).ok();
    }
    assert!(run("check --needed here").out.contains("ok      new game"));
    run("match --engine cmd=here dir=missing --engine").fails(1, "there is no folder missing");
    // qemu reports a program that cannot be started as one that exits.
    if std::env::var_os("QEMU_LD_PREFIX").is_none() {
        folder.write("script", "print()");
        run("check script").fails(1, "Permission denied");
    }
}

#[test]
fn options_reach_an_engine_in_an_order_that_works() {
    let folder = Folder::new();
    let options = "option.UCI_Variant=cfour option.VariantPath=file option.Connect=5 option.Board=9x7";
    let engine = format!("{} proto=ugi stderr=heard {options}", mock("echoes"));
    folder.run(&format!("match --board 9x7 --connect 5 {engine} --engine --games 1"), "").ok();
    let heard = folder.read("heard");
    let names = heard.lines().filter_map(|line| line.strip_prefix("setoption name ")?.split(' ').next());
    assert_eq!(names.take(4).collect::<Vec<_>>(), ["Board", "Connect", "VariantPath", "UCI_Variant"]);
}

/// The match that `samples/match-v1-numbered-names.jsonl` is the start of.
const UNNAMED: &str =
    "match --engine option.Level=3 --engine --engine option.Level=2 --each depth=1 option.Hash=1 --seed 1 --games 4";

/// Each engine's name, with `F` for Fourline and its version, and its number of games; the strongest first.
fn reported_games(folder: &Folder, files: &str) -> Vec<String> {
    let report: Value = serde_json::from_str(&folder.run(&format!("report {files} --format json"), "").ok()).unwrap();
    let describe = |engine: &Value| {
        let name = engine["name"].as_str().unwrap().replace(concat!("Fourline ", env!("CARGO_PKG_VERSION")), "F");
        format!("{name}: {}", engine["games"])
    };
    report["engines"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn default_names_tell_what_differs() {
    let folder = Folder::new();
    assert!(folder.run(&format!("{UNNAMED} --out games"), "").ok().contains(" (Level=3) "));
    let expected = ["F (default): 8", "F (Level=3): 8", "F (Level=2): 8"];
    assert_eq!(reported_games(&folder, "games"), expected);
    let start: String = folder.read("games").split_inclusive('\n').take(3).collect();
    folder.write("games", start);
    folder.run(&format!("{UNNAMED} --out games --resume"), "").ok();
    assert_eq!(reported_games(&folder, "games"), expected);
}

#[test]
fn a_record_with_numbered_names_resumes_and_merges_with_a_new_shard() {
    let folder = Folder::new();
    folder.copy("samples/match-v1-numbered-names.jsonl", "old");
    folder.run(&format!("{UNNAMED} --shard 1/2 --out old --resume"), "").ok();
    assert!(!folder.read("old").contains("(Level="));
    folder.run(&format!("{UNNAMED} --shard 2/2 --out new"), "").ok();
    assert_eq!(reported_games(&folder, "old new"), ["F (2): 8", "F: 8", "F (3): 8"]);
    assert_eq!(reported_games(&folder, "new old"), ["F (default): 8", "F (Level=3): 8", "F (Level=2): 8"]);
}
