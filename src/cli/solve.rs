//! `fourline solve`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fourline_files::note_input;
use fourline_formats::{Entry, ReadOptions, Reader, Scores, TextFile};
use indicatif::ProgressBar;

use super::checkpoints::CheckpointArguments;
use super::common::{Format, ReadArguments, SolverArguments, Verdict, progress_bar, question_of, usage_error};
use super::progress_log::ProgressArguments;
use super::solve_output::{Pending, Printer, Style};
use super::solve_status::{SolveWatcher, note_stats};
use crate::{Analyzer, Book, Bounds, Budget, Game, Rules, State, StopToken};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files of positions: lines, tables, JSON or PGN [default: standard input]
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

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let start = Instant::now();
    let log = arguments.progress.start()?;
    let format = arguments.format.unwrap_or(if arguments.keep { Format::Csv } else { Format::Text });
    if arguments.keep && format == Format::Text {
        usage_error("--keep needs --format csv or --format json");
    }
    let files = if arguments.files.is_empty() { &[PathBuf::from("-")][..] } else { &arguments.files };
    // The checkpoint and the log are written to before the last of these is opened.
    files.iter().try_for_each(|path| note_input(path))?;
    let mut analyzer = arguments.solver.analyzer()?;
    analyzer.set_uses_books(!arguments.no_book);
    if let Some(path) = &arguments.book {
        let book = Book::open_for(path, rules.board());
        analyzer.set_book(Some(book.with_context(|| format!("cannot use {}", path.display()))?));
    }
    // Tic-tac-toe takes no search, so it has nothing to keep.
    if let Some(size) = rules.size() {
        arguments.checkpoints.open(&mut analyzer, size)?;
    }
    let scores = if arguments.columns { Scores::OfMoves } else { Scores::Own };
    let scores = if arguments.check { scores } else { Scores::None };
    let options =
        ReadOptions { scores, keeps_fields: arguments.keep, is_prompt: true, ..arguments.reading.options(rules) };

    let is_typed = arguments.files.is_empty() && std::io::stdin().is_terminal();
    let is_shown = std::io::stderr().is_terminal() && !is_typed;
    let count_all = || files.iter().map(|path| count_lines(path)).sum::<Option<u64>>();
    let progress = if is_shown { progress_bar(count_all(), "positions") } else { ProgressBar::hidden() };
    let style = Style { format, is_weak: arguments.weak, has_moves: arguments.columns, options: options.clone() };
    let mut printer = Printer::new(style, progress)?;
    let mut watcher = SolveWatcher::new(log, question_of(arguments.weak), count_all);
    let solved = files.iter().try_for_each(|path| match Reader::open(path, options.clone()) {
        Ok(reader) => solve_file(&mut analyzer, reader, &mut printer, &mut watcher, is_typed),
        Err(error) => {
            printer.complain(format_args!("{error:#}"));
            Ok(())
        }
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

/// `None` for what can be read only once.
fn count_lines(path: &Path) -> Option<u64> {
    let mut file = path.is_file().then(|| TextFile::open(path).ok())??;
    Some(std::iter::from_fn(|| file.next_content().ok().flatten()).count() as u64)
}

fn solve_file(
    analyzer: &mut Analyzer,
    mut reader: Reader,
    printer: &mut Printer,
    watcher: &mut SolveWatcher,
    is_typed: bool,
) -> Result<()> {
    printer.file_name = reader.file_name().to_owned();
    loop {
        let batch = match reader.next_batch() {
            Ok(batch) if batch.is_empty() => return Ok(()),
            Ok(batch) => batch,
            Err(error) => {
                printer.complain(format_args!("{error:#}"));
                return Ok(());
            }
        };
        if is_typed {
            // The bar shows only during a solve, and never over the typing.
            printer.progress = progress_bar(None, "positions");
        }
        solve_group(analyzer, &batch, printer, watcher)?;
        if is_typed {
            printer.progress.finish_and_clear();
        }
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
        watcher.watch(progress);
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
