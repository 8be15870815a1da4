//! What `docs/writing-files.md` promises, as a table: each writer against each file, a second writer and a full disk.

#![cfg(feature = "cli")]

mod common;

use std::collections::BTreeMap;
use std::io::Write;

use common::{Finished, Folder, Running, finish, wait_until};

/// A command that writes `FILE`, which every test calls `fourline.1`: the one name that `man` leaves no choice about.
struct Writer {
    /// The kinds of [`existing_files`] that it may write to, its own first.
    takes: &'static [&'static str],
    command: &'static str,
    input: &'static str,
}

const FILE: &str = "fourline.1";
const MATCH: &str = "match --engine name=a --engine name=b --each depth=1 option.Hash=1 --board 4x4";
const EXAM: &str = "exam --engine option.Level=1 option.Hash=1 --count 60 --no-games --hash 1";
/// The scores of the 4x4 board's first ply.
const SCORES: &str = "1 0\n2 0\n";

const fn writer(takes: &'static [&'static str], command: &'static str, input: &'static str) -> Writer {
    Writer { takes, command, input }
}

const BUILD: Writer = writer(&["book"], "book build --board 4x4 --plies 2 --hash 1 --out FILE", "");
const PACK: Writer = writer(&["book"], "book pack --board 4x4 --plies 1 --out FILE", SCORES);
const FILL: Writer = writer(&["book"], "book fill FILE --ply 3 --quick 0 --hash 1", "");
const EXTEND: Writer = writer(&["book"], "book extend FILE --nodes 1 --hash 1", "");
const CHECKPOINT: Writer = writer(&["checkpoint"], "solve --board 6x4 --hash 1 --checkpoint FILE", "11\n");
/// With more threads, the certificate's size would differ from run to run.
const PROVE: Writer = writer(&["certificate"], "prove startpos --board 6x4 --hash 1 --threads 1 --out FILE", "");
const RECORD: Writer = writer(&["record"], "MATCH --resume --out FILE", "");
const PGN: Writer = writer(&["pgn"], "MATCH --pgnout FILE", "");
const LOG: Writer = writer(&["log"], "--log-file FILE", "isready\n");
/// With `-v`, an engine has something to say on standard error.
const ERRORS: Writer =
    writer(&["log", "notes", "settings", "positions", "web page", "manual"], "MATCH --each arg=-vv stderr=FILE", "");
const SAVE: Writer = writer(&["saved game"], "play --side both", "4\n4\nsave --force FILE\n");
const MANUAL: Writer = writer(&["manual"], "man --out .", "");

const FAILURES: Writer = writer(&["failures"], "EXAM --failures FILE", "");
const PAGE: Writer = writer(&["report card"], "EXAM --html FILE", "");
const TRAIN: Writer = writer(&["progress"], "train --seed 1 --theme block --progress FILE", "skip\n");

const WRITERS: [Writer; 15] =
    [BUILD, PACK, FILL, EXTEND, CHECKPOINT, PROVE, RECORD, PGN, LOG, ERRORS, SAVE, MANUAL, FAILURES, PAGE, TRAIN];

impl Writer {
    fn arguments(&self) -> String {
        self.command.replace("MATCH", MATCH).replace("EXAM", EXAM).replace("FILE", FILE)
    }

    fn run(&self, folder: &Folder) -> Finished {
        folder.run(&self.arguments(), self.input.replace("FILE", FILE))
    }

    #[track_caller]
    fn succeeds(&self, folder: &Folder) {
        assert_eq!(self.complaint(self.run(folder)), None, "{}", self.command);
    }

    /// `play` apologises and goes on. All end with status 1.
    fn complaint(&self, finished: Finished) -> Option<String> {
        assert!([0, 1].contains(&finished.code), "{}: {}", self.command, finished.err);
        let apology = finished.out.lines().find(|line| line.starts_with("Sorry")).map(str::to_owned);
        assert!(apology.is_none() || finished.code == 1, "{}", finished.out);
        apology.or((finished.code == 1).then_some(finished.err))
    }

    /// It must name the file and the cause, and leave the whole folder as it was.
    #[track_caller]
    fn is_refused(&self, folder: &Folder, cause: &str) {
        let before = contents(folder);
        let complaint = self.complaint(self.run(folder)).unwrap_or_default();
        assert!(complaint.contains(cause) && complaint.contains(FILE), "{}: {cause}: {complaint}", self.command);
        assert!(contents(folder) == before, "{} changed the folder: {complaint}", self.command);
    }

