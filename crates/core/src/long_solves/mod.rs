//! Solves that take hours: their checkpoints and certificates as files, and one position as many jobs.
//!
//! The solver itself knows nothing of files. It reads and writes bytes, and this module says where they are kept.

mod certificate;
mod certificate_steps;
mod certificate_writer;
mod checkpoint_file;
mod jobs;
mod split;

pub use certificate::{Certificate, CertificateError, VerifyError};
pub(crate) use certificate_steps::{CertificateSteps, Choices, Cited, Reply};
pub use certificate_writer::CertificateWriter;
pub use jobs::JobFolder;
pub use split::{Split, SplitError};
