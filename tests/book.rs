//! `fourline book`, and books in use.

#![cfg(feature = "cli")]

mod common;

use common::Folder;

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn a_killed_build_resumes_and_equals_one_packed_from_shards() {
    let build = "book build --board 6x5 --plies 5 --out built.book";
    let folder = Folder::after_a_kill(build, |folder| folder.read("built.book.part").lines().count() > 10);
    let progress = folder.read("built.book.part");
    folder.write("built.book.part", &progress[..progress.len() - 3]);
    let resumed = folder.run(build, "");
    assert!(resumed.err.contains("going on from") && !folder.path("built.book.part").exists(), "{}", resumed.err);

    let listed = folder.run("book positions --board 6x5 --plies 5", "").ok();
    let positions: Vec<&str> = listed.lines().collect();
    for (name, shard) in ["a", "b"].into_iter().zip(positions.chunks(positions.len() / 2 + 1)) {
        folder.write(name, folder.run("solve --board 6x5", shard.join("\n")).ok());
    }
    folder.run("book pack --board 6x5 --plies 5 --out packed.book a", "").fails(1, "positions have no score");
    folder.run("book pack --board 6x5 --plies 5 --out packed.book b a", "").ok();
    assert_eq!(bytes(&folder, "built.book"), bytes(&folder, "packed.book"));
    assert!(folder.run("book verify packed.book", "").ok().starts_with("ok"));

    let weak = folder.run("solve --board 6x5 --weak", &listed).ok();
    folder.run("book pack --board 6x5 --plies 5 --out packed.book", weak).fails(1, "must be exact");
    assert_eq!(bytes(&folder, "built.book"), bytes(&folder, "packed.book"));
}

#[test]
fn an_extended_book_has_exact_deeper_scores() {
    let folder = Folder::new();
    folder.run("book build --board 5x5 --plies 2 --out small.book", "").ok();
    folder.run("book extend small.book --nodes 2000", "").ok();
    let deeper = folder.run("book info small.book --deeper", "").ok();
    assert!(deeper.lines().count() > 10);
    folder.run("solve --no-book --check", &deeper).ok();
    assert!(folder.run("solve --board 5x5 --book small.book --check --stats", &deeper).err.contains(" nodes 0 "));
}

#[test]
fn a_version_1_book_opens_and_what_it_lacks_is_searched() {
    let folder = Folder::new();
    folder.copy("samples/book-v1.book", "v1.book");
    assert!(folder.run("book info v1.book", "").ok().starts_with("version 1\nboard 6x4\nplies 3\n"));
    folder.run("book verify v1.book --sample 1000", "").ok();
    assert!(folder.run("solve --board 6x4 --book v1.book --check --stats", "startpos -1\n").err.contains(" nodes 0 "));
    let deep = folder.run("openings --board 6x4 --plies 6 --value p1win --count 20", "").ok();
    assert_eq!(folder.run("solve --board 6x4 --book v1.book", &deep).ok(), folder.run("solve --board 6x4", &deep).ok());
    let engine = folder.run("--board 6x4", "setoption name BookFile value v1.book\ngo nodes 1\n").ok();
    assert!(engine.contains("score mate -24 wdl 0 0 1000"), "{engine}");
}

#[test]
fn a_version_3_book_opens_and_keeps_its_results() {
    let folder = Folder::new();
    folder.copy("samples/book-v3.book", "v3.book");
    let info = folder.run("book info v3.book", "").ok();
    assert!(info.starts_with("version 3\nboard 5x4\nplies 2\ndeeper positions 177\ndeeper results 180\n"), "{info}");
    assert!(folder.run("book verify v3.book --all", "").ok().contains(" 370 positions"));

    let around =
        [3, 5, 6].map(|plies| folder.run(&format!("book positions --board 5x4 --plies {plies}"), "").ok()).concat();
    for flags in ["", "--weak", "-a"] {
        let solve = |book: &str| folder.run(&format!("solve --board 5x4 {flags} {book}"), &around).ok();
        assert_eq!(solve("--book v3.book"), solve("--no-book"));
    }
    for command in ["build --board 5x4 --plies 3 --out v3.book", "fill v3.book --ply 6", "extend v3.book"] {
        assert!(folder.run(&format!("book {command}"), "").ok().contains("deeper results 180\n"), "{command}");
    }
    assert!(folder.run("book fill v3.book --ply 5 --quick 0", "").ok().starts_with("version 2\n"));
}

