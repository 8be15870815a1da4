//! Bots for Kaggle and CodinGame, a folder of them, and the pages that show both. These need Python 3 or Node, so `.ci/run`
//! runs them. `scripts/compare_kaggle.py` checks the agents' side against Kaggle's own package.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, blocks, shell};
use serde_json::{Value, json};

const AGENT: &str = "def agent(observation):\n    print('thinking')\n    return observation.board.index(0) % 7\n";
const CLASS: &str = "match --bots bots --each proto=kaggle --out games --html page.html --resume";

/// It steals whenever it may, and writes down all that it reads.
const ARENA_BOT: &str = r#"
import sys
def read():
    line = input()
    print(line, file=sys.stderr)
    return line
read()
while True:
    for _ in range(8):
        read()
    actions = [read() for _ in range(int(read()))]
    read()
    print("STEAL mine" if "-2" in actions else actions[0] + " a message")
"#;

fn records(folder: &Folder) -> Vec<Value> {
    folder.read("games").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The commands in one section of a page, as a script.
fn commands_under(heading: &str, page: &str) -> String {
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    format!(
        "ln -s $SCRIPTS scripts; ln -s $SCRIPTS/../examples examples\n{}",
        blocks("sh", section).collect::<String>()
    )
}

fn class(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("bots")).unwrap();
    files.iter().for_each(|(name, text)| folder.write(&format!("bots/{name}"), text));
    folder
}

#[test]
#[ignore = "needs Python 3"]
fn the_teachers_page_does_what_it_says() {
    let folder = Folder::new();
    let output = shell(&folder, &commands_under("Run a tournament", include_str!("../docs/matches.md"))).ok();
    assert!(output.contains("It can play a match.") && !output.contains("forfeited"), "{output}");
    assert_eq!(folder.read("class.jsonl").lines().count(), 200);
    assert_eq!(folder.read("class.html").matches("\"discs\":[").count(), 200);
    assert!(folder.read("marks.csv").lines().nth(1).unwrap().starts_with("level3,80,"));
}

#[test]
#[ignore = "needs Python 3"]
fn tuning_finds_the_sample_bots_optimum() {
    let output = shell(&Folder::new(), &commands_under("Tune", include_str!("../docs/first-bot.md"))).ok();
    let values: Value = serde_json::from_str(&output).unwrap();
    let miss = |name: &str, best: i64| (values[name].as_i64().unwrap() - best).abs();
    assert!(miss("Focus", 70) <= 12 && miss("Nerve", 25) <= 12, "{output}");
}

