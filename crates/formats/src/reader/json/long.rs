//! JSON that is too long to be one row. A list is read an item at a time, and an object is held whole.

use std::cell::Cell;
use std::{fmt, io};

use anyhow::{Result, anyhow};
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Values;
use super::value::{NanMender, field_of};
use crate::ReadOptions;
use crate::reader::output::Output;
use crate::reader::text::{Feed, Line, Text};

/// The most that is held at once: an object, or one item of a list.
const MAX_HELD_BYTES: usize = 1 << 30;

/// Calls its function with each item of a list. That function's error is kept, since serde would keep only its text.
struct EachItem<'a, F>(F, &'a mut Option<anyhow::Error>);

impl<'de, F: FnMut(&str) -> Result<()>> Visitor<'de> for EachItem<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            self.0(item.get()).map_err(|error| A::Error::custom(self.1.insert(error)))?;
        }
        Ok(())
    }
}

/// Reads the value that is ahead, and any others that follow it on its last line.
pub(in crate::reader) fn read_long(text: &mut Text, options: &ReadOptions, output: &Output) -> Result<()> {
    let is_object = text.peek(0)?.is_some_and(|line| line.content().trim_start().starts_with('{'));
    let (number, held) = (Cell::new(0), Cell::new(0));
    let mut mender = NanMender::default();
    let mut feed = Feed::new(text, |line: Option<&mut Line>| {
        if let Some(line) = line {
            line.text = mender.mend(&line.text);
            number.set(line.number);
            held.set(held.get() + line.text.len() + 1);
        }
        let limit = format!("an object takes more than {} MiB; write it as a list of rows", MAX_HELD_BYTES >> 20);
        if held.get() > MAX_HELD_BYTES { Err(io::Error::other(limit)) } else { Ok(()) }
    });
    let take = |value: &str, depth: usize| {
        held.set(0);
        Values::new(value, number.get() - value.matches('\n').count(), options, output).value(
            &field_of(value),
            depth,
            options,
        )
    };
    loop {
        let mut failure = None;
        let mut json = serde_json::Deserializer::from_reader(&mut feed);
        let read = match is_object {
            true => Box::<RawValue>::deserialize(&mut json).map(|object| failure = take(object.get(), 0).err()),
            false => json.deserialize_seq(EachItem(|item: &str| take(item, 1), &mut failure)),
        };
        failure.map_or(Ok(()), Err)?;
        read.map_err(|error| {
            anyhow!("{}: it is too long to be one row, and is not JSON: {error}", output.place(number.get()))
        })?;
        if !feed.is_within_line() {
            return Ok(());
        }
    }
}
