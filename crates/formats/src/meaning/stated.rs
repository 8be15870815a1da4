//! The fields that name the rules, the start or the turn.

use std::collections::BTreeMap;

use fourline_core::text::number::whole_number;
use fourline_core::text::sides::Side;
use fourline_core::text::symbols::read_side;
use fourline_core::text::{Conventions, Form, Reading, quoted};
use fourline_core::{BoardSize, Rules};

use crate::failure::Failure;
use crate::header::{Role, plain_name};
use crate::row::Row;

/// The conventions with the row's own rules.
pub(super) fn conventions(row: &Row, given: &Conventions) -> Result<Conventions, Failure> {
    if row.header.is_none() && row.context.is_none() {
        return Ok(*given);
    }
    let number = |role: Role, what: &str| {
        let read = |text: &str| {
            let number = whole_number(text).and_then(|number| usize::try_from(number).ok());
            number.ok_or_else(|| format!("the {what} {} is not a whole number", quoted(text)))
        };
        row.value(role).map(read).transpose()
    };
    let width = number(Role::Width, "width")?;
    let height = number(Role::Height, "height")?;
    let connect = number(Role::Connect, "length of a line")?;
    let usual = given.rules.board();
    let variant = row.value(Role::Variant).and_then(|name| Rules::named(name, usual));
    let board = match row.values(Role::Board).find_map(|text| text.parse::<Rules>().ok()) {
        Some(board) => Some(board),
        None if width.or(height).is_some() && variant != Some(Rules::TIC_TAC_TOE) => {
            let size = BoardSize::new(width.unwrap_or(usual.width()), height.unwrap_or(usual.height()));
            Some(size.map_err(|error| error.to_string())?.into())
        }
        None => variant,
    };
    Ok(Conventions {
        rules: given.rules_for(board, connect)?,
        is_board_given: given.is_board_given || board.is_some() && board != variant,
        ..*given
    })
}

/// Reads a position. Moves begin at the row's `start`, if that is a FEN.
pub(super) fn read_from_start(row: &Row, text: &str, conventions: &Conventions) -> Result<Reading, Failure> {
    let Some(start) = row.value(Role::Start).filter(|start| start.matches('/').count() > 2 && !text.contains('/'))
    else {
        return Ok(Reading::of(text, conventions)?);
    };
    let moves = text.trim_matches(['[', ']']);
    let game = Reading::of(&format!("{start} moves {moves}"), conventions)?.game;
    Ok(Reading { game, form: Form::Wrapped })
}

/// The numbers that a column for the turn has had so far.
#[derive(Clone, Copy, Default)]
struct Numbers {
    has_zero: bool,
    has_minus_one: bool,
    largest: i64,
}

/// What the columns that are named for the turn hold: sides, players from 0, or the number of the move.
#[derive(Clone, Default)]
pub(super) struct Turns(BTreeMap<String, Numbers>);

fn turn_fields(row: &Row) -> impl Iterator<Item = (String, &str)> {
    row.header.iter().flat_map(|header| {
        let field = |&index: &usize| Some((plain_name(&header.names[index]), row.fields.get(index)?.text.as_str()));
        header.all(Role::Turn).iter().filter_map(field)
    })
}

impl Turns {
    pub fn survey(&mut self, rows: &[Row]) {
        for (name, text) in rows.iter().flat_map(turn_fields) {
            let Some(number) = whole_number(text) else { continue };
            let seen = self.0.entry(name).or_default();
            seen.has_zero |= number == 0;
            seen.has_minus_one |= number == -1;
            seen.largest = seen.largest.max(number);
        }
    }

    /// An error if a field should say whose turn it is, and does not.
    pub fn side_to_move(&self, row: &Row) -> Result<Option<Side>, String> {
        let mut fault = None;
        for (name, text) in turn_fields(row) {
            let seen = self.0.get(&name).copied().unwrap_or_default();
            let counts_moves = seen.largest > 2 || seen.largest == 2 && seen.has_zero && name == "turn";
            let counts_from_zero = seen.has_zero && seen.largest <= 1 && !seen.has_minus_one;
            let side = match whole_number(text) {
                _ if counts_moves => continue,
                Some(number) if counts_from_zero => [Side::One, Side::Two].get(number as usize).copied(),
                _ => read_side(text),
            };
            let is_agents_name = name == "player" && text.contains(char::is_alphabetic) && !self.0.contains_key(&name);
            match side {
                Some(side) => return Ok(Some(side)),
                None if is_agents_name => {}
                None => fault = Some(format!("its {name} is {}, which is no side: 1, 2, -1, x or o", quoted(text))),
            }
        }
        fault.map_or(Ok(None), Err)
    }
}
