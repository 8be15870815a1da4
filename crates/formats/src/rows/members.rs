//! The members of one JSON object.

use std::borrow::Cow;
use std::fmt;

use compact_str::CompactString;
use fourline_core::text::items::Nesting;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::header::MAX_FIELDS;

/// An object's names and values as they were written, so that no digit of a long number is lost.
pub(super) struct Members(pub Vec<(CompactString, CompactString)>);

impl<'de> Deserialize<'de> for Members {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Members, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Members;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Members, A::Error> {
        while let Some((name, value)) = map.next_entry::<_, &RawValue>()? {
            self.0.push((name, value.get().into()));
        }
        Ok(self)
    }
}

/// Python's `json` writes a missing number as `NaN`, which JSON does not have.
pub(super) fn without_nan(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") {
        return text.into();
    }
    let mut nesting = Nesting::default();
    let mut mended = String::new();
    for part in text.split_inclusive("NaN") {
        part.bytes().for_each(|byte| _ = nesting.closes_at(byte));
        match part.strip_suffix("NaN").filter(|_| !nesting.is_in_string) {
            Some(before) => mended.extend([before, "null"]),
            None => mended += part,
        }
    }
    mended.into()
}

impl Members {
    pub fn read(text: &str) -> Result<Members, String> {
        serde_json::from_str(&without_nan(text)).map_err(|error| format!("it is not an object in JSON: {error}"))
    }

    /// The names of the object that `text` begins with, whatever follows it.
    pub fn names_at_start(text: &str) -> Option<Vec<String>> {
        let members = serde_json::Deserializer::from_str(text).into_iter::<Members>().next()?.ok()?;
        (members.0.len() <= MAX_FIELDS).then(|| members.names().map(str::to_owned).collect())
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, value)| value.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}
