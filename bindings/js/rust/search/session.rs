//! The line protocol, for `engine.js`.

use std::io::{self, Write};

use fourline::StopToken;
use fourline::protocol::Session;
use serde::Deserialize;
use tsify::Tsify;

use super::host;
use super::messages::Reply;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    line: String,
    /// Whether a `stop` came while it waited for its turn.
    is_stopped: bool,
}

impl Command {
    pub fn obey(&self, session: &mut Session, stop: &StopToken) {
        if self.is_stopped {
            stop.stop();
        }
        session.obey(&self.line, Output, stop).expect("posting cannot fail");
    }
}

/// The session writes whole lines.
struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        String::from_utf8_lossy(bytes).lines().for_each(|line| host::post(&Reply::Output(line.to_owned())));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
