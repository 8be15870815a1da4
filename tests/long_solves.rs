//! Checkpoints, and one position as many jobs.

#![cfg(feature = "cli")]

mod common;

use std::io::{BufRead, BufReader, Write};

use common::{Folder, Running, nodes, wait_until};
use fourline::{Analyzer, Budget, Position, Question};

const SOLVE: &str = "solve --no-book --threads 1 --stats --checkpoint saved";

#[test]
fn a_finished_solve_is_answered_from_its_checkpoint_at_any_table_size() {
    let folder = Folder::new();
    assert!(nodes(&folder.run(SOLVE, "65265736\n").err) > 10_000);
    let again = folder.run(&format!("{SOLVE} --hash 1"), "65265736\n23623152\n");
    assert_eq!((nodes(&again.err), again.ok().as_str()), (0, "65265736 2\n23623152 2\n"));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_killed_solve_keeps_what_it_had_found() {
    let folder = Folder::new();
    let solve = format!("{SOLVE} --board 9x7 --weak");
    let answered = "5555555444444466666661\n";
    let mut running = Running::start(&folder, &solve, || true);
    write!(running.0.stdin.as_ref().unwrap(), "{answered}").unwrap();
    let mut answer = String::new();
    BufReader::new(running.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
    // This one never ends, so the file is written in the middle of a search.
    let saved = || std::fs::read(folder.path("saved")).unwrap();
    let before = saved();
    writeln!(running.0.stdin.as_ref().unwrap(), "startpos").unwrap();
    wait_until(|| saved() != before);
    drop(running);

    let [resumed, afresh] = [&folder, &Folder::new()].map(|folder| folder.run(&solve, answered));
    assert!(nodes(&resumed.err) == 0 && nodes(&afresh.err) > 10_000, "{}{}", resumed.err, afresh.err);
    assert_eq!([resumed.ok(), afresh.ok()], [answer.as_str(); 2]);
}

/// A count of nodes ends the first run, since how far a killed one gets depends on the machine. One wrong move near the
/// root can double the work on a board, so this adds up several. A checkpoint keeps no assumed refutation, and those may
/// take the first half of a solve, so the run ends later.
#[test]
fn an_unfinished_solve_goes_on_from_its_checkpoint() {
    let mut in_all = [0, 0];
    for (board, result) in [("6x8", -1), ("9x4", -1), ("6x9", 1), ("7x8", 1)] {
        let solve = format!("{SOLVE} --board {board} --weak");
        let whole = nodes(&Folder::new().run(&solve, "startpos\n").err);
        let folder = Folder::new();
        let position = Position::new(board.parse().unwrap());
        let mut analyzer = Analyzer::new(64).unwrap();
        analyzer.set_uses_books(false);
        analyzer.set_checkpoint(folder.path("saved"), position.size()).unwrap();
        let budget = Budget::default().nodes(whole * 3 / 4);
        assert_eq!(analyzer.within(&budget).bounds(position, Question::WDL).wdl(), None);
        analyzer.clear();

        let resumed = folder.run(&solve, "startpos\n");
        in_all = [in_all[0] + whole, in_all[1] + nodes(&resumed.err)];
        assert_eq!(resumed.ok(), format!("startpos {result}\n"));
    }
    assert!(in_all[1] < in_all[0] / 2, "{in_all:?}");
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

#[test]
fn a_run_starts_from_the_checkpoints_of_others_and_leaves_them_out_of_its_own() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("done")).unwrap();
    let solve =
        |flags: &str, moves: &str| folder.run(&format!("solve --no-book --weak --threads 1 --stats {flags}"), moves);
    solve("--checkpoint done/first", "444").ok();
    let before = std::fs::read(folder.path("done/first")).unwrap();
    let alone = solve("", "44");
    folder.write("done/.third.Xa81Kq", &before[..100]);
    // The second time, its own checkpoint is in the folder too.
    for _ in 0..2 {
        let helped = solve("--from done --checkpoint done/second", "44");
        assert!(nodes(&helped.err) < nodes(&alone.err) / 10, "{}{}", helped.err, alone.err);
        assert_eq!(helped.ok(), alone.out);
    }
    assert_eq!(std::fs::read(folder.path("done/first")).unwrap(), before);
    assert!(folder.path("done/second").metadata().unwrap().len() < before.len() as u64 / 10);

    solve("--from missing", "44").fails(1, "cannot read missing");
    solve("--from done --board 6x7", "44").fails(1, "for other rules");
    folder.write("one", checkpoint_claiming("1", 0));
    folder.write("other", checkpoint_claiming("1", 1));
    solve("--board 4x4 --from one --from other", "2").fails(1, "cannot use other: it is damaged: it contradicts");
}

/// The first line on standard error of a solve that never ends. `poke` is called until it comes.
fn first_log_line(flags: &str, positions: &str, poke: impl Fn(&Folder, &std::process::Child)) -> String {
    let folder = Folder::new();
    folder.write("positions", positions);
    let mut command = folder.command(&format!("solve positions --board 9x7 --threads 1 --checkpoint saved {flags}"));
    let running = Running(command.stderr(std::fs::File::create(folder.path("log")).unwrap()).spawn().unwrap());
    wait_until(|| {
        poke(&folder, &running.0);
        folder.read("log").ends_with('\n')
    });
    folder.read("log").lines().next().unwrap().to_owned()
}

#[test]
fn with_no_terminal_progress_is_logged_with_an_estimate_where_one_can_be_made() {
    let single = first_log_line("--progress 0.2", "startpos\n", |_, _| {});
    assert!(single.starts_with("progress after 00:") && single.contains(" of 9 moves settled, "), "{single}");
    assert!(single.ends_with("no estimate for a single position"), "{single}");
    let batch = first_log_line("--progress 0.2", &("112233\n".repeat(30) + "startpos\n"), |_, _| {});
    assert!(batch.contains(": 30 of 31 positions, ") && batch.ends_with(" left at this pace"), "{batch}");
}

#[cfg(unix)]
#[test]
fn a_signal_asks_for_the_progress() {
    use rustix::process::{Pid, Signal, kill_process};

    let line = first_log_line("--progress 0", "startpos\n", |folder, child| {
        // By the time that there is a checkpoint, the signal no longer ends the program.
        if folder.path("saved").exists() {
            kill_process(Pid::from_child(child), Signal::USR1).unwrap();
        }
    });
    assert!(line.starts_with("progress after 00:"), "{line}");
}
