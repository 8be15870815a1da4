//! The position of a row that has no name for it. It comes first, and no other field may be one too.

use std::ops::Range;

use fourline_core::text::pgn::begins_pgn;
use fourline_core::text::{
    Float, Numbering, Reading, are_thousands, is_digits, is_list_of_cells, is_one_move, quoted, read_float,
    whole_number,
};
use fourline_core::{Book, Rules, State};

use super::extent::{could_be_score, ends_with_move_scores, extent, leading_cells, run_of_moves};
use super::fields::{Field, items};
use super::output::OtherReading;
use super::row::{Fault, Row};
use crate::{FieldChoice, ReadOptions, Scores};

pub(super) fn state_in(row: Row, range: Range<usize>, options: &ReadOptions) -> Option<State> {
    let text = Some(row.text_of(range)).filter(|text| !text.is_empty())?;
    Reading::of(&text, &options.conventions).ok().map(|reading| *reading.game.state())
}

pub(super) fn locate(row: Row, options: &ReadOptions) -> Result<Range<usize>, Fault> {
    let (rules, fields) = (options.rules(), row.fields);
    if fields.len() == 1 && row.header.is_none() {
        return Ok(0..1);
    }
    if fields.first().is_some_and(|it| it.text.ends_with('.'))
        && begins_pgn(&row.text_of(0..fields.len().min(5)), rules)
    {
        return Ok(0..(fields.len() - usize::from(options.scores != Scores::None)).max(1));
    }
    let start = (labels(fields)..fields.len()).find(|&index| !row.is_other_field(index));
    let start = start.ok_or("the position is missing")?;
    let own = run_from(row, start);
    let moves = run_of_moves(own, rules);
    let is_list_of_moves = row.is_json && moves == own.len() && options.scores == Scores::None;
    let range = start..start + if is_list_of_moves { moves } else { extent(own, options) };

    let has_move_scores = own.len() - range.len() == rules.move_count() && ends_with_move_scores(own, options);
    if has_move_scores || is_pons_line(own, rules) && moves < 2 {
        return Ok(range);
    }
    if moves_break_off(own, moves, rules) {
        let field = start + moves + 1;
        return Err(format!("the moves break off: field {field} is no move, and more moves follow it").into());
    }
    match &rivals(row, &range, moves, options)[..] {
        [] if range.len() == 1 && is_sentence(own) => {
            Err("it reads like a title, but has no header below it; put # before a title, or give --field 1".into())
        }
        [] => Ok(range),
        others => Err(any_of(row, &[&[range], others].concat())),
    }
}

/// The fields from `start` up to the next whose name says that it is something else.
fn run_from<'a>(row: Row<'a>, start: usize) -> &'a [Field<'a>] {
    let count = row.fields.len();
    &row.fields[start..(start + 1..count).find(|&index| row.is_other_field(index)).unwrap_or(count)]
}

/// Whether something that is no score interrupts a list of single moves, after so many `moves`.
fn moves_break_off(fields: &[Field], moves: usize, rules: Rules) -> bool {
    let [next, ..] = &fields[moves..] else { return false };
    let goes_on = fields[moves..].iter().any(|field| is_one_move(&field.text, rules));
    let is_other_form = is_pons_line(fields, rules) || is_list_of_cells(leading_cells(fields), rules);
    moves > 1 && goes_on && !could_be_score(&next.text, rules) && !is_other_form
}

/// Such as `12 positions` or `Bad games`, whose first word could be moves.
fn is_sentence(fields: &[Field]) -> bool {
    let [first, second, ..] = fields else { return false };
    let is_word = first.text.chars().all(char::is_alphabetic) && !first.is_any(&["startpos"]);
    (is_word || first.text.len() < 3) && first.separator == ' ' && second.text.starts_with(char::is_alphabetic)
}

/// Each other run of fields that is a position too, and not the same one. So many single `moves` begin `range`.
fn rivals(row: Row, range: &Range<usize>, moves: usize, options: &ReadOptions) -> Vec<Range<usize>> {
    let own = run_from(row, range.start);
    let state = |range: &Range<usize>| state_in(row, range.clone(), options);
    let mut rivals = boards_in(row, options);
    let mut next = if rivals.is_empty() { range.end } else { row.fields.len() };
    let longer = longer(row, range, own, options).filter(|it| state(it).is_some());
    rivals.extend(longer.clone());
    while next < row.fields.len() {
        let other = next..next + extent(run_from(row, next), options);
        next = other.end;
        if !row.is_other_field(other.start) && is_plain_position(&row.fields[other.clone()], &own[0], options.rules()) {
            rivals.push(other);
        }
    }
    let is_rounded = |other: &Range<usize>| read_float(&row.text_of(other.clone())) == Some(Float::Rounded);
    let differs = |other: &Range<usize>| state(other).is_some_and(|it| Some(it) != state(range));
    rivals.retain(|other| other != range && (is_rounded(other) || differs(other)));
    // In other rows it may make a difference.
    rivals.extend(longer.filter(|it| !rivals.is_empty() && !rivals.contains(it)));
    // A row's number from 0 and its moves look like one list of moves from 0.
    let is_from_one = options.conventions.numbering == Numbering::FromOne;
    if is_from_one && own[0].text == "0" && moves > 2 && state(&(range.start + 1..range.end)).is_some() {
        rivals.push(range.start + 1..usize::MAX);
    }
    rivals
}

