//! Cuts a file into rows. Its first lines decide whether it is PGN, a table, or lines, lists and JSON.

mod drawings;
mod frame;
mod heading;
mod layout;
mod lists;
mod members;
mod objects;
mod preamble;
mod table;
pub(super) mod values;

use std::time::Duration;

use anyhow::Result;
use fourline_core::clock::Instant;
use fourline_core::text::pgn::PgnReader;

use super::options::ReadOptions;
use super::row::Row;
use super::{TextFile, pgn};
use drawings::Drawings;
use heading::Heading;
use lists::Lists;
use preamble::Kind;
use table::Table;

/// A batch has at most this many rows, and ends once it has this much text.
const BATCH_ROWS: usize = 2048;
const BATCH_BYTES: usize = 512 << 10;
/// The first rows show how a file is to be read, so a program that writes them a line at a time is given this long.
const FIRST_PATIENCE: Duration = Duration::from_millis(50);

enum Splitter {
    Lists(Lists),
    Table(Box<Table>),
    Pgn(PgnReader),
}

/// The rows as the file has them.
struct Source {
    file: TextFile,
    splitter: Splitter,
    options: ReadOptions,
    patient_until: Instant,
}

impl Source {
    /// Reads on by one row, or by one line that has none. `None` at the end of the file.
    fn next(&mut self) -> Result<Option<Row>> {
        let row = match &mut self.splitter {
            Splitter::Lists(lists) => lists.next(&mut self.file, &self.options.conventions)?,
            Splitter::Table(table) => table.next(&mut self.file)?,
            Splitter::Pgn(reader) => pgn::next_row(reader, &mut self.file, &self.options.conventions)?,
        };
        Ok(row.map(|row| Row { line: if row.line > 0 { row.line } else { self.file.line_number() }, ..row }))
    }

    /// Whether to read on now. Whoever sends one line and waits must get its answer first.
    fn is_ready(&mut self) -> Result<bool> {
        let has_more = match &self.splitter {
            Splitter::Lists(lists) => lists.is_within_value(),
            Splitter::Table(_) => false,
            Splitter::Pgn(reader) => !reader.games.is_empty(),
        };
        Ok(has_more || self.file.is_ready(self.patient_until)?)
    }
}

/// The rows with their header, and with each drawing as one row.
pub(super) struct Rows {
    source: Source,
    drawings: Drawings,
    heading: Option<Heading>,
    /// What ended the file early. It is given after the rows that came before it.
    failure: Option<anyhow::Error>,
}

impl Rows {
    pub fn new(mut file: TextFile, options: &ReadOptions) -> Result<Rows> {
        if options.is_prompt {
            file.watch()?;
        }
        let (kind, heading) = preamble::read(&mut file, &options.conventions)?;
        let splitter = match kind {
            Kind::Lists => Splitter::Lists(Lists::new(options.field.is_some())),
            Kind::Table(delimiter) => Splitter::Table(Table::new(delimiter, heading.as_ref()).into()),
            Kind::Pgn => Splitter::Pgn(PgnReader::new(options.conventions)),
        };
        let may_have_drawings = options.field.is_none() && !heading.as_ref().is_some_and(Heading::is_certain);
        let source =
            Source { file, splitter, options: options.clone(), patient_until: Instant::now() + FIRST_PATIENCE };
        Ok(Rows { source, drawings: Drawings::new(may_have_drawings), heading, failure: None })
    }

    pub fn file_name(&self) -> &str {
        self.source.file.name()
    }

    /// The rows that are at hand, and at least one. There are none at the end of the file.
    pub fn next_batch(&mut self) -> Result<Vec<Row>> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut batch = Vec::new();
        let mut held_bytes = 0;
        while batch.len() < BATCH_ROWS && held_bytes < BATCH_BYTES {
            match self.next_row(batch.is_empty()) {
                Ok(Some(row)) if row.is_gap() => {}
                Ok(Some(row)) => {
                    held_bytes += row.bytes();
                    batch.push(row);
                }
                Ok(None) => break,
                Err(error) if batch.is_empty() => return Err(error),
                Err(error) => {
                    self.failure = Some(error);
                    break;
                }
            }
        }
        if let Some(heading) = &mut self.heading {
            heading.apply(&mut batch, &self.source.options);
        }
        Ok(batch)
    }

    /// `None` if the file has ended, or if the row has not come and need not be waited for.
    fn next_row(&mut self, may_wait: bool) -> Result<Option<Row>> {
        let reads_on = may_wait || self.drawings.has_rows() || self.source.is_ready()?;
        if reads_on { self.drawings.next(&mut self.source) } else { Ok(None) }
    }
}
