//! A log, to which several threads, engines and programs may add lines at once.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::lock::Sharing;
use super::{Cause, FileError, Format, GrowingFile};

/// A line that is longer goes to the file in pieces.
const LONGEST_LINE_BYTES: usize = 1 << 20;

#[derive(Debug)]
struct Shared {
    /// `None` once it is closed.
    file: Option<GrowingFile>,
    failure: Option<FileError>,
}

/// One writer of a log. A clone is another. Each adds only whole lines, so that those of different writers do not mix.
///
/// A log that fails must not end the work. It takes no more lines, and [`close`](Self::close) gives the cause.
#[derive(Debug)]
pub struct LogFile {
    shared: Arc<Mutex<Shared>>,
    unfinished_line: Vec<u8>,
}

impl LogFile {
    pub fn open(path: &Path, format: Format) -> Result<LogFile, FileError> {
        let file = Some(GrowingFile::open_as(path, format, Sharing::WithOtherLogs)?);
        Ok(LogFile { shared: Arc::new(Mutex::new(Shared { file, failure: None })), unfinished_line: Vec::new() })
    }

    /// Writes the lines that `bytes` finishes, and keeps the rest until its line ends.
    pub fn add(&mut self, bytes: &[u8]) {
        let finished = match bytes.iter().rposition(|&byte| byte == b'\n') {
            Some(last_line_end) => self.unfinished_line.len() + last_line_end + 1,
            None if self.unfinished_line.len() > LONGEST_LINE_BYTES => self.unfinished_line.len(),
            None => 0,
        };
        self.unfinished_line.extend(bytes);
        let lines: Vec<u8> = self.unfinished_line.drain(..finished).collect();
        if let Shared { file: Some(file), failure: failure @ None } = &mut *self.lock() {
            *failure = file.append(lines).err();
        }
    }

    /// Closes it for every writer, and fails if it lacks lines. A run that has failed leaves no new empty file.
    pub fn close(&self, has_run_failed: bool) -> Result<(), FileError> {
        let mut shared = self.lock();
        // Whoever reads a pipe may have had enough.
        let is_fault =
            |error: &FileError| !matches!(&error.cause, Cause::Io(it) if it.kind() == io::ErrorKind::BrokenPipe);
        let failure = shared.failure.take().filter(is_fault);
        if let Some(file) = shared.file.take().as_mut().filter(|_| !has_run_failed && failure.is_none()) {
            file.keep_if_empty();
        }
        failure.map_or(Ok(()), Err)
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for LogFile {
    fn clone(&self) -> LogFile {
        LogFile { shared: self.shared.clone(), unfinished_line: Vec::new() }
    }
}

impl Write for LogFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        if !self.unfinished_line.is_empty() {
            self.add(b"\n");
        }
    }
}
