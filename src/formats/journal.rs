//! A file that grows by whole lines, and can be continued after the program was killed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub(crate) struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Opens or creates the file, and keeps other programs from doing so.
    pub fn open(path: &Path) -> Result<Journal> {
        let Some(file) = open_alone(path).with_context(|| format!("cannot write {}", path.display()))? else {
            bail!("another program is writing {}", path.display());
        };
        Ok(Journal { file, path: path.to_owned() })
    }

    pub fn length(&self) -> Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    /// What follows the last `separator`, looking back no further than any entry is long.
    pub fn tail(&mut self, separator: &[u8]) -> Result<Vec<u8>> {
        const REACH: u64 = 1 << 20;
        let (length, mut end) = (self.length()?, Vec::new());
        if length > 0 {
            self.file.seek(SeekFrom::Start(length.saturating_sub(REACH)))?;
            self.file.read_to_end(&mut end)?;
        }
        let start =
            end.windows(separator.len()).rposition(|window| window == separator).map_or(0, |at| at + separator.len());
        Ok(end.split_off(start))
    }

    /// Removes the last `bytes`, which are the start of an entry that was never finished.
    pub fn drop_end(&mut self, bytes: usize) -> Result<()> {
        if bytes > 0 {
            let length = self.length()? - bytes as u64;
            self.file.set_len(length)?;
            self.file.seek(SeekFrom::Start(length))?;
        }
        Ok(())
    }

    pub fn append(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let written: io::Result<()> = self.file.write_all(text.as_ref());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// `None` if another program has the file's lock. A file system without locks is no reason to refuse.
#[cfg(not(windows))]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().read(true).append(true).create(true).open(path)?;
    let is_taken = file.metadata()?.is_file() && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// `None` if another program is writing the file. Here a lock would shut out readers too, and a file that is open for
/// appending cannot be shortened.
#[cfg(windows)]
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
    const SHARING_VIOLATION: i32 = 32;
    match File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(SHARE_READ_AND_DELETE)
        .open(path)
    {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        Err(error) => Err(error),
        Ok(mut file) => {
            // A device has no end.
            let _ = file.seek(SeekFrom::End(0));
            Ok(Some(file))
        }
    }
}