    /// A folder in which `FILE` is of this writer's kind, and has less than the writer will put there.
    fn folder_with_own_file(&self) -> Folder {
        let folder = Folder::new();
        folder.write(FILE, &existing_files()[self.takes[0]]);
        folder
    }

    fn needs_a_file(&self) -> bool {
        [FILL.command, EXTEND.command].contains(&self.command)
    }
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap_or_default()
}

fn contents(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let names = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), bytes(folder, &name))).collect()
}

/// Runs a command that must fail with `cause`, and leave the whole folder as it was.
#[track_caller]
fn refuses(folder: &Folder, command: &str, input: &str, cause: &str) {
    let before = contents(folder);
    folder.run(&command.replace("MATCH", MATCH), input).fails(1, cause);
    assert!(contents(folder) == before, "{command} changed the folder: {:?}", contents(folder).keys());
}

/// A file of each kind.
fn existing_files() -> &'static BTreeMap<&'static str, Vec<u8>> {
    static FILES: std::sync::LazyLock<BTreeMap<&str, Vec<u8>>> = std::sync::LazyLock::new(|| {
        let folder = Folder::new();
        folder.run("book build --board 4x4 --plies 0 --out book", "").ok();
        folder.run(&format!("{MATCH} --out record --pgnout pgn --log-file log"), "").ok();
        folder.run("prove startpos --board 6x4 --weak --out certificate", "").ok();
        let first_game = folder.read("record").lines().next().unwrap().to_owned() + "\n";
        BTreeMap::from([
            ("book", bytes(&folder, "book")),
            ("journal", b"# fourline book journal 2\n".to_vec()),
            ("checkpoint", include_bytes!("samples/checkpoint-v1.ckpt").to_vec()),
            ("certificate", bytes(&folder, "certificate")),
            ("record", first_game.into_bytes()),
            ("pgn", bytes(&folder, "pgn")),
            ("log", bytes(&folder, "log")),
            ("saved game", include_bytes!("samples/game-v1.json").to_vec()),
            ("progress", include_bytes!("samples/progress-v1.json").to_vec()),
            ("manual", b".TH fourline 1\n".to_vec()),
            ("failures", b"position,answered,right,theme,depth,score,rules\n".to_vec()),
            ("report card", br#"<!DOCTYPE html><html><meta name="generator" content="Fourline exam">"#.to_vec()),
            ("web page", b"<!DOCTYPE html><title>Mine</title>\n".to_vec()),
            ("notes", b"# My notes\n1. buy milk\n".to_vec()),
            ("settings", b"[remote \"origin\"]\n".to_vec()),
            ("positions", b"4453 -2\n".to_vec()),
            ("script", b"#!/bin/sh\necho hello\n".to_vec()),
            ("picture", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec()),
        ])
    });
    &FILES
}

#[test]
fn each_writer_takes_its_own_kind_of_file_and_no_other() {
    for writer in WRITERS {
        for (kind, old) in existing_files() {
            let folder = Folder::new();
            folder.write(FILE, old);
            if writer.takes.contains(kind) {
                writer.succeeds(&folder);
                assert!(bytes(&folder, FILE).len() > old.len() || *kind == "saved game", "{}", writer.command);
                assert!(contents(&folder).keys().all(|name| !name.ends_with(".part")), "{}", writer.command);
            } else {
                writer.is_refused(&folder, "not a");
            }
        }
    }
}

#[test]
fn each_writer_makes_its_file_and_can_run_again() {
    for writer in WRITERS {
        let folder = Folder::new();
        if writer.needs_a_file() {
            writer.is_refused(&folder, "cannot use");
            BUILD.succeeds(&folder);
        }
        writer.succeeds(&folder);
        let first = bytes(&folder, FILE);
        writer.succeeds(&folder);
        assert!(!first.is_empty() && bytes(&folder, FILE).len() >= first.len(), "{}", writer.command);
    }
}

#[test]
fn no_writer_takes_a_folder_or_a_read_only_file() {
    for writer in WRITERS {
        let folder = Folder::new();
        std::fs::create_dir(folder.path(FILE)).unwrap();
        writer.is_refused(&folder, "it is a folder");

        let folder = writer.folder_with_own_file();
        let mut permissions = folder.path(FILE).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(FILE), permissions).unwrap();
        writer.is_refused(&folder, "it is read-only");
    }
}

