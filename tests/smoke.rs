//! A little of everything that depends on the system. It is small enough for an unoptimised build under an emulator.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, Live, run};
use fourline::{Analyzer, CpuTier, Position};

#[test]
fn the_protocol_answers_and_stops() {
    let mut engine = Live::start("");
    engine.until("uci;setoption name Hash value 1", "uciok");
    assert_eq!(engine.ask("position startpos moves 4 4 5 3;analyze", "scores"), "-5 -5 -2 -3 -4 -2 -2");
    engine.until("setoption name Board value 9x8;go infinite", "info depth 2");
    assert!(engine.ask("stop", "bestmove").starts_with("P@"));
}

#[test]
fn every_tier_searches_one_tree_and_two_threads_agree() {
    for board in ["4x4", "10x6"] {
        let moves = if board == "4x4" { "" } else { "befggbbebcabigbihcehajfcjhgdigceecjcdiid" };
        let position = Position::parse(board.parse().unwrap(), moves).unwrap();
        let solve = |tier, threads| {
            let mut analyzer = Analyzer::new(1).unwrap();
            analyzer.set_cpu_tier(tier);
            analyzer.set_threads(threads);
            (analyzer.score(position).value(), analyzer.nodes())
        };
        let expected = solve(CpuTier::default(), 1);
        assert_eq!(expected.0, if board == "4x4" { 0 } else { 2 });
        assert!(CpuTier::available().into_iter().all(|tier| solve(tier, 1) == expected));
        assert_eq!(solve(CpuTier::default(), 2).0, expected.0);
    }
}

#[test]
fn a_stored_match_is_resumed() {
    let folder = Folder::new();
    folder.copy("samples/match-v1.jsonl", "my games");
    let engines = "--engine name=a option.Level=3 --engine name=b option.Level=2 --each depth=1 option.Hash=1";
    folder.run(&format!("match {engines} --seed 1 --games 4 --out my~games --resume"), "").ok();
    assert_eq!(folder.read("my games").lines().count(), 4);
    assert!(!folder.read("my games").contains("detail"));
}

#[test]
fn stored_books_checkpoints_and_games_open() {
    let folder = Folder::new();
    for name in ["book-v1.book", "book-v2.book", "checkpoint-v1.ckpt", "game-v1.json"] {
        folder.copy(&format!("samples/{name}"), name);
    }
    for (flags, score) in
        [("6x4 --book book-v1.book", -1), ("5x4 --book book-v2.book", 0), ("6x4 --checkpoint checkpoint-v1.ckpt", -1)]
    {
        let solved = folder.run(&format!("solve --hash 1 --stats --board {flags}"), "startpos\n");
        assert!(solved.err.contains(" nodes 0 "), "{}", solved.err);
        assert_eq!(solved.ok(), format!("startpos {score}\n"));
    }
    assert!(folder.run("play --load game-v1.json", "history\nsave game-v1.json\n").ok().contains("Moves: 454"));
    assert!(run("solve --hash 1000000", "").fails(1, "on this machine the size must be").is_empty());
}
