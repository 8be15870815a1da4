//! `fourline solve`, `bench` and `perft`.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, Live, run};

#[test]
fn scores_come_in_input_order_in_every_form() {
    let input = "226744515337\nstartpos\n1212121\n11224455 extra words\n";
    assert_eq!(run("solve", input).ok(), "226744515337 7\nstartpos 1\n1212121 -18\n11224455 17\n");
    assert_eq!(run("solve -w", input).ok(), "226744515337 1\nstartpos 1\n1212121 -1\n11224455 1\n");
    assert_eq!(run("solve -a", "startpos\n1212121\n").ok(), "startpos -2 -1 0 1 0 -1 -2\n1212121 - - - - - - -\n");
    assert_eq!(run("solve --zero-based --no-book --threads 8", "00113344\n").ok(), "00113344 17\n");
    assert_eq!(run("solve --game tictactoe -a", "b2\n").ok(), "b2 0 -2 0 -2 - -2 0 -2 0\n");
    assert_eq!(run("solve --board 12x4", "10 1 11 1 9\n").ok(), "10,1,11,1,9 -21\n");
    assert_eq!(
        run("solve --format json -a -w", "444444\n").ok(),
        "{\"position\":\"444444\",\"score\":1,\"scores\":[-1,0,1,null,1,0,-1]}\n"
    );
}

#[test]
fn a_bad_line_is_named_and_the_rest_is_solved() {
    let folder = Folder::new();
    folder.write("in.txt", "4\n48\n=1+1\n44\n");
    assert_eq!(
        folder.run("solve in.txt", "").fails(1, "in.txt, line 2: move 2, '8'"),
        "4 -1\n48 error\n=1+1 error\n44 1\n"
    );
    assert!(
        folder
            .run("solve --format csv in.txt", "")
            .fails(1, "line 3")
            .contains("position,score\n4,-1\n48,error\n'=1+1,error\n")
    );
    assert_eq!(folder.run("solve missing.txt -", "4\n").fails(1, "cannot open missing.txt"), "4 -1\n");
    run("solve", "just a title\n").fails(1, "reads like a title");
    for nothing in ["", "moves\n", "id,position\n"] {
        let solved = run("solve", nothing);
        assert!(solved.err.contains("has no positions") && solved.ok().is_empty(), "{nothing}");
    }
    run("solve --board 20x4", "").fails(2, "at most 16 columns");
    run("solve --hash 0", "").fails(2, "--hash");
}

#[test]
fn check_compares_with_the_score_in_the_file() {
    assert_eq!(run("solve --check", "4 -1\n44 1\n").ok(), "4 -1\n44 1\n");
    run("solve --check --weak -a", "11224455 17\n").ok();
    run("solve --check", "4 -1\n44 2\n").fails(1, "line 2: the file says 2, but the score is 1");
}

#[test]
fn check_takes_our_own_output_and_compares_every_column() {
    for flags in ["-a", "-a -w", "-a --format csv", "-a --format json", "-a --keep", "--format json"] {
        let output = run(&format!("solve {flags}"), "4\n444444\nstartpos\n1212121\n7/7/7/7/3y3/3r3 r\n").ok();
        run(&format!("solve {flags} --check"), output).ok();
    }
    run("solve -a --check", "4453 -2 9 9 9 9 9 9\n").fails(1, "for move 1 the file says -2, but the score is -5");
    let tromps = "b,b,b,b,b,b,b,b,b,b,b,b,x,o,b,b,b,b,x,o,x,o,x,o,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b,b";
    run("solve --check", format!("{tromps},win\n")).ok();
    run("solve --check", format!("{tromps},draw\n")).fails(1, "says a draw for the side to move, but it is a win");
}

#[test]
fn keep_carries_the_other_fields_as_text() {
    let table = "id;moves;score;note\n7;4453;-1;=1+1\n8;48;;\"a;b\"\n";
    assert_eq!(
        run("solve --keep -a -w --format csv", table).fails(1, "line 3"),
        "position,score,move1,move2,move3,move4,move5,move6,move7,id,input_score,note\n4453,-1,-1,-1,-1,-1,-1,-1,-1,7,-1,'=1+1\n48,error,,,,,,,,8,,a;b\n"
    );
    let objects = "{\"pos\": 4453, \"tags\": [1]}\n{\"pos\": 4, \"other\": 1}\n";
    assert!(
        run("solve --keep --format json", objects)
            .ok()
            .starts_with("{\"position\":\"4453\",\"score\":-2,\"tags\":[1]}\n")
    );
    run("solve --keep", objects).fails(1, "no field \"other\"");
    run("solve --keep --format text", "").fails(2, "--keep needs");
}

#[test]
fn an_unknown_format_gives_a_few_causes_and_a_count() {
    let unknown = run("solve", "9zz;1\n".repeat(5000));
    assert!(unknown.err.lines().count() == 11 && unknown.fails(1, "5000 errors in all").lines().count() == 5000);
    run("solve", format!("{{\n{}", "\"a\": 1,\n".repeat(200_000))).fails(1, "is not JSON");
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut solver = Live::start("solve");
    assert_eq!(solver.ask("4", "4"), "-1");
    assert_eq!(solver.ask("226744515337\r", "226744515337"), "7");
    assert_eq!(Live::start("solve").ask("id,position;1,44", "44"), "1");
}

/// A change of this number is a change of the search: measure it, and then update the number.
#[test]
fn every_cpu_tier_searches_the_pinned_tree() {
    for tier in fourline::CpuTier::available() {
        let bench = run(&format!("bench --tier {tier}"), "");
        assert!(bench.ok().contains(&format!("\ntier {tier}\nnodes 865617\n")), "{tier}");
    }
}

#[test]
fn perft_counts_from_any_position() {
    assert!(run("perft 8", "").ok().ends_with("\nnodes 5673234\n"));
    assert_eq!(run("perft 2 121212", "").ok(), "1 0\n2 7\n3 7\n4 7\n5 7\n6 7\n7 7\nnodes 42\n");
    assert_eq!(run("perft 0", "").ok(), "nodes 1\n");
    run("perft 2 8", "").fails(1, "off the board");
}