#[test]
fn no_writer_takes_the_file_of_a_standard_stream_or_of_the_log() {
    // `man` is given a folder, and no file.
    for writer in WRITERS.iter().filter(|writer| writer.command != MANUAL.command) {
        let folder = writer.folder_with_own_file();
        let old = bytes(&folder, FILE);
        // `play` reads its commands from standard input, and apologises on standard output.
        if writer.command != SAVE.command {
            let open = || std::fs::File::options().read(true).append(true).open(folder.path(FILE)).unwrap();
            finish(folder.command(&writer.arguments()).stdin(open()).spawn().unwrap()).fails(1, "also standard input");
            finish(folder.command(&writer.arguments()).stdout(open()).spawn().unwrap())
                .fails(1, "also standard output");
            assert_eq!(bytes(&folder, FILE), old, "{}", writer.command);
        }
        if !writer.takes.contains(&"log") {
            let folder = Folder::new();
            let arguments = format!("{} --log-file ./{FILE}", writer.arguments());
            let complaint = writer.complaint(folder.run(&arguments, writer.input.replace("FILE", FILE)));
            // `save` names its file later, and meets the log's lock.
            let is_save = writer.command == SAVE.command;
            assert!(complaint.unwrap().contains(if is_save { "is writing" } else { "as a log" }), "{arguments}");
            assert!(contents(&folder).is_empty() || is_save, "{arguments}");
        }
    }
}

#[test]
fn an_input_is_no_output_under_any_name() {
    let folder = Folder::new();
    for (name, kind) in [("book", "book"), ("pgn", "pgn"), ("log", "log"), ("checkpoint", "checkpoint")] {
        folder.write(name, &existing_files()[kind]);
        std::fs::hard_link(folder.path(name), folder.path(&format!("{name}-link"))).unwrap();
    }
    folder.write("first", "1\n");
    folder.write("opening", "[Event \"?\"]\n[Variant \"cfour\"]\n\n1. P@d1 *\n");
    std::fs::create_dir(folder.path("bots")).unwrap();
    for command in [
        "solve first checkpoint-link --board 6x4 --checkpoint checkpoint",
        "solve first new --checkpoint ./new",
        "solve first log --log-file log-link",
        "solve first new --log-file bots/../new",
        "solve --board 4x4 --book book --checkpoint book-link",
        "book pack --board 4x4 --plies 1 --out book first book-link",
        "match --engine --engine --openings opening --pgnout ./opening",
        "MATCH --each arg=first stderr=first",
        "MATCH --each dir=bots arg=--config=../first stderr=first",
        "MATCH --each cmd=./first stderr=first",
        "MATCH --each option.BookFile=pgn --pgnout pgn-link",
        "MATCH --out new --pgnout ./new",
        "MATCH --out new --each stderr=new",
        "play --load log --log-file log",
        "report log --log-file log",
        "review log --log-file log",
        "book build --board 4x4 --plies 1 --out new --log-file new.part",
    ] {
        refuses(&folder, command, "", "it is also");
    }
    let appending = std::fs::File::options().append(true).open(folder.path("first")).unwrap();
    finish(folder.command("solve first").stdout(appending).spawn().unwrap()).fails(1, "also standard output");
    assert_eq!(folder.read("first"), "1\n");
}

#[test]
fn a_run_that_fails_leaves_no_new_file() {
    let folder = Folder::new();
    for (command, cause) in [
        ("match --engine cmd=./missing --engine --out a --pgnout b --each stderr=c", "missing"),
        ("MATCH --out a --pgnout missing/b --log-file c", "cannot write missing/b"),
        ("book build --plies 30 --out a --log-file b", "limit"),
        ("book pack --board 4x4 --plies 1 --out a", "no score"),
    ] {
        refuses(&folder, command, "", cause);
    }
}

fn start(folder: &Folder, command: &str, is_ready: impl Fn() -> bool) -> Running {
    Running::start(folder, &command.replace("MATCH", MATCH).replace("FILE", FILE), is_ready)
}

