//! JSON's values as fields. They stay as they were written, so that no digit of a long number is lost.

use std::borrow::Cow;
use std::fmt;

use fourline_core::text::is_digits;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::MAX_DEPTH;
use crate::reader::fields::{Field, Nesting, items};

/// An object's names and values, in their order.
#[derive(Default)]
pub(super) struct Members<'a> {
    pub names: Vec<Cow<'a, str>>,
    pub fields: Vec<Field<'a>>,
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Members<'de>, D::Error> {
        deserializer.deserialize_map(Members::default())
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Members<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Members<'de>, A::Error> {
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.names.push(field_of(name.get()).text);
            self.fields.push(field_of(value.get()));
        }
        Ok(self)
    }
}

pub(super) fn field_of(value: &str) -> Field<'_> {
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) if inside.contains('\\') => {
            Field::quoted(serde_json::from_str::<String>(value).unwrap_or_default())
        }
        Some(inside) => Field::quoted(inside),
        None => Field::bare(value),
    }
}

impl Field<'_> {
    pub(super) fn is_object(&self) -> bool {
        !self.is_quoted && self.text.starts_with('{')
    }
}

impl<'a> Members<'a> {
    /// Those of an object, or the items of a list, which have no names.
    pub fn of(field: &Field<'a>) -> Option<Members<'a>> {
        // A list or an object is always borrowed from the file's text.
        let (&Cow::Borrowed(text), true) = (&field.text, field.is_bracketed()) else { return None };
        if field.is_object() {
            serde_json::from_str(text).ok()
        } else {
            Some(Members { names: Vec::new(), fields: items(text)? })
        }
    }

    /// The same for a value that is `depth` deep, unless that is too deep to look at.
    pub fn of_nested(field: &Field<'a>, depth: usize) -> Option<Members<'a>> {
        (depth < MAX_DEPTH).then(|| Members::of(field))?
    }

    /// Whether it is an object whose keys are not just the numbers of rows or columns.
    pub fn has_words_for_names(&self) -> bool {
        self.names.iter().any(|name| !is_digits(name))
    }

    pub fn get(&self, name: &str) -> Option<&Field<'a>> {
        self.names.iter().position(|own| own == name).map(|index| &self.fields[index])
    }

    /// Puts the members of an object in its place, ahead of the others.
    pub fn lift(&mut self, index: usize) -> Option<()> {
        let inner = Members::of(&self.fields[index]).filter(|_| self.fields[index].is_object())?;
        self.names.remove(index);
        self.fields.remove(index);
        self.names.splice(..0, inner.names);
        self.fields.splice(..0, inner.fields);
        Some(())
    }
}

/// Python's `json` writes a missing number as `NaN`, which JSON does not have. This makes it `null`, even if it is cut
/// in two.
#[derive(Default)]
pub(super) struct NanMender {
    nesting: Nesting,
    previous: u8,
}

impl NanMender {
    pub fn mend(&mut self, text: &str) -> String {
        let mut mended = Vec::with_capacity(text.len());
        for byte in text.bytes() {
            self.nesting.closes_at(byte);
            match (std::mem::replace(&mut self.previous, byte), byte) {
                (b'N', b'a') if !self.nesting.is_in_string => mended.extend(b"ul"),
                (previous, b'N') if !self.nesting.is_in_string => {
                    mended.push(if previous == b'a' { b'l' } else { b'n' })
                }
                _ => mended.push(byte),
            }
        }
        String::from_utf8_lossy(&mended).into_owned()
    }
}
