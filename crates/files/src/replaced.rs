//! A file that is replaced whole and in one step, so that a kill or a full disk leaves the old one or the new.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::lock::{ATTEMPTS, Locked, Reservation, Sharing};
use super::paths::{Target, folder_of, still_names, target_of};
use super::{Cause, FileError, Format, GrowingFile, stream};

/// Ends the name of a file that is not finished.
pub const DRAFT_EXTENSION: &str = "part";

pub struct ReplacedFile {
    path: PathBuf,
    target: PathBuf,
    hold: Hold,
}

/// What keeps other writers out.
enum Hold {
    Existing(Locked),
    Reserved {
        _until_written: Reservation,
    },
    /// Only on Windows, which cannot replace a file that is open.
    Released,
    /// There is nothing to keep, or to replace.
    Stream(File),
}

impl Hold {
    fn take(target: &Path) -> Result<Hold, Cause> {
        for _ in 0..ATTEMPTS {
            if let Some(locked) = Locked::open(target, Sharing::Alone)? {
                return Ok(Hold::Existing(locked));
            }
            let reservation = Reservation::take(target)?;
            // The reservation's last holder may have made the file in the meantime.
            if !target.try_exists()? {
                return Ok(Hold::Reserved { _until_written: reservation });
            }
        }
        Err(Cause::Locked)
    }

    fn file(&self) -> Option<&File> {
        match self {
            Hold::Existing(Locked(file)) => Some(file),
            Hold::Reserved { .. } | Hold::Released | Hold::Stream(_) => None,
        }
    }
}

impl ReplacedFile {
    /// Takes the lock, which is held until this is dropped. The file need not exist, and is not made yet.
    pub fn open(path: &Path, format: Format) -> Result<ReplacedFile, FileError> {
        match target_of(path) {
            Ok(Target::Stream(_)) => Err(Cause::Stream(format.name).at(path)),
            _ => ReplacedFile::open_file_or_stream(path, format),
        }
    }

    /// The same for what is written once and never read back, and so may also go to a device or a pipe.
    pub fn open_file_or_stream(path: &Path, format: Format) -> Result<ReplacedFile, FileError> {
        let open = || {
            let (hold, target) = match target_of(path)? {
                Target::File(target) => (Hold::take(&target)?, target),
                Target::Stream(name) => (Hold::Stream(stream::open(&name)?), name),
            };
            hold.file().map_or(Ok(()), |file| format.check(file))?;
            Ok(ReplacedFile { path: path.to_owned(), target, hold })
        };
        open().map_err(|cause: Cause| cause.at(path))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file as it is now, to be read from its start. `None` if there is none yet.
    pub fn contents(&self) -> io::Result<Option<&File>> {
        let Some(mut file) = self.hold.file() else { return Ok(None) };
        file.rewind()?;
        Ok(Some(file))
    }

    pub fn replace(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.replace_with(|_, mut draft| draft.write_all(bytes))
    }

    /// `write` gets the old [`contents`](Self::contents), and an empty draft for the new.
    pub fn replace_with<T>(
        &mut self,
        write: impl FnOnce(Option<&File>, &File) -> io::Result<T>,
    ) -> Result<T, FileError> {
        self.write_and_swap(write).map_err(|cause| cause.at(&self.path))
    }

    fn write_and_swap<T>(&mut self, write: impl FnOnce(Option<&File>, &File) -> io::Result<T>) -> Result<T, Cause> {
        if let Hold::Stream(stream) = &self.hold {
            return Ok(write(None, stream)?);
        }
        // A draft that is dropped removes itself.
        let draft = tempfile::Builder::new()
            .prefix("fourline-")
            .suffix(&format!(".{DRAFT_EXTENSION}"))
            .make_in(folder_of(&self.target), Locked::create_draft)?;
        let (draft, mut draft_path) = draft.into_parts();
        let Locked(draft_file) = &draft;
        self.copy_access_to(draft_file)?;
        let written = write(self.contents()?, draft_file)?;
        synced(draft_file.sync_all())?;
        self.swap(&draft_path)?;
        draft_path.disable_cleanup(true);
        self.hold = Hold::Existing(draft);
        Ok(written)
    }

    /// Opens a draft that outlasts a kill, for a file that takes long to write. It has the file's name, and `.part`.
    pub fn open_lasting_draft(&self, format: Format) -> Result<GrowingFile, FileError> {
        let beside = if self.path.is_symlink() { &self.target } else { &self.path };
        GrowingFile::open(&beside.with_added_extension(DRAFT_EXTENSION), format)
    }

    /// Puts a finished [lasting draft](Self::open_lasting_draft) in the file's place.
    pub fn replace_by(mut self, draft: GrowingFile) -> Result<(), FileError> {
        let mut replace = || {
            self.copy_access_to(draft.file())?;
            synced(draft.file().sync_all())?;
            self.swap(draft.target().unwrap_or(draft.path()))
        };
        replace().map_err(|cause| cause.at(&self.path))
    }

    fn copy_access_to(&self, draft: &File) -> Result<(), Cause> {
        self.hold.file().map_or(Ok(()), |old| copy_access(old, draft))
    }

    /// Moves a draft to the file's place.
    fn swap(&mut self, draft: &Path) -> Result<(), Cause> {
        // Programs that take no lock may have put something there, which is not ours to replace.
        let is_ours = match self.hold.file() {
            // Windows lets nothing take an open file's place, and a handle's identity may not outlast a renaming.
            Some(_) if cfg!(windows) => true,
            Some(old) => still_names(&self.target, old)?,
            None => false,
        };
        if !is_ours && self.target.try_exists()? {
            return Err(Cause::Displaced);
        }
        let must_release = cfg!(windows) && is_ours;
        if must_release {
            self.hold = Hold::Released;
        }
        // On Windows this, unlike `tempfile`'s `persist`, can replace a file that another run is reading.
        let renamed = std::fs::rename(draft, &self.target);
        if renamed.is_err() && must_release {
            self.hold = Hold::take(&self.target)?;
        }
        Ok(renamed?)
    }
}

/// Some file systems, such as an SMB share on macOS, cannot be asked to sync. That is no failure to write.
fn synced(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        #[cfg(unix)]
        Err(error) if error.raw_os_error() == Some(libc::ENOTSUP) => Ok(()),
        Err(error) if matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput) => Ok(()),
        outcome => outcome,
    }
}

/// Gives the draft the old file's permissions, and its owner as far as the system allows.
fn copy_access(old: &File, draft: &File) -> Result<(), Cause> {
    let metadata = old.metadata()?;
    if metadata.permissions().readonly() {
        return Err(Cause::ReadOnly);
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        // One at a time, since an ordinary user may change the group but not the owner.
        let _ = fchown(draft, None, Some(metadata.gid()));
        let _ = fchown(draft, Some(metadata.uid()), None);
    }
    // A file system that gives all files the same permissions may refuse to set any.
    if draft.metadata()?.permissions() != metadata.permissions() {
        draft.set_permissions(metadata.permissions())?;
    }
    Ok(())
}

#[cfg(all(test, unix))]
#[test]
fn only_a_sync_that_was_tried_can_fail() {
    let outcome = |code| synced(Err(io::Error::from_raw_os_error(code))).is_ok();
    assert_eq!([libc::ENOTSUP, libc::EINVAL, libc::EIO, libc::ENOSPC].map(outcome), [true, true, false, false]);
}
