//! A certificate on its way to its file: a draft that outlasts a kill, and takes the file's place when it is finished.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use fourline_core::proving::{self, Draft, KeptLemma, ProofError};
use fourline_files::{GrowingFile, Kind, ReplacedFile, open_input};
use fourline_verify::{Checker, Fault, HEADER_BYTES, Header, Lemma};

use super::{Certificate, CertificateError, VerifyError, position_of, refused};
use crate::{Analysis, Bounds, Position, Question};

/// A step may use so many of the latest, as a power of two. A checker takes 112 bytes for each.
const WINDOW_BITS: u8 = 22;
/// A certificate up to this size is soon made again, and may be replaced by one of something else.
const REPLACEABLE_BYTES: u64 = 64 << 20;
const COPY_BYTES: u64 = 1 << 20;

/// Writes the proof of one position to a file. See [`Certificate`] for an example.
///
/// The steps go to a draft, whose name is the file's and `.part`. If the work is stopped or killed, the next writer for
/// that file and position goes on from the draft. To keep the solve that comes before the steps too, give the analyzer
/// a [checkpoint](crate::Analyzer::set_checkpoint).
pub struct CertificateWriter {
    file: ReplacedFile,
    draft: GrowingFile,
    position: Position,
    window_bits: u8,
    steps: u64,
    kept: Vec<KeptLemma>,
}

impl CertificateWriter {
    /// Locks the file and its draft, and writes nothing yet. A file of another kind is refused.
    pub fn open(path: impl AsRef<Path>, position: &Position) -> Result<CertificateWriter, CertificateError> {
        let file = ReplacedFile::open(path.as_ref(), Kind::Certificate)?;
        let draft = file.open_lasting_draft()?;
        let writer = CertificateWriter {
            file,
            draft,
            position: *position,
            window_bits: WINDOW_BITS,
            steps: 0,
            kept: Vec::new(),
        };
        if writer.draft.length()? > REPLACEABLE_BYTES && writer.drafts_header().is_none() {
            return Err(CertificateError::WouldLoseWork(writer.draft.path().to_owned()));
        }
        Ok(writer)
    }

    /// Solves the position, with no book, and writes the proof of its score or of its result. Any question but
    /// [`Question::SCORE`] asks for the result.
    ///
    /// A file of more than 64 MB is never replaced. If it proves the answer already, it is checked instead.
    pub fn prove(self, analysis: &mut Analysis, question: Question) -> Result<Bounds, CertificateError> {
        let question = if question == Question::SCORE { question } else { Question::WDL };
        self.prove_from_parts(analysis, question, &[], 0, &mut |_| {})
    }

    /// Like [`prove`](Self::prove), but the steps of the certificates in `parts` come first, and are used for the
    /// positions that they prove, up to `known_plies` further on. `watch` is told how many of their bytes are done.
    pub(super) fn prove_from_parts(
        mut self,
        analysis: &mut Analysis,
        question: Question,
        parts: &[&Path],
        known_plies: u32,
        watch: &mut dyn FnMut(u64),
    ) -> Result<Bounds, CertificateError> {
        if let Some(bounds) = self.proved_already(question)? {
            return self.leave_as_it_is(bounds);
        }
        if parts.is_empty() {
            self.resume()?;
        } else {
            for part in parts {
                let header = Certificate::claimed(part).map_err(refused(part))?.claim.header;
                self.window_bits = self.window_bits.max(header.window_bits);
            }
            // To copy the parts again is quicker than to find which of them a draft has.
            self.restart()?;
        }
        for part in parts {
            let copied = self.draft.length()?;
            self.add_steps_of(part, &mut |offset| watch(copied + offset))?;
        }
        self.finish(analysis, question, known_plies)
    }

    /// The header of the draft, if it is a draft for this position.
    fn drafts_header(&self) -> Option<Header> {
        Header::read(&mut self.draft.file()).ok().filter(|header| position_of(header) == Some(self.position))
    }

    /// What a file that is too large to replace proves. It is an error if that does not answer the question.
    fn proved_already(&self, question: Question) -> Result<Option<Bounds>, CertificateError> {
        let Some(mut old) = self.file.contents()? else { return Ok(None) };
        if old.metadata()?.len() <= REPLACEABLE_BYTES {
            return Ok(None);
        }
        let path = self.file.path();
        let claimed = fourline_verify::read_claim(&mut old).and_then(Certificate::of).map_err(refused(path))?;
        if !claimed.answers(&self.position, question) {
            return Err(CertificateError::WouldLoseWork(path.to_owned()));
        }
        fourline_verify::verify(old, |_| {}).map_err(refused(path))?;
        Ok(Some(claimed.bounds))
    }

