//! An engine's process. Every wait has a deadline, and dropping it ends the engine and whatever the engine started.

use std::io;
use std::process::{Child, Stdio};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fourline_core::StopToken;
use fourline_formats::one_line;

use super::EngineSpec;
use super::input::Input;
use super::output::Output;
use super::process_group::{ProcessGroup, limit_memory};
use super::program::engine_command;
use super::stderr::StandardError;

/// How often a wait looks up, and how long a dead engine's last lines get to arrive.
const LOOK_AROUND: Duration = Duration::from_millis(50);

/// Why an engine gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Silence {
    #[error("it exited")]
    Exited,
    #[error("it did not answer in time")]
    TimedOut,
    #[error("it sent a move that was not asked for, such as a second answer to one request")]
    ExtraMove,
    /// The user pressed Ctrl-C, or the match has ended.
    #[error("interrupted")]
    Interrupted,
}

pub(super) struct Process {
    child: Child,
    input: Option<Input>,
    output: Output,
    interrupt: StopToken,
    errors: StandardError,
    group: ProcessGroup,
    /// Names the engine and its game in the log.
    pub label: String,
    pub understands_quit: bool,
    /// In megabytes.
    memory: Option<u64>,
}

impl Process {
    /// Any failure here is the referee's, or the user's, and never the engine's.
    pub fn start(spec: &EngineSpec, interrupt: &StopToken) -> Result<Process> {
        let mut command = engine_command(spec)?;
        let (errors, errors_pipe) = StandardError::open(spec.stderr.as_ref())?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors_pipe);
        let (group, mut child) = ProcessGroup::start(command)?;

        // On a failure the group is dropped, which ends the engine.
        let input = child.stdin.take().map(Input::new).transpose()?;
        let output = Output::new(child.stdout.take().context("it has no output")?)?;
        let (label, interrupt, memory) = (one_line(spec.label()), interrupt.clone(), spec.memory);
        let process = Process { child, input, output, interrupt, errors, group, label, understands_quit: true, memory };
        memory.map_or(Ok(()), |megabytes| limit_memory(&process.child, megabytes))?;
        Ok(process)
    }

    /// Sends one or more lines.
    pub fn send(&mut self, text: &str) -> Result<(), Silence> {
        text.lines().for_each(|line| log::debug!("{} < {}", self.label, one_line(line)));
        let written = self.input.as_mut().ok_or(Silence::Exited)?.send(format!("{text}\n"));
        written.map_err(
            |error| if error.kind() == io::ErrorKind::WouldBlock { Silence::TimedOut } else { Silence::Exited },
        )
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Drops the lines that have come, and says whether one of them `matters`.
    pub fn has_unread(&mut self, matters: impl Fn(&str) -> bool) -> bool {
        let unread = std::iter::from_fn(|| self.output.next_within(Duration::ZERO).ok()).take(1024);
        let mut unread = unread.inspect(|(line, _)| log::debug!("{} > {}", self.label, one_line(line)));
        unread.any(|(line, _)| matters(line.trim()))
    }

    /// Passes lines to `accept` until it takes one, and gives the result with the moment at which that line came.
    pub fn wait_for<T>(
        &mut self,
        deadline: Instant,
        mut accept: impl FnMut(&str) -> Option<T>,
    ) -> Result<(T, Instant), Silence> {
        let mut has_exited = false;
        while !self.interrupt.is_stopped() {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.next_within(left.min(LOOK_AROUND)) {
                Ok((_, came)) if came > deadline => {
                    return Err(if self.has_exited() { Silence::Exited } else { Silence::TimedOut });
                }
                Ok((line, came)) => {
                    log::debug!("{} > {}", self.label, one_line(&line));
                    if let Some(value) = accept(line.trim()) {
                        return Ok((value, came));
                    }
                }
                // Its output may stay open in a child of its own.
                Err(RecvTimeoutError::Timeout) if has_exited => return Err(Silence::Exited),
                Err(RecvTimeoutError::Timeout) => {
                    has_exited = self.has_exited();
                    if left.is_zero() && !has_exited {
                        return Err(Silence::TimedOut);
                    }
                }
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Exited),
            }
        }
        Err(Silence::Interrupted)
    }

    fn has_exited(&mut self) -> bool {
        self.child.try_wait().is_ok_and(|status| status.is_some())
    }

    /// How the engine ended, if it has, and what it last wrote on standard error. Empty if there is neither.
    pub fn last_words(&mut self, silence: Option<&Silence>) -> String {
        let start = Instant::now();
        // A pipe closes a moment before the process is gone.
        while silence == Some(&Silence::Exited)
            && !(self.has_exited() && self.errors.is_closed())
            && start.elapsed() < 10 * LOOK_AROUND
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        let status = self.child.try_wait().ok().flatten().map(|status| format!("; {status}"));
        let errors = self.errors.last_lines().map(|lines| format!("; its standard error ends:\n{lines}"));
        let has_run_out = errors
            .as_ref()
            .is_some_and(|text| ["memory", "alloc"].iter().any(|word| text.to_lowercase().contains(word)));
        let limit = self.memory.filter(|_| has_run_out).map(|megabytes| format!("; it had memory={megabytes}"));
        status.into_iter().chain(limit).chain(errors).collect()
    }

    /// Whether the engine ends within `time`.
    pub fn exits_within(&mut self, time: Duration) -> bool {
        self.wait_for(Instant::now() + time, |_| None::<()>) == Err(Silence::Exited)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.understands_quit && self.send("quit").is_ok() {
            self.close_input();
            self.interrupt = StopToken::default();
            self.exits_within(Duration::from_millis(200));
        }
        self.group.end();
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.errors.drain(LOOK_AROUND);
    }
}
