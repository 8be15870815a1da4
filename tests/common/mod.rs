//! Runs the real program, to its end or as a live engine.

#![allow(dead_code, reason = "each test file uses its own part")]

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_fourline");
/// Only a hang reaches this: no test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Finished {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Finished {
    /// The output of a run that succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) -> String {
        assert!(self.code == code && self.err.contains(cause), "{}: {}{}", self.code, self.out, self.err);
        self.out
    }
}

/// A folder of its own for one test, in which the program runs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Arguments are split at spaces; `~` is a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split(' ').filter(|word| !word.is_empty()).map(|word| word.replace('~', " ")));
        command.current_dir(self.0.path()).env("FOURLINE", PROGRAM).env_remove("RUST_LOG");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let input = input.as_ref().to_vec();
        std::thread::spawn(move || stdin.write_all(&input));
        finish(child)
    }

    /// The folder of a run that was killed once `has_begun` held. A run that ends before the kill is made again, so
    /// that no test depends on which of two processes is quicker.
    #[track_caller]
    pub fn after_a_kill(arguments: &str, has_begun: impl Fn(&Folder) -> bool) -> Folder {
        for _ in 0..20 {
            let folder = Folder::new();
            let mut child = folder.command(arguments).spawn().unwrap();
            wait_until(|| has_begun(&folder) || child.try_wait().unwrap().is_some());
            child.kill().unwrap();
            let ended = finish(child);
            if has_begun(&folder) && ended.code != 0 {
                return folder;
            }
        }
        panic!("{arguments} always ended before it could be killed");
    }

    /// Copies a file from `tests/`.
    pub fn copy(&self, source: &str, name: &str) {
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(source), self.path(name)).unwrap();
    }
}

/// Runs shell commands with `fourline` on the path and the scripts in `$SCRIPTS`.
pub fn shell(folder: &Folder, script: &str) -> Finished {
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command.args(["-euo", "pipefail", "-c", script]).current_dir(folder.path("")).env("PATH", path);
    command
        .env("SCRIPTS", concat!(env!("CARGO_MANIFEST_DIR"), "/scripts"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    finish(command.spawn().unwrap())
}

/// The contents of a page's fenced blocks of one kind, such as `sh`.
pub fn blocks<'a>(kind: &'a str, page: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

/// Whether `output` is as the manual shows it. `*` stands for one word, and `...` for the rest of a line, or alone for any lines.
pub fn output_matches(expected: &[&str], output: &[&str]) -> bool {
    let line_matches = |pattern: &str, line: &str| {
        let pattern: Vec<_> = pattern.split_whitespace().collect();
        let words: Vec<_> = line.split_whitespace().collect();
        let fixed = pattern.strip_suffix(&["..."]);
        fixed.map_or(pattern.len() == words.len(), |fixed| fixed.len() <= words.len())
            && fixed.unwrap_or(&pattern).iter().zip(&words).all(|(pattern, word)| *pattern == "*" || pattern == word)
    };
    match (expected, output) {
        (["...", rest @ ..], _) => (0..=output.len()).any(|skipped| output_matches(rest, &output[skipped..])),
        ([pattern, patterns @ ..], [line, lines @ ..]) => {
            line_matches(pattern, line) && output_matches(patterns, lines)
        }
        _ => expected.is_empty() && output.is_empty(),
    }
}

pub fn mock_program() -> String {
    let path =
        Path::new(PROGRAM).with_file_name("examples").join(format!("mock_engine{}", std::env::consts::EXE_SUFFIX));
    assert!(path.exists(), "the mock engine is missing: run `cargo test` or `cargo build --examples`");
    path.to_str().unwrap().replace(' ', "~")
}

pub fn finish(child: Child) -> Finished {
    let (sender, ended) = channel();
    std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    let output = ended.recv_timeout(5 * PATIENCE).expect("the program hung");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Finished {
    Folder::new().run(arguments, input)
}

/// The engine's replies to lines separated by `;`, without the search's `info` lines.
pub fn replies(commands: &str) -> Vec<String> {
    let output = run("", commands.replace(';', "\n") + "\n").ok();
    output.lines().filter(|line| !line.starts_with("info depth")).map(str::to_owned).collect()
}

/// The count in the totals that `--stats` prints last. Lines of progress may come before them.
pub fn nodes(stats: &str) -> u64 {
    stats.rsplit(" nodes ").next().unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A program that keeps its files until it is dropped, and is then killed, even if its test has failed.
pub struct Running(pub Child);

impl Running {
    #[track_caller]
    pub fn start(folder: &Folder, arguments: &str, is_ready: impl Fn() -> bool) -> Running {
        let running = Running(folder.command(arguments).spawn().unwrap());
        wait_until(is_ready);
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Live {
    pub child: Child,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(arguments: &str) -> Live {
        let mut child = Command::new(PROGRAM)
            .args(arguments.split_whitespace())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Live { child, lines }
    }

    /// Sends lines separated by `;`.
    pub fn send(&mut self, commands: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", commands.replace(';', "\n")).unwrap();
    }

    /// Sends `commands`, and gives the lines up to the first that contains `text`.
    #[track_caller]
    pub fn until(&mut self, commands: &str, text: &str) -> Vec<String> {
        self.send(commands);
        let mut lines: Vec<String> = Vec::new();
        while lines.last().is_none_or(|line| !line.contains(text)) {
            lines.push(self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {text} after {lines:?}")));
        }
        lines
    }

    /// Sends `commands`, and gives what follows the word `reply`. There must be no error on the way.
    #[track_caller]
    pub fn ask(&mut self, commands: &str, reply: &str) -> String {
        let lines = self.until(commands, reply);
        assert!(!lines.iter().any(|line| line.contains("error")), "{commands}: {lines:?}");
        lines.last().unwrap().strip_prefix(reply).unwrap().trim().to_owned()
    }

    /// The most that an engine may take besides its tables. Call it before any work: other processors are tested under
    /// an emulator, whose own memory is counted too.
    #[cfg(target_os = "linux")]
    pub fn allowed_megabytes(&mut self) -> u64 {
        self.ask("query p1turn", "response");
        if cfg!(target_arch = "x86_64") { 5 } else { self.peak_megabytes() + 10 }
    }

    /// Without the pages of the program's own file, which takes far more in a test build.
    #[cfg(target_os = "linux")]
    pub fn peak_megabytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kilobytes = |name| status.split(name).nth(1).unwrap().split_whitespace().next().unwrap().parse::<u64>();
        (kilobytes("VmHWM:").unwrap() - kilobytes("RssFile:").unwrap()) / 1024
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
