//! The rows of a CSV file, with any delimiter.

use std::rc::Rc;

use anyhow::{Result, bail};
use compact_str::CompactString;
use csv_core::{ReadRecordResult, ReaderBuilder};
use fourline_core::text::items::{is_comment, unquoted};

use super::heading::Heading;
use crate::TextFile;
use crate::header::{Header, MAX_FIELDS};
use crate::row::{Field, Origin, Row};
use crate::text_file::MAX_RECORD_BYTES;

/// Takes a line at a time, so that a row is answered before the next is waited for.
struct Parser {
    csv: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    filled: usize,
    fields: usize,
}

enum Parsed {
    Whole(Vec<CompactString>),
    /// A quote is still open.
    Unfinished,
    TooManyFields,
}

impl Parser {
    fn new(delimiter: u8) -> Parser {
        let csv = ReaderBuilder::new().delimiter(delimiter).build();
        Parser { csv, bytes: Vec::new(), ends: vec![0; MAX_FIELDS + 1], filled: 0, fields: 0 }
    }

    /// `line` has its line end.
    fn read(&mut self, line: &str) -> Parsed {
        self.bytes.resize(self.filled + line.len() + 1, 0);
        let (result, _, bytes, fields) =
            self.csv.read_record(line.as_bytes(), &mut self.bytes[self.filled..], &mut self.ends[self.fields..]);
        self.filled += bytes;
        self.fields += fields;
        if result == ReadRecordResult::InputEmpty {
            return Parsed::Unfinished;
        }
        let ends = &self.ends[..std::mem::take(&mut self.fields)];
        self.filled = 0;
        if result != ReadRecordResult::Record {
            self.csv.reset();
            return Parsed::TooManyFields;
        }
        let starts = std::iter::once(0).chain(ends.iter().copied());
        let text = |(start, &end): (usize, &usize)| String::from_utf8_lossy(&self.bytes[start..end]).trim().into();
        Parsed::Whole(starts.zip(ends).map(text).collect())
    }
}

/// The fields of a row that is all on one line.
pub(super) fn split_line(line: &str, delimiter: u8) -> Vec<String> {
    let mut parser = Parser::new(delimiter);
    match parser.read(&format!("{line}\n")) {
        Parsed::Whole(fields) => fields.into_iter().map(String::from).collect(),
        // The rest of the row is on later lines.
        Parsed::Unfinished => vec![String::new(); parser.fields + 1],
        Parsed::TooManyFields => Vec::new(),
    }
}

pub(super) struct Table {
    parser: Parser,
    delimiter: u8,
    header: Option<Rc<Header>>,
}

impl Table {
    pub fn new(delimiter: u8, heading: Option<&Heading>) -> Table {
        Table { parser: Parser::new(delimiter), delimiter, header: heading.and_then(Heading::header).cloned() }
    }

    /// A name in the first column may begin like a comment, but a comment has no row's shape.
    fn is_comment(&self, line: &str) -> bool {
        let fields = 1 + line.bytes().filter(|&byte| byte == self.delimiter).count();
        let is_row = |header: &Rc<Header>| fields >= header.names.len() && header.first_position_field() > Some(0);
        is_comment(line) && !self.header.as_ref().is_some_and(is_row)
    }

    /// Markdown has a rule under its header, and joined files repeat theirs.
    fn holds_nothing(&self, fields: &[CompactString]) -> bool {
        let is_rule = fields.iter().all(|field| field.bytes().all(|byte| matches!(byte, b'-' | b':')));
        let filled = &fields[..fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)];
        let names = filled.iter().map(|name| unquoted(name.trim_start_matches("# ")));
        is_rule || self.header.as_ref().is_some_and(|header| names.eq(&header.names[..header.named_length()]))
    }

    pub fn next(&mut self, file: &mut TextFile) -> Result<Option<Row>> {
        let mut line = match file.next_line()? {
            None => return Ok(None),
            Some(Err(fault)) => return Ok(Some(Row::failed(fault))),
            Some(Ok(line)) if line.is_empty() || self.is_comment(&line) => return Ok(Some(Row::gap())),
            Some(Ok(line)) => line,
        };
        let first_line = file.line_number();
        let begins_with_quote = line.starts_with('"');
        let mut texts = loop {
            line.push('\n');
            match self.parser.read(&line) {
                Parsed::Whole(texts) => break texts,
                Parsed::TooManyFields => bail!("{}: the row has more than {MAX_FIELDS} fields", file.place()),
                Parsed::Unfinished => match file.next_line()? {
                    Some(Ok(next)) if self.parser.filled <= MAX_RECORD_BYTES => line = next,
                    _ => bail!("{}, line {first_line}: a quote is never closed", file.name()),
                },
            }
        };
        if self.holds_nothing(&texts) {
            return Ok(Some(Row::gap()));
        }
        let length = self.header.as_ref().map_or(0, |header| header.names.len());
        while texts.len() > length && texts.pop_if(|text| is_comment(text)).is_some() {}
        // The parser does not tell which fields had quotes. Only the first one's matter, as a mark of R's row names.
        let fields = texts.into_iter().map(|text| Field::new(text, begins_with_quote)).collect();
        Ok(Some(Row { line: first_line, ..Row::new(Origin::Table, fields) }))
    }
}
