//! Ending a session from outside, whatever its client has asked for.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::StopToken;

/// Ends a [`Session`](super::Session) from another thread. Unlike `stop` and `quit`, it does not wait behind other commands.
///
/// ```
/// use fourline::protocol::Session;
///
/// let mut session = Session::new(fourline::Engine::new(16)?, "9x7".parse()?);
/// let closer = session.closer();
/// let running = std::thread::spawn(move || session.run(&b"solve\nwait\n"[..], std::io::sink()));
/// closer.close();
/// running.join().unwrap()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Closer(Arc<Mutex<Work>>);

#[derive(Debug, Default)]
struct Work {
    is_closed: bool,
    /// The token of the command that began last.
    latest: StopToken,
}

impl Closer {
    /// Stops the command that is under way, and lets no other begin. A run returns once its input gives a line or ends.
    pub fn close(&self) {
        let mut work = self.lock();
        work.is_closed = true;
        work.latest.stop();
    }

    /// Whether a command with this token may begin.
    pub(super) fn admits(&self, stop: &StopToken) -> bool {
        let mut work = self.lock();
        work.latest = stop.clone();
        !work.is_closed
    }

    fn lock(&self) -> MutexGuard<'_, Work> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