#[test]
fn a_file_has_one_writer_even_before_it_exists() {
    // Each of these never ends. It has the lock by the time that the file named beside it has something in it.
    for (command, sign) in [
        ("book build --board 9x7 --plies 0 --threads 1 --hash 1 --out FILE", "fourline.1.part"),
        ("solve --hash 1 --checkpoint FILE", FILE),
        ("MATCH --games 100000000 --out FILE", FILE),
        ("MATCH --games 100000000 --pgnout FILE", FILE),
    ] {
        let folder = Folder::new();
        let _first = start(&folder, command, || !bytes(&folder, sign).is_empty());
        for writer in WRITERS.iter().filter(|writer| folder.path(FILE).exists() || !writer.needs_a_file()) {
            let complaint = writer.complaint(writer.run(&folder)).unwrap_or_default();
            assert!(complaint.contains("another program is writing"), "{command}; {}: {complaint}", writer.command);
        }
        assert_eq!(folder.path(FILE).exists(), sign == FILE);
    }
}

#[test]
fn a_book_that_is_being_changed_can_be_read_but_not_written() {
    let folder = BUILD.folder_with_own_file();
    // Until its scores come, `pack` holds the book. It reads only once it has the lock.
    let mut first = start(&folder, PACK.command, || true);
    let more_than_a_pipe_holds = format!("#{}\n", "-".repeat(4000)).repeat(300);
    first.0.stdin.as_ref().unwrap().write_all(more_than_a_pipe_holds.as_bytes()).unwrap();
    for writer in [BUILD, PACK, FILL, EXTEND] {
        writer.is_refused(&folder, "another program is writing");
    }
    assert!(folder.run(&format!("book info {FILE}"), "").ok().contains("plies 0"));
    first.0.stdin.take().unwrap().write_all(SCORES.as_bytes()).unwrap();
    assert!(first.0.wait().unwrap().success());
    FILL.succeeds(&folder);
}

#[test]
fn a_checkpoint_stays_locked_when_it_is_replaced_and_can_be_read() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("done")).unwrap();
    let solve = "solve --board 9x7 --threads 1 --hash 1 --checkpoint done/job";
    let first = start(&folder, solve, || folder.path("done/job").exists());
    let empty = bytes(&folder, "done/job");
    writeln!(first.0.stdin.as_ref().unwrap(), "startpos").unwrap();
    wait_until(|| bytes(&folder, "done/job").len() > empty.len());
    folder.run(solve, "").fails(1, "another program is writing");
    assert!(!folder.run("split --board 9x7 --plies 1 startpos done", "").ok().is_empty());
    drop(first);
    folder.run(solve, "").ok();
}

#[test]
fn logs_are_shared_with_each_other_and_with_nothing_else() {
    let folder = Folder::new();
    let _first = start(&folder, "MATCH --games 100000000 --log-file FILE", || !bytes(&folder, FILE).is_empty());
    LOG.succeeds(&folder);
    ERRORS.succeeds(&folder);
    folder.run(&format!("{MATCH} --each arg=--log-file arg={FILE} stderr={FILE} --log-file {FILE}"), "").ok();
    for writer in [BUILD, CHECKPOINT, RECORD, PGN, SAVE] {
        assert!(writer.complaint(writer.run(&folder)).unwrap().contains("another program is writing"));
    }

    folder.write("catalog.csv", "name,price\n");
    folder.run("--log-file catalog.csv", "isready\n").fails(1, "will not change catalog.csv");
    folder.write("build.log", "begun by a script\n");
    folder.run("--log-file build.log", "isready\n").ok();
    assert!(
        folder.read("build.log").starts_with("begun by a script\n") && folder.read("build.log").contains("readyok")
    );
}

#[test]
fn a_book_keeps_all_that_it_had() {
    let folder = Folder::new();
    let build = |plies: u32| format!("book build --board 5x4 --plies {plies} --out b.book");
    folder.run(&build(3), "").ok();
    assert!(folder.run("book fill b.book --ply 6 --quick 2", "").ok().contains("deeper positions 1500\n"));
    let filled = bytes(&folder, "b.book");
    let scores = folder.run("solve --board 5x4", folder.run("book positions --board 5x4 --plies 2", "").ok()).ok();
    for command in [&build(3), &build(1), "book pack --board 5x4 --plies 2 --out b.book"] {
        folder.run(command, &scores).ok();
        assert_eq!(bytes(&folder, "b.book"), filled, "{command}");
    }
    assert!(folder.run(&build(4), "").ok().contains("plies 4\ndeeper positions 1500\n"));
    folder.run("book verify b.book --all", "").ok();

    refuses(&folder, "book build --board 4x4 --plies 3 --out b.book", "", "for the 5x4 board, not 4x4");
    refuses(&folder, &format!("{} --connect 3", build(3)), "", "for the 5x4 board, not 5x4c3");
    for (index, cause) in [(12, "format version"), (40, "checksum")] {
        let mut changed = filled.clone();
        changed[index] ^= 4;
        folder.write("b.book", changed);
        refuses(&folder, &build(3), "", cause);
    }
}

