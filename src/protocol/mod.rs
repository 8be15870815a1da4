//! The line protocol. `protocol.md` is its reference.
//!
//! A reader thread parses lines and deals with what cannot wait. The calling thread runs the commands in order.

mod command;
mod dialect;
mod go;
mod inbox;
mod info;
mod options;
mod output;
mod session;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead, Write};
use std::sync::Arc;

pub(crate) use dialect::Dialect;

use crate::engine::Engine;
use crate::state::Rules;
use inbox::Inbox;
use output::Output;
use session::Session;

/// Serves one client until `quit` or the end of its input. Fails only if the output does.
pub(crate) fn serve(
    engine: Engine,
    rules: Rules,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let output = Output::new(output);
    let inbox = Arc::new(Inbox::new(output.clone()));
    let reader = Arc::clone(&inbox);
    // Not joined: after `quit` it may be blocked on input that never comes.
    std::thread::Builder::new().name("reader".to_owned()).spawn(move || reader.read_from(input))?;
    Session::new(engine, rules, output).run(&inbox)
}
