//! Tells a header from a title or a row.

use fourline_core::text::{begins_list, whole_number};

use super::extent::could_be_score;
use super::fields::{Field, is_comment, split, unquoted};
use super::header::{Header, names_position};
use super::table;
use crate::ReadOptions;

/// A line whose fields could all be names.
pub(super) struct HeaderLine {
    pub header: Header,
    /// `None` if it has one name, or spaces between its names.
    pub delimiter: Option<u8>,
    /// As R writes its names.
    is_quoted: bool,
    is_numbered: bool,
    /// How many of its names are among those that `docs/files.md` lists.
    known: usize,
}

/// Whether these are names such as `V1 V2`, or the `0,1,2` that pandas gives to columns with none.
pub(super) fn are_numbered_names(fields: &[Field]) -> bool {
    let names: Vec<&str> = fields.iter().map(|field| &*field.text).skip_while(|name| name.is_empty()).collect();
    let Some(stem) = names.first().and_then(|first| first.strip_suffix(['0', '1'])) else { return false };
    let first = usize::from(names[0].ends_with('1'));
    let is_run = names.iter().zip(first..).all(|(name, number)| name.strip_prefix(stem) == Some(&number.to_string()));
    // A single letter would make squares, such as `d1 d2`.
    let has_word = stem.len() > 1 && stem.contains(char::is_alphabetic);
    is_run && (stem == "V" || fields.len() > 1 && (names[0] == "0" || has_word))
}

/// A number, a FEN, a link or `startpos`.
fn is_value(name: &str) -> bool {
    whole_number(name).is_some()
        || name.matches('/').count() > 2
        || name.contains("pos=")
        || name.eq_ignore_ascii_case("startpos")
}

/// The delimiter that gives the most names, and those names.
fn names_in(line: &str) -> (Option<u8>, Vec<String>) {
    let marks = b"|\t;,".iter().filter(|&&mark| line.contains(char::from(mark)));
    let by_mark = marks.map(|&mark| (Some(mark), table::split(line, mark))).filter(|(_, names)| names.len() > 1);
    match by_mark.max_by_key(|(_, names)| names.len()) {
        Some(found) => found,
        None if names_position(line) => (None, vec![line.to_owned()]),
        None => (None, split(line).iter().map(|word| word.text.to_string()).collect()),
    }
}

impl HeaderLine {
    pub fn read(line: &str, options: &ReadOptions) -> Option<HeaderLine> {
        let words = split(line);
        let (delimiter, names) = names_in(line);
        let header = Header::new(names.iter().map(|name| unquoted(name).to_owned()).collect(), options);
        let is_numbered = are_numbered_names(&words);
        let has_values = !is_numbered && header.names_besides_cells().any(|name| is_value(name));
        let is_data = has_values || begins_list(line) || line.starts_with('{');
        let has_names = delimiter.is_some() || !names.is_empty() && !is_comment(line);
        (has_names && !is_data).then(|| HeaderLine {
            known: (0..names.len()).filter(|&index| header.knows(index)).count(),
            is_quoted: words.iter().all(|word| word.is_quoted),
            header,
            delimiter,
            is_numbered,
        })
    }

    /// Whether it names the position, and is written as no prose is.
    pub fn is_certain(&self) -> bool {
        let is_no_prose = self.delimiter.is_some() || self.is_quoted || self.known == self.header.names.len();
        self.header.location.is_some() && is_no_prose
    }

    /// Any other line is a header only if it suits the row below it.
    pub fn suits(&self, below: &str, is_comment: bool, is_indented: bool, options: &ReadOptions) -> bool {
        let row: Vec<Field> = match self.delimiter {
            Some(mark) => table::split(below, mark).into_iter().map(Field::bare).collect(),
            None => split(below),
        };
        let names = &self.header.names;
        // R and pandas leave the rows' numbers without a name, and between spaces a position takes several words.
        let has_row_numbers =
            below.starts_with('"') || is_indented || self.is_numbered || self.delimiter == Some(b'\t');
        let may_be_longer = has_row_numbers || self.known > 1 && !is_comment;
        let fits = self.header.fits(&row) || may_be_longer && row.len() > names.len();
        fits && match (self.header.first_position_field(), &names[..]) {
            (Some(_), [_]) => false,
            // `Test positions` would otherwise make a position of the score in `44 1`.
            (Some(field), _) => row.get(field).is_some_and(|position| {
                self.known > 1 || self.header.has_cells() || !could_be_score(&position.text, options.rules())
            }),
            // R calls the one column of a vector `x`.
            (None, [only]) => self.is_quoted && (self.is_numbered || only == "x"),
            (None, _) => self.delimiter.is_some() || self.is_quoted || self.is_numbered || self.known > 0,
        }
    }
}
