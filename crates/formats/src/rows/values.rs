//! Takes one value at a time from a file: a word, a string, a list or an object. The limit is on a value, not on a line.

use anyhow::{Result, bail};
use fourline_core::text::items::{Nesting, list_start, split_quoted};

use crate::TextFile;
use crate::text_file::MAX_RECORD_BYTES;

/// How far the value reaches that is ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Whole(usize),
    /// It breaks off at the end of a line, and something else begins on the next.
    Broken(usize),
    /// The file ends within it.
    CutShort,
    TooLong,
}

/// Whether the line after `before` goes on with the same value. One that was cut short must not take the next with it.
fn goes_on(before: &str, next_line: &str) -> bool {
    const RECORD: &str = "{\"version\"";
    let last = before.trim_end().chars().last().unwrap_or('[');
    let is_next_record = before.starts_with(RECORD) && next_line.starts_with(RECORD);
    let is_indented_or_closing = next_line.starts_with(|c: char| c.is_whitespace() || "])},".contains(c));
    let is_next_row = last == ']' && next_line.starts_with('[');
    !is_next_record && ("[({,:".contains(last) || is_indented_or_closing || is_next_row)
}

/// `None` if `text` does not show it yet.
fn reach_in(text: &str) -> Option<Reach> {
    if list_start(text).is_none() {
        let rest = match text.strip_prefix('b').unwrap_or(text).starts_with(['"', '\'']) {
            true => split_quoted(text)?.1,
            false => text.trim_start_matches(|c: char| !c.is_whitespace() && !",:]})".contains(c)),
        };
        return (!rest.is_empty()).then_some(Reach::Whole(text.len() - rest.len()));
    }
    let mut nesting = Nesting::default();
    for (at, byte) in text.bytes().enumerate().take(MAX_RECORD_BYTES) {
        if nesting.closes_at(byte) {
            return Some(Reach::Whole(at + 1));
        }
        let ends_line = byte == b'\n' && !text[at + 1..].is_empty() && !text[at + 1..].starts_with('\n');
        if ends_line && (nesting.is_in_string || !goes_on(&text[..at], &text[at + 1..])) {
            return Some(Reach::Broken(at));
        }
    }
    None
}

pub fn measure(file: &mut TextFile) -> Result<Reach> {
    loop {
        if let Some(reach) = reach_in(file.ahead()) {
            return Ok(reach);
        }
        if file.ahead().len() > MAX_RECORD_BYTES {
            return Ok(Reach::TooLong);
        }
        if !file.read_more()? {
            return Ok(Reach::CutShort);
        }
    }
}

pub fn too_long(file: &mut TextFile) -> anyhow::Error {
    file.take(0);
    anyhow::anyhow!("{}: a record is longer than {} KiB", file.place(), MAX_RECORD_BYTES >> 10)
}

/// Takes the spaces that are ahead, and gives the character after them. The file must not end there.
fn peek_within(file: &mut TextFile) -> Result<char> {
    loop {
        let ahead = file.ahead();
        file.take(ahead.len() - ahead.trim_start().len());
        match file.ahead().chars().next() {
            Some(next) => return Ok(next),
            None if file.read_more()? => {}
            None => bail!("{}: the file ends within a list or an object", file.place()),
        }
    }
}

/// Takes a value that is part of a larger one.
pub(super) fn take_value(file: &mut TextFile) -> Result<String> {
    peek_within(file)?;
    match measure(file)? {
        Reach::Whole(0) | Reach::Broken(_) => bail!("{}: a list or an object is broken here", file.place()),
        Reach::Whole(length) => Ok(file.take(length).to_owned()),
        Reach::CutShort => bail!("{}: the file ends within a list or an object", file.place()),
        Reach::TooLong => Err(too_long(file)),
    }
}

/// A list or an object that is being read a part at a time.
pub(super) struct Opened {
    pub is_object: bool,
    /// Whether there is more after its closing bracket, as in `array([…], dtype=int8)`.
    is_in_call: bool,
}

impl Opened {
    /// Takes the opening bracket that is ahead. `None` if the value has none.
    pub fn open(file: &mut TextFile) -> Result<Option<Opened>> {
        peek_within(file)?;
        let Some(bracket) = list_start(file.ahead()) else { return Ok(None) };
        let is_in_call = bracket > 0 && file.ahead()[bracket + 1..].starts_with('[');
        let is_object = file.take(bracket + 1 + usize::from(is_in_call)) == "{";
        Ok(Some(Opened { is_object, is_in_call }))
    }

    /// Goes on to the next item's value, and gives its key, which in a list is empty. `None` after the last.
    pub fn next_key(&self, file: &mut TextFile) -> Result<Option<String>> {
        if peek_within(file)? == ',' {
            file.take(1);
        }
        if "]})".contains(peek_within(file)?) {
            file.take(1);
            // NumPy may put the array's type on a line of its own.
            if self.is_in_call && file.next_line()?.is_some_and(|rest| rest.is_ok_and(|rest| rest.ends_with(','))) {
                file.next_line()?;
            }
            return Ok(None);
        }
        if !self.is_object {
            return Ok(Some(String::new()));
        }
        let key = serde_json::from_str(&take_value(file)?).ok();
        if key.is_none() || peek_within(file)? != ':' {
            bail!("{}: an object in JSON has a name in double quotes here, and then a colon", file.place());
        }
        file.take(1);
        Ok(key)
    }
}
