//! Tests that are slow, or need Python 3, GNU parallel, user namespaces or the public position sets. `.ci/run` runs them.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, blocks, run, shell};

/// The first block of commands in a page that has `word` in it.
fn example_with<'a>(word: &str, page: &'a str) -> &'a str {
    blocks("sh", page).find(|block| block.contains(word)).unwrap()
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_builds_a_book_as_the_docs_say() {
    let folder = Folder::new();
    shell(&folder, example_with("book pack", include_str!("../docs/proofs.md"))).ok();
    shell(&folder, "fourline book build --board 6x5 --plies 6 --out direct.book && cmp direct.book 6x5.book").ok();
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_plays_shards_as_the_docs_say() {
    let report = shell(&Folder::new(), example_with("parallel", include_str!("../docs/matches.md"))).ok();
    let last_row = report.lines().rfind(|line| line.starts_with("five")).unwrap();
    assert_eq!(last_row.split_whitespace().nth(1), Some("400"), "{report}");
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_solves_one_position_as_the_docs_say() {
    let folder = Folder::new();
    let script = example_with("solve_in_parallel", include_str!("../docs/proofs.md")).replace("9x5", "8x5");
    assert_eq!(shell(&folder, &format!("ln -s $SCRIPTS scripts\n{script}")).ok(), "startpos 1\n");
    assert!(folder.run("verify 8x5.proof", "").ok().ends_with("wins: result 1\n"));
    let again = shell(&folder, &script);
    assert!(!again.err.contains("jobs in this round"), "{}", again.err);
    assert_eq!(again.ok(), "startpos 1\n");
}

#[test]
#[ignore = "needs GNU parallel and rsync"]
fn gnu_parallel_solves_on_other_hosts_and_goes_on_after_a_failure() {
    let folder = Folder::new();
    // A host is a folder here, with an environment of its own that does not name bash as its shell.
    // During an outage, one that has made a certificate takes no other job.
    let ssh = r#"cd "$(dirname "$0")/$1" && shift && [ "$1" != -- ] || shift
        [[ -e ../outage && $* != *rsync* && $(ls */certificates 2>/dev/null) ]] && exit 1
        exec env -i HOME="$PWD" PATH="$PATH" sh -c "$*""#;
    folder.write("ssh", format!("#!/bin/bash\n{ssh}\n"));
    shell(&folder, "chmod +x ssh && mkdir one two && touch outage").ok();
    let solve = r#"$SCRIPTS/solve_in_parallel.sh --board 6x5 --prove proof '6/6/6/6/2r3 y' 'my jobs' \
        -- --ssh "$PWD/ssh" --sshlogin 1/one,1/two"#;
    shell(&folder, solve).fails(1, "a job failed");
    assert!(folder.path("my jobs/certificates").read_dir().unwrap().count() > 0);
    shell(&folder, &format!("rm outage\n{solve}")).ok();
    assert!(folder.run("verify proof", "").ok().ends_with("draws: score 0\n"));
    let count = |name: &str| folder.path(name).read_dir().unwrap().count();
    assert!(count("one/my jobs/checkpoints") > 0 && count("two/my jobs/checkpoints") > 0);
    shell(&folder, "$SCRIPTS/solve_in_parallel.sh 1111111 jobs").fails(1, "full");
    shell(&folder, "$SCRIPTS/solve_in_parallel.sh startpos --hash").fails(2, "--hash needs a value");
}

#[test]
#[ignore = "needs bash"]
fn the_slurm_example_solves_one_position() {
    let sbatch = r#"sbatch() {
        for task in $(seq "${3#1-}"); do SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 sh -c "${@: -1}"; done
    }"#;
    let script = example_with("sbatch", include_str!("../docs/proofs.md")).replace("9x5", "6x6");
    assert!(shell(&Folder::new(), &format!("{sbatch}\n{script}")).ok().ends_with("\nstartpos -1\n"));
}

#[test]
#[ignore = "needs Python 3"]
fn the_python_checker_accepts_the_proof_of_7x6() {
    let script = "fourline prove startpos --weak --out proof >/dev/null; python3 $SCRIPTS/verify_proof.py proof";
    let folder = Folder::new();
    assert_eq!(shell(&folder, script).ok(), folder.run("verify proof", "").ok());
}

#[test]
#[ignore = "needs Python 3"]
fn the_first_bot_does_what_its_page_says() {
    // The tuning is slow, and has a test of its own in `platforms.rs`.
    let script: String =
        blocks("sh", include_str!("../docs/first-bot.md")).filter(|block| !block.contains("spsa")).collect();
    let output = shell(&Folder::new(), &format!("ln -s $SCRIPTS scripts\n{script}")).ok();
    assert!(
        output.contains("It can play a match.") && output.contains("threw away") && !output.contains("forfeited"),
        "{output}"
    );
}

#[test]
#[ignore = "needs Python 3"]
fn the_example_referee_plays_both_games_and_reports_a_failure() {
    let folder = Folder::new();
    assert!(
        shell(&folder, "$SCRIPTS/referee.py fourline fourline --go 'nodes 100000'").ok().ends_with("score 1 - 1\n")
    );
    let grid =
        shell(&folder, "$SCRIPTS/referee.py 'fourline --game tictactoe' 'fourline --game tictactoe' --games 1").ok();
    assert!(grid.starts_with("game 1: draw: "));
    shell(&folder, "$SCRIPTS/referee.py fourline true").fails(1, "exited");
}

#[test]
#[ignore = "needs Python 3"]
fn the_comparison_of_solvers_notices_a_wrong_score() {
    let folder = Folder::new();
    folder.write("set", "11224455 17\n226744515337 -7\n");
    assert!(
        shell(&folder, "$SCRIPTS/compare_solvers.py --peer 'same=fourline solve' set:2").ok().contains("| set:2 | ")
    );
    shell(&folder, "$SCRIPTS/compare_solvers.py --peer 'weak=fourline solve -w' set")
        .fails(1, "Fourline says 17 and weak says 1");
}

/// The outcomes are from John Tromp's and Christophe Steininger's tables.
#[test]
#[ignore = "slow"]
fn larger_empty_boards_have_their_known_scores() {
    for (board, score) in [("9x4", -1), ("7x6", 1), ("6x7", 1), ("8x5", 1)] {
        run(&format!("solve --no-book --check --board {board}"), format!("startpos {score}\n")).ok();
    }
}

/// `POSITION_SETS` is a folder of `WxH/*.txt`.
#[test]
#[ignore = "needs the public position sets"]
fn public_position_sets_score_right() {
    let sets = std::env::var("POSITION_SETS").expect("POSITION_SETS names the folder");
    let check = |board: &str, set: &str, count: usize, flags: &str| {
        let text = std::fs::read_to_string(format!("{sets}/{board}/{set}.txt")).unwrap();
        let lines: String = text.lines().take(count).map(|line| format!("{line}\n")).collect();
        assert_eq!(run(&format!("solve --check --board {board} {flags}"), lines).ok().lines().count(), count);
    };
    for set in ["end-easy", "middle-easy", "middle-medium", "begin-easy", "begin-medium"] {
        check("7x6", set, 200, "--no-book --threads 1");
        check("7x6", set, 1000, "--no-book --threads 2");
        check("7x6", set, 100, "--no-book --hash 1");
    }
    check("7x6", "begin-hard", 20, "--no-book");
    check("7x6", "begin-hard", 1000, "");
    for set in ["end-easy", "middle-easy", "middle-medium"] {
        check("9x5", set, 1000, "");
        // The whole of that set takes minutes.
        check("10x6", set, if set == "middle-medium" { 40 } else { 1000 }, "");
    }
}

/// The program is shown made-up control groups, of both versions, in which the group above its own has 300 MB.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs user namespaces"]
fn a_containers_limit_refuses_a_table_as_the_machines_does() {
    for (membership, system, unlimited, [limit, usage]) in [
        ("0:", "cgroup2 none rw", "max", ["memory.max", "memory.current"]),
        (
            "4:memory",
            "cgroup none rw,memory",
            "9223372036854771712",
            ["memory.limit_in_bytes", "memory.usage_in_bytes"],
        ),
    ] {
        let folder = Folder::new();
        std::fs::create_dir_all(folder.path("groups/outer/own")).unwrap();
        for (group, bytes) in [("", unlimited), ("outer", "314572800"), ("outer/own", unlimited)] {
            for (file, text) in [(limit, bytes), (usage, "0"), ("memory.stat", "anon 0\ntotal_rss 0")] {
                folder.write(&format!("groups/{group}/{file}"), format!("{text}\n"));
            }
        }
        folder.write("cgroup", format!("{membership}:/outer/own\n"));
        folder.write("mountinfo", format!("1 0 0:1 / {} rw - {system}\n", folder.path("groups").display()));
        let contained = |hash| {
            let mounts = "for file in cgroup mountinfo; do mount --bind $file /proc/$$/$file; done";
            let command =
                format!("unshare --map-root-user --mount sh -ec '{mounts}; exec fourline solve --hash {hash}'");
            shell(&folder, &format!("echo 4453 | {command}"))
        };
        contained(301).fails(1, "on this machine the size must be from 1 to 300\n");
        assert_eq!(contained(200).ok(), "4453 -2\n");
    }
}
