//! Locks that keep other writers out, and let readers in. The system frees them when a program is killed.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use super::paths::still_names;
use super::{Cause, DRAFT_EXTENSION};

/// How often to start again when another program changes the file between two steps, before giving way to it.
pub(super) const ATTEMPTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sharing {
    Alone,
    WithOtherLogs,
}

/// An open file, for as long as its lock is held.
#[derive(Debug)]
pub(super) struct Locked(pub File);

impl Locked {
    /// `None` if there is no such file.
    pub fn open(target: &Path, sharing: Sharing) -> Result<Option<Locked>, Cause> {
        for _ in 0..ATTEMPTS {
            // The system would let an administrator write it all the same.
            if target.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
                return Err(Cause::ReadOnly);
            }
            let locked = match open_locked(appending(sharing), target, sharing) {
                Err(Cause::Io(error)) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
                result => result?,
            };
            // The lock's last holder may have replaced the file after it was opened here.
            if still_names(target, &locked.0)? {
                return Ok(Some(locked));
            }
        }
        Err(Cause::Locked)
    }

    /// Also says whether the file is new.
    pub fn open_or_create(target: &Path, sharing: Sharing) -> Result<(Locked, bool), Cause> {
        let mut is_new = false;
        for _ in 0..ATTEMPTS {
            if let Some(locked) = Locked::open(target, sharing)? {
                return Ok((locked, is_new));
            }
            match File::create_new(target) {
                Ok(_) => is_new = true,
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error.into()),
            }
        }
        Err(Cause::Locked)
    }

    /// A new file that is to take another's place. It is locked first, so that the place is never free.
    pub fn create_draft(path: &Path) -> io::Result<Locked> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        Ok(open_locked(options, path, Sharing::Alone)?)
    }

    pub fn is_empty(&self) -> bool {
        self.0.metadata().is_ok_and(|metadata| metadata.len() == 0)
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is just starting has a copy of the handle.
        let _ = self.0.unlock();
    }
}

/// The lock of a file that does not exist yet: an empty file beside it, which is there only while it is held.
///
/// An empty file in the place itself would look like a damaged one to readers, and after a kill.
pub(super) struct Reservation {
    path: PathBuf,
    lock: Locked,
}

impl Reservation {
    pub fn take(target: &Path) -> Result<Reservation, Cause> {
        let path = Reservation::path_for(target);
        let (lock, _) = Locked::open_or_create(&path, Sharing::Alone)?;
        Ok(Reservation { path, lock })
    }

    pub fn is_taken(target: &Path) -> bool {
        matches!(Locked::open(&Reservation::path_for(target), Sharing::WithOtherLogs), Err(Cause::Locked))
    }

    fn path_for(target: &Path) -> PathBuf {
        target.with_added_extension(format!("lock.{DRAFT_EXTENSION}"))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.lock.is_empty() {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

fn appending(sharing: Sharing) -> OpenOptions {
    let mut options = File::options();
    // Windows cannot shorten a file that is open for appending, and a lone writer can find the end by itself.
    let seeks_the_end = cfg!(windows) && sharing == Sharing::Alone;
    options.read(true).write(seeks_the_end).append(!seeks_the_end);
    options
}

#[cfg(not(windows))]
fn open_locked(options: OpenOptions, path: &Path, sharing: Sharing) -> Result<Locked, Cause> {
    let file = options.open(path)?;
    let attempt = match sharing {
        Sharing::Alone => file.try_lock(),
        Sharing::WithOtherLogs => file.try_lock_shared(),
    };
    match attempt {
        Err(std::fs::TryLockError::WouldBlock) => Err(Cause::Locked),
        // A file system without locks is no reason to refuse.
        _ => Ok(Locked(file)),
    }
}

/// Here a lock would shut out readers too, so the way in which the file is shared does its job.
#[cfg(windows)]
fn open_locked(mut options: OpenOptions, path: &Path, sharing: Sharing) -> Result<Locked, Cause> {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ: u32 = 0x1;
    const SHARE_WRITE: u32 = 0x2;
    const SHARE_DELETE: u32 = 0x4;
    const SHARING_VIOLATION: i32 = 32;
    let other_writers = if sharing == Sharing::Alone { 0 } else { SHARE_WRITE };
    match options.share_mode(SHARE_READ | SHARE_DELETE | other_writers).open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Err(Cause::Locked),
        result => Ok(Locked(result?)),
    }
}
