use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// Whole, flushed lines, from any thread.
pub(super) struct Output<'a> {
    writer: Mutex<Box<dyn Write + Send + 'a>>,
    is_debugging: AtomicBool,
}

impl<'a> Output<'a> {
    pub fn new(writer: impl Write + Send + 'a) -> Output<'a> {
        Output { writer: Mutex::new(Box::new(writer)), is_debugging: AtomicBool::new(false) }
    }

    pub fn send(&self, text: impl Display) -> io::Result<()> {
        log::debug!("> {text}");
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        writer.write_all(format!("{text}\n").as_bytes())?;
        writer.flush()
    }

    pub fn error(&self, cause: impl Display) -> io::Result<()> {
        self.send(format_args!("info string error: {cause}"))
    }

    /// Sends `text` after `debug on`.
    pub fn debug(&self, text: impl Display) -> io::Result<()> {
        if self.is_debugging.load(Ordering::Relaxed) {
            self.send(format_args!("info string debug: {text}"))
        } else {
            Ok(())
        }
    }

    pub fn set_debug(&self, is_on: bool) {
        self.is_debugging.store(is_on, Ordering::Relaxed);
    }
}
