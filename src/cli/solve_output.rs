//! What `fourline solve` prints: results under a progress bar, and errors beside them.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use fourline_formats::{Answer, AnswerTable, Entry, ReadOptions, one_line};
use indicatif::ProgressBar;

use super::common::{Format, note, print};
use crate::Bounds;

/// After this many causes, the errors are only counted.
const MAX_CAUSES: u64 = 10;

pub(super) struct Style {
    pub format: Format,
    pub is_weak: bool,
    /// Whether each move is scored.
    pub has_moves: bool,
    pub options: ReadOptions,
}

/// Results on their way to standard output. A write for each would take longer than most answers do.
#[derive(Clone, Default)]
pub(super) struct Pending(Rc<RefCell<Vec<u8>>>);

impl Pending {
    /// While the solver works, a result waits about this long.
    pub const PATIENCE: Duration = Duration::from_millis(10);

    /// If this fails, the lines stay, so that the next call fails too.
    pub fn flush(&self) -> io::Result<()> {
        let mut lines = self.0.borrow_mut();
        io::stdout().write_all(&lines)?;
        lines.clear();
        Ok(())
    }
}

/// Writes the results, in input order.
pub(super) struct Printer {
    pub pending: Pending,
    pub style: Style,
    pub progress: ProgressBar,
    pub file_name: String,
    /// Whether there can be a bar. Asking the bar itself takes longer than the book does to answer.
    has_bar: bool,
    table: AnswerTable,
    pub entries: u64,
    errors: u64,
}

impl Printer {
    pub fn new(style: Style, progress: ProgressBar) -> Result<Printer> {
        let table = AnswerTable::new(style.has_moves, style.options.clone());
        let mut printer = Printer {
            pending: Pending::default(),
            style,
            progress,
            file_name: String::new(),
            has_bar: io::stderr().is_terminal(),
            table,
            entries: 0,
            errors: 0,
        };
        if !printer.style.options.keeps_fields {
            printer.header(None)?;
            printer.pending.flush()?;
        }
        Ok(printer)
    }

    /// Returns the number of positions, and whether anything was wrong.
    pub fn finish(mut self) -> Result<(u64, bool)> {
        self.header(None)?;
        self.pending.flush()?;
        self.progress.finish_and_clear();
        if self.errors > MAX_CAUSES {
            note(format_args!("error: {} errors in all; only the first {MAX_CAUSES} are shown", self.errors));
        }
        Ok((self.entries, self.errors > 0))
    }

    pub fn complain(&mut self, message: impl Display) {
        self.errors += 1;
        if self.errors <= MAX_CAUSES {
            // The cause comes after the results before it. A failure shows at the next flush.
            let _ = self.pending.flush();
            self.progress.suspend(|| note(format_args!("error: {}", one_line(&message.to_string()))));
        }
    }

    /// A good entry comes with its own bounds, and those of its moves.
    pub fn entry(&mut self, entry: &Entry, solved: Option<(Bounds, &[Option<Bounds>])>) -> Result<()> {
        let answer = solved.map(|(own, moves)| Answer::new(own, moves, self.style.is_weak)).transpose()?;
        let answer = answer.as_ref();
        self.header(Some(entry))?;

        let located = |cause: String| format!("{}, line {}: {cause}", self.file_name, entry.line);
        let numbering = self.style.options.conventions.numbering;
        let error = entry.game.as_ref().err().map(ToString::to_string).map(located);
        let difference = answer.and_then(|answer| answer.difference(&entry.claims, numbering)).map(located);
        let lost_field = self.table.lost_field(entry).map(located);
        for message in [&error, &difference, &lost_field].into_iter().flatten() {
            self.complain(message);
        }

        let line = match self.style.format {
            Format::Text => self.table.text(entry, answer),
            Format::Csv => self.table.csv(entry, answer)?,
            Format::Json => self.table.json(entry, answer, error.as_deref())?,
        };
        self.entries += 1;
        if self.has_bar {
            self.progress.inc(1);
        }
        self.print(line)
    }

    /// Prints the header of a CSV, if it is still due.
    fn header(&mut self, first: Option<&Entry>) -> Result<()> {
        if self.style.format == Format::Csv
            && let Some(header) = self.table.take_csv_header(first)?
        {
            self.print(header)?;
        }
        Ok(())
    }

    fn print(&self, text: String) -> Result<()> {
        if self.has_bar && io::stdout().is_terminal() {
            self.progress.suspend(|| print(text))?;
        } else {
            let mut lines = self.pending.0.borrow_mut();
            lines.extend_from_slice(text.as_bytes());
            lines.push(b'\n');
        }
        Ok(())
    }
}
