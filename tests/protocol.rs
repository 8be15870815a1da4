//! The examples of `protocol.md`, and the inputs that break other engines.

#![cfg(feature = "cli")]

mod common;

use std::io::{Read, Write};

use common::{Folder, Live, finish, output_matches, replies, run};

fn is_legal_opening(reply: &str) -> bool {
    reply.strip_prefix("bestmove ").is_some_and(|column| ("1"..="7").contains(&column) && column.len() == 1)
}

#[test]
fn the_examples_in_the_reference_are_true() {
    let examples: Vec<_> = include_str!("../protocol.md").split("```transcript\n").skip(1).collect();
    assert!(examples.len() >= 10);
    for example in examples {
        let (input, expected): (Vec<_>, Vec<_>) =
            example.split("```").next().unwrap().lines().partition(|line| line.starts_with("> "));
        let output = run("", input.iter().map(|line| format!("{}\n", &line[2..])).collect::<String>()).ok();
        assert!(output_matches(&expected, &output.lines().collect::<Vec<_>>()), "{input:#?}\n{output}");
    }
}

#[test]
fn hard_endings_and_scores_are_right() {
    for (moves, result) in [
        ("211131416572345677654327654322345677654321", "p2win"),
        ("5474754346556", "p1win"),
        ("212111171", "none"),
        ("112244553", "p1win"),
    ] {
        assert_eq!(replies(&format!("position startpos moves {moves};query result")), [format!("response {result}")]);
    }
    let last_cell = "setoption name UGI_Variant value tictactoe;moves 1 2 3 4 5 7 6 8 9;query result;newgame;moves 1 2 3 5 4 6 8 7 9;solve";
    assert_eq!(replies(last_cell), ["response p1win", "score 0"]);
    for book in [true, false] {
        let book = format!("setoption name OwnBook value {book}");
        assert_eq!(replies(&format!("{book};moves 11224455;go;analyze")), ["bestmove 3", "scores -4 -4 17 3 -2 16 16"]);
        assert_eq!(replies(&format!("{book};moves 226744515337;analyze")), ["scores -1 0 -1 7 6 -2 0"]);
    }
    for hash in [1, 256] {
        let setup = format!("setoption name Hash value {hash};setoption name Board value 7x8");
        assert_eq!(
            replies(&format!("{setup};moves 44444442222222655656666646552711111137735771;analyze")),
            ["scores 2 - 5 - 6 - 1"]
        );
    }
}

#[test]
fn a_lost_position_still_gets_a_move() {
    let levels = (1..=10).map(|level| format!("setoption name Level value {level};go;go nodes 1;")).collect::<String>();
    let others = "setoption name Strategy value classic;go nodes 1;setoption name Strategy value random;go";
    let moves = replies(&format!("moves 27374;{levels}{others}"));
    assert!(moves.len() == 22 && moves.iter().all(|reply| is_legal_opening(reply)), "{moves:?}");
}

#[test]
fn another_command_ends_an_infinite_search() {
    for command in ["uginewgame", "setoption name Hash value 1"] {
        let mut engine = Live::start("--board 9x8");
        let lines = engine.until(&format!("go infinite;{command};isready"), "readyok");
        assert_eq!(lines.iter().filter(|line| line.starts_with("bestmove")).count(), 1);
        assert_eq!(engine.ask("moves 121212;go depth 1", "bestmove"), "1");
    }
}

#[test]
fn an_infinite_search_answers_isready_and_waits_for_its_own_stop() {
    for (board, progress) in [("9x8", "info depth 8 "), ("7x6", "wdl 1000 0 0")] {
        let mut engine = Live::start(&format!("--board {board}"));
        let mut lines = engine.until("stop;go infinite", progress);
        lines.extend(engine.until("nonsense;debug off;isready", "readyok"));
        lines.extend(engine.until("isready", "readyok"));
        assert!(!lines.iter().any(|line| line.starts_with("bestmove")), "{lines:?}");
        assert!(engine.ask("stop", "bestmove").parse::<u8>().is_ok());
    }
}

#[test]
fn stop_and_quit_end_what_would_take_years() {
    for command in ["solve", "analyze", "perft 30"] {
        let mut engine = Live::start("--board 9x8");
        engine.ask(&format!("{command};isready"), "readyok");
        assert_eq!(engine.until("stop", "info").pop().unwrap(), "info string stopped before there was an answer");
        engine.send(&format!("{command};quit"));
        assert!(engine.child.wait().unwrap().success());
    }
}

#[test]
fn bounded_searches_finish_at_the_end_of_input_and_after_wait() {
    for ending in ["", "wait\nstop\nquit\n"] {
        let output = run("", format!("go depth 12\n{ending}")).ok();
        assert!(output.contains("info depth 12 ") && is_legal_opening(output.lines().last().unwrap()), "{output}");
    }
    assert_eq!(replies("setoption name Board value 9x8;go infinite").len(), 1);
}

