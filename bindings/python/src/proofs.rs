//! Certificates: files that prove a position's value to somebody who does not trust the solver.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use fourline::{Analysis, Bounds, Certificate, CertificateError, CertificateWriter, Question, State, VerifyError};
use fourline_files::{Cause, FileError};
use fourline_formats::proved_number;
use pyo3::exceptions::{PyFileExistsError, PyTimeoutError};
use pyo3::prelude::*;

use crate::interrupt::{Lookout, seconds};
use crate::position::Position;
use crate::records::{Record, record};
use crate::refused;

/// The check of a certificate looks up once in so many steps.
const STEPS_PER_LOOK: u64 = 256;

/// What unwinds a check that is to end. The checker has no other way out, so that it stays small.
struct Abandoned;

pub fn certificate(py: Python<'_>, state: State, bounds: Bounds) -> Record<'_> {
    let [score, result] = [false, true].map(|is_weak| proved_number(bounds, is_weak));
    record(py, "Certificate", (Position(state), score, result))
}

pub fn write(analysis: &mut Analysis, state: &State, path: &Path, question: Question, force: bool) -> PyResult<Bounds> {
    let position = state.position().ok_or_else(|| refused("only Connect Four has certificates"))?;
    let open = if force { CertificateWriter::open_to_replace } else { CertificateWriter::open };
    // The solver may have found the score along with the result, but a weak proof does not show it.
    let shown = |bounds: Bounds| bounds.wdl().filter(|_| question == Question::WDL).map_or(bounds, Bounds::from);
    open(path, &position).and_then(|writer| writer.prove(analysis, question)).map(shown).map_err(|error| match error {
        CertificateError::Io(error) => file_error(&error),
        CertificateError::WouldLoseWork(path) => PyFileExistsError::new_err(format!(
            "will not change {}: it holds the proof of another position; force=True replaces it",
            path.display()
        )),
        CertificateError::Stopped => PyTimeoutError::new_err("the proof was not finished within the timeout"),
        other => refused(other),
    })
}

/// The subclass of `OSError` that Python's own functions would raise.
fn file_error(error: &io::Error) -> PyErr {
    let kind = match error.get_ref().and_then(|inner| inner.downcast_ref::<FileError>()).map(|it| &it.cause) {
        Some(Cause::Io(cause)) => cause.kind(),
        Some(Cause::OtherKind(_)) => io::ErrorKind::AlreadyExists,
        Some(Cause::Folder) => io::ErrorKind::IsADirectory,
        Some(Cause::ReadOnly) => io::ErrorKind::PermissionDenied,
        _ => error.kind(),
    };
    io::Error::new(kind, error.to_string()).into()
}

/// Checks every step of a certificate, with code that shares nothing with the solver, and says what it proves.
///
/// It raises ValueError if the file is no certificate, is damaged or has a wrong step, and TimeoutError after `timeout`
/// seconds. Look at the `position` that comes back: a sound certificate may be about another one than you expect.
#[pyfunction]
#[pyo3(signature = (path, *, timeout = None))]
pub fn verify(py: Python<'_>, path: PathBuf, timeout: Option<f64>) -> Record<'_> {
    let (start, timeout) = (Instant::now(), timeout.map(|time| seconds("timeout", time)).transpose()?);
    let check = |lookout: &Lookout| {
        let mut steps = 0..;
        let watch = |_| {
            if steps.next().is_some_and(|step: u64| step.is_multiple_of(STEPS_PER_LOOK)) {
                lookout.look(|_| Ok(()));
                if lookout.has_stopped() || timeout.is_some_and(|time| start.elapsed() >= time) {
                    resume_unwind(Box::new(Abandoned));
                }
            }
        };
        catch_unwind(AssertUnwindSafe(|| Certificate::verify_watched(&path, watch)))
    };
    let named = |cause: &VerifyError| format!("cannot verify {}: {cause}", path.display());
    match py.detach(|| Lookout::during(check))? {
        Ok(Ok(checked)) => certificate(py, checked.position().into(), checked.bounds()),
        Ok(Err(ref error @ VerifyError::Io(ref cause))) => Err(io::Error::new(cause.kind(), named(error)).into()),
        Ok(Err(error)) => Err(refused(named(&error))),
        Err(cause) if cause.is::<Abandoned>() => {
            Err(PyTimeoutError::new_err("the check was not finished within the timeout"))
        }
        Err(panic) => resume_unwind(panic),
    }
}
