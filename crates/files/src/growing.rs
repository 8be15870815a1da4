//! A file that grows by whole entries, and can be continued after the program was killed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::lock::{Locked, Reservation, Sharing};
use super::paths::{Target, target_of};
use super::{Cause, FileError, Format, stream};

#[derive(Debug)]
pub struct GrowingFile {
    path: PathBuf,
    sink: Sink,
    /// Kept for its `Drop`, which must come after that of the lock.
    new_file: NewFile,
}

#[derive(Debug)]
enum Sink {
    File { locked: Locked, target: PathBuf },
    Stream(File),
}

/// The file, if it was made here. It is removed again if it stays empty, unless another program has it open.
#[derive(Debug, Default)]
struct NewFile(Option<PathBuf>);

impl Drop for NewFile {
    fn drop(&mut self) {
        if let Some(target) = &self.0
            && let Ok(Some(locked)) = Locked::open(target, Sharing::Alone)
            && locked.is_empty()
        {
            let _ = std::fs::remove_file(target);
        }
    }
}

impl GrowingFile {
    /// Opens or creates the file, and takes the lock, which is held until this is dropped.
    pub fn open(path: &Path, format: Format) -> Result<GrowingFile, FileError> {
        GrowingFile::open_as(path, format, Sharing::Alone)
    }

    pub(super) fn open_as(path: &Path, format: Format, sharing: Sharing) -> Result<GrowingFile, FileError> {
        let open = || {
            let target = match target_of(path)? {
                Target::File(target) => target,
                Target::Stream(name) => {
                    let sink = Sink::Stream(stream::open(&name)?);
                    return Ok(GrowingFile { path: path.to_owned(), sink, new_file: NewFile::default() });
                }
            };
            let (locked, is_new) = Locked::open_or_create(&target, sharing)?;
            // A program that reserves the name looks for the file afterwards, so one of the two always sees the other.
            let is_reserved = locked.is_empty() && Reservation::is_taken(&target);
            let new_file = NewFile(is_new.then(|| target.clone()));
            let file = GrowingFile { path: path.to_owned(), sink: Sink::File { locked, target }, new_file };
            if is_reserved { Err(Cause::Locked) } else { format.check(file.file()).map(|()| file) }
        };
        open().map_err(|cause: Cause| cause.at(path))
    }

    pub(super) fn keep_if_empty(&mut self) {
        self.new_file.0 = None;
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

    /// For reading, if it has a [`length`](Self::length). Where it stands is not known.
    pub fn file(&self) -> &File {
        match &self.sink {
            Sink::File { locked: Locked(file), .. } | Sink::Stream(file) => file,
        }
    }

    /// A stream has none, whatever is behind it.
    pub fn length(&self) -> io::Result<u64> {
        self.target().map_or(Ok(0), |_| Ok(self.file().metadata()?.len()))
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
