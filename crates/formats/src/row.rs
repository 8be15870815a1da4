//! A row of fields. Lines, tables, lists and JSON all become rows, and only then get their meaning.

use std::ops::Range;
use std::rc::Rc;

use compact_str::CompactString;
use fourline_core::text::items::{Item, Wrapping};
use fourline_core::text::number::whole_number;

use super::entry::Entry;
use super::header::{Header, MAX_FIELDS, Role};

#[derive(Clone, Debug)]
pub(super) struct Field {
    /// Without its quotes. Most are short, and a board has dozens, so they are kept inline.
    pub text: CompactString,
    pub is_quoted: bool,
    /// What follows, as in an [`Item`].
    pub separator: char,
}

impl Field {
    /// A field of a table or a list, whose separators tell nothing.
    pub fn new(text: impl Into<CompactString>, is_quoted: bool) -> Field {
        Field { text: text.into(), is_quoted, separator: ',' }
    }

    /// Whether it is empty, or is how pandas, R or JSON write that.
    pub fn is_missing(&self) -> bool {
        matches!(self.text.as_str(), "" | "null" | "None" | "NaN" | "nan" | "NA" | "<NA>")
    }
}

impl From<&Item<'_>> for Field {
    fn from(item: &Item) -> Field {
        Field { text: item.text.into(), is_quoted: item.wrapping == Wrapping::Quotes, separator: item.separator }
    }
}

#[derive(Clone)]
pub(super) enum Origin {
    /// A blank line or a comment, which holds nothing but ends a drawing.
    Gap,
    /// With its text.
    Line(String),
    Table,
    /// A list in brackets, or an item of one.
    List,
    Object,
    /// Several lines that are one board.
    Drawing,
    /// Its game is already read, or it cannot be.
    Settled(Box<Entry>),
}

#[derive(Clone)]
pub(super) struct Row {
    pub line: usize,
    pub origin: Origin,
    pub fields: Vec<Field>,
    pub header: Option<Rc<Header>>,
    /// Fields that apply to it from outside, such as Kaggle's `configuration`.
    pub context: Option<Rc<Row>>,
}

impl Row {
    pub fn new(origin: Origin, fields: Vec<Field>) -> Row {
        if fields.len() > MAX_FIELDS {
            return Row::failed(format!("the row has more than {MAX_FIELDS} fields"));
        }
        Row { line: 0, origin, fields, header: None, context: None }
    }

    pub fn gap() -> Row {
        Row::new(Origin::Gap, Vec::new())
    }

    pub fn settled(entry: Entry) -> Row {
        Row::new(Origin::Settled(entry.into()), Vec::new())
    }

    pub fn failed(cause: impl ToString) -> Row {
        Row::settled(Entry::failed(cause))
    }

    pub fn is_gap(&self) -> bool {
        matches!(self.origin, Origin::Gap)
    }

    /// About as many as it took in the file.
    pub fn bytes(&self) -> usize {
        if let Origin::Line(line) = &self.origin {
            return line.len();
        }
        let context = self.context.as_ref().filter(|shared| Rc::strong_count(shared) == 1).map_or(0, |own| own.bytes());
        self.fields.iter().map(|field| 1 + field.text.len()).sum::<usize>() + context
    }

    /// Whether a header says where its position is.
    pub fn has_location(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header.location.is_some())
    }

    /// Without the empty fields at its end.
    pub fn filled_length(&self) -> usize {
        self.fields.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether it has a field for each name, and nothing beyond the header's last column.
    pub fn fits(&self, header: &Header) -> bool {
        self.fields.len() >= header.named_length() && self.filled_length() <= header.names.len()
    }

    /// The values that it, and then its context, has for a role.
    pub fn values(&self, role: Role) -> impl Iterator<Item = &str> {
        std::iter::once(self).chain(self.context.as_deref()).flat_map(move |row| {
            let indices = row.header.as_ref().map_or(&[][..], |header| header.all(role));
            let fields = indices.iter().filter_map(|&index| row.fields.get(index));
            fields.filter(|field| !field.is_missing()).map(|field| field.text.as_str())
        })
    }

    pub fn value(&self, role: Role) -> Option<&str> {
        self.values(role).next()
    }

    /// Those of `range` that it has.
    pub fn fields_in(&self, range: Range<usize>) -> &[Field] {
        &self.fields[range.start.min(self.fields.len())..range.end.min(self.fields.len())]
    }

    /// A run of fields as the text of one position. A table pads a short game with missing fields.
    pub fn joined(&self, range: Range<usize>) -> String {
        let fields = self.fields_in(range);
        let length = fields.iter().rposition(|field| !field.is_missing()).map_or(fields.len().min(1), |last| last + 1);
        let mut joined = String::with_capacity(fields.iter().map(|field| field.text.len() + 1).sum());
        for field in &fields[..length] {
            if !joined.is_empty() {
                joined.push(' ');
            }
            // A board has dozens of these.
            if let [cell] = *field.text.as_bytes() {
                joined.push(cell.into());
                continue;
            }
            let has_comma = length > 1 && field.text.len() > 2 && field.text.contains(',');
            match has_comma.then(|| whole_number(&field.text)).flatten() {
                // Its comma is a decimal one.
                Some(number) => joined += &number.to_string(),
                None => joined += if field.text.is_empty() && length > 1 { "NaN" } else { &field.text },
            }
        }
        joined
    }
}
