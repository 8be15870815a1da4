//! The order of options never matters, and a combination is checked when it is used.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, replies};
use fourline::protocol::Session;
use fourline::{Engine, Rules, StopToken};

fn permutations<'a>(items: &[&'a str]) -> Vec<Vec<&'a str>> {
    let insert_everywhere = |orders: Vec<Vec<&'a str>>, &item: &&'a str| {
        let with_item = |order: &Vec<&'a str>, at| [&order[..at], &[item], &order[at..]].concat();
        orders.iter().flat_map(|order| (0..=order.len()).map(|at| with_item(order, at))).collect()
    };
    items.iter().fold(vec![Vec::new()], insert_everywhere)
}

/// The replies to `commands` after `options`, without the times.
fn transcript(first_rules: Rules, options: &[&str], commands: &str) -> String {
    let mut session = Session::new(Engine::new(1).unwrap(), first_rules);
    let mut output = Vec::new();
    let settings = options.iter().map(|option| format!("setoption name {}", option.replacen('=', " value ", 1)));
    for line in settings.chain(commands.split(';').map(str::to_owned)) {
        session.obey(&line, &mut output, &StopToken::default()).unwrap();
    }
    let output = String::from_utf8(output).unwrap();
    output.lines().filter_map(|line| line.split(" time ").next()).collect::<Vec<_>>().join("\n")
}

/// The one transcript that every order of `options` gives.
fn in_every_order(first_rules: Rules, options: &[&str], commands: &str) -> String {
    let expected = transcript(first_rules, options, commands);
    for order in permutations(options) {
        assert_eq!(transcript(first_rules, &order, commands), expected, "{order:?}");
    }
    expected
}

#[test]
fn every_order_gives_the_same_state() {
    let folder = Folder::new();
    folder.run("book build --board 5x4 --connect 3 --plies 2 --out three.book", "").ok();
    let book = format!("BookFile={}", folder.path("three.book").display());
    let options = ["Board=5x4", "Connect=3", &book, "UGI_Variant=cfour", "Hash=2", "Threads=2", "Seed=7"];
    let commands = "isready;d;go nodes 1;setoption name Strategy value random;go;go;go;go";
    let output = in_every_order(Rules::TIC_TAC_TOE, &options, commands);
    // Only the book knows this within one node.
    assert!(output.contains("score mate 9 wdl 1000 0 0") && !output.contains("error"), "{output}");
}

#[test]
fn a_line_may_be_set_before_or_after_the_board_that_it_needs() {
    let row_of_seven = "moves 1 1 2 2 3 3 4 4 5 5 6 6 7 7;query gameover;move 8;query result";
    let output = in_every_order(Rules::STANDARD, &["Connect=8", "Board=9x7"], row_of_seven);
    assert_eq!(output, "response false\nresponse p1win");
    let long_lines = "9x7c8".parse().unwrap();
    let output = in_every_order(long_lines, &["Connect=3", "Board=4x4"], "moves 12121;query result");
    assert_eq!(output, "response p1win");
    let output = in_every_order(Rules::STANDARD, &["Connect=8", "UCI_Variant=tictactoe"], "isready;solve");
    assert_eq!(output, "readyok\nscore 0");
}

#[test]
fn impossible_rules_are_named_and_never_played() {
    for (options, cause) in [
        (["Connect=7", "Board=6x6"], "a line of 7 does not fit on the 6x6 board"),
        (["Connect=6", "Board=9x7c5"], "Board names lines of 5, and Connect lines of 6"),
    ] {
        let error = format!("info string error: Board and Connect do not agree: {cause}; set one of them again");
        for (command, reply) in [
            ("isready", "\nreadyok"),
            ("newgame;go", "\nbestmove 0000"),
            ("query gameover", "\nresponse true"),
            ("position startpos", ""),
            ("move 1", ""),
            ("solve", ""),
        ] {
            assert_eq!(in_every_order(Rules::STANDARD, &options, command), format!("{error}{reply}"));
        }
    }
    let mended =
        replies("setoption name Connect value 8;isready;setoption name Board value 9x7;isready;query gameover");
    assert_eq!(mended[1..], ["readyok", "readyok", "response false"]);
}

#[test]
fn a_book_for_another_board_is_named_once_and_kept_for_its_own() {
    let book = concat!("BookFile=", env!("CARGO_MANIFEST_DIR"), "/tests/samples/book-v1.book");
    let commands = "isready;isready;setoption name Board value 6x4;go nodes 1";
    let output = transcript(Rules::STANDARD, &[book], commands);
    assert_eq!(output.matches("error").count(), 1, "{output}");
    assert!(output.contains("for the 6x4 board, not 7x6\nreadyok") && output.contains("mate -24 wdl"), "{output}");
    assert!(transcript(Rules::STANDARD, &["BookFile=missing"], "").contains("error: BookFile: cannot use"));
}
