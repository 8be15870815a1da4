//! Why a certificate is refused.

#![allow(missing_docs, reason = "each message says what its variant means")]

use std::io;

/// Why a certificate is refused. Steps count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Fourline certificate")]
    NotACertificate,
    #[error("it has format version {0}, and this program reads version 1")]
    UnknownVersion(u16),
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("step {number}, at byte {offset}, is wrong: {fault}")]
    Step { number: u64, offset: u64, fault: Fault },
    #[error("the conclusion, after step {steps}, is wrong: {fault}")]
    Conclusion { steps: u64, fault: Fault },
}

/// What is wrong with one step, or with the conclusion.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("{0}")]
    Invalid(&'static str),
    #[error("it claims a score of at least {claimed}, and shows only {shown}")]
    Overclaims { claimed: i32, shown: i32 },
    #[error("it does not keep the opponent from the line {0}")]
    OpenLine(String),
}

/// Fails with `problem` unless `holds`.
pub(crate) fn require(holds: bool, problem: &'static str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::Invalid(problem)) }
}
