//! The bytes of a pipe or a keyboard, read on a thread of their own so that it can be asked whether more have come.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

const CHUNK_BYTES: usize = 64 << 10;

/// Where a file's bytes come from.
pub(super) enum Inflow {
    Direct(Box<dyn Read + Send>),
    /// An empty chunk is the end.
    Watched {
        chunks: Receiver<io::Result<Vec<u8>>>,
        arrived: Option<io::Result<Vec<u8>>>,
    },
}

fn read_chunk(source: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match source.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            count => {
                chunk.truncate(count?);
                return Ok(chunk);
            }
        }
    }
}

impl Inflow {
    pub fn watch(&mut self) -> io::Result<()> {
        let Inflow::Direct(source) = self else { return Ok(()) };
        let mut source = std::mem::replace(source, Box::new(io::empty()));
        let (sender, chunks) = sync_channel(4);
        let forward = move || {
            let mut has_more = true;
            while has_more {
                let chunk = read_chunk(&mut source);
                has_more = chunk.as_ref().is_ok_and(|chunk| !chunk.is_empty());
                has_more &= sender.send(chunk).is_ok();
            }
        };
        std::thread::Builder::new().spawn(forward)?;
        *self = Inflow::Watched { chunks, arrived: None };
        Ok(())
    }

    /// Whether the next chunk, or the end, comes within `patience`. Unless it is watched, it is always worth the wait.
    pub fn comes_within(&mut self, patience: Duration) -> bool {
        let Inflow::Watched { chunks, arrived: arrived @ None } = self else { return true };
        match chunks.recv_timeout(patience) {
            Ok(chunk) => *arrived = Some(chunk),
            Err(RecvTimeoutError::Disconnected) => {}
            Err(RecvTimeoutError::Timeout) => return false,
        }
        true
    }

    /// Empty at the end.
    pub fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        match self {
            Inflow::Direct(source) => read_chunk(source),
            Inflow::Watched { chunks, arrived } => {
                arrived.take().or_else(|| chunks.recv().ok()).unwrap_or(Ok(Vec::new()))
            }
        }
    }
}