#[test]
fn a_version_2_book_opens_and_is_what_fill_makes() {
    let folder = Folder::new();
    folder.copy("samples/book-v2.book", "v2.book");
    assert!(
        folder.run("book info v2.book", "").ok().starts_with("version 2\nboard 5x4\nplies 2\ndeeper positions 177\n")
    );
    folder.run("book verify v2.book --all", "").ok();
    folder.run("book build --board 5x4 --plies 2 --out new.book", "").ok();
    folder.run("book fill new.book --ply 4 --quick 0", "").ok();
    assert_eq!(bytes(&folder, "new.book"), bytes(&folder, "v2.book"));

    // Just above the filled ply, only the moves that it lacks are searched.
    folder.run("book fill new.book --ply 8", "").ok();
    let above = folder.run("openings --board 5x4 --plies 7 --value any", "").ok();
    for flags in ["", "--weak"] {
        let solve = |book: &str| folder.run(&format!("solve --board 5x4 {flags} {book}"), &above).ok();
        assert_eq!(solve("--book new.book"), solve("--no-book"));
    }
    folder.write("notes", "my notes");
    folder.run("book fill notes --ply 4", "").fails(1, "not a Fourline book");
}

#[test]
fn a_bad_book_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.copy("samples/book-v1.book", "v1.book");
    let good = bytes(&folder, "v1.book");
    let changed = |index: usize| {
        good.iter().enumerate().map(|(at, byte)| if at == index { byte ^ 4 } else { *byte }).collect::<Vec<_>>()
    };
    for (contents, cause) in [
        (good.clone(), "for the 6x4 board, not 7x6"),
        (good[..good.len() - 1].to_vec(), "truncated"),
        ([&good[..], b"\n"].concat(), "longer than its header says"),
        (changed(40), "checksum"),
        (changed(12), "format version 5"),
        (b"4453 -2\n".to_vec(), "not a Fourline book"),
    ] {
        folder.write("bad.book", contents);
        assert_eq!(folder.run("solve --book bad.book", "4\n").fails(1, cause), "");
        let engine = folder.run("", "setoption name BookFile value bad.book\nsolve\n").ok();
        assert!(engine.contains(cause) && engine.ends_with("score 1\n"), "{engine}");
    }
    folder.run("book build --plies 30 --out huge.book", "").fails(1, "limit");
}

#[test]
fn no_file_but_a_book_is_overwritten() {
    let folder = Folder::new();
    let scores = folder.run("solve --board 4x4", folder.run("book positions --board 4x4 --plies 2", "").ok()).ok();
    folder.write("notes.txt", "my notes");
    for command in ["build", "pack"] {
        let write = |name: &str| folder.run(&format!("book {command} --board 4x4 --plies 2 --out {name}"), &scores);
        write("notes.txt").fails(1, "will not change notes.txt");
        write("twice.book").ok();
    }
    folder.run("book extend notes.txt", "").fails(1, "not a Fourline book");
    for other in ["my notes", "my\nnotes", "11 3", "11 3\n"] {
        folder.write("new.book.part", other);
        folder.run("book build --board 4x4 --plies 2 --out new.book", "").fails(1, "new.book.part: it is not a");
        assert_eq!([folder.read("new.book.part"), folder.read("notes.txt")], [other, "my notes"]);
    }
}

#[test]
fn a_changed_score_in_a_journal_is_caught_and_an_older_journal_opens() {
    let folder = Folder::new();
    let build = "book build --board 5x5 --plies 1 --out small.book";
    let entry = "5/5/5/5/2r2 y 0";
    let checksum = crc32fast::hash(entry.as_bytes());
    for (journal, cause) in [
        (format!("5/5/5/5/2r2 y 1 #{checksum:08x}\n"), "line 2: it is damaged"),
        (format!("{entry}\n"), "line 2: it is damaged"),
    ] {
        folder.write("small.book.part", format!("# fourline book journal 2\n{journal}"));
        folder.run(build, "").fails(1, cause);
    }
    for journal in [format!("# fourline book journal 2\n{entry} #{checksum:08x}\n5/5"), format!("{entry}\n")] {
        folder.write("small.book.part", &journal);
        let built = folder.run(build, "");
        assert!(built.err.contains("going on from the 1 positions"), "{}", built.err);
        assert_eq!(built.err.contains("has no checksums"), !journal.starts_with('#'));
        built.ok();
    }
}

#[test]
fn pack_refuses_any_one_wrong_score_and_results_for_scores() {
    let folder = Folder::new();
    let scores = folder.run("solve --board 5x5", folder.run("book positions --board 5x5 --plies 2", "").ok()).ok();
    for line in scores.lines() {
        let wrong = scores.replace(line, &format!("{} 3", line.split(' ').next().unwrap()));
        folder.run("book pack --board 5x5 --plies 2 --out small.book", wrong).fails(1, "is wrong");
    }
    let results = folder.run("solve --weak", folder.run("book positions --plies 2", "").ok()).ok();
    folder.run("book pack --plies 2 --out weak.book", results).fails(1, "must be exact");
}

