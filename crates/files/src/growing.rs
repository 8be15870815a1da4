//! A file that grows by whole entries, and can be continued after the program was killed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::lock::{Locked, Reservation, Sharing};
use super::paths::{Target, target_of};
use super::run::{Claim, note_new_file};
use super::{Cause, FileError, Kind};

pub struct GrowingFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    File { locked: Locked, target: PathBuf, _claim: Claim },
    Stream(File),
}

impl GrowingFile {
    /// Opens or creates the file, and takes the lock, which is held until this is dropped.
    pub fn open(path: &Path, kind: Kind) -> Result<GrowingFile, FileError> {
        let sink = Sink::open(path, kind).map_err(|cause| cause.at(path))?;
        Ok(GrowingFile { path: path.to_owned(), sink })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `None` for a device or a pipe.
    pub(super) fn target(&self) -> Option<&Path> {
        match &self.sink {
            Sink::File { target, .. } => Some(target),
            Sink::Stream(_) => None,
        }
    }

    /// For reading. Where it stands is not known.
    pub fn file(&self) -> &File {
        match &self.sink {
            Sink::File { locked: Locked(file), .. } | Sink::Stream(file) => file,
        }
    }

    pub fn length(&self) -> io::Result<u64> {
        match self.file().metadata() {
            Ok(metadata) if metadata.is_file() => Ok(metadata.len()),
            Err(error) if self.target().is_some() => Err(error),
            _ => Ok(0),
        }
    }

    /// What follows the last `separator`, looking back no further than any entry is long.
    pub fn tail(&mut self, separator: &[u8]) -> io::Result<Vec<u8>> {
        const REACH: u64 = 1 << 20;
        let length = self.length()?;
        let mut end = Vec::new();
        if length > 0 {
            self.file().seek(SeekFrom::Start(length.saturating_sub(REACH)))?;
            self.file().read_to_end(&mut end)?;
        }
        let last_separator = end.windows(separator.len()).rposition(|window| window == separator);
        Ok(end.split_off(last_separator.map_or(0, |at| at + separator.len())))
    }

    /// Removes the last `bytes`, which are the start of an entry that was never finished.
    pub fn drop_end(&mut self, bytes: u64) -> Result<(), FileError> {
        if bytes == 0 {
            return Ok(());
        }
        let shortened = self.length().and_then(|length| self.file().set_len(length.saturating_sub(bytes)));
        shortened.map_err(|error| Cause::Io(error).at(&self.path))
    }

    /// Adds all of `entry`, or on a full disk none of it.
    pub fn append(&mut self, entry: impl AsRef<[u8]>) -> Result<(), FileError> {
        let appended = match &self.sink {
            Sink::File { locked: Locked(file), .. } => append_whole(file, entry.as_ref()),
            Sink::Stream(_) => self.file().write_all(entry.as_ref()),
        };
        appended.map_err(|error| Cause::Io(error).at(&self.path))
    }

    /// Removes the file while it is still locked, so that it cannot be another run's by then.
    pub fn remove(self) -> Result<(), FileError> {
        self.target().map_or(Ok(()), std::fs::remove_file).map_err(|error| Cause::Io(error).at(&self.path))
    }
}

impl Sink {
    fn open(path: &Path, kind: Kind) -> Result<Sink, Cause> {
        let Target::File(target) = target_of(path)? else { return Sink::open_stream(path, kind) };
        let claim = Claim::new(path, &target, kind)?;
        let sharing = if kind.is_shared() { Sharing::WithOtherLogs } else { Sharing::Alone };
        let (locked, is_new) = Locked::open_or_create(&target, sharing)?;
        if is_new {
            note_new_file(&target);
        }
        // A program that reserves the name looks for the file afterwards, so one of the two always sees the other.
        if locked.is_empty() && Reservation::is_taken(&target) {
            return Err(Cause::Locked);
        }
        kind.check(&locked.0, path)?;
        Ok(Sink::File { locked, target, _claim: claim })
    }

    fn open_stream(path: &Path, kind: Kind) -> Result<Sink, Cause> {
        if matches!(kind, Kind::BookJournal | Kind::Certificate) {
            return Err(Cause::Stream(kind));
        }
        // Games are read back, if a file is behind the stream.
        Ok(Sink::Stream(File::options().read(!kind.is_shared()).append(true).open(path)?))
    }
}

fn append_whole(mut file: &File, entry: &[u8]) -> io::Result<()> {
    // Elsewhere the file is open for appending.
    if cfg!(windows) {
        file.seek(SeekFrom::End(0))?;
    }
    let mut written = 0;
    while written < entry.len() {
        let error = match file.write(&entry[written..]) {
            Ok(0) => io::ErrorKind::WriteZero.into(),
            Ok(count) => {
                written += count;
                continue;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => error,
        };
        // The cause of the failure matters more than whether the torn entry could be taken back.
        let _ = take_back(file, written as u64);
        return Err(error);
    }
    Ok(())
}

/// Removes the `bytes` that were written last, unless another writer of a log has added to them.
fn take_back(mut file: &File, bytes: u64) -> io::Result<()> {
    let end = file.stream_position()?;
    if bytes > 0 && file.metadata()?.len() == end {
        file.set_len(end.saturating_sub(bytes))?;
    }
    Ok(())
}