    fn leave_as_it_is(self, bounds: Bounds) -> Result<Bounds, CertificateError> {
        if self.draft.length()? == 0 {
            self.draft.remove()?;
        }
        Ok(bounds)
    }

    fn restart(&mut self) -> Result<(), CertificateError> {
        self.draft.drop_end(self.draft.length()?)?;
        Ok(self.draft.append(proving::header(&self.position, self.window_bits))?)
    }

    /// Keeps the draft's steps up to the first that does not hold, as one that a kill has torn does not.
    fn resume(&mut self) -> Result<(), CertificateError> {
        let Some(header) = self.drafts_header() else { return self.restart() };
        let mut checker = Checker::new(self.draft.file()).map_err(refused(self.draft.path()))?;
        let mut sound_bytes = HEADER_BYTES;
        loop {
            match checker.check_step() {
                Ok(true) => {
                    sound_bytes = checker.offset();
                    self.steps += 1;
                }
                Err(VerifyError::Step { fault: Fault::Unreadable(error), .. })
                    if error.kind() != io::ErrorKind::UnexpectedEof =>
                {
                    return Err(refused(self.draft.path())(error.into()));
                }
                Ok(false) | Err(_) => break,
            }
        }
        self.window_bits = header.window_bits;
        self.kept = checker.kept().iter().map(kept_lemma).collect();
        Ok(self.draft.drop_end(self.draft.length()? - sound_bytes)?)
    }

    /// Checks a certificate and copies its steps. They name each other by distance, so they mean the same anywhere.
    fn add_steps_of(&mut self, path: &Path, watch: &mut dyn FnMut(u64)) -> Result<(), CertificateError> {
        let mut part = open_input(path).map_err(|error| refused(path)(error.into()))?;
        let kept_before = self.kept.len();
        let mut steps_end = HEADER_BYTES;
        let checked = fourline_verify::verify(&part, |checker| {
            self.steps += 1;
            self.kept.extend(checker.kept()[self.kept.len() - kept_before..].iter().map(kept_lemma));
            steps_end = checker.offset();
            watch(steps_end);
        });
        checked.map_err(refused(path))?;

        part.seek(SeekFrom::Start(HEADER_BYTES))?;
        let mut steps = part.take(steps_end - HEADER_BYTES);
        let mut piece = Vec::new();
        while steps.by_ref().take(COPY_BYTES).read_to_end(&mut piece)? > 0 {
            self.draft.append(piece.drain(..))?;
        }
        Ok(())
    }

    fn finish(
        mut self,
        analysis: &mut Analysis,
        question: Question,
        known_plies: u32,
    ) -> Result<Bounds, CertificateError> {
        let shared_draft = Mutex::new(&mut self.draft);
        let append = |bytes: &[u8]| {
            shared_draft.lock().unwrap_or_else(PoisonError::into_inner).append(bytes).map_err(io::Error::other)
        };
        let draft =
            Draft { append: &append, window_bits: self.window_bits, steps: self.steps, kept: &self.kept, known_plies };
        let bounds = match analysis.write_proof(&self.position, question, draft) {
            Ok(bounds) => bounds,
            Err(error) => {
                // Steps towards a false result are of little use.
                let worthless = if matches!(error, ProofError::FalseResult) { REPLACEABLE_BYTES } else { HEADER_BYTES };
                if self.draft.length()? <= worthless {
                    self.draft.remove()?;
                }
                return Err(error.into());
            }
        };

        let is_exact = question == Question::SCORE;
        let score = if is_exact { bounds.lower().value() } else { bounds.lower().wdl().value() };
        let mut written: &File = self.draft.file();
        written.rewind()?;
        let trailer = proving::trailer(BufReader::with_capacity(COPY_BYTES as usize, written), is_exact, score)?;
        self.draft.append(trailer)?;
        self.file.replace_by(self.draft)?;
        Ok(bounds)
    }
}

fn kept_lemma(Lemma { spot, guarantee }: &Lemma) -> KeptLemma {
    KeptLemma {
        filled: spot.filled,
        held: spot.discs | spot.threats,
        blocks: guarantee.blocks.0,
        floor: guarantee.score(),
    }
}

impl std::fmt::Debug for CertificateWriter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CertificateWriter").field("path", &self.file.path()).finish_non_exhaustive()
    }
}
