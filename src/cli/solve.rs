//! `fourline solve`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use fourline_files::FileUses;
use fourline_formats::{Entry, Input, OtherReading, ReadOptions, Scores};
use indicatif::ProgressBar;

use super::checkpoints::CheckpointArguments;
use super::common::{Format, ReadArguments, SolverArguments, UsageError, Verdict, progress_bar, question_of, showing};
use super::progress_log::ProgressArguments;
use super::solve_output::{Pending, Printer, Style};
use super::solve_status::{SolveWatcher, note_stats};
use crate::{Analyzer, Book, Bounds, Budget, Game, Rules, State, StopToken};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files of positions: lines, tables, JSON or PGN [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// Give only the result: -1, 0 or 1
    #[arg(short, long)]
    weak: bool,
    /// Score each move, with - where it cannot be played
    #[arg(short = 'a', long)]
    columns: bool,
    /// Compare with the scores in the file, and fail if any differs
    #[arg(long)]
    check: bool,
    /// Search every position
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    /// Look positions up in this book first
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    checkpoints: CheckpointArguments,
    /// Replace a checkpoint for other rules
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: ReadArguments,
    /// JSON is one object a line [default: text, or csv with --keep]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Also print the input's other fields, and the position's own score
    #[arg(long)]
    keep: bool,
    /// Print positions, nodes and time on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    progress: ProgressArguments,
}

impl Arguments {
    pub fn note_files(&self, uses: &mut FileUses) {
        uses.inputs.extend(self.files.iter().chain(&self.book).cloned());
        self.checkpoints.note_files(uses);
    }
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let start = Instant::now();
    let log = arguments.progress.start()?;
    let format = arguments.format.unwrap_or(if arguments.keep { Format::Csv } else { Format::Text });
    if arguments.keep && format == Format::Text {
        bail!(UsageError::new("--keep needs --format csv or --format json"));
    }
    let scores = if arguments.columns { Scores::OfMoves } else { Scores::Own };
    let scores = if arguments.check { scores } else { Scores::None };
    let options =
        ReadOptions { scores, drops_moves: true, keeps_fields: arguments.keep, ..arguments.reading.options(rules) };
    let counts: Vec<_> = arguments.files.iter().map(|path| check(path, &options)).collect::<Result<_>>()?;
    let total: Option<u64> = counts.into_iter().sum();

    let mut analyzer = arguments.solver.analyzer()?;
    analyzer.set_uses_books(!arguments.no_book);
    if let Some(path) = &arguments.book {
        let book = showing("reading the book", || Book::open_for(path, rules.board()));
        analyzer.set_book(Some(book.with_context(|| format!("cannot use {}", path.display()))?));
    }
    // Tic-tac-toe takes no search, so it has nothing to keep.
    if let Some(size) = rules.size() {
        arguments.checkpoints.open(&mut analyzer, size, arguments.force)?;
    }

    let is_typed = arguments.files == [Path::new("-")] && std::io::stdin().is_terminal();
    let is_shown = std::io::stderr().is_terminal() && !is_typed;
    let progress = if is_shown { progress_bar(total, "positions") } else { ProgressBar::hidden() };
    let style = Style { format, is_weak: arguments.weak, has_moves: arguments.columns, options: options.clone() };
    let mut printer = Printer::new(style, progress)?;
    let mut watcher = SolveWatcher::new(log, question_of(arguments.weak), total);
    let mut kept_rules = arguments.checkpoints.checkpoint.as_ref().map(|_| KeptRules { rules, has_served: false });
    let solved = arguments.files.iter().try_for_each(|path| {
        let read = Input::open(path).map(|input| {
            printer.file_name = input.name().to_owned();
            input.read_batches(&options, |batch| {
                kept_rules.iter_mut().try_for_each(|kept| kept.check(batch))?;
                // The bar shows only during a solve, and never over the typing.
                let bar =
                    is_typed.then(|| progress_bar(None, "positions")).inspect(|bar| printer.progress = bar.clone());
                solve_group(&mut analyzer, batch, &mut printer, &mut watcher)
                    .inspect(|()| bar.iter().for_each(ProgressBar::finish_and_clear))
            })
        });
        match read.unwrap_or_else(|error| Ok(Err(error)))? {
            Err(error) if !error.is::<OtherReading>() => printer.complain(format_args!("{error:#}")),
            outcome => outcome?,
        }
        Ok(())
    });
    let finished = solved.and_then(|()| printer.finish());
    // The results are kept even if they could not be printed.
    arguments.checkpoints.save(&mut analyzer)?;
    let (positions, has_failed) = finished?;
    if arguments.stats {
        note_stats(positions, analyzer.nodes(), start);
    }
    Ok(Verdict::failed_if(has_failed))
}

