//! Checks a certificate of a Connect Four result. `docs/certificates.md` gives the format, and the argument for each rule.
//!
//! This crate is all that a sceptic has to trust. It searches nothing, and uses none of Fourline's other crates.
//! Read `board.rs` for cells and lines, `rules.rs` for the reasoning, and `steps.rs` for how a file applies it.

mod board;
mod error;
mod frame;
mod rules;
mod steps;

use std::io::{Read, Seek};

pub use board::{Board, Cells, Lines};
pub use error::{Error, Fault};
pub use frame::{Claim, HEADER_BYTES, Header, read_claim};
pub use rules::{Guarantee, Spot};
pub use steps::{Checker, Lemma};

/// Checks a whole certificate, and returns what it proves. `watch` sees the checker after each step.
pub fn verify<R: Read + Seek>(mut file: R, mut watch: impl FnMut(&Checker<R>)) -> Result<Claim, Error> {
    let claim = read_claim(&mut file)?;
    let conclusion_end = frame::check_sum(&mut file)?;
    let mut checker = Checker::new(file)?;
    while checker.check_step()? {
        watch(&checker);
    }
    checker.conclude(&claim, conclusion_end)?;
    Ok(claim)
}
