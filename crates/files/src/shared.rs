//! A log, to which several threads, engines and programs may add lines at once.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::paths::{Target, are_one_file, target_of};
use super::{Cause, FileError, GrowingFile, Kind};

/// A line that is longer goes to the file in pieces.
const LONGEST_LINE_BYTES: usize = 1 << 20;

/// Logs stay open until the run ends, so that their locks outlast an engine's restart.
static OPEN_LOGS: Mutex<Vec<Arc<Log>>> = Mutex::new(Vec::new());

struct Log {
    path: PathBuf,
    target: Option<PathBuf>,
    health: Mutex<Health>,
}

enum Health {
    Open(GrowingFile),
    /// The file is kept for its lock.
    Failed {
        error: FileError,
        _file: GrowingFile,
    },
    Closed,
}

/// One writer of a log. It adds only whole lines, so that those of different writers do not mix.
///
/// A log that fails must not end the work. It takes no more lines, and [`end_run`](super::end_run) gives the cause.
pub struct SharedFile {
    log: Arc<Log>,
    unfinished_line: Vec<u8>,
}

impl SharedFile {
    pub fn open(path: &Path, kind: Kind) -> Result<SharedFile, FileError> {
        let target = target_of(path).map_err(|cause| cause.at(path))?;
        let is_this_log = |log: &&Arc<Log>| match (&log.target, &target) {
            (Some(open), Target::File(wanted)) => are_one_file(open, wanted),
            _ => log.path == path,
        };
        let mut open_logs = lock(&OPEN_LOGS);
        let log = match open_logs.iter().find(is_this_log) {
            Some(log) => log.clone(),
            None => {
                let file = GrowingFile::open(path, kind)?;
                let target = file.target().map(Path::to_owned);
                let log = Arc::new(Log { path: path.to_owned(), target, health: Mutex::new(Health::Open(file)) });
                open_logs.push(log.clone());
                log
            }
        };
        Ok(SharedFile { log, unfinished_line: Vec::new() })
    }

    /// Writes the lines that `bytes` finishes, and keeps the rest until its line ends.
    pub fn add(&mut self, bytes: &[u8]) {
        let finished = match bytes.iter().rposition(|&byte| byte == b'\n') {
            Some(last_line_end) => self.unfinished_line.len() + last_line_end + 1,
            None if self.unfinished_line.len() > LONGEST_LINE_BYTES => self.unfinished_line.len(),
            None => 0,
        };
        self.unfinished_line.extend(bytes);
        if finished > 0 {
            self.log.append(self.unfinished_line.drain(..finished).as_slice());
        }
    }
}

impl Write for SharedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for SharedFile {
    fn drop(&mut self) {
        if !self.unfinished_line.is_empty() {
            self.add(b"\n");
        }
    }
}

impl Log {
    fn append(&self, lines: &[u8]) {
        let mut health = lock(&self.health);
        *health = match std::mem::replace(&mut *health, Health::Closed) {
            Health::Open(mut file) => match file.append(lines) {
                Ok(()) => Health::Open(file),
                // Whoever reads the pipe has had enough.
                Err(FileError { cause: Cause::Io(error), .. }) if error.kind() == io::ErrorKind::BrokenPipe => {
                    Health::Closed
                }
                Err(error) => Health::Failed { error, _file: file },
            },
            ended => ended,
        };
    }
}

/// Closes every log. Fails if one of them lacks lines.
pub(super) fn close_logs() -> Result<(), FileError> {
    let mut outcome = Ok(());
    for log in std::mem::take(&mut *lock(&OPEN_LOGS)) {
        if let Health::Failed { error, .. } = std::mem::replace(&mut *lock(&log.health), Health::Closed) {
            outcome = outcome.and(Err(error));
        }
    }
    outcome
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
