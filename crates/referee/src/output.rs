//! An engine's standard output, as lines that are waited for no longer than the referee wants.

use std::io;
use std::process::ChildStdout;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use fourline_files::LineReader;

/// A line, and the moment at which it came. An error is either the end of the wait, or that of the output.
pub(super) type Next = Result<(String, Instant), RecvTimeoutError>;

/// The game's own thread reads. With a thread in between, a game of quick moves takes a third longer.
#[cfg(unix)]
pub(super) struct Output(LineReader<WholeLines>);

#[cfg(unix)]
impl Output {
    pub fn new(pipe: ChildStdout) -> io::Result<Output> {
        Ok(Output(LineReader::new(WholeLines { pipe, bytes: Vec::new(), until: Instant::now() })))
    }

    pub fn next_within(&mut self, wait: Duration) -> Next {
        self.0.get_mut().until = Instant::now() + wait;
        match self.0.next() {
            Some(Ok((line, _))) => Ok((line, Instant::now())),
            Some(Err(error)) if error.kind() == io::ErrorKind::TimedOut => Err(RecvTimeoutError::Timeout),
            _ => Err(RecvTimeoutError::Disconnected),
        }
    }
}

/// Holds back the start of a line until its end has come, so that a wait which runs out loses nothing.
#[cfg(unix)]
struct WholeLines {
    pipe: ChildStdout,
    bytes: Vec<u8>,
    until: Instant,
}

#[cfg(unix)]
impl io::BufRead for WholeLines {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        use rustix::buffer::spare_capacity;
        use rustix::event::{PollFd, PollFlags, Timespec, poll};

        /// More than the longest line that is read.
        const MOST_HELD: usize = 128 << 10;
        /// To fall asleep and be woken takes longer than an instant engine does to answer.
        const AWAKE_FOR: Duration = Duration::from_micros(100);
        let began = Instant::now();
        while self.bytes.len() < MOST_HELD && !self.bytes.iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
            let left = self.until.saturating_duration_since(Instant::now());
            let is_quick = began.elapsed() < AWAKE_FOR && !left.is_zero();
            let wait = Timespec::try_from(if is_quick { Duration::ZERO } else { left }).map_err(io::Error::other)?;
            match poll(&mut [PollFd::new(&self.pipe, PollFlags::IN)], Some(&wait))? {
                0 if is_quick => {
                    std::thread::yield_now();
                    continue;
                }
                0 => return Err(io::ErrorKind::TimedOut.into()),
                _ => {}
            }
            self.bytes.reserve(4096);
            if rustix::io::read(&self.pipe, spare_capacity(&mut self.bytes))? == 0 {
                break;
            }
        }
        Ok(&self.bytes)
    }

    fn consume(&mut self, count: usize) {
        self.bytes.drain(..count);
    }
}

#[cfg(unix)]
impl io::Read for WholeLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::BufRead;

        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

/// These pipes always wait, so a thread does the reading.
#[cfg(not(unix))]
pub(super) struct Output(std::sync::mpsc::Receiver<(String, Instant)>);

#[cfg(not(unix))]
impl Output {
    pub fn new(pipe: ChildStdout) -> io::Result<Output> {
        let (sender, lines) = std::sync::mpsc::sync_channel(256);
        let reader = LineReader::new(io::BufReader::new(pipe));
        let forward =
            move || reader.map_while(Result::ok).try_for_each(|(line, _)| sender.send((line, Instant::now())));
        std::thread::Builder::new().spawn(forward)?;
        Ok(Output(lines))
    }

    pub fn next_within(&mut self, wait: Duration) -> Next {
        self.0.recv_timeout(wait)
    }
}
