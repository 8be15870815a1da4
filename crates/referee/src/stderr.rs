//! An engine's standard error: its last lines are kept, and all of it can go to a file.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use fourline_files::{Kind, SharedFile};
use fourline_formats::one_line;

const KEPT_BYTES: usize = 2000;
const KEPT_LINES: usize = 12;

pub(super) struct StandardError {
    tail: Arc<Mutex<VecDeque<u8>>>,
    /// Nothing is sent: it closes when the pipe has.
    open: Receiver<()>,
}

impl StandardError {
    /// Gives the end of the pipe that the engine is to write to.
    pub fn open(path: Option<&str>) -> Result<(StandardError, PipeWriter)> {
        let mut file = path.map(|path| SharedFile::open(Path::new(path), Kind::EngineErrors)).transpose()?;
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
