//! Looks into a JSON value for positions, so that no member that could hold some is passed over.

use fourline_core::text::{Form, Reading, Symbol, is_digits, is_one_move, is_one_position};

use super::MAX_DEPTH;
use super::value::Members;
use crate::reader::extent::could_be_score;
use crate::reader::fields::{Field, joined};
use crate::reader::header::Headers;
use crate::{FieldChoice, ReadOptions};

/// What is taken for a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// Beside a row's own position, a list of numbers is a policy, a line of play or the like.
    BoardsAndStrings,
    NumbersToo,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub options: &'a ReadOptions,
    pub headers: &'a Headers,
}

impl Search<'_> {
    /// Whether a list is one board or one game, legal or not.
    pub fn is_position(self, value: &Field) -> bool {
        !value.is_object() && is_one_position(&value.text, &self.options.conventions)
    }

    /// The same for the items of a list, or the values of an object.
    pub fn are_one_position(self, items: &[Field]) -> bool {
        items.iter().all(|it| {
            it.is_missing() || is_one_move(&it.text, self.options.rules()) || Symbol::read(&it.text).is_some()
        })
    }

    pub fn are_legal_cells(self, items: &[Field]) -> bool {
        matches!(self.form(&joined(items)), Some(Form::Cells(_)))
    }

    fn form(self, text: &str) -> Option<Form> {
        Reading::of(text, &self.options.conventions).ok().map(|reading| reading.form)
    }

    /// Whether a value is, or has within it, an object that names its position.
    pub fn has_records(self, value: &Field, depth: usize) -> bool {
        let Some(members) = Members::of_nested(value, depth).filter(|_| value.text.contains('{')) else { return false };
        let begins_path = |name: &str| match &self.options.field {
            Some(FieldChoice::Named(path)) => path.split('.').next() == Some(name),
            _ => false,
        };
        let names_position = || {
            self.headers.of(&members.names, self.options).location.is_some()
                || members.names.iter().any(|name| begins_path(name))
        };
        members.has_words_for_names() && names_position()
            || members.fields.iter().any(|inner| self.has_records(inner, depth + 1))
    }

    pub fn has_positions(self, value: &Field, wanted: Wanted) -> bool {
        self.has_records(value, 0) || self.has_unnamed_positions(value, wanted, 0)
    }

    fn has_unnamed_positions(self, value: &Field, wanted: Wanted, depth: usize) -> bool {
        let numbers_count = wanted == Wanted::NumbersToo;
        match Members::of_nested(value, depth) {
            Some(members) if members.fields.is_empty() => false,
            Some(_) if self.is_position(value) => {
                self.form(&value.text).is_some_and(|form| numbers_count || matches!(form, Form::Cells(_)))
            }
            Some(members) => members.fields.iter().any(|inner| self.has_unnamed_positions(inner, wanted, depth + 1)),
            None if value.is_quoted => {
                value.text.len() > 2 - usize::from(is_digits(&value.text)) && self.form(&value.text).is_some()
            }
            None => {
                numbers_count && !could_be_score(&value.text, self.options.rules()) && self.form(&value.text).is_some()
            }
        }
    }

    /// What `--field` takes for the positions in a member.
    pub fn path(self, members: &Members, index: usize) -> String {
        let mut path = members.names[index].to_string();
        let mut value = members.fields[index].clone();
        for _ in 0..MAX_DEPTH {
            let Some(inner) = Members::of(&value).filter(Members::has_words_for_names) else { break };
            let Some(next) = inner.fields.iter().position(|it| self.has_positions(it, Wanted::NumbersToo)) else {
                break;
            };
            path = format!("{path}.{}", inner.names[next]);
            value = inner.fields[next].clone();
        }
        path
    }
}
