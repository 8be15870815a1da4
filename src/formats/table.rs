//! A table whose header says where the position is.

use std::io::{self, Read};

use anyhow::Result;
use csv::{ReaderBuilder, StringRecord, Trim};

use super::TextFile;
use super::cells::{Symbol, read_list};
use super::entry::{CellOrder, Claims, Entry, ReadOptions, Scores, read_move_scores, read_score};
use super::fields::{MAX_COLUMNS, bare, is_comment};
use super::header::{self, MOVE_SCORES_NAMES, Place, SCORE_NAMES, numbered_run};
use super::lines::{read_result, unnamed_claims};
use super::open::MAX_ENTRY_BYTES;
use super::position_text::read_position;
use crate::rules::{State, quoted};

/// Gives a CSV reader one line at a time, so that a row is answered before the next is waited for.
struct Feed {
    file: TextFile,
    line: io::Cursor<String>,
    row_bytes: usize,
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            let line = self.file.next_line().map_err(io::Error::other)?.and_then(Result::ok);
            let line = line.filter(|line| self.row_bytes + line.len() <= MAX_ENTRY_BYTES);
            // Only an open quote makes the reader ask for more than there is.
            self.line = io::Cursor::new(line.ok_or_else(|| io::Error::other("a quote is never closed"))? + "\n");
            self.row_bytes += self.line.get_ref().len();
        }
        self.line.read(buffer)
    }
}

pub(super) struct Header {
    delimiter: u8,
    names: Vec<String>,
    position: Place,
}

fn csv_reader<R: Read>(delimiter: u8, source: R) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All).from_reader(source)
}

impl Header {
    /// The delimiter is the one that gives the most columns, with the position among them.
    pub fn read(line: &str, options: ReadOptions) -> Option<Header> {
        let with = |delimiter: u8| {
            let record = csv_reader(delimiter, line.as_bytes()).into_records().next()?.ok()?;
            let record = Some(record).filter(|record| record.len() <= MAX_COLUMNS)?;
            let names: Vec<String> = record.iter().map(|name| bare(name).to_owned()).collect();
            Some(Header { delimiter, position: Place::find(&names, options.rules)?, names })
        };
        b"|\t;,".iter().copied().filter_map(with).max_by_key(|header| header.names.len())
    }

    /// Whether the first column is named `#`, which does not make the header a comment.
    pub fn is_numbered(&self) -> bool {
        self.names[0] == "#"
    }

    /// With one column there is nothing to place, and a comma may be part of the position.
    pub fn is_needed(&self) -> bool {
        self.names.len() > 1
    }
}

pub(super) struct Table {
    rows: csv::Reader<Feed>,
    header: Header,
    score: Option<usize>,
    move_scores: Option<std::ops::Range<usize>>,
}

impl Table {
    pub fn new(file: TextFile, header: Header, options: ReadOptions) -> Table {
        let feed = Feed { file, line: io::Cursor::default(), row_bytes: 0 };
        let is_stem =
            |stem: &str| ["move", "col", "score"].iter().any(|start| stem.to_ascii_lowercase().starts_with(start));
        let listed = header::find(&header.names, &MOVE_SCORES_NAMES).map(|column| column..column + 1);
        Table {
            rows: csv_reader(header.delimiter, feed),
            score: header::find(&header.names, &SCORE_NAMES),
            move_scores: listed.or_else(|| numbered_run(&header.names, options.rules.move_count(), is_stem)),
            header,
        }
    }

    pub fn file(&mut self) -> &mut TextFile {
        &mut self.rows.get_mut().file
    }

