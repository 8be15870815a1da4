//! What the user says about a file, and what a command wants from it.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use fourline_core::text::{CellOrder, Conventions, Numbering, quoted};
use fourline_core::{First, Rules};

/// Which scores to read after each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scores {
    None,
    Own,
    /// Those of its moves, or failing that its own.
    OfMoves,
}

/// The field of each row that holds the position, or the run of fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldChoice {
    /// In JSON, `a.b` is the member `b` of the member `a`.
    Named(String),
    /// From 0. An end of `usize::MAX` is the end of the row.
    Numbered(Range<usize>),
}

/// Reads a name, or numbers from 1: `2`, `2-43` or `2-`.
impl FromStr for FieldChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<FieldChoice, &'static str> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let last = if last.is_empty() { Ok(usize::MAX) } else { last.parse() };
        match (first.parse::<usize>(), last) {
            (Ok(first), Ok(last)) if (1..=last).contains(&first) => Ok(FieldChoice::Numbered(first - 1..last)),
            (Ok(_), Ok(_)) => Err("fields count from 1, and a range goes upwards"),
            _ => Ok(FieldChoice::Named(text.to_owned())),
        }
    }
}

impl FieldChoice {
    /// The flag as it is typed in a shell.
    pub(crate) fn flag(&self) -> String {
        let value = self.to_string();
        let is_plain = value.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        format!("--field {}", if is_plain { value } else { quoted(&value) })
    }
}

impl fmt::Display for FieldChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FieldChoice::Named(name) => f.write_str(name),
            FieldChoice::Numbered(range) if range.end == usize::MAX => write!(f, "{}-", range.start + 1),
            FieldChoice::Numbered(range) if range.len() == 1 => write!(f, "{}", range.end),
            FieldChoice::Numbered(range) => write!(f, "{}-{}", range.start + 1, range.end),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ReadOptions {
    pub conventions: Conventions,
    pub field: Option<FieldChoice>,
    pub scores: Scores,
    /// Whether only the position matters, and not the moves that led to it.
    pub drops_moves: bool,
    pub keeps_fields: bool,
    /// Whether a position is to come with the move that was chosen in it, where the row has one.
    pub reads_choices: bool,
}

impl ReadOptions {
    pub const fn plain(rules: Rules) -> ReadOptions {
        ReadOptions {
            conventions: Conventions::plain(rules),
            field: None,
            scores: Scores::None,
            drops_moves: false,
            keeps_fields: false,
            reads_choices: false,
        }
    }

    pub fn rules(&self) -> Rules {
        self.conventions.rules
    }

    /// The fields that a flat board takes.
    pub(crate) fn cell_count(&self) -> usize {
        let (width, height) = self.rules().shape();
        width * height * if self.conventions.cell_order == Some(CellOrder::Planes) { 2 } else { 1 }
    }
}

/// The flags that say how a file is written, as a command or a package is given them.
pub struct ReadFlags<'a> {
    pub has_board: bool,
    pub has_connect: bool,
    pub zero_based: bool,
    pub cells: Option<&'a str>,
    pub first: Option<&'a str>,
    pub field: Option<FieldChoice>,
}

impl ReadFlags<'_> {
    pub fn options(self, rules: Rules) -> ReadOptions {
        let conventions = Conventions {
            is_board_given: self.has_board,
            is_connect_given: self.has_connect || rules.board().unusual_connect().is_some(),
            numbering: if self.zero_based { Numbering::FromZero } else { Numbering::FromOne },
            cell_order: self.cells.and_then(CellOrder::named),
            first: self.first.and_then(First::named),
            ..Conventions::plain(rules)
        };
        ReadOptions { conventions, field: self.field, ..ReadOptions::plain(rules) }
    }
}
