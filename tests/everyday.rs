//! `fourline play`, `review`, `openings`, and the generated help.

#![cfg(feature = "cli")]

mod common;

use std::collections::HashSet;

use common::{Folder, run};
use serde_json::{Value, json};

#[test]
fn two_people_play_to_a_marked_win() {
    let screen = run("play --side both --ascii", "1\n2\nundo\n7\n1\n7\n1\n7\nhint\nhint\nhint\n1\n").ok();
    let steps =
        ["You can complete a line at once.", "Look at columns 1 to 3.", "Try 1"].map(|step| screen.find(step).unwrap());
    assert!(steps.is_sorted(), "{screen}");
    assert!(screen.contains("Try 1: you can win in 1.") && screen.contains("(O)"), "{screen}");
    assert_eq!(screen.matches("[X]").count(), 4);
    assert!(screen.contains("X wins.") && screen.is_ascii() && !screen.contains('\x1b'));
}

#[test]
fn a_typo_costs_nothing() {
    let folder = Folder::new();
    folder.write("notes.txt", "mine");
    let screen = folder
        .run("play --side both", b"4\n9\nunod\n44\n\xff\nlevel 11\nload nothing\nsave notes.txt\nsave game.json\n")
        .ok();
    for message in [
        "columns are 1 to 7",
        "perhaps you meant undo",
        "levels are 1 to 10",
        "cannot open nothing",
        "is not a saved game",
    ] {
        assert!(screen.contains(message), "{message}: {screen}");
    }
    assert_eq!(serde_json::from_str::<Value>(&folder.read("game.json")).unwrap()["moves"], json!([4]));
    assert_eq!(folder.read("notes.txt"), "mine");
}

#[test]
fn the_engine_takes_either_side_or_both() {
    assert!(run("play --side second --ascii --values", "undo\n").ok().contains("Fourline (X) plays 4."));
    assert!(run("play --values", "").ok().contains("   4  wins in 21 moves\n"));
    assert!(run("play --game tictactoe --side none", "").ok().ends_with("The board is full: a draw.\n"));
    assert!(run("play --board 12x4 --side none --strategy random --seed 1", "").ok().contains(" 11 12\n"));
}

#[test]
fn a_version_1_saved_game_loads_whole() {
    let folder = Folder::new();
    folder.copy("samples/game-v1.json", "old.json");
    assert!(folder.run("play --load old.json", "save new.json\n").ok().contains("8x7 Connect Four, level 4"));
    assert_eq!(folder.read("new.json"), folder.read("old.json"));
}

#[test]
fn review_marks_where_the_result_changed() {
    let text = run("review 4 4 5 3", "").ok();
    assert!(
        text.contains("  3  X     5     loses in 19 moves  wins in 20 moves   4              ?? threw away the win\n"),
        "{text}"
    );
    assert!(text.contains("X wins |**\n  draw |\nO wins |  !*\n"), "{text}");
    let review: Value = serde_json::from_str(&run("review --game tictactoe --format json b2 b1", "").ok()).unwrap();
    assert_eq!(
        [&review["moves"][1]["threw_away"], &review["moves"][1]["best_moves"]],
        [&json!("draw"), &json!([1, 3, 7, 9])]
    );
    assert!(run("review --board 9x8 --time 0.01 55", "").ok().contains("guess"));
    run("review nothing.pgn", "").fails(1, "neither a file nor a game");
}

#[test]
fn review_reads_every_kind_of_game_file() {
    let folder = Folder::new();
    let moves = |source: &str| {
        serde_json::from_str::<Value>(&folder.run(&format!("review --format json {source}"), "").ok()).unwrap()["moves"]
            .clone()
    };
    folder.run("match --engine option.Level=2 --engine option.Level=3 --each depth=1 --seed 1 --out games.jsonl --pgnout games.pgn", "").ok();
    assert_eq!(moves("games.jsonl --number 2"), moves("games.pgn --number 2"));
    folder.run("review games.pgn --number 3", "").fails(1, "has 2 games");

    folder.run("play --side both", "4\n4\n5\nsave saved\n").ok();
    folder.write("list", "\u{feff}# a game\r\n4,4,5\r\n");
    folder.write(
        "cutechess",
        "[Event \"?\"]\n[Variant \"cfour\"]\n\n1. P@d1 {+0.10/9 0.050s} P@d2 {book}\n2. P@e1 {White wins} 1-0\n",
    );
    for source in ["saved", "list", "cutechess"] {
        assert_eq!(moves(source), moves("445"), "{source}");
    }
}

#[test]
fn review_grades_every_move_and_counts_as_it_is_told() {
    let review = |arguments: &str| {
        serde_json::from_str::<Value>(&run(&format!("review --format json {arguments}"), "").ok()).unwrap()
    };
    let grades: Vec<Value> =
        review("4544141474")["moves"].as_array().unwrap().iter().map(|row| row["grade"].clone()).collect();
    assert_eq!([&grades[0], &grades[2], &grades[8], &grades[9]], ["best", "blunder", "mistake", "best"]);
    assert_eq!(review("1212127")["moves"][6]["grade"], "blunder");
    let from_zero = review("--zero-based 3342");
    assert_eq!([&from_zero["position"], &from_zero["moves"][2]["best_moves"]], [&json!("3342"), &json!([3])]);
    run("review -", "4\n4\n5\n").fails(1, "each line has one move");
    assert_eq!(run("review - --format json", "1. 4453\n2. 3344\n3. 4455\n").ok().lines().count(), 3);
}

