//! Why a text is not a position.

use crate::rules::{Cell, MoveError, SizeError};

/// Text, or a list of cells, that is not a legal position. The message names the move or the fault.
///
/// ```
/// use fourline::{MoveError, ParseErrorKind, Position};
///
/// let error = "4444444".parse::<Position>().unwrap_err();
/// assert_eq!(error.kind(), ParseErrorKind::IllegalMove(MoveError::ColumnFull));
/// assert_eq!(error.to_string(), "move 7, '4': the column is full");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    kind: ParseErrorKind,
    message: String,
}

/// The fault of a [`ParseError`], for a program to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// It has none of the forms of a position.
    Syntax,
    /// A list is left open, or has more after it.
    OpenList,
    /// It holds several positions, or can be read in several ways.
    Ambiguous,
    /// Its board or its length of line is beyond the limits, or is not the one that was asked for.
    Rules,
    /// One of its moves cannot be played.
    IllegalMove(MoveError),
    /// This disc has an empty cell below it.
    Floating(Cell),
    /// One side has too many discs.
    WrongCounts,
    /// The discs show that it is the turn of the other side.
    WrongTurn,
    /// No game leads to it: play went on after a win, or the last move has no disc.
    Unreachable,
}

impl ParseErrorKind {
    pub(crate) fn error(self, message: impl Into<String>) -> ParseError {
        ParseError { kind: self, message: message.into() }
    }
}

impl ParseError {
    /// What is wrong.
    pub fn kind(&self) -> ParseErrorKind {
        self.kind
    }

    /// The same fault, with the place in which it was found.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> ParseError {
        self.kind.error(format!("{place}: {}", self.message))
    }
}

impl From<SizeError> for ParseError {
    fn from(error: SizeError) -> ParseError {
        ParseErrorKind::Rules.error(error.to_string())
    }
}

pub(crate) fn syntax(message: impl Into<String>) -> ParseError {
    ParseErrorKind::Syntax.error(message)
}