/// How many fields come before the position: a number such as `12.`, empty ones, or the word `position`.
fn labels(fields: &[Field]) -> usize {
    let is_row_number = |field: &Field| field.text.strip_suffix(['.', ')', ':']).is_some_and(is_digits);
    let number = usize::from(matches!(fields, [first, second, ..] if is_row_number(first) && !is_row_number(second)));
    let is_filler = |field: &&Field| field.text.is_empty() || field.is_any(&["position"]);
    (number + fields[number..].iter().take_while(is_filler).count()).min(fields.len().saturating_sub(1))
}

/// `POSITION SCORE NODES TIME`, as Pascal Pons's solver prints it.
fn is_pons_line(fields: &[Field], rules: Rules) -> bool {
    matches!(fields, [position, score, nodes, time]
        if position.separator == ' ' && !position.is_quoted && could_be_score(&score.text, rules) && is_digits(&nodes.text) && nodes.text.len() <= 12 && is_digits(&time.text))
}

/// The position with the next field, if that could be a move or the turn as well as a score.
fn longer(row: Row, range: &Range<usize>, own: &[Field], options: &ReadOptions) -> Option<Range<usize>> {
    let next = own.get(range.len()).filter(|_| options.scores == Scores::None)?;
    let last = &own[range.len() - 1];
    let is_board =
        range.len() == options.cell_count() || last.text.len() == options.cell_count() && !own[0].is_bracketed();
    let takes_moves = last.begins_with_digit() && (range.len() > 1 || is_one_move(&last.text, options.rules()))
        || last.is_any(&["startpos"]);
    let is_written_alike = last.separator == own[0].separator && last.is_quoted == next.is_quoted;
    let is_move = takes_moves && is_written_alike && could_be_score(&next.text, options.rules());
    if !is_board && !is_move {
        return None;
    }
    // Pons's files have `7 2`. Nobody wins soon after the first move, and the book has the very score.
    let is_score = |position| match (Book::embedded().score(&position), whole_number(&next.text)) {
        (Some(score), Some(claim)) => [score.value(), score.value().signum()].contains(&(claim as i32)),
        (None, claim) => position.plies() == 0 || claim.is_some_and(|claim| claim <= 2),
        _ => false,
    };
    let is_opening = range.len() == 1
        && !is_board
        && state_in(row, range.clone(), options).and_then(|it| it.position()).is_some_and(is_score);
    (!is_opening).then_some(range.start..range.end + 1)
}

/// Each run of fields that could be a board's cells. A number before them, or one after, may look like a cell.
fn boards_in(row: Row, options: &ReadOptions) -> Vec<Range<usize>> {
    let wanted = options.cell_count();
    let room = row.fields.len() - usize::from(options.scores != Scores::None);
    let mut boards = Vec::new();
    let mut start = 0;
    while start + wanted <= row.fields.len() && row.fields.len() > wanted {
        let is_free = |index: &usize| !row.is_other_field(*index);
        let run = (start..row.fields.len()).take_while(is_free).count().min(leading_cells(&row.fields[start..]));
        let firsts = if (wanted..=wanted + 2).contains(&run) { start..start + run - wanted + 1 } else { 0..0 };
        boards.extend(firsts.map(|first| first..first + wanted).filter(|cells| cells.end <= room));
        start += run + 1;
    }
    boards
}

/// Whether these fields could only be a position: not a score, a move, or a score for each move of what is `first`.
fn is_plain_position(fields: &[Field], first: &Field, rules: Rules) -> bool {
    let are_scores =
        |all: &[Field]| all.len() == rules.move_count() && all.iter().all(|it| could_be_score(&it.text, rules));
    match fields {
        [only] if let Some(items) = items(&only.text) => !are_scores(&items) || could_be_score(&first.text, rules),
        [only] => !could_be_score(&only.text, rules) && !is_one_move(&only.text, rules),
        _ => true,
    }
}

/// The message for a row whose position could be in any of these ranges, with the flag for each.
pub(super) fn any_of(row: Row, ranges: &[Range<usize>]) -> Fault {
    let count = row.fields.len();
    let describe = |range: &Range<usize>| {
        let name = row.header.and_then(|header| header.names.get(range.start)).filter(|_| range.len() == 1);
        let is_short_rest = row.fields.iter().skip(range.end).all(Field::is_missing) && range.len() > 1 && count < 16;
        let is_unique =
            |name: &&String| row.header.iter().flat_map(|it| &it.names).filter(|own| own == name).count() == 1;
        let choice = match name
            .filter(|name| name.starts_with(char::is_alphanumeric) && is_unique(name))
            .map(|name| name.parse())
        {
            Some(Ok(named @ FieldChoice::Named(_))) => named,
            _ => FieldChoice::Numbered(range.start..if is_short_rest { usize::MAX } else { range.end }),
        };
        let text = row.text_of(range.start..range.end.min(count));
        let rounding =
            if read_float(&text) == Some(Float::Rounded) { ", which a spreadsheet or a float has rounded" } else { "" };
        format!("{}{rounding} ({})", quoted(&text), choice.flag())
    };
    let mut readings: Vec<String> = ranges.iter().map(describe).collect();
    if are_thousands(&Vec::from_iter(row.fields.iter().map(|field| &field.text))) && row.fields[0].separator == ',' {
        readings.push("digits in groups of thousands (--field 1-)".to_owned());
    }
    if ranges[0].len() > 1 && row.fields[ranges[0].start].text == "0" && count < 16 {
        readings.push("moves that count from 0 (--zero-based)".to_owned());
    }
    let advice = "give one flag, or put a header such as id,position above the rows";
    Fault::Ambiguous(OtherReading(format!("the position could be {}; {advice}", readings.join(", or "))))
}