    /// Reads the row that begins with `line`. `None` for one that holds nothing.
    pub fn read(&mut self, line: String, options: ReadOptions) -> Result<Option<Entry>> {
        // A name in the first column may begin like a comment, but a comment has no row's shape.
        let delimiters = line.bytes().filter(|&byte| byte == self.header.delimiter).count();
        let is_row = delimiters + 1 >= self.header.names.len() && !self.header.position.contains(0);
        if line.is_empty() || (is_comment(&line) && !is_row) {
            return Ok(None);
        }
        self.file().put_back(Ok(line));
        self.rows.get_mut().row_bytes = 0;
        let (place, mut record) = (self.file().line_number() + 1, StringRecord::new());
        if let Err(error) = self.rows.read_record(&mut record) {
            anyhow::bail!("{}, line {place}: {error}", self.file().name());
        }
        let mut row: Vec<&str> = record.iter().collect();
        // Markdown has a rule under its header, and joined files repeat theirs.
        let is_rule = row.iter().all(|field| field.bytes().all(|byte| matches!(byte, b'-' | b':')));
        if is_rule || row.iter().map(|name| bare(name)).eq(&self.header.names) {
            return Ok(None);
        }
        anyhow::ensure!(
            row.len() <= MAX_COLUMNS,
            "{}: the row has more than {MAX_COLUMNS} fields",
            self.file().place()
        );
        while row.len() > self.header.names.len() && row.pop_if(|field| field.is_empty() || is_comment(field)).is_some()
        {
        }
        let mut entry = self.position(&row, options).claiming(options, |state| self.claims(&row, state, options));
        if options.keeps_fields {
            let name = |column: usize| self.header.names.get(column).filter(|name| !name.is_empty()).cloned();
            let others =
                (0..row.len().max(self.header.names.len())).filter(|&column| !self.header.position.contains(column));
            let field = |column: usize| {
                (
                    name(column).unwrap_or_else(|| format!("field{}", column + 1)),
                    row.get(column).copied().unwrap_or_default().into(),
                )
            };
            entry.fields = others.map(field).collect();
        }
        Ok(Some(entry))
    }

    fn position(&self, row: &[&str], options: ReadOptions) -> Entry {
        let field = |column: usize| row.get(column).map_or("", |field| bare(field.split(" #").next().unwrap_or(field)));
        let cells = |columns: &mut dyn Iterator<Item = usize>, order| {
            let symbol =
                |column| Symbol::read(field(column)).ok_or_else(|| format!("{} is not a cell", quoted(field(column))));
            Entry::of_board(
                columns
                    .map(symbol)
                    .collect::<Result<Vec<_>, _>>()
                    .and_then(|symbols| read_list(&symbols, order, options)),
                options,
            )
        };
        match &self.header.position {
            // Unquoted delimiters in the position, or in a field before it, would have moved or cut it.
            Place::Column(column)
                if row.len() > self.header.names.len()
                    && (*column > 0
                        || field(0).len() <= 3
                            && field(1).parse::<u16>().is_ok()
                            && field(2).parse::<i16>().is_ok()) =>
            {
                let counts =
                    format!("the row has {} fields, and the header has {}", row.len(), self.header.names.len());
                Entry::new(field(*column), Err(format!("{counts}; put quotes round a field that holds the separator")))
            }
            Place::Column(column) => read_position(field(*column), options),
            Place::Squares(columns) => cells(&mut columns.iter().copied(), Some(CellOrder::Columns)),
            Place::Cells(columns) => cells(&mut columns.clone(), None),
        }
    }

    fn claims(&self, row: &[&str], state: &State, options: ReadOptions) -> Result<Claims, String> {
        let field =
            |column: usize| row.get(column).map_or("", |field| bare(field.split('#').next().unwrap_or(field).trim()));
        let moves = self.move_scores.clone().filter(|_| options.scores == Scores::OfMoves || self.score.is_none()).map(
            |columns| {
                let listed =
                    field(columns.start).trim_matches(['[', ']']).split([',', ' ']).filter(|text| !text.is_empty());
                if columns.len() == 1 {
                    read_move_scores(listed, state)
                } else {
                    read_move_scores(columns.map(field), state)
                }
            },
        );
        match (&self.header.position, self.score, moves.transpose()?) {
            (Place::Column(column), None, None) => unnamed_claims(&[field(column + 1)], state, options),
            (_, None, None) => {
                let last = row.last().copied().unwrap_or_default();
                Ok(Claims {
                    result: Some(read_result(last, state).ok_or("no column is named score")?),
                    ..Claims::default()
                })
            }
            (_, score, moves) => {
                Ok(Claims { score: score.map(|column| read_score(field(column))).transpose()?, result: None, moves })
            }
        }
    }
}
