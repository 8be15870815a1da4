//! A checkpoint in a file, which is locked, and replaced in one step.

use std::fs::File;
use std::io;
use std::path::Path;

use fourline_files::{Cause, Format, ReplacedFile};

use crate::analysis::Analyzer;
use crate::rules::BoardSize;
use crate::solver::checkpoint::{self, CheckpointError, MAGIC, Rewrite, Source, Storage};

const FORMAT: Format = Format { name: "a Fourline checkpoint", is_start: |start| Format::has_header(start, MAGIC) };

impl Storage for ReplacedFile {
    fn contents(&self) -> io::Result<Option<Box<dyn Source + '_>>> {
        Ok(ReplacedFile::contents(self)?.map(|file| Box::new(file) as _))
    }

    fn replace(&mut self, rewrite: Rewrite) -> io::Result<()> {
        let replaced = self.replace_with(|mut old, mut draft| rewrite(old.as_mut().map(|old| old as _), &mut draft));
        replaced.map_err(|error| error.cause.into())
    }
}

impl Analyzer {
    /// Goes on from the results in a checkpoint for this board, or starts one if there is no such file. Searches then
    /// keep the file up to date, and other writers out of it, until [`clear`](Self::clear) or another checkpoint. The
    /// file keeps every entry that it has, however small the table is. Results on other boards are not put in it.
    ///
    /// A file that is refused is left as it is, and the analyzer is cleared.
    pub fn set_checkpoint(&mut self, path: impl AsRef<Path>, size: BoardSize) -> Result<(), CheckpointError> {
        self.solver().set_checkpoint(size, || {
            let file = ReplacedFile::open(path.as_ref(), FORMAT).map_err(|error| match error.cause {
                Cause::OtherKind(_) => CheckpointError::NotACheckpoint,
                cause => CheckpointError::Io(cause.into()),
            })?;
            Ok(Box::new(file))
        })
    }

    /// Takes on trust the results in another run's checkpoint for this board, until [`clear`](Self::clear). The file is
    /// only read, and its entries do not go into this analyzer's own checkpoint. They share a table that takes a further
    /// eighth of the memory, and which keeps the costliest.
    pub fn start_from(&mut self, path: impl AsRef<Path>, size: BoardSize) -> Result<(), CheckpointError> {
        let mut file = File::open(path)?;
        let table = self.solver().borrowed(size).map_err(io::Error::other)?;
        let mut is_contradicted = false;
        checkpoint::read(&mut file, size, |entry| {
            let bounds = table.load(entry.key).intersect(entry.bounds);
            if bounds.lower <= bounds.upper { table.store(entry) } else { is_contradicted = true }
        })?;
        if is_contradicted {
            self.clear();
            return Err(CheckpointError::Damaged("it contradicts itself, or one that was read before it"));
        }
        Ok(())
    }

    /// Writes the checkpoint now, if there is one. Call it when the work is done.
    pub fn save_checkpoint(&mut self) -> Result<(), CheckpointError> {
        self.solver().save_checkpoint()
    }
}
