//! Puts a header on the rows below it, once they show that it is one and how it lines up with them.

use std::rc::Rc;

use crate::header::{Header, Location, numbered_run};
use crate::meaning::{count_positions, count_up, extent};
use crate::options::ReadOptions;
use crate::row::{Origin, Row};

pub(super) struct Heading {
    /// `None` once it has proved to be a title.
    header: Option<Rc<Header>>,
    /// Whether it is a header whatever the rows are.
    is_certain: bool,
    /// What to say if it is a title.
    note: Option<String>,
    is_settled: bool,
}

fn is_unnamed(row: &Row) -> bool {
    row.header.is_none() && matches!(row.origin, Origin::Line(_) | Origin::Table)
}

impl Heading {
    pub fn of_table(header: Header) -> Heading {
        Heading { header: Some(header.into()), is_certain: true, note: None, is_settled: false }
    }

    pub fn tentative(header: Header, note: Option<String>) -> Heading {
        Heading { is_certain: false, note, ..Heading::of_table(header) }
    }

    pub fn is_certain(&self) -> bool {
        self.is_certain
    }

    pub fn header(&self) -> Option<&Rc<Header>> {
        self.header.as_ref()
    }

    pub fn apply(&mut self, batch: &mut [Row], options: &ReadOptions) {
        if !std::mem::replace(&mut self.is_settled, true) {
            let rows: Vec<&Row> = batch.iter().filter(|row| is_unnamed(row)).collect();
            self.header = self.header.take().and_then(|header| self.settle(header, &rows, options));
            self.note.iter().filter(|_| self.header.is_none()).for_each(|note| log::warn!("{note}"));
        }
        let Some(header) = &self.header else { return };
        for row in batch.iter_mut().filter(|row| is_unnamed(row)) {
            join_words(row, header, options);
            row.header = Some(header.clone());
        }
    }

    fn settle(&self, header: Rc<Header>, rows: &[&Row], options: &ReadOptions) -> Option<Rc<Header>> {
        if has_row_names(&header, rows, options) {
            let names = std::iter::once(String::new()).chain(header.names.iter().cloned()).collect();
            return Some(Header::new(names, options.rules()).into());
        }
        let length = header.names.len();
        let fits = rows.iter().any(|row| row.fits(&header));
        // `id position` is a header even above rows that do not fit it, and `My positions` is not.
        let is_all_known =
            (0..length).all(|index| header.has_role(index) || header.first_position_field() == Some(index));
        let is_header = match header.first_position_field() {
            _ if self.is_certain => true,
            // With one name there is nothing to place, and a comma may be part of the position.
            _ if length == 1 || rows.is_empty() => false,
            Some(_) if is_all_known => true,
            Some(field) if matches!(header.location, Some(Location::Named(_))) => {
                // Spaces within a note before the position give each row its own number of fields.
                let has_spaced_notes = field > 0
                    && rows.iter().all(|row| row.filled_length() >= length)
                    && count_positions(rows, 0..1, options).plain == 0;
                has_spaced_notes || fits && (field == 0 || count_positions(rows, field..field + 1, options).plain > 0)
            }
            _ => rows.iter().all(|row| row.filled_length() <= length) && fits,
        };
        is_header.then_some(header)
    }
}

/// Whether each row begins with a name or a number that the header has no word for, as R and pandas print them.
fn has_row_names(header: &Header, rows: &[&Row], options: &ReadOptions) -> bool {
    let length = header.names.len() + 1;
    let is_too_short = |row: &&Row| row.fields.len() < length || row.filled_length() < length && length == 2;
    let counts = count_up(rows);
    let longer: Vec<&Row> = rows.iter().copied().filter(|row| row.fields.len() == length).collect();
    if rows.iter().any(is_too_short) || longer.iter().all(|row| row.filled_length() < length) {
        return false;
    }
    let rows = &longer[..];
    let are_counted = counts.is_some_and(|first| first <= 1);
    let are_quoted = rows.iter().all(|row| row.fields[0].is_quoted && row.fields[0].text.parse::<u64>().is_ok());
    let is_from_r = are_quoted && (are_counted || rows.iter().all(|row| row.fields[0].separator == ' '));
    let are_names_numbered = numbered_run(&header.names, header.names.len(), |_| true).is_some();
    let (Some(field), Some(Location::Named(_))) = (header.first_position_field(), &header.location) else {
        return is_from_r
            || are_counted && (header.location.is_some() || are_names_numbered || rows.len() > 2 && length > 2);
    };
    let unmoved = count_positions(rows, field..field + 1, options);
    let moved = count_positions(rows, field + 1..field + 2, options);
    is_from_r && moved.legal > 0 || moved.plain > 0 && (are_counted && field == 0 || unmoved.legal < moved.legal)
}

/// Between spaces, a FEN or a list of moves takes several words, and is still one field.
fn join_words(row: &mut Row, header: &Header, options: &ReadOptions) {
    let surplus = row.filled_length().saturating_sub(header.names.len());
    let Some(Location::Named(fields)) = header.location.as_ref().filter(|_| surplus > 0) else { return };
    let start = fields[0];
    if row.fields[start].separator == ' ' && extent(row, start, options).range.len() > surplus {
        let range = start..start + surplus + 1;
        row.fields[start].text = row.joined(range.clone()).into();
        row.fields.drain(start + 1..range.end);
    }
}
