//! A file that grows by whole lines, and can be continued after the program was killed.

use std::fs::{File, TryLockError};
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
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        // A file system without locks is no reason to refuse. On Windows a lock would shut out our own reading too.
        if cfg!(unix) && file.metadata()?.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another program is writing {}", path.display());
        }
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
            // A file that is open for appending cannot be shortened on every system.
            File::options().write(true).open(&self.path)?.set_len(self.length()? - bytes as u64)?;
        }
        Ok(())
    }

    pub fn append(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let written: io::Result<()> = self.file.write_all(text.as_ref());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
