//! An object that holds a whole table: a column under each name, or lists of rows.
//!
//! A row's fields may be megabytes apart, so the object is first copied to a spool, where each column can be read on its own.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use fourline_core::text::items::list_items;
use fourline_core::text::{Conventions, quoted};
use tempfile::SpooledTempFile;

use super::objects::{Objects, field_of, list_row};
use super::values::{Opened, take_value, too_long};
use crate::TextFile;
use crate::header::{Header, Location, MAX_FIELDS};
use crate::row::{Field, Origin, Row};
use crate::text_file::MAX_RECORD_BYTES;

/// A larger spool goes to a temporary file, where there are files.
const SPOOL_BYTES: usize = if cfg!(target_family = "wasm") { usize::MAX } else { 4 << 20 };

/// A key, and its value as it was written.
type Member = (String, String);

/// A part of the spool.
struct Section {
    spool: Rc<RefCell<SpooledTempFile>>,
    left: Range<u64>,
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut spool = self.spool.borrow_mut();
        spool.seek(SeekFrom::Start(self.left.start))?;
        let count = Read::by_ref(&mut *spool).take(self.left.end - self.left.start).read(buffer)?;
        self.left.start += count as u64;
        Ok(count)
    }
}

/// A member that is a list or an object. In the spool, each of its items is a line with its key and a line with its value.
struct Column {
    name: String,
    length: usize,
    is_object: bool,
    holds_objects: bool,
    items: BufReader<Section>,
}

impl Column {
    /// The next key and value.
    fn next(&mut self) -> Result<Option<Member>> {
        let mut lines = self.items.by_ref().lines();
        Ok(lines.next().transpose()?.zip(lines.next().transpose()?))
    }

    fn all(&mut self) -> Result<Vec<Member>> {
        ensure!(self.length <= MAX_FIELDS, "{} has more than {MAX_FIELDS} items", quoted(&self.name));
        std::iter::from_fn(|| self.next().transpose()).collect()
    }
}

enum Content {
    /// Each row takes the next item of every column.
    Columns(Vec<Column>),
    /// Each item of each list is a row.
    Lists(VecDeque<Column>),
    /// It is one long record after all.
    Record(Option<String>),
}

pub(super) struct Frame {
    content: Content,
    header: Option<Rc<Header>>,
    /// The members that apply to every row.
    context: Rc<Row>,
    place: String,
}

/// Gives the members that are single values, and those that are columns.
fn spool_members(file: &mut TextFile) -> Result<(Vec<Member>, Vec<Column>)> {
    let spool = Rc::new(RefCell::new(SpooledTempFile::new(SPOOL_BYTES)));
    let mut singles = Vec::new();
    let mut columns = Vec::new();
    let object = Opened::open(file)?.context("the object is gone")?;
    let mut single_bytes = 0;
    while let Some(name) = object.next_key(file)? {
        single_bytes += name.len();
        if singles.len() + columns.len() == MAX_FIELDS || single_bytes > MAX_RECORD_BYTES {
            return Err(too_long(file));
        }
        let Some(opened) = Opened::open(file)? else {
            let value = take_value(file)?;
            single_bytes += value.len();
            singles.push((name, value));
            continue;
        };
        let mut borrowed = spool.borrow_mut();
        let mut writer = BufWriter::new(&mut *borrowed);
        let start = writer.stream_position()?;
        let mut length = 0;
        let mut holds_objects = true;
        while let Some(key) = opened.next_key(file)? {
            let value = take_value(file)?.replace('\n', " ");
            writeln!(writer, "{}\n{value}", key.replace('\n', " ")).context("cannot write a temporary file")?;
            holds_objects &= value.starts_with('{');
            length += 1;
        }
        let items = BufReader::new(Section { spool: spool.clone(), left: start..writer.stream_position()? });
        columns.push(Column {
            name,
            length,
            is_object: opened.is_object,
            holds_objects: holds_objects && length > 0,
            items,
        });
    }
    Ok((singles, columns))
}

fn take_column(columns: &mut Vec<Column>, name: &str) -> Option<Column> {
    columns.iter().position(|column| column.name == name).map(|index| columns.remove(index))
}

