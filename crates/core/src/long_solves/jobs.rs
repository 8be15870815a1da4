//! The folder in which the jobs of a split position leave their checkpoints and certificates.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fourline_files::DRAFT_EXTENSION;

use super::certificate::refused;
use super::{Certificate, CertificateError, CertificateWriter};
use crate::solver::proving::MAGIC;
use crate::{Analysis, Analyzer, BoardSize, Bounds, CheckpointError, Question, Split};

/// The results of the jobs of a [`Split`]: a folder of checkpoints, of certificates, or of both.
#[derive(Debug)]
pub struct JobFolder {
    checkpoints: Vec<PathBuf>,
    certificates: Vec<PathBuf>,
}

fn unusable(path: &Path) -> impl Fn(CheckpointError) -> CertificateError {
    move |cause| CertificateError::Checkpoint { path: path.to_owned(), cause }
}

impl JobFolder {
    /// Lists a folder, without hidden files and those that are still being written. A single file counts as a folder
    /// that has only it.
    pub fn open(path: impl AsRef<Path>) -> Result<JobFolder, CertificateError> {
        let path = path.as_ref();
        let paths = if path.is_file() { Ok(vec![path.to_owned()]) } else { finished_files(path) };
        let mut paths =
            paths.map_err(|error| io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display())))?;
        // So that a folder gives the same message on every system.
        paths.sort();
        let (certificates, checkpoints) = paths.into_iter().partition(|path| is_certificate(path));
        Ok(JobFolder { checkpoints, certificates })
    }

    /// Whether `path` is one of the folder's certificates.
    pub fn is_certificate(&self, path: &Path) -> bool {
        self.certificates.iter().any(|certificate| certificate == path)
    }

    /// Gives `split` the results. A certificate's claim is read, and is not checked.
    ///
    /// If the certificates alone answer `question`, the checkpoints are left out, so that nothing is taken on trust.
    pub fn merge_into(&self, split: &mut Split, question: Question) -> Result<(), CertificateError> {
        for path in &self.certificates {
            let Certificate { position, bounds, .. } = Certificate::claimed(path).map_err(refused(path))?;
            split.merge_bounds(&position, bounds, path).map_err(unusable(path))?;
        }
        if self.certificates.is_empty() || !split.bounds().answers(question) {
            self.checkpoints.iter().try_for_each(|path| split.merge(path).map_err(unusable(path)))?;
        }
        Ok(())
    }

    /// Lets `analyzer` [start from](Analyzer::start_from) each checkpoint.
    pub fn lend_checkpoints(&self, analyzer: &mut Analyzer, size: BoardSize) -> Result<(), CertificateError> {
        self.checkpoints.iter().try_for_each(|path| analyzer.start_from(path, size).map_err(unusable(path)))
    }

    /// Checks the certificates that the answer of `split` rests on. `watch` is told how many of their bytes are done.
    pub fn verify(
        &self,
        split: &Split,
        question: Question,
        mut watch: impl FnMut(u64),
    ) -> Result<(), CertificateError> {
        let mut done = 0;
        for path in self.parts(split, question) {
            Certificate::verify_watched(path, |offset| watch(done + offset)).map_err(refused(path))?;
            done += path.metadata()?.len();
        }
        Ok(())
    }

    /// Readies `analyzer` for [`prove`](Self::prove), with all that the jobs have found.
    pub fn prepare(&self, split: &Split, question: Question, analyzer: &mut Analyzer) -> Result<(), CertificateError> {
        for path in split.rests_on(question).into_iter().filter(|path| !self.is_certificate(path)) {
            analyzer.start_from(path, split.position().size()).map_err(unusable(path))?;
        }
        Ok(split.lend_to(analyzer, question)?)
    }

    /// Writes one certificate for the position of `split`. It checks and copies the certificates that the answer rests
    /// on, and proves anew what rests on checkpoints. `watch` is told how many bytes have been checked.
    pub fn prove(
        &self,
        split: &Split,
        question: Question,
        writer: CertificateWriter,
        analysis: &mut Analysis,
        mut watch: impl FnMut(u64),
    ) -> Result<Bounds, CertificateError> {
        // A part's own lemmas are for its position, and for one a ply further on.
        writer.prove_from_parts(analysis, question, &self.parts(split, question), split.plies() + 1, &mut watch)
    }

    /// The certificates that the answer of `split` rests on.
    pub fn parts<'a>(&self, split: &'a Split, question: Question) -> Vec<&'a Path> {
        split.rests_on(question).into_iter().filter(|path| self.is_certificate(path)).collect()
    }
}

/// rsync, NFS and the Finder all leave hidden files of their own.
fn finished_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>()?;
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| !is_hidden(path) && path.extension().is_none_or(|extension| extension != DRAFT_EXTENSION));
    Ok(paths)
}

/// What is wrong with any other file is for the reader of checkpoints to say.
fn is_certificate(path: &Path) -> bool {
    let mut magic = [0; MAGIC.len()];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *MAGIC
}