#[test]
fn verify_says_when_it_has_only_sampled() {
    let folder = Folder::new();
    folder.run("book build --board 5x4 --plies 2 --out small.book", "").ok();
    let [sampled, whole] =
        ["--sample 3", "--all"].map(|flag| folder.run(&format!("book verify small.book {flag}"), ""));
    assert!(sampled.err.contains("only a sample is solved again: 3 of 13") && whole.err.is_empty());
    assert!(sampled.ok().contains(" 3 positions") && whole.ok().contains(" 13 positions"));
}

#[test]
fn a_certificate_becomes_a_book_that_gives_the_result() {
    let folder = Folder::new();
    folder.run("prove startpos --board 6x6 --weak --threads 1 --out 6x6.proof", "").ok();
    let strategy = "book strategy 6x6.proof --out 6x6.book";
    assert!(folder.run(strategy, "").ok().contains("strategy second player wins\n"));
    let first = bytes(&folder, "6x6.book");
    folder.run(strategy, "").ok();
    assert_eq!(bytes(&folder, "6x6.book"), first);
    assert!(folder.run("book verify 6x6.book --all", "").ok().starts_with("ok"));
    let solved = folder.run("solve --board 6x6 --book 6x6.book --weak --stats", "startpos\n");
    assert!(solved.out == "startpos -1\n" && solved.err.contains(" nodes 0 "), "{}", solved.err);

    // Scores and a strategy share a file, whichever comes first.
    let build = |name| folder.run(&format!("book build --board 6x6 --plies 1 --out {name}"), "").ok();
    assert!(build("6x6.book").contains("plies 1\ndeeper positions 0\nstrategy second"));
    build("other.book");
    folder.run("book strategy 6x6.proof --out other.book", "").ok();
    assert_eq!(bytes(&folder, "other.book"), bytes(&folder, "6x6.book"));
    assert!(folder.run("book fill 6x6.book --ply 2", "").ok().contains("strategy second"));
}

#[test]
fn a_strategy_needs_a_sound_certificate_of_an_empty_board() {
    let folder = Folder::new();
    folder.run("prove 33 --board 5x4 --out 33.proof", "").ok();
    folder.run("book strategy 33.proof --out a.book", "").fails(1, "not the proof of an empty board");
    folder.run("prove startpos --board 5x4 --out 5x4.proof", "").ok();
    let mut damaged = bytes(&folder, "5x4.proof");
    damaged[100] ^= 1;
    folder.write("damaged.proof", damaged);
    folder.run("book strategy damaged.proof --out a.book", "").fails(1, "checksum");
    folder.copy("samples/book-v1.book", "6x4.book");
    folder.run("book strategy 6x4.book --out a.book", "").fails(1, "certificate");
    assert!(!folder.path("a.book").exists());

    folder.run("book strategy 5x4.proof --out 33.proof", "").fails(1, "not a Fourline book");
    folder.run("book strategy 5x4.proof --out 6x4.book", "").fails(1, "--force");
    assert!(folder.run("book strategy 5x4.proof --out 6x4.book --force", "").ok().contains("both players draw"));
}

#[test]
fn a_version_4_book_opens_with_its_strategy_and_its_scores() {
    let folder = Folder::new();
    folder.copy("samples/book-v4.book", "v4.book");
    let info = folder.run("book info v4.book", "").ok();
    assert!(
        info.starts_with("version 4\nboard 6x4\nplies 1\n") && info.contains("strategy second player wins"),
        "{info}"
    );
    folder.run("book verify v4.book --all", "").ok();
    let positions = folder.run("book positions --board 6x4 --plies 6", "").ok();
    let solve = |book: &str| folder.run(&format!("solve --board 6x4 --weak {book}"), &positions).ok();
    assert_eq!(solve("--book v4.book"), solve("--no-book"));
}

#[test]
fn the_embedded_books_give_the_results_of_larger_boards() {
    for (board, result) in [("8x7", 1), ("7x8", 1), ("8x6", -1), ("9x6", -1), ("8x8", -1), ("9x7", 1), ("7x7", 0)] {
        let solved = common::run(&format!("solve --board {board} --weak --stats"), "startpos\n");
        assert!(solved.out == format!("startpos {result}\n") && solved.err.contains(" nodes 0 "), "{board}");
    }
    common::run("book info --board 9x8", "").fails(1, "no book for the 9x8 board");
}
