//! Other ways to read a file, which are tried when some of its rows cannot be read.
//!
//! A flag is advised only if it reads those rows and spoils no other. If it is likely to be right, the rows that do read
//! without it may mean something else, and none of them is given.

use fourline_core::First;
use fourline_core::text::{CellOrder, Numbering};

use super::entry::Entry;
use super::failure::Fault;
use super::meaning::{Interpreter, field_flag, other_fields};
use super::one_line;
use super::options::ReadOptions;
use super::row::Row;

/// A flag is first tried on this many of the bad rows, so that a file of nothing else is refused quickly.
const TRIAL_ROWS: usize = 16;

struct Alternative {
    /// Such as "if the columns count from 0, use --zero-based".
    advice: String,
    options: ReadOptions,
}

pub(super) struct Advice {
    /// With every flag that would do.
    pub text: String,
    /// The rows that such a flag makes readable.
    pub rescued: Vec<usize>,
}

fn alternatives(rows: &[Row], entries: &[Entry], options: &ReadOptions) -> Vec<Alternative> {
    let mut all = Vec::new();
    let mut offer = |advice: String, change: &dyn Fn(&mut ReadOptions)| {
        let mut options = options.clone();
        change(&mut options);
        all.push(Alternative { advice, options });
    };
    let given = options.conventions;
    if given.numbering == Numbering::FromOne {
        offer("if the columns count from 0, use --zero-based".to_owned(), &|options| {
            options.conventions.numbering = Numbering::FromZero
        });
    }
    let meanings =
        ["row by row from the top", "row by row from the bottom", "column by column", "in a plane for each side"];
    for (order, meaning) in CellOrder::ALL.into_iter().zip(meanings).filter(|_| given.cell_order.is_none()) {
        offer(format!("if the cells go {meaning}, use --cells {}", order.name()), &|options| {
            options.conventions.cell_order = Some(order);
            // Digits in columns need that flag too, and their own message asks for it.
            options.conventions.first = given.first.or((order == CellOrder::Columns).then_some(First::One));
        });
    }
    if given.first.is_none() && entries.iter().any(|entry| entry.fails_with(Fault::WrongTurn)) {
        offer("if 1 is the side to move in every row, use --first mover".to_owned(), &|options| {
            options.conventions.first = Some(First::Mover)
        });
    }
    let is_mostly_bad = 2 * entries.iter().filter(|entry| entry.game.is_err()).count() > entries.len();
    if options.field.is_none() && is_mostly_bad {
        for choice in other_fields(rows, options) {
            let advice =
                format!("if the position is in field {}, use {}", one_line(&choice.to_string()), field_flag(&choice));
            offer(advice, &|options| options.field = Some(choice.clone()));
        }
    }
    all
}

/// `entries` are what `rows` give under `options`.
pub(super) fn advise(rows: &[Row], entries: &[Entry], options: &ReadOptions) -> Option<Advice> {
    let bad: Vec<usize> = (0..rows.len())
        .filter(|&index| entries[index].game.is_err() && !entries[index].fails_with(Fault::Doubt))
        .collect();
    let trial: Vec<Row> = bad.iter().take(TRIAL_ROWS).map(|&index| rows[index].clone()).collect();
    // The rows after a list that is left open may be pieces of it.
    if trial.is_empty() || entries.iter().any(|entry| entry.fails_with(Fault::OpenList)) {
        return None;
    }
    let mut texts = Vec::new();
    let mut rescued = Vec::new();
    for Alternative { advice, options } in alternatives(rows, entries, options) {
        let read = |rows: &[Row]| Interpreter::new(options.clone()).read(rows);
        if read(&trial).iter().all(|entry| entry.game.is_err()) {
            continue;
        }
        let others = read(rows);
        let spoils = entries.iter().zip(&others).any(|(entry, other)| entry.game.is_ok() && other.game.is_err());
        let leaves_many = 2 * others.iter().filter(|other| other.game.is_err()).count() > rows.len();
        if !spoils && !leaves_many {
            texts.push(advice);
            rescued.extend(bad.iter().filter(|&&index| others[index].game.is_ok()));
        }
    }
    rescued.sort_unstable();
    rescued.dedup();
    (!rescued.is_empty()).then(|| Advice { text: texts.join("; "), rescued })
}
