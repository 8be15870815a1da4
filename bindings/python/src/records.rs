//! Answers as the package's records, which are classes written in Python.

use fourline::Rules;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use serde::Serialize;

pub type Record<'py> = PyResult<Bound<'py, PyAny>>;

pub fn class<'py>(py: Python<'py>, name: &str) -> Record<'py> {
    py.import("fourline")?.getattr(name)
}

pub fn record<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> Record<'py> {
    class(py, name)?.call1(fields)
}

/// The record with this `name`, which `fourline/_views.py` fills from a view of an answer under `rules`.
pub fn of_view<'py>(py: Python<'py>, name: &str, view: &impl Serialize, rules: Rules) -> Record<'py> {
    let data = pythonize::pythonize(py, view)?;
    py.import("fourline._views")?.call_method1("record", (class(py, name)?, data, rules.shape().1))
}
