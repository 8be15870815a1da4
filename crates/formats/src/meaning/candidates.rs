//! The places in a row where a position could be, and how many rows have one there.

use std::ops::Range;

use fourline_core::text::items::list_items;
use fourline_core::text::number::whole_number;
use fourline_core::text::{Reading, is_one_move};
use fourline_core::{Rules, State};

use super::extent::{cell_count, could_be_score, extent, leading_cells};
use super::named::as_argument;
use super::position_text;
use crate::options::{FieldChoice, ReadOptions};
use crate::row::{Field, Origin, Row};

/// The most rows, and the most places in a row, that a judgement looks at.
pub(super) const SAMPLE: usize = 64;
/// The end of a range that runs to the end of every row.
pub(super) const ROW_END: usize = usize::MAX;

pub(super) fn state_in(row: &Row, range: Range<usize>, options: &ReadOptions) -> Option<State> {
    let text = Some(position_text(row, range)).filter(|text| !text.is_empty())?;
    Reading::of(&text, &options.conventions).ok().map(|reading| *reading.game.state())
}

pub(super) fn are_move_scores<'a>(mut texts: impl ExactSizeIterator<Item = &'a str>, rules: Rules) -> bool {
    texts.len() == rules.move_count() && texts.all(|text| could_be_score(text, rules))
}

/// Whether these fields could only be a position: not a score, a move, or a score for each move.
pub(super) fn is_plain_position(fields: &[Field], rules: Rules) -> bool {
    match fields {
        [] => false,
        [only] => match list_items(&only.text) {
            Some(items) => !are_move_scores(items.iter().map(|item| item.text), rules),
            None => !could_be_score(&only.text, rules) && !is_one_move(&only.text, rules),
        },
        [first, _] => first.text.contains('/'),
        _ => !are_move_scores(fields.iter().map(|field| field.text.as_str()), rules),
    }
}

/// Of the first rows, how many have a legal position in some range of fields.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub legal: usize,
    /// Those in which it could be nothing else.
    pub plain: usize,
}

pub fn count_positions(rows: &[&Row], range: Range<usize>, options: &ReadOptions) -> Counts {
    let mut counts = Counts::default();
    for row in rows.iter().take(SAMPLE).filter(|row| state_in(row, range.clone(), options).is_some()) {
        counts.legal += 1;
        counts.plain += usize::from(is_plain_position(row.fields_in(range.clone()), options.rules()));
    }
    counts
}

/// The number that the rows begin with, if each next one begins with one more.
pub fn count_up(rows: &[&Row]) -> Option<i64> {
    let number = |row: &Row| whole_number(&row.fields.first()?.text);
    let first = number(rows.first()?).filter(|&first| u32::try_from(first).is_ok())?;
    rows.iter().zip(first..).all(|(row, wanted)| number(row) == Some(wanted)).then_some(first)
}

/// The ranges of fields that have the form of a position.
pub(super) fn ranges_in(row: &Row, options: &ReadOptions) -> Vec<Range<usize>> {
    /// A number before the cells, or one after them, may look like a cell. Many more are a larger board.
    const MOST_EXTRA_CELLS: usize = 2;
    let cells = cell_count(options);
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < row.fields.len() && ranges.len() < SAMPLE {
        let run = leading_cells(&row.fields[start..]);
        if let Some(extra) = run.checked_sub(cells) {
            let shifts = if extra <= MOST_EXTRA_CELLS { extra + 1 } else { 0 };
            ranges.extend((start..start + shifts).map(|first| first..first + cells));
            // The last of them may say whose turn it is.
            ranges.extend((shifts > 1).then(|| start + extra - 1..start + run));
            start += run;
            continue;
        }
        let range = extent(row, start, options).range;
        let is_rest_of_row = range.len() > 2 && row.fields[range.end..].iter().all(Field::is_missing);
        ranges.push(if is_rest_of_row { start..ROW_END } else { range.clone() });
        // A row's number and its cells look like one run of moves.
        let hides_cells = run == 0 && leading_cells(&row.fields[start + 1..]) >= cells;
        start = if hides_cells { start + 1 } else { range.end };
    }
    ranges
}

/// How `--field` names a range of this row.
pub(super) fn choice_of(row: &Row, range: &Range<usize>) -> FieldChoice {
    let name = row.header.as_ref().and_then(|header| header.names.get(range.start));
    match name.filter(|name| range.len() == 1 && !name.is_empty()).map(|name| name.parse()) {
        Some(Ok(named @ FieldChoice::Named(_))) => named,
        _ => FieldChoice::Numbered(range.clone()),
    }
}

/// The flag as it is typed.
pub fn field_flag(choice: &FieldChoice) -> String {
    format!("--field {}", as_argument(&choice.to_string()))
}

/// What `--field` could choose in these rows, other than scores and single moves.
pub fn other_fields(rows: &[Row], options: &ReadOptions) -> Vec<FieldChoice> {
    let rows: Vec<&Row> = rows.iter().filter(|row| !matches!(row.origin, Origin::Settled(_))).take(SAMPLE).collect();
    let Some(last) = rows.last() else { return Vec::new() };
    let mut ranges = match last.origin {
        Origin::Object => (0..last.fields.len().min(SAMPLE)).map(|index| index..index + 1).collect(),
        _ => ranges_in(last, options),
    };
    // A row's number and its moves look like one run of moves.
    if ranges.first() == Some(&(0..ROW_END)) && count_up(&rows).is_some() {
        ranges.push(1..ROW_END);
    }
    let has_other_name = |index| last.header.as_ref().is_some_and(|header| header.has_role(index));
    let has_positions = |range: &&Range<usize>| {
        !has_other_name(range.start) && count_positions(&rows, (*range).clone(), options).plain > 0
    };
    ranges.iter().filter(has_positions).map(|range| choice_of(last, range)).collect()
}