#[test]
#[ignore = "needs Python 3"]
fn a_broken_entrant_is_listed_and_joins_later_and_a_changed_one_is_noticed() {
    let saved_on_windows = format!("\u{feff}{}", AGENT.replace('\n', "\r\n"));
    let folder =
        class(&[("a.py", AGENT), ("random.py", &saved_on_windows), ("typo.py", "def agent(:"), (".hidden", "")]);
    let played = folder.run(CLASS, "");
    assert!(played.err.contains("runs with your rights"), "{}", played.err);
    let table = played.ok();
    assert!(
        table.contains("typo did not play") && table.contains("SyntaxError") && !table.contains("hidden"),
        "{table}"
    );
    folder.run("report games --html report.html", "").ok();
    assert!(folder.read("page.html").contains("SyntaxError") && folder.read("report.html").contains("SyntaxError"));

    folder.write("bots/typo.py", AGENT);
    assert!(!folder.run(&CLASS.replace("bots bots", "bots ./bots/"), "").ok().contains("did not play"));
    assert_eq!(records(&folder).len(), 6);

    folder.write("bots/a.py", format!("{AGENT}# better\n"));
    folder.run(CLASS, "").fails(1, "the file of a has changed");
    std::fs::rename(folder.path("bots/a.py"), folder.path("bots/a2.py")).unwrap();
    folder.run(CLASS, "").ok();
    let games = records(&folder);
    assert!(games.len() == 10 && games[6..].iter().all(|game| game["p1"] != "a" && game["p2"] != "a"));
    assert!(games.iter().all(|game| game.get("detail").is_none()), "{games:?}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python 3"]
fn an_entrant_that_takes_too_much_memory_only_loses() {
    let folder = class(&[("a.py", AGENT), ("hog.py", "def agent():\n    return len(bytearray(3 << 30)) % 7\n")]);
    let table = folder.run(CLASS, "").ok();
    assert!(
        table.contains("hog forfeited 2: crash") && table.contains("memory=2048") && table.contains("MemoryError"),
        "{table}"
    );
}

#[test]
#[ignore = "needs Python 3"]
fn a_kaggle_agent_plays_from_a_fen_and_only_connect_four() {
    let folder = class(&[(
        "a.py",
        "def agent(observation, configuration):\n    raise ValueError(observation.board, observation.mark)\n",
    )]);
    folder.write("openings", "4/4/y3/rr2 y\n");
    let command = "match --engine depth=1 --engine cmd=bots/a.py proto=kaggle";
    let table = folder.run(&format!("{command} --board 4x4 --openings openings"), "").ok();
    assert!(table.contains("([0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 1, 0, 0], 2)"), "{table}");
    folder.run(&format!("{command} --game tictactoe"), "").fails(1, "bots/a.py: it does not play tictactoe");
}

#[test]
#[ignore = "needs Python 3"]
fn a_codingame_bot_reads_what_the_arena_sends() {
    let folder = class(&[("bot.py", ARENA_BOT)]);
    let engines = "--engine name=first stderr=first --engine name=second stderr=second";
    folder
        .run(
            &format!(
                "match {engines} --each cmd=bots/bot.py proto=codingame st=30 --board 9x7 --swap --games 1 --out games"
            ),
            "",
        )
        .ok();
    let request = |turn: u32, bottom: &str, actions: &str, last: i32| {
        format!("{turn} {}{bottom} {actions} {last} ", "......... ".repeat(6)).replace(' ', "\n")
    };
    let columns = "0 1 2 3 4 5 6 7 8";
    let first =
        [request(0, ".........", &format!("9 {columns}"), -1), request(2, "1........", &format!("9 {columns}"), -2)];
    assert!(folder.read("first").contains(&format!("0 1\n{}", first.concat())), "{}", folder.read("first"));
    assert!(
        folder.read("second").contains(&format!("1 0\n{}", request(1, "0........", &format!("10 {columns} -2"), 0)))
    );
    let game = &records(&folder)[0];
    assert_eq!(
        [&game["moves"][1], &game["reason"], &game["result"]],
        [&json!("swap"), &json!("line"), &json!("p1win")]
    );
}

#[test]
#[ignore = "needs Python 3 and Node"]
fn codingame_bots_play_in_a_folder_an_exam_and_a_check() {
    let script = "readline(); while (true) { for (let i = 0; i < 8; i++) readline();
        const actions = Array.from({ length: readline() }, readline); readline(); print(actions[0]); }";
    let twice = ARENA_BOT.replace("a message\")", "a message\\n0\")");
    let folder = class(&[("python.py", ARENA_BOT), ("node.js", script), ("twice.py", &twice), ("notes.txt", "hello")]);
    let table = folder.run("match --bots bots --each proto=codingame st=30 --board 9x7 --swap --out games", "").ok();
    assert!(table.contains("notes did not play") && table.contains("twice forfeited 4: extra move"), "{table}");
    assert_eq!(table.matches(" forfeited ").count(), 1, "{table}");
    assert!(folder.run("check cmd=bots/python.py proto=codingame st=30", "").ok().contains("3 of 3 checks passed"));
    let exam = "exam --board 9x7 --engine cmd=bots/python.py proto=codingame --count 10 --no-games --format json";
    let card: Value = serde_json::from_str(&folder.run(exam, "").ok()).unwrap();
    assert_eq!([&card["positions"], &card["illegal"], &card["crashes"]], [10, 0, 0]);
}
