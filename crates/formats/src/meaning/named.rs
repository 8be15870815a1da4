//! The position of a row whose header says where it is.

use fourline_core::Rules;
use fourline_core::text::items::unquoted;
use fourline_core::text::number::whole_number;
use fourline_core::text::symbols::Symbol;
use fourline_core::text::{CellOrder, Conventions, Reading, is_one_move, quoted};

use super::{Located, position_text, stated};
use crate::failure::{Failure, Fault};
use crate::header::{Header, Location};
use crate::row::Row;

pub(super) const NO_POSITION: &str = "no field is named position, fen, board or moves";

pub(super) fn locate(row: &Row, conventions: &Conventions) -> Result<Located, Failure> {
    let Some((header, location)) = row.header.as_deref().and_then(|header| Some((header, header.location.as_ref()?)))
    else {
        return Err(NO_POSITION.into());
    };
    match location {
        Location::Named(fields) => among_named(row, header, fields, conventions),
        Location::Squares(fields) => in_squares(row, fields, conventions),
        Location::Numbered(range) => {
            let fields = row.fields_in(range.clone());
            let are_moves =
                fields.iter().all(|field| field.is_missing() || is_one_move(&field.text, conventions.rules));
            if !are_moves {
                check_cells(row, range.clone())?;
            }
            Ok(Located::in_fields(row, range.clone()))
        }
    }
}

fn check_cells(row: &Row, mut indices: impl Iterator<Item = usize>) -> Result<(), Failure> {
    match indices.find(|&index| Symbol::read(unquoted(&row.fields[index].text)).is_none()) {
        Some(index) => Err(format!("{} is not a cell", quoted(&row.fields[index].text)).into()),
        None => Ok(()),
    }
}

fn in_squares(row: &Row, fields: &[usize], conventions: &Conventions) -> Result<Located, Failure> {
    check_cells(row, fields.iter().copied())?;
    let (width, height) = conventions.rules.shape();
    let order = conventions.cell_order.unwrap_or(CellOrder::Columns);
    let mut in_order = fields.to_vec();
    for (square, &field) in fields.iter().enumerate() {
        in_order[order.index((width, height), square / height, square % height)] = field;
    }
    if conventions.cell_order.is_some() && !in_order.is_sorted() {
        return Err(format!("the header names its cells in another order than --cells {}", order.name()).into());
    }
    let text = in_order.iter().map(|&index| row.fields[index].text.as_str()).collect::<Vec<_>>().join(" ");
    Ok(Located {
        text,
        fields: fields.iter().map(|&index| index..index + 1).collect(),
        order: Some(order),
        doubt: None,
    })
}

/// The preferred field is the position. Any other must be the same position, the number of its moves, or none at all.
fn among_named(row: &Row, header: &Header, fields: &[usize], conventions: &Conventions) -> Result<Located, Failure> {
    let text = |index: usize| position_text(row, index..index + 1);
    if let [only] = *fields {
        return Ok(Located::in_fields(row, only..only + 1));
    }
    // `board` may be the board's size.
    let mut candidates = fields.iter().copied().filter(|&index| text(index).parse::<Rules>().is_err());
    let preferred = candidates.next().ok_or(NO_POSITION)?;
    let conventions = stated::conventions(row, conventions)?;
    let state = |index| Reading::of(&text(index), &conventions).ok().map(|reading| *reading.game.state());
    let own = state(preferred);
    let is_rival = |&index: &usize| {
        let is_count = || whole_number(&text(index)) == own.map(|own| own.plies().into());
        own.is_some()
            && !row.fields[index].is_missing()
            && state(index).is_some_and(|other| Some(other) != own)
            && !is_count()
    };
    let doubt = candidates.find(is_rival).map(|rival| {
        let [first, second] =
            [preferred.min(rival), preferred.max(rival)].map(|index| as_argument(&header.names[index]));
        Fault::Doubt.because(format!(
            "two fields could be the position, and they differ; use --field {first} or --field {second}"
        ))
    });
    Ok(Located { doubt, ..Located::in_fields(row, preferred..preferred + 1) })
}

/// A name as it is typed in a shell.
pub(super) fn as_argument(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if is_plain { name.to_owned() } else { quoted(name) }
}