#[test]
fn a_refused_position_is_never_replaced_by_the_old_one() {
    for (position, cause) in [
        ("startpos moves 4444444", "move 7, '4'"),
        ("startpos moves 12121212", "move 8, '2'"),
        ("startpos moves 8", "'8'"),
        ("startpos moves 0", "'0'"),
        ("fen 7/7/7/7/3r3/7", "floating"),
        ("", "needs startpos or fen"),
    ] {
        let lines =
            replies(&format!("position {position};go;query gameover;query result;position startpos moves 121212;go"));
        assert!(lines[0].starts_with("info string error: ") && lines[0].contains(cause), "{lines:?}");
        assert_eq!(lines[1..], ["bestmove 0000", "response true", "response none", "bestmove 1"]);
    }
    assert_eq!(replies("position startpos moves 1212121;go"), ["bestmove 0000"]);
}

#[test]
fn untidy_input_reads_like_clean_input() {
    let untidy = "\u{feff}UGI\r\n\r\n  Position\tSTARTPOS  Moves D  P@D2 \r\n\nSetOption NAME notation VALUE Square\r\nPERFT 1\r\nQuery P1TURN";
    let clean = "ugi\nposition startpos moves d d\nsetoption name Notation value square\nperft 1\nquery p1turn\n";
    assert_eq!(run("", untidy).ok(), run("", clean).ok());
}

#[test]
fn unreadable_lines_get_one_error_and_bounded_memory() {
    let mut engine = Live::start("");
    #[cfg(target_os = "linux")]
    let allowed = engine.allowed_megabytes();
    let chunk = vec![b'x'; 1 << 20];
    for (bytes, repeats, cause) in
        [(&b"\xff\xfe"[..], 1, "UTF-8"), (&chunk[..65537], 1, "64 KiB"), (&chunk, 1024, "64 KiB")]
    {
        (0..repeats).for_each(|_| engine.child.stdin.as_ref().unwrap().write_all(bytes).unwrap());
        let lines = engine.until(";query p1turn", "response");
        assert!(lines.len() == 2 && lines[0].contains(cause), "{lines:?}");
    }
    #[cfg(target_os = "linux")]
    assert!(engine.peak_megabytes() < allowed);
}

