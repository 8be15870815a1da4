//! Bytes on their way between threads.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Unlike a pipe of the system's, it never makes a writer wait.
#[derive(Default)]
pub struct Queue {
    contents: Mutex<Contents>,
    changed: Condvar,
}

#[derive(Default)]
pub struct Contents {
    pub bytes: VecDeque<u8>,
    pub is_closed: bool,
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until there are bytes, or no more will come.
    pub fn wait(&self, patience: Duration) -> MutexGuard<'_, Contents> {
        let is_empty = |contents: &mut Contents| contents.bytes.is_empty() && !contents.is_closed;
        self.changed.wait_timeout_while(self.lock(), patience, is_empty).unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn close(&self) {
        self.lock().is_closed = true;
        self.changed.notify_all();
    }
}

impl Read for &Queue {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait(Duration::MAX).bytes.read(buffer)
    }
}

impl Write for &Queue {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut contents = self.lock();
        if contents.is_closed {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.changed.notify_all();
        contents.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
