//! Where rows go. One that is illegal as read is tried under the other conventions first.

use std::cell::Cell;
use std::fmt::{self, Display};

use anyhow::Result;
use fourline_core::First;
use fourline_core::text::{CellOrder, Conventions, Numbering};

use super::header::Headers;
use super::row::Row;
use crate::{Entry, ReadOptions, one_line};

/// A row that can be read in another way, with the flag for that. The other rows may mean something else too, so it
/// ends the run.
#[derive(Debug)]
pub struct OtherReading(pub(super) String);

impl Display for OtherReading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.0))
    }
}

impl std::error::Error for OtherReading {}

pub(super) struct Output<'a> {
    pub name: &'a str,
    /// `None` if the file will be read again, so that there is nothing to give or to note yet.
    take: Option<&'a dyn Fn(Entry) -> Result<()>>,
    pub rows: Cell<u64>,
    pub headers: Headers,
}

impl<'a> Output<'a> {
    pub fn new(name: &'a str, take: Option<&'a dyn Fn(Entry) -> Result<()>>) -> Output<'a> {
        Output { name, take, rows: Cell::new(0), headers: Headers::default() }
    }

    /// Whether entries are taken, and not only counted.
    pub fn is_wanted(&self) -> bool {
        self.take.is_some()
    }

    pub fn count_row(&self) {
        self.rows.update(|rows| rows + 1);
    }

    pub fn entry(&self, line: usize, entry: Entry) -> Result<()> {
        self.count_row();
        self.take.map_or(Ok(()), |take| take(Entry { line, ..entry }))
    }

    pub fn place(&self, line: usize) -> String {
        format!("{}, line {line}", self.name)
    }

    pub fn note(&self, text: impl Display) {
        if self.is_wanted() {
            log::warn!("{text}");
        }
    }

    pub fn stop(&self, line: usize, cause: impl Display) -> Result<()> {
        Err(OtherReading(format!("{}: {cause}", self.place(line))).into())
    }

    /// Gives out what `read` makes of a row.
    pub fn give(
        &self,
        line: usize,
        options: &ReadOptions,
        read: impl Fn(&ReadOptions) -> Result<Entry, OtherReading>,
    ) -> Result<()> {
        match settle(options, read) {
            Ok(entry) => self.entry(line, entry),
            Err(cause) => self.stop(line, cause),
        }
    }

    pub fn row(&self, line: usize, row: Row, options: &ReadOptions) -> Result<()> {
        self.give(line, options, |options| row.entry(options))
    }

    pub fn bad_row(&self, line: usize, cause: impl Display) -> Result<()> {
        self.entry(line, Entry::failed(cause))
    }
}

/// The entry that `read` gives, unless it is illegal and some flag would make it legal.
pub(super) fn settle(
    options: &ReadOptions,
    read: impl Fn(&ReadOptions) -> Result<Entry, OtherReading>,
) -> Result<Entry, OtherReading> {
    let entry = read(options)?;
    let Err(cause) = &entry.game else { return Ok(entry) };
    let is_legal = |&(conventions, _): &(Conventions, _)| {
        !read(&ReadOptions { conventions, ..options.clone() }).is_ok_and(|entry| entry.game.is_err())
    };
    let advice: Vec<&str> = other_conventions(options.conventions).filter(is_legal).map(|(_, advice)| advice).collect();
    match &*entry.text {
        _ if advice.is_empty() => Ok(entry),
        "0" => Err(OtherReading(format!(
            "{cause}. A header needs a name such as moves, and a board's cells go on one line; {}",
            advice[0]
        ))),
        _ => Err(OtherReading(format!("{cause}. The whole file may mean something else: {}", advice.join("; ")))),
    }
}

/// Each flag that was not given, with the conventions under it.
fn other_conventions(given: Conventions) -> impl Iterator<Item = (Conventions, &'static str)> {
    let from_zero =
        (Conventions { numbering: Numbering::FromZero, ..given }, "if the columns count from 0, use --zero-based");
    let orders = [
        (CellOrder::RowsUp, "if the cells go row by row from the bottom, use --cells rows-up"),
        (CellOrder::Columns, "if the cells go column by column, use --cells columns"),
        (CellOrder::Planes, "if the cells are in a plane for each side, use --cells planes"),
    ];
    // Digits in columns need `--first` too, and their own message asks for it.
    let first_for = move |order| given.first.or((order == CellOrder::Columns).then_some(First::One));
    let orders = orders
        .map(|(order, advice)| (Conventions { cell_order: Some(order), first: first_for(order), ..given }, advice));
    let firsts = [
        (First::One, "if side 1 began every game, use --first 1"),
        (First::Two, "if side 2 began every game, use --first 2"),
        (First::Mover, "if 1 is the side to move in every row, use --first mover"),
    ];
    let firsts = firsts.map(|(first, advice)| (Conventions { first: Some(first), ..given }, advice));
    let from_zero = (given.numbering == Numbering::FromOne).then_some(from_zero).into_iter();
    from_zero
        .chain(orders.into_iter().filter(move |_| given.cell_order.is_none()))
        .chain(firsts.into_iter().filter(move |_| given.first.is_none()))
}
