//! The one sequence of steps that all threads add to.
//!
//! A checker keeps only a *window* of the latest lemmas, and those that are marked as kept, so a proof may be larger
//! than its memory. A step that took long is kept. Any other is proved again if it is needed after it has left the window.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::format::{Conclusion, Counts, Ground, Place, Step};
use crate::clock::Instant;
use crate::rules::BoardSize;

/// Steps are written when there are so many bytes of them, or when they have waited this long.
const BUFFER_BYTES: usize = 1 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// A step is kept if so many others were written while it was being proved, or this share of a small window.
const KEPT_AFTER_STEPS: u64 = 1024;
const KEPT_AFTER_SHARE: u64 = 32;

/// Adds bytes to the certificate.
pub type Append<'a> = &'a (dyn Fn(&[u8]) -> io::Result<()> + Sync);

pub(super) struct Log<'a> {
    append: Append<'a>,
    size: BoardSize,
    pub window: u64,
    pending: Mutex<Pending>,
}

struct Pending {
    bytes: Vec<u8>,
    counts: Counts,
    written_at: Instant,
    /// After a failure the file lacks steps that later ones would count on, so nothing more is written.
    failure: Option<io::ErrorKind>,
}

impl Pending {
    fn write(&mut self, append: Append) -> io::Result<()> {
        if let Some(kind) = self.failure {
            return Err(kind.into());
        }
        let written = append(&self.bytes);
        self.failure = written.as_ref().err().map(io::Error::kind);
        self.bytes.clear();
        self.written_at = Instant::now();
        written
    }
}

impl<'a> Log<'a> {
    /// Goes on after `steps` steps, of which `kept` are kept.
    pub fn new(append: Append<'a>, size: BoardSize, window_bits: u8, steps: u64, kept: u64) -> Log<'a> {
        let counts = Counts { steps, kept };
        let pending = Pending { bytes: Vec::new(), counts, written_at: Instant::now(), failure: None };
        Log { append, size, window: 1 << window_bits, pending: Mutex::new(pending) }
    }

    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn steps(&self) -> u64 {
        self.lock().counts.steps
    }

    /// Whether to keep a step during whose proof so many others were written.
    pub fn is_costly(&self, steps_meanwhile: u64) -> bool {
        steps_meanwhile >= KEPT_AFTER_STEPS.min(self.window / KEPT_AFTER_SHARE)
    }

    /// Whether `ground` is of no use to the step that follows so many others.
    pub fn has_lapsed(&self, ground: Ground, steps: u64) -> bool {
        matches!(ground, Ground::Lemma { place: Place::Recent(index), .. } if index + self.window < steps)
    }

    /// Adds a step, unless one of its grounds has lapsed. Returns its place, and in any case the number of steps.
    pub fn add(&self, step: &Step) -> io::Result<(Option<Place>, u64)> {
        let mut pending = self.lock();
        let before = pending.counts;
        if step.grounds().any(|ground| self.has_lapsed(ground, before.steps)) {
            return Ok((None, before.steps));
        }
        step.encode(self.size, before, &mut pending.bytes);
        pending.counts = Counts { steps: before.steps + 1, kept: before.kept + u64::from(step.is_kept) };
        // Only kept steps are of use after a kill, so only they look at the clock.
        if pending.bytes.len() >= BUFFER_BYTES || (step.is_kept && pending.written_at.elapsed() >= LONGEST_WAIT) {
            pending.write(self.append)?;
        }
        let place = if step.is_kept { Place::Kept(before.kept) } else { Place::Recent(before.steps) };
        Ok((Some(place), before.steps + 1))
    }

    /// Writes the steps that are waiting, and the conclusion if there is one. It may rest only on kept lemmas.
    pub fn finish(&self, conclusion: Option<&Conclusion>) -> io::Result<()> {
        let mut pending = self.lock();
        let counts = pending.counts;
        conclusion.iter().for_each(|conclusion| conclusion.encode(counts, &mut pending.bytes));
        pending.write(self.append)
    }
}
