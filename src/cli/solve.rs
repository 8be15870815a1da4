//! `fourline solve`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::json;

use super::common::{Format, SolverArguments, Verdict, csv_row, note, print, progress_bar, proved_number, question_of};
use super::solve_status::show_status;
use crate::formats::{PositionLine, PositionReader, ReadOptions, TextFile, csv_text, one_line};
use crate::rules::Numbering;
use crate::{Analyzer, Book, Bounds, Budget, Rules, State, StopToken};

/// Lines are solved in groups of up to this many, so that threads can share them and memory stays bounded.
const GROUP_LINES: usize = 2048;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files with one position a line [default: standard input]
    files: Vec<PathBuf>,
    /// Give only the result: -1, 0 or 1
    #[arg(short, long)]
    weak: bool,
    /// Score each move, with - where it cannot be played
    #[arg(short = 'a', long)]
    columns: bool,
    /// Compare with the score that follows each position, and fail if any differs
    #[arg(long)]
    check: bool,
    /// Search every position
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    /// Look positions up in this book first
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Keep the costly results in this file, and go on from those that it has
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Columns count from 0
    #[arg(long)]
    zero_based: bool,
    /// JSON is one object a line
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Print positions, nodes and time on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    solver: SolverArguments,
}

/// Writes the results, in input order.
struct Printer<'a> {
    arguments: &'a Arguments,
    move_count: usize,
    progress: ProgressBar,
    /// Then the bar shows only during a solve, and never over the typing.
    is_typed: bool,
    lines: u64,
    has_failed: bool,
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let start = Instant::now();
    let mut analyzer = arguments.solver.analyzer()?;
    analyzer.set_uses_books(!arguments.no_book);
    if let Some(path) = &arguments.book {
        let book = Book::open_for(path, rules.board());
        analyzer.set_book(Some(book.with_context(|| format!("cannot use {}", path.display()))?));
    }
    // Tic-tac-toe takes no search, so it has nothing to keep.
    if let Some((path, size)) = arguments.checkpoint.as_ref().zip(rules.size()) {
        analyzer.set_checkpoint(path, size).with_context(|| format!("cannot use {}", path.display()))?;
    }
    let numbering = if arguments.zero_based { Numbering::FromZero } else { Numbering::FromOne };
    let options = ReadOptions { rules, numbering, has_scores: arguments.check };
    let files = if arguments.files.is_empty() { &[PathBuf::from("-")][..] } else { &arguments.files };

    let is_typed = arguments.files.is_empty() && std::io::stdin().is_terminal();
    let is_shown = std::io::stderr().is_terminal() && !is_typed;
    let progress = if is_shown {
        progress_bar(files.iter().map(|path| count_lines(path)).sum(), "positions")
    } else {
        ProgressBar::hidden()
    };
    let mut printer = Printer {
        arguments: &arguments,
        move_count: rules.move_count(),
        progress,
        is_typed,
        lines: 0,
        has_failed: false,
    };
    printer.header(numbering)?;
    for path in files {
        match TextFile::open(path) {
            Ok(file) => solve_file(&mut analyzer, PositionReader::new(file, options), &mut printer)?,
            Err(error) => printer.complain(&format!("{error:#}")),
        }
    }
    printer.progress.finish_and_clear();
    analyzer.save_checkpoint().context("cannot write the checkpoint")?;
    if arguments.stats {
        let (positions, nodes, seconds) = (printer.lines, analyzer.nodes(), start.elapsed().as_secs_f64());
        note(format_args!(
            "positions {positions} nodes {nodes} seconds {seconds:.3} nps {:.0}",
            nodes as f64 / seconds
        ));
    }
    Ok(Verdict::failed_if(printer.has_failed))
}

/// `None` for what can be read only once.
fn count_lines(path: &Path) -> Option<u64> {
    let mut file = path.is_file().then(|| TextFile::open(path).ok())??;
    Some(std::iter::from_fn(|| file.next_content().ok().flatten()).count() as u64)
}

fn solve_file(analyzer: &mut Analyzer, mut reader: PositionReader, printer: &mut Printer) -> Result<()> {
    let mut group = Vec::new();
    loop {
        let line = reader.read_line().unwrap_or_else(|error| {
            printer.complain(&format!("{error:#}"));
            None
        });
        let is_end = line.is_none();
        group.extend(line.flatten().map(|line| (line, printer.arguments.check.then(|| reader.file.place()))));
        // Whoever sends one line and waits must get its answer.
        if is_end || group.len() == GROUP_LINES || !reader.file.is_ready() {
            solve_group(analyzer, &std::mem::take(&mut group), printer)?;
        }
        if is_end {
            return Ok(());
        }
    }
}

