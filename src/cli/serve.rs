//! `fourline` with no command: the protocol on the standard streams.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Sender, channel};

use anyhow::{Context, Result};
use fourline_core::DEFAULT_MEGABYTES;

use super::common::note;
use crate::protocol::Session;
use crate::{Engine, Rules};

/// Standard output, which also tells of its failure. The session itself could not, while it waits for input.
struct WatchedOutput(Sender<io::Result<()>>);

impl WatchedOutput {
    fn tell(&self, error: &io::Error) {
        let _ = self.0.send(Err(io::Error::new(error.kind(), error.to_string())));
    }
}

impl Write for WatchedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write_all(bytes).map(|()| bytes.len()).inspect_err(|error| self.tell(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(|error| self.tell(error))
    }
}

pub(super) fn run(rules: Rules) -> Result<()> {
    if io::stdin().is_terminal() {
        note("Fourline is waiting for protocol commands: type help, or quit and run `fourline play` for a game.");
    }
    let mut session = Session::new(Engine::new(DEFAULT_MEGABYTES)?, rules);
    let (sender, ending) = channel();
    std::thread::Builder::new()
        .spawn(move || sender.send(session.run(io::stdin().lock(), WatchedOutput(sender.clone()))))?;
    Ok(ending.recv().context("the engine failed")??)
}
