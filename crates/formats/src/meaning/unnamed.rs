//! The position of a row that has no name for it, or the readings between which the user must choose.

use std::collections::BTreeMap;
use std::ops::Range;

use fourline_core::text::number::{Float, read_float};
use fourline_core::text::{CellOrder, are_thousands, is_one_move, quoted};

use super::candidates::{ROW_END, SAMPLE, choice_of, field_flag, is_plain_position, ranges_in, state_in};
use super::claims::RESULTS;
use super::extent::{Doubt, Extent, cell_count, extent, is_word, start_of};
use super::named::NO_POSITION;
use super::verdict::{Verdict, judge, may_be_numbered};
use super::{Located, position_text};
use crate::failure::{Failure, Fault};
use crate::options::ReadOptions;
use crate::row::{Origin, Row};

/// A verdict on this many rows holds for the rest of the file.
const CONVINCING_ROWS: usize = 16;

/// What the rows so far have shown.
#[derive(Clone, Default)]
pub(super) struct Shapes {
    /// By the number of fields, with the number of rows that were judged.
    verdicts: BTreeMap<usize, (Verdict, usize)>,
    /// Whether the rows are numbered, or are games that begin with the moves 1, 2, 3 and so on.
    may_be_numbered: bool,
    /// Whether some rows are nothing but single moves, so that two such fields are moves too.
    has_lists_of_moves: bool,
}

/// Whether a row has several fields, and no name for its position.
fn needs_verdict(row: &Row) -> bool {
    !row.has_location()
        && matches!(row.origin, Origin::Line(_) | Origin::Table | Origin::List)
        && row.filled_length() > 1
}

impl Shapes {
    pub fn survey(&mut self, batch: &[Row], options: &ReadOptions) {
        let rows: Vec<&Row> = batch.iter().filter(|row| needs_verdict(row)).collect();
        let mut by_length: BTreeMap<usize, Vec<&Row>> = BTreeMap::new();
        for &row in &rows {
            let group = by_length.entry(row.fields.len()).or_default();
            group.extend((group.len() < SAMPLE).then_some(row));
        }
        self.verdicts.retain(|_, (_, judged)| *judged >= CONVINCING_ROWS);
        for (length, group) in by_length {
            self.verdicts.entry(length).or_insert_with(|| (judge(&group, options), group.len()));
        }
        let sample = &rows[..rows.len().min(SAMPLE)];
        self.may_be_numbered = may_be_numbered(sample, options);
        let are_moves = |row: &&Row| row.fields.iter().all(|field| is_one_move(&field.text, options.rules()));
        self.has_lists_of_moves |= sample.iter().any(|row| row.fields.len() > 2 && are_moves(row));
    }

    pub fn locate(&self, row: &Row, options: &ReadOptions) -> Result<Located, Failure> {
        let start = start_of(row, options).ok_or(NO_POSITION)?;
        let Extent { range, doubt } = extent(row, start, options);
        if !needs_verdict(row) {
            return Ok(Located::in_fields(row, range));
        }
        let verdict = self.verdicts.get(&row.fields.len()).map_or(&Verdict::ByRow, |(verdict, _)| verdict);
        let is_two_moves =
            doubt == Some(Doubt::TwoMoves) && self.has_lists_of_moves && row.filled_length() == start + 2;
        let is_next_one_field = || extent(row, 1, options).range.len() == 1;
        let (range, doubt) = match verdict {
            Verdict::AnyOf(ranges) => (range, Some(any_of(row, ranges))),
            _ if self.may_be_numbered && range.len() == 1 && doubt.is_none() && is_next_one_field() => {
                (range, Some(any_of(row, &after_number(row, options))))
            }
            _ if self.may_be_numbered => (range, Some(any_of(row, &[0..ROW_END, 1..ROW_END]))),
            Verdict::In(shown) => (shown.clone(), None),
            Verdict::ByRow if is_two_moves => (start..start + 2, None),
            Verdict::ByRow => (range.clone(), doubt.and_then(|doubt| explain(row, &range, doubt, options))),
        };
        Ok(Located { doubt, order: order_shown(row, &range, options), ..Located::in_fields(row, range) })
    }
}