/// Each line comes with its place in the file, if its score is to be checked.
fn solve_group(analyzer: &mut Analyzer, group: &[(PositionLine, Option<String>)], printer: &mut Printer) -> Result<()> {
    let Arguments { weak, columns, .. } = *printer.arguments;
    let states: Vec<&State> = group.iter().filter_map(|(line, _)| Some(line.parsed.as_ref().ok()?.0.state())).collect();
    if printer.is_typed {
        printer.progress = progress_bar(None, "positions");
    }
    let (question, bar, is_typed, nodes_before) =
        (question_of(weak), printer.progress.clone(), printer.is_typed, analyzer.nodes());
    let (stop, mut waiting, mut outcome) = (StopToken::default(), group.iter().peekable(), Ok(()));
    // Prints the line that was solved, if one was, and then the bad lines up to the next good one.
    let mut advance = |mut solved: Option<(Bounds, &[Option<Bounds>])>| {
        while outcome.is_ok()
            && let Some((line, place)) = waiting.next_if(|(line, _)| solved.is_some() || line.parsed.is_err())
        {
            outcome = printer.line(line, place.as_deref(), solved.take()).inspect_err(|_| stop.stop());
        }
    };
    advance(None);
    let mut analysis = analyzer.within(&Budget::default().stop_token(&stop));
    if !bar.is_hidden() {
        analysis = analysis.watch(show_status(bar.clone(), question, nodes_before));
    }
    if columns {
        analysis.batch_moves(&states, question, |_, bounds, moves| advance(Some((bounds, moves))));
    } else {
        analysis.batch(&states, question, |_, bounds| advance(Some((bounds, &[Some(bounds)]))));
    }
    if is_typed {
        bar.finish_and_clear();
    }
    outcome
}

impl Printer<'_> {
    fn header(&self, numbering: Numbering) -> Result<()> {
        if self.arguments.format == Format::Csv {
            let columns = (0..self.move_count).map(|choice| format!("move{}", choice + numbering as usize));
            print(format_args!(
                "position,{}",
                if self.arguments.columns { columns.collect::<Vec<_>>().join(",") } else { "score".to_owned() }
            ))?;
        }
        Ok(())
    }

    fn complain(&mut self, message: &str) {
        self.has_failed = true;
        self.progress.suspend(|| note(format_args!("error: {message}")));
    }

    /// A good line comes with the position's own bounds, and those to print: its own again, or those of its moves.
    fn line(
        &mut self,
        line: &PositionLine,
        place: Option<&str>,
        solved: Option<(Bounds, &[Option<Bounds>])>,
    ) -> Result<()> {
        let number = |bounds| proved_number(bounds, self.arguments.weak).context("the search ended without an answer");
        let (score, values) = match solved {
            Some((own, shown)) => {
                (number(own)?, shown.iter().map(|bounds| bounds.map(number).transpose()).collect::<Result<_>>()?)
            }
            None => (0, Vec::new()),
        };
        let result = line.parsed.as_ref().map(|(_, expected)| {
            let expected = expected.map(|expected| if self.arguments.weak { expected.signum() } else { expected });
            if let Some((expected, place)) = expected.filter(|&expected| expected != score).zip(place) {
                self.complain(&format!("{place}: the file says {expected}, but the score is {score}"));
            }
            (score, values)
        });
        if let Err(message) = result {
            self.complain(message);
        }
        let cells = |unplayable: &str| match &result {
            Ok((_, values)) => {
                values.iter().map(|value| value.map_or(unplayable.to_owned(), |value| value.to_string())).collect()
            }
            Err(_) => vec!["error".to_owned()],
        };
        let text = match (self.arguments.format, &result) {
            (Format::Text, _) => format!("{} {}", one_line(&line.text), cells("-").join(" ")),
            (Format::Csv, _) => {
                let mut row = [vec![csv_text(&line.text)], cells("")].concat();
                row.resize(row.len().max(if self.arguments.columns { 1 + self.move_count } else { 0 }), String::new());
                csv_row(row)?
            }
            (Format::Json, Ok((score, values))) if self.arguments.columns => {
                json!({"position": line.text, "score": score, "scores": values}).to_string()
            }
            (Format::Json, Ok((score, _))) => json!({"position": line.text, "score": score}).to_string(),
            (Format::Json, Err(message)) => json!({"position": line.text, "error": message}).to_string(),
        };
        self.lines += 1;
        self.progress.inc(1);
        Ok(if !self.progress.is_hidden() && std::io::stdout().is_terminal() {
            self.progress.suspend(|| print(text))
        } else {
            print(text)
        }?)
    }
}
