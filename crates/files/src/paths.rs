//! What a path leads to, and whether two lead to one file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::Cause;
use super::stream::names_a_stream;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) enum Target {
    /// An absolute path whose last part is no symbolic link. There may be no file yet.
    File(PathBuf),
    /// A device or a pipe, by the name to open. It has no contents to lose.
    Stream(PathBuf),
}

/// Follows symbolic links, even to a file that does not exist.
pub(super) fn target_of(path: &Path) -> Result<Target, Cause> {
    let existing = path.metadata().ok();
    let is_spelled_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    if is_spelled_as_folder || existing.as_ref().is_some_and(|metadata| metadata.is_dir()) {
        return Err(Cause::Folder);
    }
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if names_a_stream(&target) {
            return Ok(Target::Stream(target));
        }
        match target.read_link() {
            Ok(next) => target = folder_of(&target).join(next),
            // `/dev/fd/3` can lead to a pipe, or to a file that has no name any more.
            Err(_) if existing.is_some() && path.exists() && !target.is_file() => {
                return Ok(Target::Stream(path.to_owned()));
            }
            Err(_) => return Ok(Target::File(target)),
        }
    }
    Err(io::Error::other("its symbolic links go round in a circle").into())
}

pub(super) fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Whether two targets are one file, or will be once it exists.
pub(super) fn are_one_file(a: &Path, b: &Path) -> bool {
    let are_same = |a, b| same_file::is_same_file(a, b).unwrap_or(false);
    are_same(a, b) || (a.file_name() == b.file_name() && are_same(folder_of(a), folder_of(b)))
}

/// Whether an open stream, such as standard input, is redirected from or to `target`.
pub(super) fn is_redirected(stream: io::Result<Handle>, target: &Path) -> bool {
    stream.is_ok_and(|stream| Handle::from_path(target).is_ok_and(|file| file == stream))
}

/// Whether `target` still names `file`, which another program may have removed or replaced.
pub(super) fn still_names(target: &Path, file: &File) -> io::Result<bool> {
    match Handle::from_path(target) {
        Ok(named) => Ok(named == Handle::from_file(file.try_clone()?)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}
