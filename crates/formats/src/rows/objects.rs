//! The row that one JSON object or one list is.

use std::rc::Rc;

use fourline_core::Rules;
use fourline_core::text::items::{Item, Wrapping, items, list_items};
use fourline_core::text::number::is_digits;
use fourline_core::text::{Conventions, is_one_position};

use super::layout::Layout;
use super::members::{Members, without_nan};
use crate::header::{Header, MAX_FIELDS};
use crate::row::{Field, Origin, Row};
use crate::{kaggle, record};

/// One value as a field. A list or an object stays as it was written.
pub(super) fn field_of(value: &str) -> Field {
    match value.as_bytes().first() {
        Some(b'"') if let Ok(text) = serde_json::from_str::<&str>(value) => Field::new(text, true),
        // With escapes, it cannot be borrowed.
        Some(b'"') if let Ok(text) = serde_json::from_str::<String>(value) => Field::new(text, true),
        Some(b'[' | b'{') => Field::new(value, false),
        _ if is_digits(value) => Field::new(value, false),
        _ => items(value).first().map_or(Field::new("", false), |item| Field { separator: ',', ..item.into() }),
    }
}

/// Makes rows of objects and lists. Objects with the same names share one header.
#[derive(Default)]
pub(super) struct Objects {
    header: Option<Rc<Header>>,
}

impl Objects {
    fn header(&mut self, members: &Members, rules: Rules) -> Rc<Header> {
        self.header.take_if(|header| !members.names().eq(&header.names));
        self.header
            .get_or_insert_with(|| Header::new(members.names().map(str::to_owned).collect(), rules).into())
            .clone()
    }

    /// The row that an object is, or else how it holds many.
    pub fn read(&mut self, text: &str, conventions: &Conventions) -> Result<Row, Layout> {
        let members = match Members::read(text) {
            Ok(members) if members.0.len() > MAX_FIELDS => return Err(Layout::of_start(text, conventions.rules)),
            Ok(members) => members,
            Err(cause) => return Ok(Row::failed(cause)),
        };
        match Layout::of(&members, &self.header(&members, conventions.rules), conventions) {
            Layout::Record => Ok(self.record(text, members, conventions)),
            Layout::RowsOrColumns => {
                Ok(Row::failed("each key could be a game, or a column of moves; name the games moves"))
            }
            many => Err(many),
        }
    }

    fn record(&mut self, text: &str, mut members: Members, conventions: &Conventions) -> Row {
        let has_moves = members.get("moves").is_some_and(|moves| moves.starts_with('['));
        let settled = match members.get("steps") {
            Some(_) => Some(("steps", kaggle::read_episode(&without_nan(text), conventions))),
            None if has_moves && record::is_ours(|name| members.get(name)) => {
                Some(("moves", record::read_entry(text, conventions)))
            }
            None => None,
        };
        if let Some((source, _)) = &settled {
            members.0.retain(|(name, _)| name != source);
        }
        // Kaggle keeps the board and the mark one level down.
        if let Some(Ok(inner)) = members.get("observation").map(Members::read) {
            members.0.retain(|(name, _)| name != "observation");
            members.0.extend(inner.0);
        }
        let settings = members.get("configuration").and_then(|settings| Members::read(settings).ok());
        let context = settings.map(|settings| Objects::default().plain_row(&settings, conventions.rules).into());
        let row = Row { context, ..self.plain_row(&members, conventions.rules) };
        match settled {
            Some((_, entry)) => Row { origin: Origin::Settled(entry.into()), ..row },
            None => row,
        }
    }

    fn plain_row(&mut self, members: &Members, rules: Rules) -> Row {
        let row = Row::new(Origin::Object, members.values().map(field_of).collect());
        Row { header: (members.0.len() <= MAX_FIELDS).then(|| self.header(members, rules)), ..row }
    }

    /// The row that an item of a list is. A list's own items are its fields, unless it is one board.
    pub fn row_of(&mut self, value: &str, conventions: &Conventions) -> Row {
        if value.starts_with('{') {
            return Members::read(value).map_or_else(Row::failed, |members| self.record(value, members, conventions));
        }
        let (width, height) = conventions.rules.shape();
        let is_whole = |items: &[Item]| {
            let is_nested = items.iter().any(|item| {
                item.wrapping == Wrapping::Brackets || item.text.len() > 3 && item.wrapping == Wrapping::Quotes
            });
            items.is_empty()
                || (is_nested || items.len() == width * height) && is_one_position(value, conventions.rules)
        };
        match list_items(value).filter(|items| !is_whole(items)) {
            Some(items) => list_row(&items),
            None => Row::new(Origin::List, vec![field_of(value)]),
        }
    }
}

pub(super) fn list_row(items: &[Item]) -> Row {
    let field = |item: &Item| match item.wrapping {
        Wrapping::Quotes if item.text.contains('\\') => field_of(&format!("\"{}\"", item.text)),
        _ => Field { separator: ',', ..item.into() },
    };
    Row::new(Origin::List, items.iter().map(field).collect())
}
