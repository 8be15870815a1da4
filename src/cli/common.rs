//! What several subcommands share.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use fourline_core::text::CellOrder;
use fourline_core::{DEFAULT_MEGABYTES, MAX_MEGABYTES};
use fourline_formats::{FieldChoice, ReadFlags, ReadOptions};
use fourline_referee::Sprt;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::{Analyzer, BoardSize, First, Progress, Question, Rules, StopToken};

/// A wait shorter than this needs no sign of life.
const UNNOTICED: Duration = Duration::from_millis(1200);

/// How a command ended that has already said what was wrong, if anything was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Passed,
    Failed,
}

impl Verdict {
    pub fn failed_if(has_failed: bool) -> Verdict {
        if has_failed { Verdict::Failed } else { Verdict::Passed }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Csv,
    Json,
}

/// A line of results. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print(line: impl Display) -> io::Result<()> {
    io::stdout().write_all(format!("{line}\n").as_bytes())
}

/// A line on standard error.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A mistake in the arguments, for which the exit status is 2, as it is for those that clap finds.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct UsageError(String);

impl UsageError {
    pub fn new(message: impl Display) -> UsageError {
        UsageError(message.to_string())
    }
}

/// The test that the words of `--sprt` describe, if there are any.
pub(super) fn sprt_of(words: &[String]) -> Result<Option<Sprt>, UsageError> {
    (!words.is_empty()).then(|| Sprt::parse(words).map_err(UsageError::new)).transpose()
}

/// A file that takes long to write, and the draft beside it.
pub(super) fn with_draft(path: &Path) -> [PathBuf; 2] {
    [path.to_owned(), path.with_added_extension(fourline_files::DRAFT_EXTENSION)]
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..1e7).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds")
}

/// Such as `8-20`, or `12`.
pub(super) fn ply_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last).ok_or("expected a range such as 8-20")
}

pub(super) fn question_of(is_weak: bool) -> Question {
    if is_weak { Question::WDL } else { Question::SCORE }
}

/// A token that Ctrl-C, or a request to terminate, raises. A hang-up is left alone, so that `nohup` works.
pub(super) fn interrupt_on_ctrl_c() -> Result<StopToken> {
    let token = StopToken::default();
    #[cfg(windows)]
    {
        let token = token.clone();
        ctrlc::set_handler(move || token.stop())?;
    }
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, token.flag())?;
    }
    Ok(token)
}

pub(super) fn count_from_one<T: TryFrom<u64> + Clone + Send + Sync>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}

/// A bar on standard error, if that is a terminal. Without a length it is a counter. Its clock runs even while one step
/// takes long.
pub(super) fn progress_bar(length: Option<u64>, unit: &str) -> ProgressBar {
    styled_bar(length, counting_style(length.is_some(), unit))
}

fn counting_style(has_length: bool, unit: &str) -> ProgressStyle {
    style_of(&match has_length {
        true => format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit} in {{elapsed}}{{left}} {{msg}}"),
        false => format!("{{spinner}} {{human_pos}} {unit}, {{elapsed}} {{msg}}"),
    })
}

fn style_of(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    // Before the first step there is no pace to go by.
    style.with_key("left", |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        if state.pos() > 0 {
            let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
        }
    })
}

/// A sign of life for work that has no steps to count.
pub(super) fn spinner() -> ProgressBar {
    styled_bar(None, style_of("{spinner} {elapsed} {msg}"))
}

/// Does `work`, which must print nothing, and shows what it is `doing` if that lasts long enough to notice.
pub(super) fn showing<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (is_working, has_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        // The work matters more than its spinner, so a thread that cannot start is no error.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            if has_ended.recv_timeout(UNNOTICED) == Err(mpsc::RecvTimeoutError::Timeout) {
                let bar = spinner().with_elapsed(UNNOTICED).with_message(doing.to_owned());
                let _ = has_ended.recv();
                bar.finish_and_clear();
            }
        });
        let _is_working = is_working;
        work()
    })
}

fn styled_bar(length: Option<u64>, style: ProgressStyle) -> ProgressBar {
    let bar = length
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

/// A watcher that shows the steps of an analysis in a bar, until it is dropped.
pub(super) fn show_steps(unit: &str) -> impl FnMut(&Progress) + use<> {
    let bar = progress_bar(None, unit);
    let mut style = Some(counting_style(true, unit));
    move |progress| {
        if let Some(style) = style.take_if(|_| progress.total() > 0) {
            bar.set_style(style);
        }
        bar.set_length(progress.total() as u64);
        bar.set_position(progress.done() as u64);
    }
}

#[derive(clap::Args)]
pub(super) struct SolverArguments {
    /// Threads to solve with [default: all cores]
    #[arg(long, value_name = "N", value_parser = count_from_one::<usize>(1 << 16))]
    threads: Option<usize>,
    /// The size of the solver's table
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEGABYTES, value_parser = count_from_one::<usize>(MAX_MEGABYTES as u64))]
    hash: usize,
}

impl SolverArguments {
    pub fn analyzer(&self) -> Result<Analyzer> {
        let mut analyzer = Analyzer::new(self.hash)?;
        analyzer.set_threads(self.threads.unwrap_or(usize::MAX));
        Ok(analyzer)
    }
}

/// How a file writes its positions, where it does not say so itself.
#[derive(clap::Args)]
pub(super) struct ReadArguments {
    /// Columns count from 0
    #[arg(long)]
    zero_based: bool,
    /// The order of a board's cells: in rows from the top or the bottom, in columns, or a plane for each side [default: rows]
    #[arg(long, value_name = "ORDER", value_parser = CellOrder::ALL.map(CellOrder::name))]
    cells: Option<String>,
    /// Which number in a board's cells is the first player's; with mover, 1 is the side to move in every row
    #[arg(long, value_parser = First::ALL.map(First::name))]
    first: Option<String>,
    /// The field that holds the position: its name, a path in JSON such as board.rows, its number from 1, or a run such as 2-43 or 2-
    #[arg(long, value_name = "FIELD")]
    field: Option<FieldChoice>,
    #[arg(from_global)]
    board: Option<BoardSize>,
    #[arg(from_global)]
    connect: Option<usize>,
}

impl ReadArguments {
    pub fn options(&self, rules: Rules) -> ReadOptions {
        let flags = ReadFlags {
            has_board: self.board.is_some(),
            has_connect: self.connect.is_some(),
            zero_based: self.zero_based,
            cells: self.cells.as_deref(),
            first: self.first.as_deref(),
            field: self.field.clone(),
        };
        flags.options(rules)
    }
}
