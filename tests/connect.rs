//! Lines of other lengths than four, in every command.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, replies, run};

#[test]
fn a_length_that_cannot_be_played_is_refused() {
    run("solve --connect 8", "").fails(2, "a line of 8 does not fit on the 7x6 board");
    run("solve --connect 2", "").fails(2, "from 3 to 8");
    run("--game tictactoe --connect 4", "").fails(2, "3 long");
    let refusals = replies("setoption name Connect value 7;setoption name Board value 6x6;d");
    assert!(refusals.len() == 1 && refusals[0].contains("a line of 7 does not fit on the 6x6"), "{refusals:?}");
}

#[test]
fn moves_and_fens_are_read_under_the_length() {
    assert_eq!(run("solve --connect 3", "44\n7/7/7/7/3y3/3r3 r\n").ok(), "44 19\n7/7/7/7/3y3/3r3 r 19\n");
    run("solve --connect 3", "121212\n").fails(1, "the game is already over");
    let five = "setoption name Connect value 5;setoption name Board value 9x7;position startpos moves 1 2 1 2 1 2 1 2";
    assert_eq!(replies(&format!("{five};query gameover;go depth 2")), ["response false", "bestmove 1"]);
    assert!(run("--connect 5", "ugi\n").ok().contains("option name Connect type spin default 5 min 3 max 8"));
    assert!(
        run("perft 6 --connect 3 --board 4x4", "")
            .ok()
            .ends_with(&format!("{}\n", sequences([0; 4], &mut [[0; 4]; 4], 6)))
    );
}

/// Perft for lines of three on 4x4, on an array.
fn sequences(heights: [usize; 4], cells: &mut [[usize; 4]; 4], depth: usize) -> u64 {
    let owner = |x: i32, y: i32| cells.get(x as usize).and_then(|column| column.get(y as usize)).copied().unwrap_or(0);
    let is_line =
        |x, y, (dx, dy): (i32, i32)| owner(x, y) != 0 && (1..3).all(|i| owner(x + i * dx, y + i * dy) == owner(x, y));
    let is_won =
        (0..16).any(|cell| [(1, 0), (0, 1), (1, 1), (1, -1)].iter().any(|&way| is_line(cell / 4, cell % 4, way)));
    if depth == 0 || is_won {
        return u64::from(depth == 0);
    }
    let after = |column: usize| {
        let mut heights = heights;
        let mut cells = *cells;
        cells[column][heights[column]] = 1 + depth % 2;
        heights[column] += 1;
        sequences(heights, &mut cells, depth - 1)
    };
    (0..4).filter(|&column| heights[column] < 4).map(after).sum()
}

#[test]
fn files_know_their_length() {
    let folder = Folder::new();
    folder.run("book build --board 5x4 --connect 3 --plies 2 --out three.book", "").ok();
    assert!(folder.run("book info three.book", "").ok().starts_with("version 2\nboard 5x4c3\n"));
    folder.run("solve --board 5x4 --book three.book", "3\n").fails(1, "for the 5x4c3 board, not 5x4");
    folder.run("solve --board 5x4 --connect 3 --book three.book --checkpoint saved --check", "startpos 6\n").ok();
    folder.run("solve --board 5x4 --checkpoint saved", "3\n").fails(1, "lines of 3 on the 5x4 board, not lines of 4");

    folder.run("play --connect 5 --side both", "1\n2\n1\n2\n1\n2\n1\nsave five.json\n").ok();
    assert!(folder.read("five.json").contains("\"connect\":5"));
    assert!(folder.run("play --load five.json", "2\n1\n").ok().contains(" wins."));
}

#[test]
fn a_match_is_played_recorded_and_reviewed_under_the_length() {
    let folder = Folder::new();
    let play = "match --engine --engine option.Strategy=classic --each depth=4 --out games.jsonl";
    folder.run(&format!("{play} --board 6x5 --connect 3 --pgnout games.pgn"), "").ok();
    let record = folder.read("games.jsonl");
    assert!(
        record.lines().all(|game| game.contains("\"connect\":3") && game.contains("\"reason\":\"line\"")),
        "{record}"
    );
    assert_eq!(folder.run("review games.jsonl", "").ok(), folder.run("review games.pgn", "").ok());
    folder.run(&format!("{play} --board 6x5 --resume"), "").fails(1, "connect was 3");
}