#[test]
fn a_summary_totals_games_or_an_agents_choices() {
    let totals = |input: &str| {
        let counts = |line: &str| {
            let object: Value = serde_json::from_str(line).unwrap();
            json!([
                object["player"],
                object["moves"],
                object["best"],
                object["threw_away"],
                object["phases"]["early"]["moves"]
            ])
        };
        run("review - --summary --format json", input).ok().lines().map(counts).collect::<Vec<_>>()
    };
    assert_eq!(totals("4453\n44\n"), [json!(["first", 3, 2, 1, 3]), json!(["second", 3, 3, 0, 3])]);
    assert_eq!(totals("agent,position,move\nmine,44,4\nmine,44,5\n"), [json!(["mine", 2, 1, 1, 2])]);
    assert_eq!(totals("{\"position\": \"44\", \"action\": 3}\n"), [json!(["agent", 1, 1, 0, 1])]);
    assert!(
        run("review 4453 --summary", "")
            .ok()
            .contains("first   all     50.0%       2       1       0        0          1       0    50.0%")
    );
}

#[test]
fn openings_are_distinct_mirror_free_and_of_the_wanted_value() {
    assert_eq!(run("openings --plies 1", "").ok(), "3\n");
    assert_eq!(run("openings --plies 1 --format cutegames", "").ok(), "startpos moves c\n");
    assert_eq!(
        run("openings --plies 1 --format epd", "").ok(),
        format!("7/7/7/7/7/2P4[{}{}] b - -\n", "P".repeat(20), "p".repeat(21))
    );
    assert_eq!(run("openings --plies 4 --value any", "").ok().lines().count(), 568);
    for (plies, value, result) in [(5, "draw", "0"), (5, "p1win", "-1"), (12, "p2win", "-1")] {
        let openings = run(&format!("openings --plies {plies} --value {value} --count 40"), "").ok();
        assert!(run("solve --weak", &openings).ok().lines().all(|line| line.split(' ').nth(1) == Some(result)));
        let mirror = |line: &str| line.bytes().map(|digit| char::from(b'1' + b'7' - digit)).collect::<String>();
        let key = |line| {
            [line, &mirror(line)].map(|moves| moves.parse::<fourline::Position>().unwrap().fen()).into_iter().min()
        };
        assert_eq!(openings.lines().map(key).collect::<HashSet<_>>().len(), 40);
    }
    let large = run("openings --board 9x7 --plies 2 --count 2 --nodes 1000", "");
    assert!(large.err.contains("not proven") && large.ok().lines().count() == 2);
}

#[test]
fn completions_and_the_manual_are_generated() {
    assert!(run("completions bash", "").ok().contains("--zero-based"));
    assert!(run("man", "").ok().contains(".TH fourline 1"));
}

#[test]
fn a_learner_explores_and_comes_back() {
    let screen = run("play --side both --ascii 4455", "why\nwhy 7\nwhy 9\nline\n").ok();
    for text in [
        "X wins in 2 moves. After c1, X threatens b1 and f1, and O can block only one.",
        " 1  .  *X   X1  X   X  *X   .",
        "g1 misses a win in 2 moves.",
        "you cannot ask about that move: '9': it is off the board",
        "Best play: 3 ",
    ] {
        assert!(screen.contains(text), "{text}: {screen}");
    }
    let history = |commands: &str| {
        let screen = run("play --side both --ascii 4453", format!("{commands}history\n")).ok();
        screen[screen.rfind("Moves: ").unwrap()..].trim_end_matches("move>\n").rsplit_once('\n').unwrap().0.to_owned()
    };
    assert_eq!(history("undo 3\n"), "Moves: 4\nWith redo: 4453");
    assert_eq!(history("undo 5\nundo 0\nundo x\nredo\nposition 48\n"), "Moves: 4453");
    assert_eq!(history("undo 3\nredo 2\nredo\n"), "Moves: 4453");
    assert_eq!(history("undo 2\n4\n"), "Moves: 444\nEarlier lines, to go back to with position MOVES:\n  4453");
    assert_eq!(
        history("undo\n1\nposition 4453\n"),
        "Moves: 4453\nEarlier lines, to go back to with position MOVES:\n  4451"
    );
    run("play 48", "").fails(1, "off the board");
}

#[test]
fn against_the_engine_only_ones_own_moves_count() {
    let screen = run("play --ascii 445", "1\n1\nundo 2\nhistory\nredo 2\nundo 9\n").ok();
    assert!(screen.contains("O to move>") && screen.contains("Moves: 445\nWith redo: 4451"), "{screen}");
    assert_eq!(screen.matches("Fourline (X) plays").count(), 2);
    assert!(screen.contains("you can take back only 3 of your moves"), "{screen}");
    assert!(run("play --strategy classic", "level 3\n").ok().contains("no effect under the strategy classic"));
    assert!(run("play --strategy random --level 2", "").ok().contains("no effect under the strategy random"));
}

#[test]
fn the_end_of_a_game_and_its_review_show_the_blunder() {
    let screen = run("play --side both --ascii 121212", "7\n2\nreview\n").ok();
    let fault = "ply 7, X turned a win into a loss with 7. The right move";
    assert!(screen.contains(&format!("Moves: 12121272\nThe turning point: at {fault}")), "{screen}");
    let review = run("review 12121272", "").ok();
    for text in [
        "At ply 7, X turned a win into a loss.",
        " 4 *X  *O   .",
        "g1 misses a win: X could complete a line on a4. It also leaves b4 open, and O\nwins there. a4 wins at once.",
    ] {
        assert!(review.contains(text), "{text}: {review}");
    }
    assert!(screen.contains(&review));
}
