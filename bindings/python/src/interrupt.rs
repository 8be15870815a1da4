//! Long calls release the GIL, and end on Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use fourline::{Analysis, Analyzer, Budget, StopToken};
use pyo3::prelude::*;

use crate::refused;

/// The time between two looks at Python's signals.
const INTERVAL: Duration = Duration::from_millis(40);

pub fn seconds(name: &str, value: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(value)
        .map_err(|_| refused(format_args!("{name} must be a number of seconds, not {value}")))
}

/// Waits for another thread's call to end. Call it without the GIL.
fn lock<T>(shared: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    loop {
        match shared.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
        }
        Python::attach(|py| py.check_signals())?;
    }
}

/// Runs `work` on this thread, whose watcher looks at the signals.
pub fn analyse<T: Send>(
    py: Python,
    analyzer: &Mutex<Analyzer>,
    budget: Budget,
    work: impl FnOnce(&mut Analysis) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let stop = StopToken::default();
        let mut next_look = INTERVAL;
        let mut signals = Ok(());
        let result = work(&mut lock(analyzer)?.within(&budget.stop_token(&stop)).watch(|progress| {
            if progress.elapsed() >= next_look && signals.is_ok() {
                signals = Python::attach(|py| py.check_signals()).inspect_err(|_| stop.stop());
                next_look = progress.elapsed() + INTERVAL;
            }
        }));
        signals.map(|()| result)
    })
}

/// Runs `work` on another thread, for a search that may be silent for long.
pub fn supervise<S: Send, T: Send>(
    py: Python,
    shared: &Mutex<S>,
    work: impl FnOnce(&mut S, &StopToken) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let mut guard = lock(shared)?;
        let stop = StopToken::default();
        let (sender, receiver) = channel();
        let owned = &mut *guard;
        let token = &stop;
        std::thread::scope(|scope| {
            std::thread::Builder::new().spawn_scoped(scope, move || _ = sender.send(work(owned, token)))?;
            loop {
                match receiver.recv_timeout(INTERVAL) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| stop.stop())?
                    }
                    ended => return ended.map_err(refused),
                }
            }
        })
    })
}
