//! Errors, which become a `FourlineError` in JavaScript.

use std::fmt::Display;

use fourline::{BookError, CoachError, MemoryError, MoveError, ParseError, ParseErrorKind, SizeError};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::JsValue;

/// What went wrong, for a program to tell apart.
#[derive(Clone, Copy, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
#[expect(dead_code, reason = "the script makes some of them")]
pub enum ErrorCode {
    BadRules,
    BadPosition,
    IllegalMove,
    GameOver,
    BadFile,
    BadData,
    NoPuzzle,
    NoBook,
    NoMemory,
    Closed,
    LoadFailed,
    WorkerFailed,
}

#[derive(Serialize, Tsify)]
pub struct Failure {
    code: ErrorCode,
    message: String,
}

impl ErrorCode {
    pub fn because(self, cause: impl Display) -> Failure {
        Failure { code: self, message: format!("{cause:#}") }
    }
}

pub fn illegal_move(choice: usize, cause: MoveError) -> Failure {
    let code = if cause == MoveError::GameOver { ErrorCode::GameOver } else { ErrorCode::IllegalMove };
    code.because(format_args!("cannot play {choice}: {cause}"))
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Failure {
        let code = if error.kind() == ParseErrorKind::Rules { ErrorCode::BadRules } else { ErrorCode::BadPosition };
        code.because(error)
    }
}

impl From<SizeError> for Failure {
    fn from(error: SizeError) -> Failure {
        ErrorCode::BadRules.because(error)
    }
}

impl From<BookError> for Failure {
    fn from(error: BookError) -> Failure {
        ErrorCode::NoBook.because(format_args!("cannot use the opening book: {error}"))
    }
}

impl From<MemoryError> for Failure {
    fn from(error: MemoryError) -> Failure {
        ErrorCode::NoMemory.because(error)
    }
}

impl From<CoachError> for Failure {
    fn from(error: CoachError) -> Failure {
        let code = match error {
            CoachError::Move(_) => ErrorCode::IllegalMove,
            CoachError::Memory(_) => ErrorCode::NoMemory,
            _ => ErrorCode::NoPuzzle,
        };
        code.because(error)
    }
}

/// The caller has given what the types do not allow, as a damaged exercise may be.
impl From<tsify::Error> for Failure {
    fn from(error: tsify::Error) -> Failure {
        ErrorCode::BadData.because(error)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> JsValue {
        failure.into_ts().map_or_else(|_| failure.message.into(), JsValue::from)
    }
}