/// John Tromp's data set, in the UCI repository, is known by its blanks and by the word after its cells.
fn order_shown(row: &Row, range: &Range<usize>, options: &ReadOptions) -> Option<CellOrder> {
    let has_result = row.fields.get(range.end).is_some_and(|next| is_word(next, &RESULTS));
    let has_blank = || row.fields_in(range.clone()).iter().any(|field| field.text == "b");
    (has_result && range.len() == cell_count(options) && has_blank()).then_some(CellOrder::Columns)
}

/// The first two fields of a row that may begin with its number, and any later position.
fn after_number(row: &Row, options: &ReadOptions) -> Vec<Range<usize>> {
    let is_later_position = |range: &Range<usize>| {
        range.start > 1
            && is_plain_position(row.fields_in(range.clone()), options.rules())
            && state_in(row, range.clone(), options).is_some()
    };
    [0..1, 1..2].into_iter().chain(ranges_in(row, options).into_iter().filter(is_later_position)).collect()
}

fn flag(row: &Row, range: &Range<usize>) -> String {
    field_flag(&choice_of(row, range))
}

fn any_of(row: &Row, ranges: &[Range<usize>]) -> Failure {
    let describe = |range: &Range<usize>| {
        let has_turn = ranges.iter().any(|other| other.start == range.start && other.end == range.end - 1);
        let text = position_text(row, range.clone());
        let what = match row.fields_in(range.clone()).len() {
            _ if has_turn => "the cells with whose turn it is".to_owned(),
            16.. => format!("the fields from number {} on", range.start + 1),
            _ if read_float(&text) == Some(Float::Rounded) => {
                format!("{}, which a spreadsheet or a float has rounded", quoted(&text))
            }
            _ => quoted(&text),
        };
        format!("{what} ({})", flag(row, range))
    };
    let mut readings: Vec<String> = ranges.iter().map(describe).collect();
    let all = ranges[0].start..ranges[ranges.len() - 1].end;
    let texts: Vec<&str> = row.fields_in(all.clone()).iter().map(|field| field.text.as_str()).collect();
    if are_thousands(&texts) && row.fields_in(all.clone())[0].separator == ',' {
        readings.push(format!("digits in groups of thousands ({})", flag(row, &all)));
    }
    let readings = readings.join(", or ");
    let advice = "give one flag, or put a header such as id,position above the rows";
    Fault::Doubt.because(format!("the position could be {readings}; {advice}"))
}

/// `None` if the other reading is no legal position after all.
fn explain(row: &Row, range: &Range<usize>, doubt: Doubt, options: &ReadOptions) -> Option<Failure> {
    let next = quoted(&row.fields.get(range.end)?.text);
    let longer = range.start..if range.end + 1 == row.fields.len() { ROW_END } else { range.end + 1 };
    let for_score = flag(row, range);
    let flags = format!("use {} for moves, or {for_score} for a score", flag(row, &longer));
    let fault = if doubt == Doubt::MissingMove { Fault::BrokenMoves } else { Fault::Doubt };
    Some(fault.because(match doubt {
        Doubt::MissingMove => {
            format!("the moves break off: field {} is no move, and more moves follow it", range.end + 1)
        }
        Doubt::MovesAfterStart => {
            format!(
                "{next} could be moves, or a score; write the word moves before them, or for a score use {for_score}"
            )
        }
        _ if state_in(row, longer, options).is_none() => return None,
        Doubt::TwoMoves => format!("this could be two moves, or a position and its score; {flags}"),
        Doubt::MoreMoves => format!("{next} could be more moves, or a score; {flags}"),
    }))
}
