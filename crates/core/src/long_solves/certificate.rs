//! Certificates as files. This joins the solver, which writes their steps, to the checker, which knows nothing of it.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use fourline_files::FileError;
use fourline_verify::{Board, Claim, Header};

pub use fourline_verify::Error as VerifyError;

use crate::solver::proving::{self, ProofError};
use crate::{Bounds, CheckpointError, MemoryError, Position, Question, Score};

/// Why a certificate cannot be written, or a folder of jobs cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// A file cannot be read or written. The message names it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A checkpoint is unsound, or a job's result is for other rules or contradicts another's.
    #[error("cannot use {}: {cause}", path.display())]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: CheckpointError,
    },
    /// A certificate that was to be used is unsound.
    #[error("cannot use {}: {cause}", path.display())]
    Refused {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: VerifyError,
    },
    /// The file, or its draft, holds the proof of something else.
    #[error("will not change {}: it holds the proof of another position; --force replaces it", .0.display())]
    WouldLoseWork(PathBuf),
    /// A result that was taken on trust cannot be proved.
    #[error("the result that was found is false, so a checkpoint that it came from must be wrong")]
    FalseResult,
    /// The budget ran out, or its stop token was raised. The next attempt goes on from there.
    #[error("the proof was stopped before its end")]
    Stopped,
    /// The system refused some memory.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

impl From<FileError> for CertificateError {
    fn from(error: FileError) -> CertificateError {
        CertificateError::Io(io::Error::other(error))
    }
}

impl From<ProofError> for CertificateError {
    fn from(error: ProofError) -> CertificateError {
        match error {
            ProofError::Stopped => CertificateError::Stopped,
            ProofError::FalseResult => CertificateError::FalseResult,
            ProofError::Io(error) => CertificateError::Io(error),
            ProofError::Memory(error) => CertificateError::Memory(error),
        }
    }
}

pub(super) fn refused(path: &Path) -> impl Fn(VerifyError) -> CertificateError {
    move |cause| CertificateError::Refused { path: path.to_owned(), cause }
}

/// What a certificate has been checked to prove. It prints as a sentence that ends with the score or the result.
///
/// ```
/// use fourline::{Analyzer, Budget, Certificate, CertificateWriter, Position, Question};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("4453.proof");
/// let position: Position = "4453".parse()?;
/// let mut analyzer = Analyzer::new(16)?;
/// CertificateWriter::open(&path, &position)?.prove(&mut analyzer.within(&Budget::default()), Question::SCORE)?;
///
/// let certificate = Certificate::verify(&path)?;
/// assert_eq!(certificate.position(), position);
/// assert_eq!(certificate.bounds().exact().map(|score| score.value()), Some(-2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Certificate {
    pub(super) claim: Claim,
    pub(super) position: Position,
    pub(super) bounds: Bounds,
}

impl Certificate {
    /// Checks every step of a file.
    pub fn verify(path: impl AsRef<Path>) -> Result<Certificate, VerifyError> {
        Certificate::verify_watched(path, |_| {})
    }

    /// The same, and tells `watch` after each step how many bytes of the file have been checked.
    pub fn verify_watched(path: impl AsRef<Path>, mut watch: impl FnMut(u64)) -> Result<Certificate, VerifyError> {
        Certificate::of(fourline_verify::verify(File::open(path)?, |checker| watch(checker.offset()))?)
    }

    /// The position that it is about.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The exact score for the side to move, or the bounds that make a win, a draw or a loss.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The position that a file claims to be about. Nothing is checked.
    #[doc(hidden)]
    pub fn claimed_position(path: &Path) -> Result<Position, VerifyError> {
        Ok(Certificate::claimed(path)?.position)
    }

    /// What the file claims, which has not been checked.
    pub(super) fn claimed(path: &Path) -> Result<Certificate, VerifyError> {
        Certificate::of(fourline_verify::read_claim(&mut File::open(path)?)?)
    }

    pub(super) fn of(claim: Claim) -> Result<Certificate, VerifyError> {
        let position = position_of(&claim.header).ok_or(VerifyError::Damaged("its position is impossible"))?;
        let score = Score::new(claim.score).ok_or(VerifyError::Damaged("its score is impossible"))?;
        Ok(Certificate { claim, position, bounds: if claim.is_exact { score.into() } else { score.wdl().into() } })
    }

    pub(super) fn answers(&self, position: &Position, question: Question) -> bool {
        self.position == *position && self.bounds.answers(question)
    }
}

pub(super) fn position_of(header: &Header) -> Option<Position> {
    let Board { width, height, connect, .. } = header.board;
    proving::position_of([width, height, connect].map(|number| number as usize), header.mover, header.filled)
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.claim.fmt(f)
    }
}
