//! Judges where the position is in rows that have no name for it, and that have the same number of fields.
//!
//! It is at the start of the row, unless other fields could be the position too. One row cannot always show that.

use std::collections::HashSet;
use std::ops::Range;

use fourline_core::text::number::{Float, is_digits, read_float};
use fourline_core::text::{Form, Reading, is_one_move};
use fourline_core::{Rules, State};

use super::candidates::{ROW_END, are_move_scores, count_positions, count_up, is_plain_position, ranges_in, state_in};
use super::extent::{Extent, cell_count, could_be_score, extent, start_of};
use super::position_text;
use crate::options::{ReadOptions, Scores};
use crate::row::{Field, Row};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Each row shows where its position ends.
    ByRow,
    In(Range<usize>),
    /// The position could be in any of these ranges of fields.
    AnyOf(Vec<Range<usize>>),
}

/// `POSITION SCORE NODES TIME`, as Pascal Pons's solver prints it.
fn is_pons_line(row: &Row, rules: Rules) -> bool {
    let is_count = |field: &Field| is_digits(&field.text) && field.text.len() <= 12;
    match &row.fields[..] {
        [position, score, counts @ ..] if row.header.is_none() && (1..=2).contains(&counts.len()) => {
            position.separator == ' ' && could_be_score(&score.text, rules) && counts.iter().all(is_count)
        }
        _ => false,
    }
}

/// Whether a row is a word of several moves with its score, or with a score for each move.
fn is_solved_line(row: &Row, extent: &Extent, rules: Rules) -> bool {
    let after = &row.fields[extent.range.end..];
    let is_score = |field: &Field| field.text == "-" || could_be_score(&field.text, rules);
    let are_scores = [1, rules.move_count()].contains(&after.len()) && after.iter().all(is_score);
    let is_one_word = extent.range.len() == 1 && extent.doubt.is_none();
    is_one_word && !is_one_move(&row.fields[extent.range.start].text, rules) && (are_scores || is_pons_line(row, rules))
}

/// The range that one clear row shows for all. After `44 1`, `4 1` is a position and its score; and a field that is no
/// cell in one row is none in any.
fn range_shown(extents: &[(&Row, Extent)], options: &ReadOptions) -> Option<Range<usize>> {
    let rules = options.rules();
    let cells = cell_count(options);
    let is_short = |(row, extent): &(&Row, Extent)| {
        extent.range.len() == 1 || is_one_move(&row.fields[extent.range.start].text, rules)
    };
    let shown = if extents.iter().all(|(_, extent)| extent.range.len() >= cells) {
        extents.iter().find(|(_, extent)| extent.range.len() == cells)
    } else {
        extents.iter().find(|(row, extent)| is_solved_line(row, extent, rules)).filter(|_| extents.iter().all(is_short))
    };
    shown.map(|(_, extent)| extent.range.clone())
}

/// The rows, with what is at the start of each.
struct Group<'a> {
    rows: &'a [&'a Row],
    options: &'a ReadOptions,
    /// In the first row.
    own_range: Range<usize>,
    own_states: Vec<Option<State>>,
    own_legal: usize,
}

