//! Whether a JSON object is one row, or holds many as pandas and R lay them out.

use fourline_core::Rules;
use fourline_core::text::items::list_items;
use fourline_core::text::number::is_digits;
use fourline_core::text::{Conventions, Form, Reading, is_one_move};

use super::lists::holds_rows;
use super::members::Members;
use crate::header::{Header, Location, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Record,
    /// A row under each key.
    Rows,
    /// A column under each key, or lists of rows.
    Frame,
    /// Single moves under numbers, which are games whether each key is a row or a column.
    RowsOrColumns,
}

fn is_container(value: &str) -> bool {
    value.starts_with(['[', '{'])
}

fn is_list_of_objects(value: &str) -> bool {
    value.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}

/// The header of the object that `text` begins with, if that says where a position is.
fn record_header(text: &str, rules: Rules) -> Option<Header> {
    Some(Header::new(Members::names_at_start(text)?, rules)).filter(|header| header.location.is_some())
}

/// The items of a list or an object, less the missing ones at its end.
fn items_of(value: &str) -> Vec<String> {
    let mut items: Vec<String> = match Members::read(value) {
        Ok(members) => members.values().map(str::to_owned).collect(),
        Err(_) => list_items(value).unwrap_or_default().iter().map(|item| item.text.to_owned()).collect(),
    };
    while items.pop_if(|item| item == "null").is_some() {}
    items
}

impl Layout {
    /// For an object that is too long to be a record, from its first member.
    pub fn of_start(text: &str, rules: Rules) -> Layout {
        let Some((key, value)) = text[1..].split_once(':') else { return Layout::Frame };
        let value = value.trim_start();
        let is_labelled = is_digits(key.trim().trim_matches('"')) && !value.starts_with('{');
        if is_labelled || record_header(value, rules).is_some() { Layout::Rows } else { Layout::Frame }
    }

    pub fn of(members: &Members, header: &Header, conventions: &Conventions) -> Layout {
        let rules = conventions.rules;
        let values: Vec<&str> = members.values().collect();
        if values.is_empty() || members.get("steps").is_some() {
            return Layout::Record;
        }
        if members.names().all(is_digits) {
            return Layout::under_numbers(&values, header, conventions);
        }
        // A board's size may stand beside the positions.
        let is_size = |index: &usize| {
            !is_digits(values[*index].trim_matches('"')) && values[*index].trim_matches('"').parse::<Rules>().is_ok()
        };
        let named = match &header.location {
            Some(Location::Named(fields)) => fields.iter().copied().find(|index| !is_size(index)),
            _ => None,
        };
        let has_many_scores = header.field(Role::Score).is_some_and(|index| is_container(values[index]));
        let is_frame = match (named.map(|index| values[index]), header.first_position_field()) {
            (Some(value), _) if value.starts_with('{') => {
                record_header(value, rules).is_none_or(|inner| is_all_numbers(&inner))
            }
            (Some(value), _) => value.starts_with('[') && (has_many_scores || holds_rows(value, rules)),
            (None, Some(cell)) if is_container(values[cell]) => true,
            (None, _)
                if values.iter().all(|value| value.starts_with('{')) && record_header(values[0], rules).is_some() =>
            {
                return Layout::Rows;
            }
            (None, _) => {
                members.get("data").is_some_and(|data| data.starts_with('['))
                    || header.location.is_none() && values.iter().all(|value| is_container(value))
                    || values.iter().any(|value| is_list_of_objects(value))
                        && !matches!(header.location, Some(Location::Numbered(_)))
            }
        };
        if is_frame { Layout::Frame } else { Layout::Record }
    }

    /// The keys are the labels of rows, or the names that pandas gives to columns with none.
    fn under_numbers(values: &[&str], header: &Header, conventions: &Conventions) -> Layout {
        let rules = conventions.rules;
        let is_cell_or_move = |value: &str| {
            ["null", "-1", "-1.0", "-0.0"].contains(&value) || is_one_move(value.trim_matches('"'), rules)
        };
        if !is_container(values[0]) {
            let (width, height) = rules.shape();
            let is_one_position = values.iter().take(width * height).all(|value| is_cell_or_move(value));
            return if is_one_position { Layout::Record } else { Layout::Rows };
        }
        let inner = record_header(values[0], rules);
        if inner.as_ref().is_some_and(|inner| !is_all_numbers(inner)) {
            return Layout::Rows;
        }
        let read = |value: &&str| {
            let items = items_of(value);
            let reading = Reading::of(&items.join(" "), conventions).ok();
            reading
                .filter(|_| items.iter().all(|item| is_cell_or_move(item)))
                .map(|reading| (reading.form, items.len()))
        };
        let readings: Vec<Option<(Form, usize)>> = values.iter().map(read).collect();
        let are_lists = values[0].starts_with('[');
        if readings.iter().all(|reading| matches!(reading, Some((Form::Words, _)))) {
            let lengths: Vec<usize> = readings.iter().flatten().map(|(_, length)| *length).collect();
            // Games that differ in length leave gaps in columns, which a list or the last column would show.
            let could_be_columns = lengths.is_sorted_by(|before, after| before >= after);
            return if could_be_columns { Layout::RowsOrColumns } else { Layout::Rows };
        }
        // As columns, the last keys are the bottom row's cells of many boards, and no board themselves.
        let are_boards =
            readings.iter().rev().take(rules.shape().0).all(|reading| matches!(reading, Some((Form::Cells(_), _))));
        let has_cell_columns =
            header.location.is_some() && !are_boards && items_of(values[0]).iter().all(|item| is_cell_or_move(item));
        let has_gaps = |value: &&str| items_of(value).iter().any(|item| item == "null");
        if has_cell_columns || values.iter().any(has_gaps) || !(are_lists || are_boards && inner.is_some()) {
            Layout::Frame
        } else {
            Layout::Rows
        }
    }
}

fn is_all_numbers(header: &Header) -> bool {
    header.names.iter().all(|name| is_digits(name))
}
