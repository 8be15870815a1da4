//! A quick way through the rows that most large files have: packed moves or a board's cells, all in plain numbers.
//!
//! It gives just what the full reading gives, or leaves the row to that. A test compares the two.

use std::ops::Range;

use anyhow::Result;
use fourline_core::text::{Form, Opener, Reading, Symbol};
use fourline_core::{Game, Position};

use super::header::{Header, Location, Role};
use super::output::Output;
use super::text::Text;
use crate::{Entry, ReadOptions, Scores};

pub(super) struct Shortcut<'a> {
    options: &'a ReadOptions,
    start: Position,
    /// In a table: its delimiter, how many fields a row has, and those of the position.
    table: Option<(u8, usize, Range<usize>)>,
}

impl<'a> Shortcut<'a> {
    /// `None` if more than the positions is wanted, or if other fields have a say in them.
    pub fn new(header: Option<(&Header, u8)>, options: &'a ReadOptions) -> Option<Shortcut<'a>> {
        let table = match header {
            None => None,
            Some((header, delimiter)) => {
                let have_a_say =
                    [Role::Turn, Role::Width, Role::Height, Role::Connect, Role::Board, Role::Variant, Role::Start];
                let position = match &header.location {
                    _ if have_a_say.into_iter().any(|role| header.fields_of(role).next().is_some()) => return None,
                    Some(Location::Named(fields)) if fields.len() == 1 => fields[0]..fields[0] + 1,
                    Some(Location::Numbered(range)) => range.clone(),
                    _ => return None,
                };
                Some((delimiter, header.names.len(), position))
            }
        };
        let wants_more = !options.drops_moves || options.scores != Scores::None || options.keeps_fields;
        let has_flags = options.field.is_some() || options.conventions.cell_order.is_some();
        let start = options.rules().start().position().filter(|start| start.size().width() <= 9)?;
        (!wants_more && !has_flags).then_some(Shortcut { options, start, table })
    }

    /// Takes the lines that are at hand, up to the first that needs the full reading.
    pub fn take_rows(&self, text: &mut Text, output: &Output) -> Result<()> {
        text.take_while(|number, line| {
            let Some(position) = self.position_in(line) else { return Ok(false) };
            let entry = match position {
                [_, b',' | b' ' | b';' | b'\t', ..]
                    if self.table.as_ref().is_none_or(|(.., fields)| fields.len() > 1) =>
                {
                    self.cells(position, output.is_wanted())
                }
                _ => self.moves(position, output.is_wanted()),
            };
            match entry {
                Some(Some(entry)) => output.entry(number, entry)?,
                Some(None) => output.count_row(),
                None => return Ok(false),
            }
            Ok(true)
        })
    }

    fn position_in<'l>(&self, line: &'l [u8]) -> Option<&'l [u8]> {
        let Some((delimiter, count, position)) = &self.table else {
            // One of Pons's lines.
            let (moves, after) = line.split_at(line.iter().take_while(|byte| byte.is_ascii_digit()).count());
            let has_score =
                matches!(after, [] | [b' ', b'0'..=b'9'] | [b' ', b'-', b'1'..=b'9'] | [b' ', b'-', b'1', b'0'..=b'9']);
            return match moves.len() {
                1 if line.len() > 16 => Some(line),
                _ => (has_score && moves.len() > after.len().min(1)).then_some(moves),
            };
        };
        let (mut field, mut range) = (0, 0..line.len());
        for (at, &byte) in line.iter().enumerate() {
            if byte == *delimiter {
                field += 1;
                range.start = if field == position.start { at + 1 } else { range.start };
                range.end = if field == position.end { at } else { range.end };
            } else if !byte.is_ascii_alphanumeric() && !b"-._".contains(&byte) {
                return None;
            }
        }
        (field + 1 == *count).then(|| &line[range])
    }

    /// `None` if they need the full reading. The entry is made only if it `is_wanted`.
    fn moves(&self, digits: &[u8], is_wanted: bool) -> Option<Option<Entry>> {
        let first = b'0' + self.options.conventions.numbering as u8;
        let columns = digits.iter().map(|digit| usize::from(digit.wrapping_sub(first)));
        // Lower digits alone could be cells.
        digits.iter().any(|&digit| digit > b'2').then_some(())?;
        // Legal or not, moves with no 0 have no other reading.
        if !is_wanted {
            return digits.iter().all(|digit| (first..=b'9').contains(digit)).then_some(None);
        }
        let position = self.start.play_all(columns, |_, _| {})?;
        Some(Some(Entry::new(str::from_utf8(digits).ok()?, Ok(Game::from_state(position)))))
    }

    fn cells(&self, text: &[u8], is_wanted: bool) -> Option<Option<Entry>> {
        let mut symbols = Vec::with_capacity(self.options.cell_count());
        let mut rest = text;
        while !rest.is_empty() {
            let (number, after) = match *rest {
                [digit @ b'0'..=b'2', ref after @ ..] => (i64::from(digit - b'0'), after),
                [b'-', b'1', ref after @ ..] => (-1, after),
                _ => return None,
            };
            symbols.push(Symbol::of_number(number)?);
            rest = if after.is_empty() { after } else { after.strip_prefix(&text[1..2])? };
        }
        (symbols.len() == self.options.cell_count()).then_some(())?;
        let Reading { game, form } = Reading::of_cells(symbols, &self.options.conventions).ok()?;
        let is_plain = matches!(form, Form::Cells(Opener::Settled | Opener::Assumed | Opener::First));
        is_plain.then(|| is_wanted.then(|| Entry::new(game.shown(&self.options.conventions), Ok(game))))
    }
}
