//! An engine's process. Every wait has a deadline, and dropping it ends the engine and whatever the engine started.

use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use super::EngineSpec;
use crate::budget::StopToken;
use crate::line_reader::LineReader;

/// Why an engine gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Silence {
    #[error("it exited")]
    Exited,
    #[error("it did not answer in time")]
    TimedOut,
    /// The user pressed Ctrl-C, or the match has ended.
    #[error("interrupted")]
    Interrupted,
}

pub(super) struct Process {
    child: Child,
    input: Option<ChildStdin>,
    /// Each line with the moment at which it came, so that the referee's own delays are not charged to the engine.
    lines: Receiver<(String, Instant)>,
    interrupt: StopToken,
}

impl Process {
    /// No shell is involved.
    pub fn start(spec: &EngineSpec, interrupt: &StopToken) -> io::Result<Process> {
        let program = spec.cmd.as_ref().map_or_else(std::env::current_exe, |cmd| Ok(PathBuf::from(cmd)))?;
        // As in Cute Chess, a relative path starts from the engine's folder.
        let has_folder = program.components().count() > 1;
        let folder = Path::new(spec.dir.as_deref().unwrap_or("."));
        let mut command = Command::new(if has_folder { std::path::absolute(folder.join(program))? } else { program });
        command.args(&spec.args).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;

        let (input, output) = (child.stdin.take(), child.stdout.take());
        let (sender, lines) = sync_channel(256);
        let process = Process { child, input, lines, interrupt: interrupt.clone() };
        // An engine that stops reading must not block the referee.
        #[cfg(unix)]
        if let Some(input) = &process.input {
            rustix::fs::fcntl_setfl(input, rustix::fs::OFlags::NONBLOCK)?;
        }
        let output = BufReader::new(output.ok_or(io::ErrorKind::BrokenPipe)?);
        let forward = move || {
            LineReader::new(output).map_while(Result::ok).try_for_each(|(line, _)| sender.send((line, Instant::now())))
        };
        std::thread::Builder::new().spawn(forward)?;
        Ok(process)
    }

    /// Sends one or more lines.
    pub fn send(&mut self, text: &str) -> Result<(), Silence> {
        log::debug!("engine {} < {text}", self.child.id());
        let written = self.input.as_mut().ok_or(Silence::Exited)?.write_all(format!("{text}\n").as_bytes());
        written.map_err(
            |error| if error.kind() == io::ErrorKind::WouldBlock { Silence::TimedOut } else { Silence::Exited },
        )
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Drops the lines that have come, which answer nothing that is still to be asked.
    pub fn discard_lines(&mut self) {
        self.lines.try_iter().take(1024).for_each(drop);
    }

    /// Passes lines to `accept` until it takes one, and gives the result with the moment at which that line came.
    pub fn wait_for<T>(
        &mut self,
        deadline: Instant,
        mut accept: impl FnMut(&str) -> Option<T>,
    ) -> Result<(T, Instant), Silence> {
        const LOOK_AROUND: Duration = Duration::from_millis(50);
        while !self.interrupt.is_stopped() {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left.min(LOOK_AROUND)) {
                Ok((_, came)) if came > deadline => return Err(Silence::TimedOut),
                Ok((line, came)) => {
                    log::debug!("engine {} > {line}", self.child.id());
                    if let Some(value) = accept(line.trim()) {
                        return Ok((value, came));
                    }
                }
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Err(Silence::TimedOut),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Exited),
            }
        }
        Err(Silence::Interrupted)
    }

    /// Whether the engine closes its output within `time`.
    pub fn exits_within(&mut self, time: Duration) -> bool {
        self.wait_for(Instant::now() + time, |_| None::<()>) == Err(Silence::Exited)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.send("quit").is_ok() {
            self.close_input();
            self.interrupt = StopToken::default();
            self.exits_within(Duration::from_millis(200));
        }
        // The child has not been waited for, so its number, which names the group, cannot have been reused.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
