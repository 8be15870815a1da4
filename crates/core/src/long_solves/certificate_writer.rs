//! A certificate on its way to its file: a draft that outlasts a kill, and takes the file's place when it is finished.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use fourline_files::{Format, GrowingFile, ReplacedFile};
use fourline_verify::{Checker, Fault, HEADER_BYTES, Header, Lemma};

use super::certificate::{position_of, refused};
use super::{Certificate, CertificateError, VerifyError};
use crate::solver::proving::{self, Draft, KeptLemma, MAGIC, ProofError};
use crate::{Analysis, Bounds, Position, Question};

const FORMAT: Format = Format { name: "a Fourline certificate", is_start: |start| Format::has_header(start, MAGIC) };
/// A step may use so many of the latest, as a power of two. A checker takes 112 bytes for each.
const WINDOW_BITS: u8 = 22;
/// A draft up to this size is soon made again.
const SMALL_DRAFT_BYTES: u64 = 64 << 20;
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
    replaces: bool,
    window_bits: u8,
    steps: u64,
    kept: Vec<KeptLemma>,
}

impl CertificateWriter {
    /// Locks the file and its draft, and writes nothing yet. A file of another kind is refused, and so is the proof of
    /// another position, finished or not.
    pub fn open(path: impl AsRef<Path>, position: &Position) -> Result<CertificateWriter, CertificateError> {
        let writer = CertificateWriter::open_to_replace(path, position)?;
        let files = [(writer.file.contents()?, writer.file.path()), (Some(writer.draft.file()), writer.draft.path())];
        for (file, path) in files {
            let Some(file) = file else { continue };
            if file.metadata()?.len() > HEADER_BYTES && writer.own_header(file).is_none() {
                return Err(CertificateError::WouldLoseWork(path.to_owned()));
            }
        }
        Ok(CertificateWriter { replaces: false, ..writer })
    }

    /// The same, but whatever certificate the file holds is replaced.
    pub fn open_to_replace(path: impl AsRef<Path>, position: &Position) -> Result<CertificateWriter, CertificateError> {
        let file = ReplacedFile::open(path.as_ref(), FORMAT)?;
        let draft = file.open_lasting_draft(FORMAT)?;
        let position = *position;
        Ok(CertificateWriter {
            file,
            draft,
            position,
            replaces: true,
            window_bits: WINDOW_BITS,
            steps: 0,
            kept: Vec::new(),
        })
    }

    /// Solves the position, with no book, and writes the proof of its score or of its result. Any question but
    /// [`Question::SCORE`] asks for the result.
    ///
    /// If the file proves the answer already, it is checked instead, and stays as it is.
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
            return Ok(bounds);
        }
        // Nothing in the draft changes until every part has proved to be sound.
        let mut checked = Vec::new();
        let mut done = 0;
        for path in parts {
            checked.push(Part::check(path, &mut |offset| watch(done + offset)).map_err(refused(path))?);
            done += path.metadata()?.len();
        }
        self.resume(checked.iter().map(|part| part.window_bits).max().unwrap_or(0))?;
        // A run that was killed may have copied the first parts.
        let mut copied = HEADER_BYTES;
        for (path, part) in parts.iter().zip(checked) {
            if part.is_at(path, self.draft.file(), copied)? {
                copied += part.step_bytes;
            } else {
                self.add_steps_of(path, part)?;
            }
        }
        self.finish(analysis, question, known_plies)
    }

    /// The header of a file, if it is for this position.
    fn own_header(&self, mut file: &File) -> Option<Header> {
        Header::read(&mut file).ok().filter(|header| position_of(header) == Some(self.position))
    }

    /// What the file proves, if that is sound and answers the question.
    fn proved_already(&self, question: Question) -> Result<Option<Bounds>, CertificateError> {
        let Some(mut old) = self.file.contents()?.filter(|_| !self.replaces) else { return Ok(None) };
        let claimed = fourline_verify::read_claim(&mut old).and_then(Certificate::of).ok();
        let answering = claimed.filter(|claimed| claimed.answers(&self.position, question));
        Ok(answering.filter(|_| fourline_verify::verify(old, |_| {}).is_ok()).map(|claimed| claimed.bounds))
    }

    /// Keeps the draft's steps up to the first that does not hold, as one that a kill has torn does not. Parts
    /// may need a window of `window_bits`.
    fn resume(&mut self, window_bits: u8) -> Result<(), CertificateError> {
        let Some(header) = self.own_header(self.draft.file()).filter(|header| header.window_bits >= window_bits) else {
            self.window_bits = self.window_bits.max(window_bits);
            self.draft.drop_end(self.draft.length()?)?;
            return Ok(self.draft.append(proving::header(&self.position, self.window_bits))?);
        };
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

    /// Copies the steps of a certificate. They name each other by distance, so they mean the same anywhere.
    fn add_steps_of(&mut self, path: &Path, part: Part) -> Result<(), CertificateError> {
        let mut steps = part.steps_in(path)?;
        self.steps += part.steps;
        self.kept.extend(part.kept);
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
                let worthless = if matches!(error, ProofError::FalseResult) { SMALL_DRAFT_BYTES } else { HEADER_BYTES };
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

/// A certificate that has been checked, and whose steps are to go into another.
struct Part {
    window_bits: u8,
    steps: u64,
    step_bytes: u64,
    kept: Vec<KeptLemma>,
}

impl Part {
    fn check(path: &Path, watch: &mut dyn FnMut(u64)) -> Result<Part, VerifyError> {
        let mut part = Part { window_bits: 0, steps: 0, step_bytes: 0, kept: Vec::new() };
        let claim = fourline_verify::verify(File::open(path)?, |checker| {
            part.steps += 1;
            part.kept.extend(checker.kept()[part.kept.len()..].iter().map(kept_lemma));
            part.step_bytes = checker.offset() - HEADER_BYTES;
            watch(checker.offset());
        })?;
        Ok(Part { window_bits: claim.header.window_bits, ..part })
    }

    fn steps_in(&self, path: &Path) -> io::Result<io::Take<File>> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(HEADER_BYTES))?;
        Ok(file.take(self.step_bytes))
    }

    /// Whether `draft` has these very steps at `offset`.
    fn is_at(&self, path: &Path, mut draft: &File, offset: u64) -> io::Result<bool> {
        draft.seek(SeekFrom::Start(offset))?;
        let found = BufReader::new(draft.take(self.step_bytes)).bytes().map(Result::ok);
        Ok(found.eq(BufReader::new(self.steps_in(path)?).bytes().map(Result::ok)))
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
