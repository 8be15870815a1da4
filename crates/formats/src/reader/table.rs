//! The rows of a CSV file, with any delimiter.

use std::cell::Cell;
use std::io;

use anyhow::{Result, bail};
use csv::{ReaderBuilder, StringRecord};

use super::fields::{Field, is_comment, unquoted};
use super::heading::Heading;
use super::output::Output;
use super::shortcut::Shortcut;
use super::text::{Feed, Line, MAX_ROW_BYTES, Text};
use crate::ReadOptions;

fn builder(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// The fields of a row, as far as they are on its first line.
pub(super) fn split(line: &str, delimiter: u8) -> Vec<String> {
    let record = builder(delimiter).from_reader(line.as_bytes()).into_records().flatten().next();
    record.iter().flatten().map(|field| field.trim().to_owned()).collect()
}

/// What the lines of one row have added up to.
#[derive(Clone, Copy, Default)]
struct Tally {
    lines: usize,
    bytes: usize,
    quotes: usize,
}

pub(super) fn read(
    text: &mut Text,
    delimiter: u8,
    heading: &Heading,
    options: &ReadOptions,
    output: &Output,
) -> Result<()> {
    let tally = Cell::new(Tally::default());
    // `csv` would take an open quote to the end of the file, and all its rows with it.
    let count = |line: Option<&mut Line>| {
        let Tally { lines, bytes, quotes } = tally.get();
        let line = line.filter(|_| bytes <= MAX_ROW_BYTES).ok_or(io::ErrorKind::UnexpectedEof)?;
        let quotes = quotes + line.text.bytes().filter(|&byte| byte == b'"').count();
        tally.set(Tally { lines: lines + 1, bytes: bytes + line.text.len() + 1, quotes });
        Ok(())
    };
    let mut table = builder(delimiter).from_reader(Feed::new(text, count));
    let mut record = StringRecord::new();
    let shortcut = Shortcut::new(Some((heading.header(), delimiter)), options);
    loop {
        let text = &mut *table.get_mut().text;
        shortcut.iter().try_for_each(|shortcut| shortcut.take_rows(text, output))?;
        let Some(mut line) = text.take()? else { return Ok(()) };
        if !line.is_whole {
            output.bad_row(line.number, text.skip_rest_of_line()?)?;
            continue;
        }
        if holds_no_row(&line, delimiter, heading) {
            continue;
        }
        if line.content().len() != line.text.len() {
            line.text = line.content().to_owned();
        }
        let (number, is_quoted) = (line.number, line.text.starts_with('"'));
        text.put_back(line);
        tally.take();
        let is_read = table.read_record(&mut record).is_ok();
        if !is_read || tally.get().lines > 1 && tally.get().quotes % 2 == 1 {
            bail!("{}: a quote is never closed", output.place(number));
        }
        // Only the first field's quotes matter, as the mark of R's row names.
        let field = |text| Field { is_quoted, separator: delimiter.into(), ..Field::bare(str::trim(text)) };
        let mut fields: Vec<Field> = record.iter().map(field).collect();
        while fields.len() > heading.length() && fields.pop_if(|field| is_comment(&field.text)).is_some() {}
        // Joined files repeat their header.
        if !heading.is_repeated_by(fields.iter().map(|field| unquoted(field.text.trim_start_matches("# ")))) {
            output.row(number, heading.row(&fields, options), options)?;
        }
    }
}

/// Markdown has a rule under its header. A first field such as `#1` begins no comment, if it is not the position.
fn holds_no_row(line: &Line, delimiter: u8, heading: &Heading) -> bool {
    let content = line.content();
    let is_rule = || content.contains("--") && content.bytes().all(|byte| b"|-: ".contains(&byte));
    let has_all_fields = || content.bytes().filter(|&byte| byte == delimiter).count() + 1 >= heading.length();
    let is_row = || content.starts_with('#') && heading.begins_with_other_field() && has_all_fields();
    line.holds_nothing() && !is_row() || delimiter == b'|' && (is_rule() || content.trim_matches(['|', ' ']).is_empty())
}