#[test]
fn a_broken_limit_is_never_read_as_no_limit() {
    for (limit, errors) in [
        ("p1time -78 p2time 1000", 0),
        ("p1time 0", 0),
        ("p1time 50 p1inc 3000", 0),
        ("p1time 1234567890123456789012345", 1),
        ("p1time", 1),
        ("movetime x", 1),
        ("nodes nan", 1),
        ("depth", 1),
    ] {
        // Without the limit under test, this search would take years.
        let endless = if limit.starts_with("nodes") { "movetime 1e12" } else { "nodes 1e18" };
        let lines = Live::start("--board 7x12").until(&format!("go {endless} {limit}"), "bestmove");
        assert!(is_legal_opening(lines.last().unwrap()), "{limit}: {lines:?}");
        assert_eq!(lines.iter().filter(|line| line.starts_with("info string error")).count(), errors, "{limit}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_table_is_there_before_readyok_and_bad_sizes_leave_it() {
    for hash in [256, 1024] {
        let mut engine = Live::start("");
        let allowed = engine.allowed_megabytes();
        engine.ask(&format!("setoption name Hash value {hash};isready;newgame"), "readyok");
        assert!(engine.peak_megabytes() >= hash);
        engine.ask("setoption name OwnBook value false;go nodes 3000000", "bestmove");
        for value in ["0", "-1", "99999999999"] {
            assert!(
                engine.until(&format!("setoption name Hash value {value}"), "info string error")[0]
                    .contains("Hash must be")
            );
        }
        assert_eq!(engine.ask("moves 226744515337;solve", "score"), "7");
        assert!(engine.peak_megabytes() <= hash + allowed);
    }
}

#[test]
fn a_closed_output_is_a_quiet_exit() {
    for (arguments, line) in [("", "ugi\n"), ("", "go infinite\n"), ("solve", "4453\n")] {
        let folder = Folder::new();
        let mut child = folder.command(arguments).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        std::thread::spawn(move || while input.write_all(line.as_bytes()).is_ok() {});
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let finished = finish(child);
        assert_eq!((finished.code, finished.err.as_str()), (0, ""));
    }
}

#[test]
fn a_closed_output_ends_an_engine_whose_input_stays_open() {
    let folder = Folder::new();
    let mut child = folder.command("").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    drop(child.stdout.take());
    writeln!(input, "go infinite").unwrap();
    assert_eq!(finish(child).code, 0);
}

#[test]
fn counted_searches_repeat_exactly() {
    let searches = "newgame\nmoves 4453\ngo nodes 50000\ngo depth 9\n";
    let output = run("", format!("setoption name OwnBook value false\n{searches}{searches}")).ok();
    let untimed = |line: &str| {
        line.split_once(" time ")
            .map_or(line.to_owned(), |(start, end)| format!("{start} {}", end.split_once(" pv ").unwrap().1))
    };
    let lines: Vec<_> = output.lines().map(untimed).collect();
    assert_eq!(lines[..lines.len() / 2], lines[lines.len() / 2..]);
}

#[test]
fn logs_stay_off_standard_output() {
    let folder = Folder::new();
    let verbose = folder.run("-vv", "isready\n");
    assert!(verbose.err.contains("< isready") && verbose.out == "readyok\n");
    assert_eq!(folder.run("--log-file engine.log", "isready\n").err, "");
    assert!(folder.read("engine.log").contains("> readyok"));
}

#[test]
fn pondering_waits_for_a_hit_or_a_stop() {
    let mut engine = Live::start("");
    engine.until("uci;setoption name Ponder value true;position startpos moves 4 4", "uciok");
    let waiting = engine.until("go ponder wtime 1000 btime 1000", "wdl");
    assert!(!waiting.iter().chain(&engine.until("isready", "readyok")).any(|line| line.starts_with("bestmove")));
    assert_eq!(engine.ask("ponderhit", "bestmove"), "P@d3 ponder P@d4");
    engine.until("setoption name Board value 9x8;go ponder movetime 1", "info depth 5");
    assert!(engine.ask("stop", "bestmove").contains(" ponder "));
    assert_eq!(engine.ask("setoption name Ponder value false;ponderhit;go depth 2", "bestmove").len(), 4);
}

#[test]
fn go_mate_finds_the_soonest_win_with_its_whole_line() {
    let found =
        replies("setoption name OwnBook value false;setoption name Clear Hash;position startpos moves 4455;go mate 3");
    assert!(matches!(&found[..], [only] if only == "bestmove 3" || only == "bestmove 6"), "{found:?}");
    let line = |go: &str| common::run("", format!("position startpos moves 226744515337\n{go}\n")).ok();
    for go in ["go mate 9", "go mate 2", "go nodes 10000000"] {
        let output = line(go);
        let last = output.lines().rev().nth(1).unwrap();
        assert!(
            last.contains(" mate 17 wdl") && last.split(" pv ").nth(1).unwrap().split(' ').count() == 17,
            "{output}"
        );
    }
}

#[test]
fn uci_and_cfp_skip_unknown_words() {
    for handshake in ["uci", "cfp"] {
        let lines = replies(&format!("{handshake};joho isready;isready foo;stop now"));
        assert_eq!(lines[lines.len() - 3..], [&format!("{handshake}ok"), "readyok", "readyok"]);
    }
    assert!(replies("ugi;joho isready").last().unwrap().contains("unknown command"));
    assert_eq!(replies("cfp;setoption name Notation value digit;go movetime 0.1").last().unwrap(), "bestmove 3");
}

#[test]
fn stop_is_heard_behind_many_waiting_commands() {
    let mut engine = Live::start("--board 9x8");
    engine.ask(&format!("go movetime 100000000;{}stop", "query result;".repeat(50_000)), "bestmove");
}

#[test]
fn under_ugi_bestmove_has_exactly_two_words() {
    let lines = replies("ugi;setoption name Ponder value true;position startpos moves d d;go nodes 1000");
    assert_eq!(lines.last().unwrap().split(' ').count(), 2, "{lines:?}");
}

#[test]
fn a_seed_of_minus_one_takes_back_the_seed() {
    let moves = |seeds: &str| replies(&format!("setoption name Strategy value random;{seeds}{}", ";go".repeat(40)));
    let seeded = "setoption name Seed value 1";
    assert_eq!(moves(seeded), moves(seeded));
    let unseeded = format!("{seeded};setoption name Seed value -1");
    assert_ne!(moves(&unseeded), moves(&unseeded));
}

#[test]
fn every_line_of_multipv_has_a_value_that_was_searched() {
    for limit in ["nodes 1", "nodes 300", "nodes 100000", "depth 4"] {
        let commands = format!("setoption name MultiPV value 9\nmoves 5545\ngo {limit}\n");
        let output = run("--board 9x8", commands).ok();
        let last_report: Vec<&str> = output.lines().rev().skip(1).take(9).collect();
        let guess = |line: &&str| line.split_once("score cp ")?.1.split(' ').next()?.parse::<i32>().ok();
        let guesses: Vec<i32> = last_report.iter().filter_map(guess).collect();
        assert!(last_report[8].contains("multipv 1 score mate 3"), "{output}");
        assert!(guesses.len() >= 5 && guesses.is_sorted() && !guesses.contains(&0), "{limit}: {output}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_large_table_costs_a_short_solve_no_more_than_a_small_one() {
    let peak = |hash: u32| {
        let mut engine = Live::start("");
        let solve = "setoption name OwnBook value false;moves 444;solve";
        assert_eq!(engine.ask(&format!("setoption name Hash value {hash};{solve}"), "score"), "-1");
        // Another board empties the tables.
        engine.ask("setoption name Board value 5x4;solve", "score");
        engine.peak_megabytes()
    };
    assert!(peak(1024) < peak(64) + 16);
}
