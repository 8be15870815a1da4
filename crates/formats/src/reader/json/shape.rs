//! Which of the shapes in `docs/files.md` an object has.

use fourline_core::text::{Symbol, is_digits};

use super::search::{Search, Wanted};
use super::value::Members;
use crate::FieldChoice;
use crate::reader::extent::could_be_score;
use crate::reader::fields::Field;
use crate::reader::header::{Header, Location, Role};
use crate::reader::stated::rules_named;

pub(super) enum Shape<'a> {
    /// It is one row.
    Record,
    /// Its values are read as the items of a list are.
    List,
    /// Each key is a position, and its value is the score.
    Scores,
    /// pandas' `split`: the names of the columns, and a list for each row.
    Split(Members<'a>, Members<'a>),
    Columns(Columns<'a>),
    /// Each of these members is a record, or has records in it.
    Within(Vec<usize>),
    /// These members could hold the positions, and the user must choose.
    Unclear(Vec<usize>),
    /// Single moves under numbers, which are games whether each key is a row or a column.
    GamesOrColumns,
}

/// Lists of one length, or objects with the same keys.
pub(super) struct Columns<'a> {
    pub names: Members<'a>,
    pub values: Vec<Vec<Field<'a>>>,
}

impl<'a> Columns<'a> {
    /// The members that line up with the one at `model`. `None` if another does not, unless that `may_be_left_out`.
    fn of(members: &Members<'a>, model: usize, may_be_left_out: impl Fn(usize) -> bool) -> Option<Columns<'a>> {
        let model = Members::of(&members.fields[model])?;
        let mut columns = Columns { names: Members::default(), values: Vec::new() };
        for (index, (name, field)) in members.names.iter().zip(&members.fields).enumerate() {
            match Members::of(field).filter(|_| name != "configuration") {
                Some(column) if column.names == model.names && column.fields.len() == model.fields.len() => {
                    columns.names.names.push(name.clone());
                    columns.values.push(column.fields);
                }
                Some(_) if !may_be_left_out(index) => return None,
                _ => {}
            }
        }
        // One object with names of its own is no column.
        (columns.values.len() > usize::from(model.has_words_for_names())).then_some(columns)
    }
}

/// For an object whose keys are numbers or FENs.
pub(super) fn of_numbered<'a>(members: &Members<'a>, is_whole_file: bool, search: Search) -> Shape<'a> {
    let Members { names, fields } = members;
    let cells = search.options.cell_count();
    if names[0] != "0"
        && fields.iter().all(|value| !value.is_quoted && could_be_score(&value.text, search.options.rules()))
    {
        return Shape::Scores;
    }
    // pandas numbers the columns that have no names, just as it numbers rows.
    let Some(columns) =
        Columns::of(members, 0, |_| false).filter(|it| is_whole_file && it.values.len() == fields.len())
    else {
        return Shape::List;
    };
    let values = || columns.values.iter();
    let are_cell_columns = fields.len() == cells
        && values().flatten().all(|it| Symbol::read(&it.text).is_some())
        && !values().all(|items| search.are_legal_cells(items));
    let has_records = Members::of(&fields[0]).is_some_and(|first| first.has_words_for_names());
    if are_cell_columns {
        Shape::Columns(columns)
    } else if has_records {
        Shape::List
    } else if values().all(|items| search.are_one_position(items)) {
        let are_rows = fields.len() == 1 || values().any(|items| search.are_legal_cells(items));
        if are_rows { Shape::List } else { Shape::GamesOrColumns }
    } else if fields.iter().all(|value| search.is_position(value)) {
        Shape::List
    } else {
        Shape::Columns(columns)
    }
}

/// For an object whose keys are words.
pub(super) fn of_named<'a>(members: &Members<'a>, header: &Header, is_whole_file: bool, search: Search) -> Shape<'a> {
    let fields = &members.fields;
    if let Some((names, rows)) =
        members.get("columns").and_then(Members::of).zip(members.get("data").and_then(Members::of))
        && header.location.is_none()
    {
        return Shape::Split(names, rows);
    }
    let position = match (&search.options.field, &header.location) {
        (Some(FieldChoice::Numbered(range)), _) => Some(range.start).filter(|&start| start < fields.len()),
        // `board` may be the board's size.
        (_, Some(Location::Named(named))) => named.iter().copied().find(|&it| rules_named(&fields[it].text).is_none()),
        _ => header.first_position_field(),
    };
    let is_chosen = position.is_some() && search.options.field.is_some();
    let containers = || (0..fields.len()).filter(|&index| fields[index].is_bracketed() && !is_chosen);

    // 1. A record. Its position is one value, and so are its score and its turn.
    let has_many_scores =
        header.fields_of(Role::Score).chain(header.fields_of(Role::Turn)).any(|index| fields[index].is_bracketed());
    let is_one_position = |index: usize| {
        header.is_position_field(index) && !header.has_cells() && !has_many_scores && search.is_position(&fields[index])
    };
    if let Some(position) = position.filter(|&index| !fields[index].is_bracketed() || is_one_position(index)) {
        let is_passed_over =
            |&index: &usize| !is_one_position(index) && search.has_positions(&fields[index], Wanted::BoardsAndStrings);
        let others: Vec<usize> = containers().filter(is_passed_over).collect();
        return if others.is_empty() { Shape::Record } else { Shape::Unclear([vec![position], others].concat()) };
    }

    // 2. Columns, unless the records are further down.
    let has_records = |&index: &usize| search.has_records(&fields[index], 0);
    let is_aside = |index: usize| !header.knows(index) && !search.has_positions(&fields[index], Wanted::NumbersToo);
    let columns = match position {
        Some(index) if has_records(&index) => None,
        Some(index) => Columns::of(members, index, |other| is_chosen || is_aside(other)),
        None if !is_whole_file || containers().any(|index| has_records(&index)) => None,
        None => containers().next().and_then(|index| Columns::of(members, index, |_| false)),
    };
    match columns {
        Some(columns) if position.is_some() || !containers().any(|index| search.is_position(&fields[index])) => {
            return Shape::Columns(columns);
        }
        Some(Columns { values, .. })
            if values.len() > 2 && values.iter().all(|items| search.are_one_position(items)) =>
        {
            return Shape::GamesOrColumns;
        }
        _ => {}
    }

    // 3. Records within it, if no other member could hold positions.
    let could_hold =
        |&index: &usize| Some(index) == position || search.has_positions(&fields[index], Wanted::NumbersToo);
    let mut holders: Vec<usize> = containers().filter(could_hold).chain(position.filter(|_| is_chosen)).collect();
    if !holders.is_empty() && holders.iter().all(has_records) {
        return Shape::Within(holders);
    }
    let is_free_value = |&index: &usize| {
        !fields[index].is_bracketed() && !header.is_other_field(index) && !is_digits(&members.names[index])
    };
    holders.extend((0..fields.len()).filter(is_free_value).filter(could_hold));
    Shape::Unclear(holders)
}