#[test]
fn a_book_with_conflicting_scores_is_not_replaced() {
    let folder = Folder::new();
    // A journal's scores are trusted, so this makes a book that is wrong.
    folder.write("b.book.part", "4/4/4/r3 y 1\n");
    folder.run("book build --board 4x4 --plies 1 --out b.book", "").ok();
    refuses(&folder, "book pack --board 4x4 --plies 1 --out b.book", SCORES, "conflict: 1 and 0");
}

#[test]
fn a_journal_is_kept_while_it_has_scores_that_the_book_lacks() {
    let folder = Folder::new();
    folder.write("b.book.part", "4/4/y3/r3 r 0\n");
    assert!(folder.run("book build --board 4x4 --plies 1 --out b.book", "").err.contains("b.book.part is kept"));
    folder.run("book build --board 4x4 --plies 2 --out b.book", "").ok();
    assert_eq!(contents(&folder).keys().collect::<Vec<_>>(), ["b.book"]);
}

/// The bounds of each key in a checkpoint, which must have no key twice.
fn entries(checkpoint: &[u8]) -> BTreeMap<&[u8], [i8; 2]> {
    let chunks = checkpoint[29..].chunks(19);
    let entries: BTreeMap<_, _> =
        chunks.clone().map(|entry| (&entry[..16], [entry[16] as i8, entry[17] as i8])).collect();
    assert_eq!(entries.len(), chunks.len());
    entries
}

#[test]
fn a_checkpoint_keeps_its_entries_whatever_the_size_of_the_table() {
    let folder = Folder::new();
    let solve = "solve --no-book --threads 1 --checkpoint c.ck";
    let positions = folder.run("book positions --plies 5", "").ok();
    // Scores from the book are entries that cost no time.
    folder.run("solve --checkpoint c.ck", positions + &folder.run("book positions --plies 6", "").ok()).ok();
    let old = bytes(&folder, "c.ck");
    let room_in_one_megabyte = (1 << 20) / 8 / 64 * 3;
    assert!(entries(&old).len() > room_in_one_megabyte);

    assert_eq!(folder.run(&format!("{solve} --hash 1"), "65265736\n").ok(), "65265736 2\n");
    let new = bytes(&folder, "c.ck");
    let new_entries = entries(&new);
    assert!(entries(&old).iter().all(|(key, bounds)| new_entries.get(key) == Some(bounds)));
    assert!(folder.run(&format!("{solve} --stats"), "65265736\n").err.contains(" nodes 0 "));
}

#[test]
fn a_checkpoint_that_would_keep_nothing_is_refused_at_once() {
    let folder = Folder::new();
    folder.run("solve --weak --checkpoint c", "6/6/6/6 r\n").fails(1, "--board 6x4");
    folder.run("solve --weak --checkpoint c --board 6x4", "6/6/6/6 r\n").ok();
}

#[test]
fn a_position_on_another_board_does_not_end_the_checkpoint() {
    for books in ["", "--no-book"] {
        let folder = Folder::new();
        let solve = format!("solve {books} --threads 1 --stats --checkpoint c.ck");
        let [before, after] = ["2362315266771\n", "2362315266776\n"];
        let first = folder.run(&solve, format!("{before}5/5/5/5 r\n{after}"));
        assert!(!first.err.contains(" nodes 0 ") && first.ok().contains("5/5/5/5 r 0\n"));
        for position in [before, after] {
            assert!(!Folder::new().run(&solve, position).err.contains(" nodes 0 "));
            assert!(folder.run(&solve, position).err.contains(" nodes 0 "), "{books} {position}");
        }
    }
}