impl Frame {
    pub fn read(file: &mut TextFile, conventions: &Conventions) -> Result<Frame> {
        let (mut singles, mut columns) = spool_members(file)?;
        let place = file.place();
        let header_of = |names: Vec<String>| Rc::new(Header::new(names, conventions.rules));
        let (content, header) = if take_column(&mut columns, "steps").is_some() {
            (Content::Record(Some(replay_without_steps(&mut columns).with_context(|| place.clone())?)), None)
        } else {
            if let Some(mut settings) = take_column(&mut columns, "configuration") {
                singles.extend(settings.all()?);
            }
            let named = header_of(columns.iter().map(|column| column.name.clone()).collect());
            let is_list_of_rows =
                |column: &Column| !column.is_object && (column.name == "data" || column.holds_objects);
            let has_plain_location = named.first_position_field().is_some_and(|index| !columns[index].holds_objects);
            if !has_plain_location && columns.iter().any(is_list_of_rows) {
                let names = take_column(&mut columns, "columns").map(|mut names| names.all()).transpose()?;
                let header =
                    names.map(|names| header_of(names.iter().map(|(_, name)| field_of(name).text.into()).collect()));
                (Content::Lists(columns.into_iter().filter(is_list_of_rows).collect()), header)
            } else {
                let has_own_position =
                    header_of(singles.iter().map(|(name, _)| name.clone()).collect()).location.is_some();
                if columns.is_empty() || has_own_position && named.location.is_none() {
                    return Err(too_long(file));
                }
                check_lengths(&columns, &named).with_context(|| place.clone())?;
                (Content::Columns(columns), Some(named))
            }
        };
        let fields: Vec<Field> = singles.iter().map(|(_, value)| field_of(value)).collect();
        let names = singles.into_iter().map(|(name, _)| name).collect();
        let context = Row { header: Some(header_of(names)), ..Row::new(Origin::Object, fields) };
        Ok(Frame { content, header, context: context.into(), place })
    }

    pub fn next(&mut self, objects: &mut Objects, conventions: &Conventions) -> Result<Option<Row>> {
        let row = match &mut self.content {
            Content::Record(text) => text.take().map(|text| objects.row_of(&text, conventions)),
            Content::Columns(columns) => {
                let items: Option<Vec<_>> = columns.iter_mut().map(Column::next).collect::<Result<_>>()?;
                let Some(items) = items else { return Ok(None) };
                if let Some(odd) = items.iter().position(|(key, _)| *key != items[0].0) {
                    let [first, other] = [0, odd].map(|index| quoted(&columns[index].name));
                    bail!("{}: the columns {first} and {other} do not have their rows in one order", self.place);
                }
                let row = Row::new(Origin::List, items.iter().map(|(_, value)| field_of(value)).collect());
                Some(Row { header: self.header.clone(), ..row })
            }
            Content::Lists(lists) => {
                let Some(list) = lists.front_mut() else { return Ok(None) };
                Some(match list.next()? {
                    Some((_, value)) => {
                        match list_items(&value).filter(|_| self.header.is_some() && value.starts_with('[')) {
                            Some(items) => Row { header: self.header.clone(), ..list_row(&items) },
                            None => objects.row_of(&value, conventions),
                        }
                    }
                    None => lists.pop_front().map_or_else(Row::gap, |_| Row::gap()),
                })
            }
        };
        Ok(row.map(|row| Row { context: row.context.clone().or(Some(self.context.clone())), ..row }))
    }
}

fn check_lengths(columns: &[Column], header: &Header) -> Result<()> {
    let position = match header.location {
        Some(Location::Named(_)) => &columns[header.first_position_field().unwrap_or(0)],
        _ => &columns[0],
    };
    if let Some(odd) = columns.iter().find(|column| column.length != position.length) {
        let [name, odd_name] = [position, odd].map(|column| quoted(&column.name));
        bail!("the column {name} has {} values, and {odd_name} has {}", position.length, odd.length);
    }
    Ok(())
}

/// A replay from Kaggle's Game Arena may have megabytes of its players' thoughts in its steps, and needs none of them.
fn replay_without_steps(columns: &mut [Column]) -> Result<String> {
    let mut members = vec!["\"steps\":[]".to_owned()];
    for column in
        columns.iter_mut().filter(|column| ["configuration", "info", "rewards", "statuses"].contains(&&*column.name))
    {
        let is_object = column.is_object;
        let write = |(key, value): (String, String)| {
            if is_object { format!("{}:{value}", serde_json::json!(key)) } else { value }
        };
        let inside = column.all()?.into_iter().map(write).collect::<Vec<_>>().join(",");
        let [open, close] = if is_object { ['{', '}'] } else { ['[', ']'] };
        members.push(format!("\"{}\":{open}{inside}{close}", column.name));
    }
    Ok(format!("{{{}}}", members.join(",")))
}
