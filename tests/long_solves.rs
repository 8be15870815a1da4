//! Checkpoints, and one position as many jobs.

#![cfg(feature = "cli")]

mod common;

use std::io::Write;

use common::{Folder, wait_until};

const SOLVE: &str = "solve --no-book --threads 1 --stats --checkpoint saved";

fn nodes(stats: &str) -> u64 {
    stats.split("nodes ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_finished_solve_is_answered_from_its_checkpoint_at_any_table_size() {
    let folder = Folder::new();
    assert!(nodes(&folder.run(SOLVE, "65265736\n").err) > 10_000);
    let again = folder.run(&format!("{SOLVE} --hash 1"), "65265736\n23623152\n");
    assert_eq!((nodes(&again.err), again.ok().as_str()), (0, "65265736 2\n23623152 2\n"));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_killed_solve_goes_on() {
    let folder = Folder::new();
    let solve = format!("{SOLVE} --board 9x4 --weak");
    let mut child = folder.command(&solve).spawn().unwrap();
    writeln!(child.stdin.take().unwrap(), "startpos").unwrap();
    wait_until(|| folder.path("saved").metadata().is_ok_and(|file| file.len() > 1000));
    child.kill().unwrap();
    child.wait().unwrap();
    let [resumed, afresh] = [&folder, &Folder::new()].map(|folder| folder.run(&solve, "startpos\n"));
    assert!(nodes(&resumed.err) < nodes(&afresh.err), "{}{}", resumed.err, afresh.err);
    assert_eq!([resumed.ok(), afresh.ok()], ["startpos -1\n"; 2]);
}

#[test]
fn the_samples_open_and_any_change_to_them_is_refused() {
    let first = include_bytes!("samples/checkpoint-v1.ckpt");
    check_sample(first, "6x4", -1);
    let second = include_bytes!("samples/checkpoint-v2.ckpt");
    assert!(second[29..].chunks(19).any(|entry| entry[15] >= 0x80), "it has no virtual position");
    check_sample(second, "5x6", 0);
}

fn check_sample(sample: &[u8], board: &str, score: i32) {
    let folder = Folder::new();
    let run = |bytes: &[u8], board: &str| {
        folder.write("saved", bytes);
        folder.run(&format!("{SOLVE} --board {board}"), "startpos\n")
    };
    let whole = run(sample, board);
    assert_eq!((nodes(&whole.err), whole.ok()), (0, format!("startpos {score}\n")));

    let refuses = |bytes: &[u8], board: &str, cause: &str| {
        assert_eq!(run(bytes, board).fails(1, cause), "");
        assert_eq!(std::fs::read(folder.path("saved")).unwrap(), bytes);
    };
    refuses(
        sample,
        "4x6",
        &format!("for other rules: lines of 4 on the {board} board, not lines of 4 on the 4x6 board"),
    );
    refuses(b"", board, "it is empty");
    refuses(b"startpos -1\n", board, "not a Fourline checkpoint");
    refuses(&[sample, b"\n"].concat(), board, "longer than its header says");
    for length in [5, 20, 29, 48, sample.len() - 1] {
        refuses(&sample[..length], board, "it is truncated");
    }
    for index in (0..48).chain([sample.len() - 1]) {
        let mut changed = sample.to_vec();
        changed[index] ^= 1;
        let cause = match index {
            0..12 => "not a Fourline checkpoint",
            12..14 => "this program reads versions 1 to 2",
            _ => "it is damaged",
        };
        refuses(&changed, board, cause);
    }
}

#[test]
fn a_checkpoint_that_cannot_be_written_is_refused_before_the_work() {
    assert_eq!(Folder::new().run("solve --checkpoint missing/saved", "4\n").fails(1, "cannot use missing/saved"), "");
}

/// Runs the rounds to their end, and gives the merged answer and the number of jobs.
fn solve_as_jobs(flags: &str, position: &str, plies: u32) -> (String, usize) {
    let folder = Folder::new();
    let arguments = format!("{flags} --plies {plies} {position} done");
    std::fs::create_dir(folder.path("done")).unwrap();
    folder.write("done/killed.7.part", "half a file");
    folder.run(&format!("merge {arguments}"), "").fails(1, "jobs are still open");
    let mut count = 0;
    loop {
        let jobs = folder.run(&format!("split {arguments}"), "").ok();
        if jobs.is_empty() {
            return (folder.run(&format!("merge {arguments}"), "").ok(), count);
        }
        for job in jobs.lines() {
            assert!(!folder.path(&format!("done/{job}")).exists(), "{job} was asked for twice");
            folder.run(&format!("solve {flags} --hash 1 --checkpoint done/{job}"), job).ok();
            count += 1;
        }
    }
}

#[test]
fn merged_jobs_give_the_score_without_solving_every_line() {
    for (flags, position, plies, score, lines) in [
        ("--board 6x4 --weak", "startpos", 3, -1, 216),
        ("--board 5x5 --weak", "startpos", 3, 0, 125),
        ("--board 7x6", "4453", 2, -2, 49),
        ("--board 7x6", "43467354721", 3, 9, 343),
    ] {
        let (answer, jobs) = solve_as_jobs(flags, position, plies);
        assert_eq!(answer, format!("{position} {score}\n"));
        assert!(jobs < lines / 2, "{jobs} jobs for {position}");
    }
}

#[test]
fn a_split_that_cannot_work_is_refused() {
    let folder = Folder::new();
    folder.run("split startpos missing", "").fails(1, "cannot read missing");
    folder.run("split --plies 40 startpos .", "").fails(1, "limit of 20000 positions");
    folder.run("split --game tictactoe startpos .", "").fails(1, "only Connect Four");
    folder.copy("samples/checkpoint-v1.ckpt", "other");
    folder.run("merge startpos .", "").fails(1, "for other rules");
}

/// A checkpoint for the 4x4 board that gives the position after `moves` this score, whatever the truth is.
fn checkpoint_claiming(moves: &str, score: i8) -> Vec<u8> {
    let folder = Folder::new();
    // A score from a book is the only entry of its checkpoint.
    folder.run("book build --board 4x4 --plies 2 --out book", "").ok();
    folder.run("solve --board 4x4 --book book --checkpoint saved", moves).ok();
    let mut bytes = std::fs::read(folder.path("saved")).unwrap();
    bytes[45..47].fill(score as u8);
    let checksum = crc32fast::hash(&[&bytes[29..], &bytes[..25]].concat());
    bytes[25..29].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn merge_names_every_checkpoint_of_a_contradiction_and_no_other() {
    let cases: [&[(&str, i8)]; 4] = [
        &[("1", 0), ("1", 1)],
        // A move is better than its position, at the root or below it.
        &[("startpos", 0), ("1", -1)],
        &[("1", 0), ("11", -2)],
        // No move is as good as the position.
        &[("startpos", 1), ("1", 0), ("2", 0)],
    ];
    for claims in cases {
        let mut files: Vec<_> = claims.iter().map(|&(moves, score)| checkpoint_claiming(moves, score)).collect();
        for _ in 0..files.len() {
            files.rotate_left(1);
            let folder = Folder::new();
            folder.write("bystander", checkpoint_claiming("22", 1));
            files.iter().enumerate().for_each(|(number, bytes)| folder.write(&format!("job{number}"), bytes));
            let merged = folder.run("merge --board 4x4 startpos .", "");
            assert_eq!(merged.err.matches("job").count(), files.len(), "{}", merged.err);
            assert!(!merged.err.contains("bystander") && !merged.err.contains("damaged"), "{}", merged.err);
            merged.fails(1, "it contradicts");
        }
    }
}
