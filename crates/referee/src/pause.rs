//! The referee may be suspended, as by Ctrl-Z. Its clocks run on meanwhile, so nothing that it timed then can be trusted.

use std::time::Duration;

/// When the referee goes on, one thread may see a deadline pass before another has handled the signal.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// Runs `attempt` again until the referee has not been suspended during it.
pub(super) fn repeat_if_paused<T, E>(mut attempt: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    loop {
        let pauses_before = pauses();
        let result = attempt();
        if result.is_err() {
            std::thread::sleep(SIGNAL_DELAY);
        }
        if pauses() == pauses_before {
            return result;
        }
        log::info!("the referee was suspended, and begins again what it was timing");
    }
}

/// A count that has grown whenever there was a pause since the last call. SIGSTOP cannot be caught, but every pause ends
/// with SIGCONT.
#[cfg(unix)]
fn pauses() -> u64 {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, LazyLock, Mutex, PoisonError};

    static COUNT: Mutex<u64> = Mutex::new(0);
    static HAS_CONTINUED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::new(AtomicBool::new(false));
        if let Err(error) = signal_hook::flag::register(signal_hook::consts::SIGCONT, Arc::clone(&flag)) {
            log::warn!("a pause will be charged to the engines: {error}");
        }
        flag
    });

    let mut count = COUNT.lock().unwrap_or_else(PoisonError::into_inner);
    *count += u64::from(HAS_CONTINUED.swap(false, Ordering::SeqCst));
    *count
}

/// Windows has no job control.
#[cfg(not(unix))]
fn pauses() -> u64 {
    0
}
