//! The native part of the Python package. `fourline/_native.pyi` has its types.

mod analyzer;
mod coach;
mod dataset;
mod engine;
mod exam;
mod interrupt;
mod label;
mod matches;
mod position;
mod proofs;
mod records;
mod resources;

use std::ffi::OsString;
use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn refused(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A whole number, of Python's or NumPy's. One that is too large for Rust is a `ValueError` like any other bad value.
#[derive(Clone, Copy)]
struct Whole(i64);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Whole> {
        value.extract().map(Whole).map_err(|error: PyErr| {
            let is_overflow = error.is_instance_of::<pyo3::exceptions::PyOverflowError>(value.py());
            if is_overflow { refused("the number is out of range") } else { error }
        })
    }
}

impl Whole {
    fn within(self, name: &str, least: i64, most: i64) -> PyResult<usize> {
        let fault = || refused(format_args!("{name} must be from {least} to {most}, not {}", self.0));
        (least..=most).contains(&self.0).then_some(self.0 as usize).ok_or_else(fault)
    }

    /// A move or a length, which the library then checks.
    fn index(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }
}

fn seed_of(seed: Whole) -> PyResult<u64> {
    u64::try_from(seed.0).map_err(|_| refused(format_args!("seed must not be negative, as {} is", seed.0)))
}

/// Runs the command, and returns its exit status. `own_command` starts it again.
#[pyfunction]
fn run_program(py: Python, arguments: Vec<OsString>, own_command: Vec<OsString>) -> u8 {
    py.detach(|| fourline::run_program(arguments, own_command))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        analyzer::NativeAnalyzer, analyzer::NativePaper, coach::lessons, engine::Engine, label::Boards, label::Part,
        matches::play_match, matches::tournament_page, position::Position, proofs::verify, run_program,
    };

    #[pymodule_export]
    const NO_MOVE: i8 = super::label::NO_MOVE;
    #[pymodule_export]
    const UNKNOWN: i8 = super::label::UNKNOWN;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