impl Group<'_> {
    /// Whether the position could be in this range as well as at the start.
    fn is_rival(&self, range: &Range<usize>) -> bool {
        if !self.is_worth_reading(range) {
            return false;
        }
        let states: Vec<Option<State>> =
            self.rows.iter().map(|row| state_in(row, range.clone(), self.options)).collect();
        let legal = states.iter().flatten().count();
        let differs = states.iter().zip(&self.own_states).any(|(state, own)| state.is_some() && state != own);
        if self.are_cells(range) {
            return differs && legal >= self.own_legal;
        }
        if self.rows.iter().all(|row| is_pons_line(row, self.options.rules())) {
            /// A count of nodes looks like moves now and then, but not in so many rows.
            const CONVINCING: usize = 5;
            let distinct = states.iter().collect::<HashSet<_>>().len();
            return legal == self.rows.len() && (distinct >= CONVINCING || self.own_legal < legal && distinct > 1);
        }
        if self.has_board_at_start() {
            return false;
        }
        // Moves that were rounded are no longer legal, but are still where the positions are.
        let is_rounded = |row: &&&Row| read_float(&position_text(row, range.clone())) == Some(Float::Rounded);
        let rounded = self.rows.iter().filter(is_rounded).count();
        let plain = match self.follows_a_number(range) {
            true if legal == self.rows.len() => legal,
            _ => count_positions(self.rows, range.clone(), self.options).plain,
        };
        let is_common = 2 * (plain + rounded) >= self.rows.len();
        (differs || rounded > 0) && (is_common || plain > 0 && legal >= self.own_legal)
    }

    fn is_worth_reading(&self, range: &Range<usize>) -> bool {
        let first = self.rows[0];
        let own = &self.own_range;
        let has_other_name = |index| first.header.as_ref().is_some_and(|header| header.has_role(index));
        let is_within_own = range.start < own.end && !self.are_cells(range);
        let is_wanted_score = range.start == own.start && self.options.scores != Scores::None;
        let has_form = self.follows_a_number(range)
            || self.rows.iter().any(|row| is_plain_position(row.fields_in(range.clone()), self.options.rules()));
        range != own
            && !is_within_own
            && !is_wanted_score
            && !range.clone().take(first.fields.len()).any(has_other_name)
            && has_form
    }

    fn are_cells(&self, range: &Range<usize>) -> bool {
        range.len() >= cell_count(self.options) && range.end != ROW_END
    }

    fn has_board_at_start(&self) -> bool {
        let read = Reading::of(&position_text(self.rows[0], self.own_range.clone()), &self.options.conventions);
        read.is_ok_and(|reading| matches!(reading.form, Form::Cells(_)))
    }

    /// Whether what could be a score for each move could as well be the moves of a game, after a row's number.
    fn follows_a_number(&self, range: &Range<usize>) -> bool {
        let is_after_number = |row: &&Row| {
            let number = position_text(row, self.own_range.clone());
            let texts = row.fields_in(range.clone()).iter().map(|field| field.text.as_str());
            number.len() <= 3 && is_digits(&number) && are_move_scores(texts, self.options.rules())
        };
        self.options.scores == Scores::None && self.rows.iter().all(is_after_number)
    }
}

pub(super) fn judge(rows: &[&Row], options: &ReadOptions) -> Verdict {
    let extents: Vec<(&Row, Extent)> =
        rows.iter().filter_map(|&row| Some((row, extent(row, start_of(row, options)?, options)))).collect();
    let rows: Vec<&Row> = extents.iter().map(|(row, _)| *row).collect();
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return Verdict::ByRow };

    let shown = range_shown(&extents, options);
    let own_range = |extent: &Extent| shown.clone().unwrap_or(extent.range.clone());
    let own_states: Vec<_> = extents.iter().map(|(row, extent)| state_in(row, own_range(extent), options)).collect();
    let own_legal = own_states.iter().flatten().count();
    let group = Group { rows: &rows, options, own_range: own_range(&extents[0].1), own_states, own_legal };

    let mut ranges = [ranges_in(first, options), ranges_in(last, options), vec![group.own_range.clone()]].concat();
    ranges.sort_by_key(|range| (range.start, range.end));
    ranges.dedup();
    ranges.retain(|range| *range == group.own_range || own_legal > 0 && group.is_rival(range));
    if ranges.len() > 1 { Verdict::AnyOf(ranges) } else { shown.map_or(Verdict::ByRow, Verdict::In) }
}

/// Whether the first field counts the rows, and the rest of each is a position. These rows may differ in length.
pub(super) fn may_be_numbered(rows: &[&Row], options: &ReadOptions) -> bool {
    let rules = options.rules();
    let are_unlabelled = || rows.iter().all(|row| row.fields.len() > 1 && start_of(row, options) == Some(0));
    let Some(first) = count_up(rows).filter(|_| are_unlabelled()) else { return false };
    let rests: Vec<Range<usize>> = rows.iter().map(|row| extent(row, 1, options).range).collect();
    let is_one_word = |(row, rest): (&&Row, &Range<usize>)| rest.len() == 1 && !is_one_move(&row.fields[1].text, rules);
    let is_wanted_score = |row: &&Row| options.scores != Scores::None && could_be_score(&row.fields[1].text, rules);
    let looks_numbered = if rows.iter().zip(&rests).all(is_one_word) {
        (first <= 1 || rows.len() > 1) && !rows.iter().all(is_wanted_score)
    } else {
        // R puts its rows' numbers in quotes, and no other numbers.
        let are_set_apart = rows.iter().all(|row| row.fields[0].is_quoted && !row.fields[1].is_quoted);
        (first == 0 && rows.len() > 1 || first == 1 && (rows.len() > 2 || are_set_apart))
            && rests.iter().any(|rest| (2..cell_count(options)).contains(&rest.len()))
    };
    looks_numbered && rows.iter().zip(rests).all(|(row, rest)| state_in(row, rest, options).is_some())
}
