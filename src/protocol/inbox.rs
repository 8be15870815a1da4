//! The queue between the reader and the interpreter. `stop`, and `isready` during a search, are dealt with here.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fourline_core::clock::Instant;
use fourline_files::LineReader;

use super::command::Command;
use super::{Dialect, Output};
use crate::StopToken;

/// With commands of this many bytes waiting, the reader waits too, so that memory stays bounded.
const MAX_WAITING_BYTES: usize = 8 << 20;
/// A client is told when that has gone on for this long.
const LONG_WAIT: Duration = Duration::from_secs(3);
/// After `quit`, the time that `solve`, `analyze` and `perft` get to finish.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Request {
    pub command: Command,
    pub stop: StopToken,
    pub read_at: Instant,
    bytes: usize,
}

#[derive(Default)]
struct Queue {
    requests: VecDeque<Request>,
    bytes: usize,
    is_searching: bool,
    /// The reader has left.
    is_closed: bool,
    /// The interpreter has left.
    is_abandoned: bool,
}

impl Queue {
    fn pop_if(&mut self, accepts: fn(&Command) -> bool) -> Option<Request> {
        self.requests.pop_front_if(|request| accepts(&request.command)).inspect(|request| self.bytes -= request.bytes)
    }
}

pub(super) struct Inbox<'a> {
    queue: Mutex<Queue>,
    changed: Condvar,
    has_warned: AtomicBool,
    pub output: Output<'a>,
}

/// The tokens of the searches that later lines may end. Each `stop` replaces those that it raises, so it never reaches
/// a search that is read after it.
#[derive(Default)]
struct Tokens {
    go: StopToken,
    /// For `solve`, `analyze` and `perft`.
    exact: StopToken,
    infinite: Option<StopToken>,
}

/// With the reader gone, nothing else could end an infinite search.
impl Drop for Tokens {
    fn drop(&mut self) {
        self.infinite.as_ref().inspect(|token| token.stop());
    }
}

/// Tells the other thread when it is dropped, so that neither waits for one that has left, even by a panic.
pub(super) struct Leaving<'a, 'b>(&'a Inbox<'b>, fn(&mut Queue));

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        self.1(&mut self.0.lock());
        self.0.changed.notify_all();
    }
}

impl<'a> Inbox<'a> {
    pub fn new(output: Output<'a>) -> Inbox<'a> {
        Inbox { queue: Mutex::default(), changed: Condvar::new(), has_warned: false.into(), output }
    }

    /// An inbox that has no reader, and never waits.
    pub fn of_one(output: Output<'a>, command: Command, stop: &StopToken) -> Inbox<'a> {
        let request = Request { command, stop: stop.clone(), read_at: Instant::now(), bytes: 0 };
        let queue = Queue { requests: [request].into(), is_closed: true, ..Queue::default() };
        Inbox { queue: queue.into(), ..Inbox::new(output) }
    }

    /// The interpreter holds this while it runs.
    pub fn attend(&self) -> Leaving<'_, 'a> {
        Leaving(self, |queue| queue.is_abandoned = true)
    }

    pub fn read_from(&self, input: impl BufRead, mut dialect: Dialect) -> io::Result<()> {
        let _leaving = Leaving(self, |queue| queue.is_closed = true);
        let mut tokens = Tokens::default();
        for line in LineReader::new(input) {
            let (line, fault) = line?;
            log::debug!("< {line}");
            let Some(command) = Command::parse(&line, fault.map(|fault| fault.to_string()), dialect) else { continue };
            if !is_harmless(&command) {
                tokens.infinite.take().inspect(StopToken::stop);
            }
            let mut stop = tokens.exact.clone();
            match &command {
                Command::Handshake(chosen) => dialect = *chosen,
                Command::Go(go) if go.is_infinite || go.ponders => {
                    stop = tokens.infinite.insert(StopToken::default()).clone()
                }
                Command::Go(_) | Command::PonderHit => stop = tokens.go.clone(),
                Command::Wait => tokens = Tokens::default(),
                Command::Stop => {
                    [&mut tokens.go, &mut tokens.exact].into_iter().for_each(|token| std::mem::take(token).stop())
                }
                Command::Quit => tokens.go.stop(),
                _ => {}
            }
            let is_quit = matches!(command, Command::Quit);
            let request = Request { command, stop, read_at: Instant::now(), bytes: size_of::<Request>() + line.len() };
            if !self.push(request) || is_quit {
                drop(self.changed.wait_timeout_while(self.lock(), GRACE, |queue| !queue.is_abandoned));
                tokens.exact.stop();
                break;
            }
        }
        Ok(())
    }

    /// Returns false if nobody is left to take the request.
    fn push(&self, request: Request) -> bool {
        let is_full = |queue: &mut Queue| queue.bytes >= MAX_WAITING_BYTES && !queue.is_abandoned;
        let waited =
            self.changed.wait_timeout_while(self.lock(), LONG_WAIT, is_full).unwrap_or_else(PoisonError::into_inner).1;
        if waited.timed_out() && !self.has_warned.swap(true, Ordering::Relaxed) {
            let limit = MAX_WAITING_BYTES >> 20;
            let _ = self.output.error(format_args!(
                "{limit} MB of commands are waiting; no more are read, not even stop, until the search ends"
            ));
        }
        let mut queue = self.wait_while(is_full);
        if queue.is_abandoned {
            return false;
        }
        queue.bytes += request.bytes;
        queue.requests.push_back(request);
        // If the output is closed, the interpreter finds out when it next writes.
        let _ = self.answer_harmless(&mut queue);
        drop(queue);
        self.changed.notify_all();
        true
    }

    /// The next command, or `None` at the end of the input.
    pub fn next(&self) -> Option<Request> {
        let request = self.wait_for_request().pop_if(|_| true);
        self.changed.notify_all();
        request
    }

    /// Runs `search`, and answers `isready` meanwhile.
    pub fn during<T>(&self, search: impl FnOnce() -> T) -> io::Result<T> {
        let mut queue = self.lock();
        queue.is_searching = true;
        self.answer_harmless(&mut queue)?;
        drop(queue);
        self.changed.notify_all();
        let result = search();
        self.lock().is_searching = false;
        Ok(result)
    }

    /// Within [`during`](Self::during), waits for `stop`, for a command that must wait its turn, or for the end.
    pub fn hold(&self) {
        drop(self.wait_for_request());
    }

    /// Holds likewise, and takes the command that came if it is `ponderhit`.
    pub fn ponder_hit(&self) -> Option<Request> {
        self.wait_for_request().pop_if(|command| matches!(command, Command::PonderHit))
    }

    fn answer_harmless(&self, queue: &mut Queue) -> io::Result<()> {
        while queue.is_searching
            && let Some(request) = queue.pop_if(is_harmless)
        {
            match request.command {
                Command::Bad(cause) => self.output.error(cause)?,
                Command::Debug(is_on) => self.output.set_debug(is_on),
                _ => self.output.send("readyok")?,
            }
        }
        Ok(())
    }

    fn wait_for_request(&self) -> MutexGuard<'_, Queue> {
        self.wait_while(|queue| queue.requests.is_empty() && !queue.is_closed)
    }

    fn wait_while(&self, condition: impl FnMut(&mut Queue) -> bool) -> MutexGuard<'_, Queue> {
        self.changed.wait_while(self.lock(), condition).unwrap_or_else(PoisonError::into_inner)
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether a command can be answered in the middle of a search, without ending it.
fn is_harmless(command: &Command) -> bool {
    matches!(command, Command::IsReady | Command::Debug(_) | Command::Bad(_))
}
