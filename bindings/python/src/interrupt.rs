//! Long calls release the GIL, and end on Ctrl-C.

use std::cell::{Cell, OnceCell};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use fourline::{Analysis, Analyzer, Budget, StopToken};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::refused;

/// The time between two looks at Python's signals.
const INTERVAL: Duration = Duration::from_millis(40);

pub fn seconds(name: &str, value: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(value)
        .map_err(|_| refused(format_args!("{name} must be a number of seconds, not {value}")))
}

/// Looks at Python's signals now and then, for work that runs on the calling thread without the GIL.
pub struct Lookout {
    stop: StopToken,
    next_look: Cell<Instant>,
    error: OnceCell<PyErr>,
}

impl Lookout {
    /// Fails with what a look has raised, if one has.
    pub fn during<T>(work: impl FnOnce(&Lookout) -> T) -> PyResult<T> {
        let next_look = Cell::new(Instant::now() + INTERVAL);
        let lookout = Lookout { stop: StopToken::default(), next_look, error: OnceCell::new() };
        let result = work(&lookout);
        lookout.error.into_inner().map_or(Ok(result), Err)
    }

    /// If a look is due, takes it, and runs `also`. An error from either stops the work.
    pub fn look(&self, also: impl FnOnce(Python) -> PyResult<()>) {
        if Instant::now() >= self.next_look.get() && !self.has_stopped() {
            if let Err(error) = Python::attach(|py| py.check_signals().and_then(|()| also(py))) {
                self.error.get_or_init(|| error);
                self.stop.stop();
            }
            self.next_look.set(Instant::now() + INTERVAL);
        }
    }

    pub fn has_stopped(&self) -> bool {
        self.stop.is_stopped()
    }

    /// `budget`, ending sooner if a look stops the work.
    pub fn limit(&self, budget: Budget) -> Budget {
        budget.stop_token(&self.stop)
    }
}

thread_local! {
    /// The address of the analyzer that this thread is using, or 0.
    static IN_USE: Cell<usize> = const { Cell::new(0) };
}

/// Waits for another thread's call to end. Call it without the GIL.
fn lock(analyzer: &Mutex<Analyzer>) -> PyResult<MutexGuard<'_, Analyzer>> {
    loop {
        match analyzer.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) if IN_USE.get() == std::ptr::from_ref(analyzer).addr() => {
                let cause = "the analyzer is in the middle of the call that has called this function; use another";
                return Err(PyRuntimeError::new_err(cause));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
        }
        Python::attach(|py| py.check_signals())?;
    }
}

/// Runs `work` on this thread, when the analyzer is free.
pub fn with_analyzer<T: Send>(
    py: Python,
    analyzer: &Mutex<Analyzer>,
    work: impl FnOnce(&mut Analyzer, &Lookout) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let mut guard = lock(analyzer)?;
        let outer = IN_USE.replace(std::ptr::from_ref(analyzer).addr());
        let result = Lookout::during(|lookout| work(&mut guard, lookout));
        IN_USE.set(outer);
        result
    })
}

/// The same for one analysis, whose watcher looks at the signals.
pub fn analyse<T: Send>(
    py: Python,
    analyzer: &Mutex<Analyzer>,
    budget: Budget,
    work: impl FnOnce(&mut Analysis) -> T + Send,
) -> PyResult<T> {
    with_analyzer(py, analyzer, |analyzer, lookout| {
        work(&mut analyzer.within(&lookout.limit(budget)).watch(|_| lookout.look(|_| Ok(()))))
    })
}

/// Runs `work` on another thread, because it may be silent for long. This one looks at the signals, and passes to
/// `serve` whatever the work sends. An error from either raises `stop`, and comes with what the work then returns.
pub fn supervise<Message: Send, T: Send>(
    py: Python,
    stop: &StopToken,
    work: impl FnOnce(Sender<Message>) -> T + Send,
    serve: impl Fn(Python, &Message) -> PyResult<()> + Sync,
) -> PyResult<(T, Option<PyErr>)> {
    let serve_all = |messages: Receiver<Message>| {
        loop {
            let message = match messages.recv_timeout(INTERVAL) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                message => message.ok(),
            };
            let served = Python::attach(|py| {
                py.check_signals()?;
                message.as_ref().map_or(Ok(()), |message| serve(py, message))
            });
            // The work must know that it is stopped before it finds that its message was dropped.
            served.inspect_err(|_| stop.stop())?;
        }
    };
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, messages) = channel();
            // This sender closes the channel when the work ends, and not before.
            let thread = std::thread::Builder::new().spawn_scoped(scope, move || work(sender.clone()))?;
            let error = serve_all(messages).err();
            Ok((thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), error))
        })
    })
}
