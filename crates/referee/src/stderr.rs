//! An engine's standard error: its last lines are kept, and all of it can go to a file.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Read};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::Result;
use fourline_files::{Format, LogFile};
use fourline_formats::one_line;

use super::EngineSpec;

const KEPT_BYTES: usize = 2000;
const KEPT_LINES: usize = 12;

/// An engine may write any text, so all that can be refused is what is no text, or has the header of something else.
const FORMAT: Format = Format {
    name: "a log of standard error",
    is_start: |start| {
        let headers = [
            "#!",
            "# fourline",
            "FOURLINE",
            "{\"version\":",
            "{\"tuning\":",
            "[Event \"",
            "position,",
            "<!DOCTYPE html><html",
        ];
        !start.contains('\0') && !headers.iter().any(|header| start.starts_with(header))
    },
};

/// The file of `stderr=`. It is opened once, and outlasts the engine's restarts.
#[derive(Clone, Debug)]
pub struct EngineLog {
    pub(super) path: PathBuf,
    file: Arc<OnceLock<LogFile>>,
}

impl EngineLog {
    pub(super) fn new(path: &str) -> EngineLog {
        EngineLog { path: path.into(), file: Arc::default() }
    }
}

/// The logs of a run's engines.
pub struct EngineLogs(Vec<LogFile>);

impl EngineLogs {
    /// Opens the logs, runs `work`, and then fails if one of them lacks lines.
    pub fn during<T>(specs: &[EngineSpec], work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut logs = EngineLogs(Vec::new());
        for log in specs.iter().filter_map(|spec| spec.stderr.as_ref()) {
            let file = LogFile::open(&log.path, FORMAT);
            logs.0.push(file.inspect(|file| _ = log.file.set(file.clone())).inspect_err(|_| _ = logs.close(true))?);
        }
        let outcome = work();
        let closed = logs.close(outcome.is_err());
        outcome.and_then(|value| closed.map(|()| value))
    }

    /// The first that was opened made the file, so it is closed last.
    fn close(&self, has_run_failed: bool) -> Result<()> {
        Ok(self.0.iter().rev().map(|log| log.close(has_run_failed)).fold(Ok(()), Result::and)?)
    }
}

pub(super) struct StandardError {
    tail: Arc<Mutex<VecDeque<u8>>>,
    /// Nothing is sent: it closes when the pipe has.
    open: Receiver<()>,
}

impl StandardError {
    /// Gives the end of the pipe that the engine is to write to.
    pub fn open(log: Option<&EngineLog>) -> Result<(StandardError, PipeWriter)> {
        let mut file = log.and_then(|log| log.file.get().cloned());
        let (mut reader, writer) = io::pipe()?;
        let tail = Arc::new(Mutex::new(VecDeque::new()));
        let (sender, open) = channel();
        let kept = tail.clone();
        let copy = move || {
            let _open = sender;
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                if let Some(file) = &mut file {
                    file.add(&buffer[..count]);
                }
                let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&buffer[..count]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
            // An unfinished last line is written now, before anyone is told that the pipe has closed.
            drop(file);
        };
        std::thread::Builder::new().spawn(copy)?;
        Ok((StandardError { tail, open }, writer))
    }

    pub fn is_closed(&self) -> bool {
        self.open.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// Waits for the rest to reach the file.
    pub fn drain(&self, longest: Duration) {
        let _ = self.open.recv_timeout(longest);
    }

    /// Indented, and safe for a terminal.
    pub fn last_lines(&self) -> Option<String> {
        let text = String::from_utf8_lossy(self.tail.lock().unwrap_or_else(PoisonError::into_inner).make_contiguous())
            .into_owned();
        let lines: Vec<String> =
            text.lines().map(|line| format!("    {}", one_line(line))).filter(|line| !line.trim().is_empty()).collect();
        (!lines.is_empty()).then(|| lines[lines.len().saturating_sub(KEPT_LINES)..].join("\n"))
    }
}