#[test]
fn a_program_that_uses_the_library_keeps_its_checkpoint_through_a_change_of_books() {
    let folder = Folder::new();
    let path = folder.path("c.ck");
    let positions = ["2362315266771", "2362315266776"].map(|moves| moves.parse::<fourline::Position>().unwrap());
    let size = positions[0].size();
    let mut analyzer = fourline::Analyzer::new(8).unwrap();
    analyzer.set_checkpoint(&path, size).unwrap();
    analyzer.score(positions[0]);
    analyzer.set_book(None);
    analyzer.score(positions[1]);
    let mut second = fourline::Analyzer::new(8).unwrap();
    assert!(second.set_checkpoint(&path, size).unwrap_err().to_string().contains("another program"));

    // Neither its own lock nor having read the file stands in its way.
    fourline::Split::new(&positions[0], 1).unwrap().merge(&path).unwrap();
    analyzer.set_checkpoint(&path, size).unwrap();
    analyzer.clear();
    second.set_checkpoint(&path, size).unwrap();
    assert_eq!(positions.map(|position| second.score(position)), positions.map(|position| analyzer.score(position)));
    assert_eq!(second.nodes(), 0);
}

#[test]
fn save_replaces_nothing_but_one_saved_game() {
    let game = r#"{"version":1,"moves":[1,2],"side":"both","level":4,"strategy":"best"}"#;
    for (old, cause) in [
        (format!("{game}\n{game}\n"), "more in it than one saved game"),
        (format!("{game} # my best\n"), "more in it than one saved game"),
        (format!("# my best\n{game}\n"), "something before one"),
        (format!("[{game}]"), "not a saved game"),
        (game.replace("\"level\"", "\"note\""), "\"note\" would be lost"),
        (game.replace(":1,", ":3,"), "format version 3"),
        (game.replace("[1,2]", "[1,9]"), "damaged"),
    ] {
        let folder = Folder::new();
        folder.write(FILE, old);
        SAVE.is_refused(&folder, cause);
    }
}

#[test]
fn save_tells_of_a_game_that_it_replaces_and_keeps_it_in_the_history() {
    let folder = Folder::new();
    let play = |flags: &str, commands: &str| folder.run(&format!("play --side both {flags}"), commands).ok();
    play("", "1\n2\nsave game\n");
    assert!(play("123", "save game\n").contains("Saved to game.\n"));
    assert!(play("--load game", "new\n7\nsave game\nnew\n6\n5\nsave game\n").matches("Saved to game.\n").count() == 2);
    let before = folder.read("game");
    let refused = folder.run("play --side both 44", "save game\n");
    assert!(refused.code == 1 && refused.out.contains("--force") && folder.read("game") == before);
    let screen = play("44 --force", "save game\nhistory\n");
    assert!(screen.contains("It replaced the game 65,") && screen.contains("position MOVES:\n  65\n"), "{screen}");
}

#[test]
fn a_resumed_match_names_each_setting_that_differs() {
    let folder = Folder::new();
    let command = "match --engine name=a --engine name=b --each depth=1 --resume";
    folder.run(&format!("{command} --out plain"), "").ok();
    folder.run(&format!("{command} --out five --connect 5 --seed 1"), "").ok();
    for (flags, changes) in [
        ("--out plain --connect 5", "changed: connect was not set, and is now 5\n"),
        ("--out five --seed 2", "changed: connect was 5, and is now not set; seed was 1, and is now 2\n"),
        ("--out plain --games 4 --shard 1/2", "changed: it is shard 1/1\n"),
        ("--out plain --each timemargin=1", "changed: engines 1 timemargin was not set, and is now 1; engines 2"),
    ] {
        refuses(&folder, &format!("{command} {flags} --pgnout new.pgn"), "", changes);
    }
}

