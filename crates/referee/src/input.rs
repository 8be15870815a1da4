//! An engine's standard input. An engine that stops reading must not block the referee.

use std::io::{self, Write};
use std::process::ChildStdin;

#[cfg(unix)]
pub(super) struct Input(ChildStdin);

#[cfg(unix)]
impl Input {
    pub fn new(pipe: ChildStdin) -> io::Result<Input> {
        rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::NONBLOCK)?;
        Ok(Input(pipe))
    }

    /// Fails with `WouldBlock` if too much is unread.
    pub fn send(&mut self, text: String) -> io::Result<()> {
        self.0.write_all(text.as_bytes())
    }
}

/// These pipes always wait, so a thread does the writing.
#[cfg(not(unix))]
pub(super) struct Input(std::sync::mpsc::SyncSender<String>);

#[cfg(not(unix))]
impl Input {
    pub fn new(mut pipe: ChildStdin) -> io::Result<Input> {
        let (sender, texts) = std::sync::mpsc::sync_channel::<String>(1024);
        std::thread::Builder::new().spawn(move || texts.iter().try_for_each(|text| pipe.write_all(text.as_bytes())))?;
        Ok(Input(sender))
    }

    /// Fails with `WouldBlock` if too much is unread.
    pub fn send(&mut self, text: String) -> io::Result<()> {
        self.0.try_send(text).map_err(|error| match error {
            std::sync::mpsc::TrySendError::Full(_) => io::ErrorKind::WouldBlock.into(),
            std::sync::mpsc::TrySendError::Disconnected(_) => io::ErrorKind::BrokenPipe.into(),
        })
    }
}
