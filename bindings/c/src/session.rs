//! The protocol on threads of its own, with a queue of lines each way.

use std::ffi::c_char;
use std::io::{self, BufRead, BufReader, Write};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use fourline::protocol::{Closer, Session};
use fourline::{Engine, Rules};

use crate::arguments::{Out, Text, boxed, c_string, given, hand_over, time_limit};
use crate::queue::Queue;
use crate::status::{Failure, Result, Status, guarded};

/// As the program's engine has at first.
const MEGABYTES: usize = 64;

#[derive(Default)]
struct Queues {
    commands: Queue,
    /// The session writes whole lines.
    replies: Queue,
}

/// Closes both queues when the session's thread ends, even by a panic.
struct Ending(Arc<Queues>);

impl Drop for Ending {
    fn drop(&mut self) {
        self.0.commands.close();
        self.0.replies.close();
    }
}

struct RunningSession {
    queues: Arc<Queues>,
    closer: Closer,
    thread: JoinHandle<io::Result<()>>,
}

impl RunningSession {
    fn start() -> Result<RunningSession> {
        let engine = Engine::new(MEGABYTES).map_err(|cause| Status::NoResources.because(cause))?;
        let mut session = Session::new(engine, Rules::STANDARD);
        let closer = session.closer();
        let queues = Arc::<Queues>::default();
        let ending = Ending(queues.clone());
        let run = move || session.run(BufReader::new(&ending.0.commands), &ending.0.replies);
        let thread = std::thread::Builder::new().spawn(run).map_err(|cause| Status::NoResources.because(cause))?;
        Ok(RunningSession { queues, closer, thread })
    }
}

fn closed() -> Failure {
    Status::Closed.because("the session has ended")
}

#[unsafe(no_mangle)]
extern "C" fn fourline_session_new(session: Out<*mut RunningSession>) -> Status {
    hand_over("session", session, || RunningSession::start().map(boxed))
}

#[unsafe(no_mangle)]
extern "C" fn fourline_session_send(session: Option<&RunningSession>, commands: Text) -> Status {
    guarded(|| {
        let lines = format!("{}\n", given("commands", commands.read("commands")?)?);
        (&given("session", session)?.queues.commands).write_all(lines.as_bytes()).map_err(|_| closed())
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_session_receive(
    session: Option<&RunningSession>,
    milliseconds: i32,
    line: Out<*mut c_char>,
) -> Status {
    hand_over("line", line, || {
        let patience = time_limit(milliseconds)?.unwrap_or(Duration::MAX);
        let mut replies = given("session", session)?.queues.replies.wait(patience);
        let mut line = String::new();
        replies.bytes.read_line(&mut line).map_err(|cause| Status::InternalError.because(cause))?;
        match line.strip_suffix('\n') {
            Some(line) => Ok(c_string(line).into_raw()),
            None if replies.is_closed => Err(closed()),
            None => Err(Status::TimedOut.because("no line came in time")),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_session_free(session: Option<Box<RunningSession>>) {
    let Some(session) = session else { return };
    guarded(|| {
        session.closer.close();
        session.queues.commands.close();
        // Nobody is left to be told how it ended.
        drop(session.thread.join());
        Ok(())
    });
}
