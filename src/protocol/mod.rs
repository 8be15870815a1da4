//! The line protocol, in its UGI, UCI and CFP dialects. `protocol.md` is its reference.

mod advice;
mod closer;
mod command;
mod go;
mod inbox;
mod info;
mod interpreter;
mod options;
mod output;
pub(crate) mod perft;
mod rule_options;
mod setup;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead, Write};

use fourline_core::Dialect;

use crate::{Engine, Rules, StopToken};
pub use closer::Closer;
use command::Command;
use inbox::Inbox;
use interpreter::Interpreter;
use output::Output;
use setup::Setup;

/// An engine behind the protocol, over any reader and writer: pipes, a socket or memory.
///
/// ```
/// use fourline::protocol::Session;
/// use fourline::{Engine, Rules};
///
/// let mut replies = Vec::new();
/// Session::new(Engine::new(16)?, Rules::STANDARD).run(&b"moves 4453\nanalyze\n"[..], &mut replies)?;
/// assert_eq!(replies, b"scores -5 -5 -2 -3 -4 -2 -2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Session(Setup);

impl Session {
    /// A session at the start of a game under `rules`, before any handshake.
    pub fn new(engine: Engine, rules: Rules) -> Session {
        Session(Setup::new(engine, rules))
    }

    /// Obeys `input` until `quit` or its end. The position, the options and the dialect stay for the next run.
    ///
    /// This thread reads, so that `stop` is heard during a search, and another runs the commands in order. If the
    /// output fails, searches end, and the error is returned as soon as the read that is under way has.
    ///
    /// The option `BookFile` opens a file that the client names, and `Hash` takes the memory that it asks for.
    pub fn run(&mut self, input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
        let inbox = Inbox::new(Output::new(output));
        let dialect = self.0.dialect;
        std::thread::scope(|scope| {
            let obey = || Interpreter::new(&mut self.0, &inbox).run();
            let interpreter = std::thread::Builder::new().name("engine".to_owned()).spawn_scoped(scope, obey)?;
            let read = inbox.read_from(input, dialect);
            interpreter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(read)
        })
    }

    /// Obeys one line on this thread, for a host that has no other, such as a web worker. Raising `stop` ends its
    /// search. As at the end of the input, an infinite search answers as soon as it has nothing left to prove.
    pub fn obey(&mut self, line: &str, output: impl Write + Send, stop: &StopToken) -> io::Result<()> {
        let Some(command) = Command::parse(line, None, self.0.dialect) else { return Ok(()) };
        Interpreter::new(&mut self.0, &Inbox::of_one(Output::new(output), command, stop)).run()
    }

    /// What another thread can end this session with, as when its client has gone.
    pub fn closer(&self) -> Closer {
        self.0.closer.clone()
    }

    /// The rules that `startpos` stands for.
    pub fn rules(&self) -> Rules {
        self.0.rules
    }

    /// The engine, for what no option can do, such as giving it a book from memory.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.0.engine
    }
}