#[cfg(unix)]
mod unix {
    use std::io::Read;
    use std::os::fd::OwnedFd;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::net::UnixStream;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn each_writer_follows_a_link_and_keeps_the_permissions() {
        for writer in WRITERS {
            let folder = Folder::new();
            std::fs::create_dir(folder.path("store")).unwrap();
            symlink("store/link", folder.path(FILE)).unwrap();
            symlink("real", folder.path("store/link")).unwrap();
            if !writer.needs_a_file() {
                writer.succeeds(&folder);
                assert!(!bytes(&folder, "store/real").is_empty(), "{}", writer.command);
            }
            let old = &existing_files()[writer.takes[0]];
            folder.write("store/real", old);
            std::fs::set_permissions(folder.path("store/real"), PermissionsExt::from_mode(0o640)).unwrap();
            writer.succeeds(&folder);
            assert!(folder.path(FILE).is_symlink() && bytes(&folder, "store/real") != *old, "{}", writer.command);
            assert_eq!(folder.path("store/real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        }
    }

    #[test]
    fn a_link_hides_no_input_and_a_circle_of_links_is_refused() {
        let folder = Folder::new();
        symlink("new", folder.path("link")).unwrap();
        refuses(&folder, "solve new --checkpoint link", "", "it is also an input");
        refuses(&folder, "MATCH --out link --pgnout new", "", "it is also written");
        symlink(FILE, folder.path(FILE)).unwrap();
        WRITERS.iter().for_each(|writer| writer.is_refused(&folder, "symbolic links"));
    }

    /// Runs a writer that may make no file longer than `blocks` of 512 bytes.
    fn run_with_room_for(blocks: u32, writer: &Writer, folder: &Folder) -> Option<String> {
        let script = format!("ulimit -f {blocks}; printf %s \"$0\" | \"$@\"");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, &writer.input.replace("FILE", FILE), common::PROGRAM]);
        shell.args(writer.arguments().split(' ')).current_dir(folder.path(""));
        writer.complaint(finish(shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_whole_and_no_new_one() {
        for writer in WRITERS {
            let folders = [writer.folder_with_own_file(), Folder::new()];
            for folder in &folders[..if writer.needs_a_file() { 1 } else { 2 }] {
                let before = contents(folder);
                let complaint = run_with_room_for(0, &writer, folder).unwrap_or_default();
                assert!(complaint.contains("too large"), "{}: {complaint}", writer.command);
                assert!(contents(folder) == before, "{}: {:?}", writer.command, contents(folder).keys());
            }
        }
    }

    #[test]
    fn a_disk_that_fills_tears_no_entry() {
        for (command, ending) in [
            ("MATCH --games 50 --out FILE", "}\n"),
            ("MATCH --games 50 --pgnout FILE", "\n\n"),
            ("MATCH --games 50 --log-file FILE", "\n"),
        ] {
            let folder = Folder::new();
            assert!(run_with_room_for(7, &writer(&[], command, ""), &folder).unwrap().contains("too large"));
            assert!(folder.read(FILE).ends_with(ending), "{command}: {}", folder.read(FILE));
        }
    }

    #[test]
    fn devices_and_pipes_take_logs_and_games() {
        let folder = Folder::new();
        let run = |flags: &str| folder.run(&format!("{MATCH} {flags}"), "");
        run("--out /dev/null --pgnout /dev/null --log-file /dev/null --each stderr=/dev/null").ok();
        let piped = run("--out /dev/stdout --pgnout /dev/stdout --log-file /dev/stderr --each stderr=/dev/stderr");
        assert!(piped.err.contains("bestmove") && piped.out.contains("[Event ") && piped.out.contains("\"p1\""));

        // A resumed match gives a pipe all of its games.
        run("--out games").ok();
        assert_eq!(run("--out games --resume --pgnout /dev/stdout").ok().matches("[Event ").count(), 2);

        let file = std::fs::File::options().append(true).create(true).open(folder.path("all")).unwrap();
        let mut command = folder.command(&format!("{MATCH} --pgnout /dev/stdout --log-file /dev/stderr"));
        finish(command.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap()).ok();
        assert!(folder.read("all").contains("[Event ") && folder.read("all").contains("bestmove"));
        refuses(&folder, "solve --checkpoint /dev/null", "", "a device or a pipe");
    }

    #[test]
    fn a_socket_takes_games_and_a_closed_pipe_ends_the_match() {
        let folder = Folder::new();
        let (ours, theirs) = UnixStream::pair().unwrap();
        let child = folder.command(&format!("{MATCH} --out /dev/stdout")).stdout(OwnedFd::from(theirs)).spawn();
        finish(child.unwrap()).ok();
        assert!(std::io::read_to_string(ours).unwrap().contains("\"p1\""));

        let mut endless = folder.command(&format!("{MATCH} --games 100000000 --pgnout /dev/stdout")).spawn().unwrap();
        endless.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        assert_eq!(finish(endless).err.matches("error").count(), 0);
    }
}
