//! Why a row has no position.

use std::fmt;

use fourline_core::{ParseError, ParseErrorKind};

/// The kinds of failure that say something about the other rows too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The row has two readings.
    Doubt,
    /// It does not have its header's shape.
    Misfit,
    /// Its moves have something else among them.
    BrokenMoves,
    WrongTurn,
    Floating,
    OpenList,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub(crate) fault: Fault,
    pub(crate) cause: String,
}

impl Fault {
    pub fn because(self, cause: impl Into<String>) -> Failure {
        Failure { fault: self, cause: cause.into() }
    }
}

impl From<String> for Failure {
    fn from(cause: String) -> Failure {
        Fault::Other.because(cause)
    }
}

impl From<&str> for Failure {
    fn from(cause: &str) -> Failure {
        Fault::Other.because(cause)
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Failure {
        let fault = match error.kind() {
            ParseErrorKind::WrongTurn => Fault::WrongTurn,
            ParseErrorKind::Floating(_) => Fault::Floating,
            ParseErrorKind::OpenList => Fault::OpenList,
            _ => Fault::Other,
        };
        fault.because(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}
