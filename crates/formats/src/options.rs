//! What the user says about a file, and what a command wants from it.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use fourline_core::Rules;
use fourline_core::text::Conventions;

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
    pub keeps_fields: bool,
    /// Whether a position is to come with the move that was chosen in it, where the row has one.
    pub reads_choices: bool,
    /// Whether each row is to be given as soon as it has come, for someone who waits for the answer.
    pub is_prompt: bool,
}

impl ReadOptions {
    pub const fn plain(rules: Rules) -> ReadOptions {
        ReadOptions {
            conventions: Conventions::plain(rules),
            field: None,
            scores: Scores::None,
            keeps_fields: false,
            reads_choices: false,
            is_prompt: false,
        }
    }

    pub fn rules(&self) -> Rules {
        self.conventions.rules
    }
}
