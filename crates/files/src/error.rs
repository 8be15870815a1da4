//! Why a file is refused, or cannot be written.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct FileError {
    /// As the user spelled it.
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("another program is writing it")]
    Locked,
    #[error("another program has put a different file in its place")]
    Displaced,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is a folder")]
    Folder,
    #[error("it is a device or a pipe, and {0} needs a file")]
    Stream(&'static str),
    /// With the name of the format that was wanted.
    #[error("it is not {0}")]
    OtherKind(&'static str),
    /// With what it holds, such as "another game".
    #[error("it holds {0}; --force replaces it")]
    OtherWork(String),
    /// With the file's other use, such as "standard input".
    #[error("it is also {0}")]
    OtherUse(String),
}

impl Cause {
    pub fn at(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), cause: self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.cause {
            Cause::Locked => write!(f, "another program is writing {path}"),
            cause @ (Cause::OtherKind(_) | Cause::OtherWork(_)) => write!(f, "will not change {path}: {cause}"),
            cause @ Cause::OtherUse(_) => write!(f, "cannot use {path}: {cause}"),
            cause => write!(f, "cannot write {path}: {cause}"),
        }
    }
}

impl std::error::Error for FileError {}

/// For the library's errors, whose callers know the path.
impl From<Cause> for io::Error {
    fn from(cause: Cause) -> io::Error {
        let kind = match cause {
            Cause::Io(error) => return error,
            Cause::Locked | Cause::Displaced => io::ErrorKind::ResourceBusy,
            Cause::ReadOnly => io::ErrorKind::PermissionDenied,
            Cause::Folder => io::ErrorKind::IsADirectory,
            Cause::Stream(_) | Cause::OtherKind(_) | Cause::OtherWork(_) | Cause::OtherUse(_) => {
                io::ErrorKind::InvalidInput
            }
        };
        io::Error::new(kind, cause)
    }
}