/// Stops the run before any score if a regular file can be read in another way, and otherwise counts its rows. A named
/// pipe is not even opened yet.
fn check(path: &Path, options: &ReadOptions) -> Result<Option<u64>> {
    let input = (path.is_file() || path == Path::new("-")).then(|| Input::open(path).ok()).flatten();
    input.map_or(Ok(None), |mut input| showing("reading the positions", || input.check(options)))
}

/// The rules that a checkpoint is for. It keeps nothing about any others.
struct KeptRules {
    rules: Rules,
    has_served: bool,
}

impl KeptRules {
    /// Refuses a run whose first position is for other rules, which would then keep nothing.
    fn check(&mut self, batch: &[Entry]) -> Result<()> {
        for rules in batch.iter().flat_map(|entry| &entry.game).map(|game| game.state().rules()) {
            match rules.size().filter(|_| rules != self.rules) {
                Some(size) if !self.has_served => {
                    bail!("the position is for {rules}, and the checkpoint for {}; give --board {size}", self.rules);
                }
                Some(_) => log::warn!("the checkpoint keeps nothing about a position for {rules}"),
                None => self.has_served = true,
            }
        }
        Ok(())
    }
}

fn solve_group(
    analyzer: &mut Analyzer,
    group: &[Entry],
    printer: &mut Printer,
    watcher: &mut SolveWatcher,
) -> Result<()> {
    let question = question_of(printer.style.is_weak);
    watcher.begin(printer.progress.clone(), analyzer.nodes(), printer.entries);
    let has_moves = printer.style.has_moves;
    let states: Vec<&State> = group.iter().flat_map(|entry| &entry.game).map(Game::state).collect();
    let stop = StopToken::default();
    let pending = printer.pending.clone();
    let mut waiting = group.iter().peekable();
    let mut outcome = Ok(());
    // Prints the entry that was solved, if one was, and then the bad ones up to the next good one.
    let mut advance = |mut solved: Option<(Bounds, &[Option<Bounds>])>| {
        while outcome.is_ok()
            && let Some(entry) = waiting.next_if(|entry| solved.is_some() || entry.game.is_err())
        {
            outcome = printer.entry(entry, solved.take()).inspect_err(|_| stop.stop());
        }
    };
    advance(None);
    let mut flushed_at = Duration::ZERO;
    let mut analysis = analyzer.within(&Budget::default().stop_token(&stop)).watch(|progress| {
        // The book answers faster than the clock can be read again.
        if progress.state().is_some() || progress.done() % 64 == 1 {
            watcher.watch(progress);
        }
        if progress.elapsed() >= flushed_at + Pending::PATIENCE {
            flushed_at = progress.elapsed();
            pending.flush().unwrap_or_else(|_| stop.stop());
        }
    });
    if has_moves {
        analysis.batch_moves(&states, question, |_, bounds, moves| advance(Some((bounds, moves))));
    } else {
        analysis.batch(&states, question, |_, bounds| advance(Some((bounds, &[]))));
    }
    // A closed output stops the solver, and is then the cause of any answer that is missing.
    pending.flush()?;
    outcome
}
