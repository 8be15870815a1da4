//! The file of a book that is being made or changed. It only ever gains scores.

use std::path::Path;

use anyhow::{Context, Result};
use fourline_files::{Cause, Format, ReplacedFile};

use crate::book::{Book, BookError, MAGIC};
use crate::rules::BoardSize;

const FORMAT: Format = Format { name: "a Fourline book", is_start: |start| Format::has_header(start, MAGIC) };

/// No other run can write the file while this is held.
pub struct BookFile {
    file: ReplacedFile,
    /// What the file has, unless it is new or empty.
    stored: Option<Book>,
}

impl BookFile {
    /// For a book of `size`, which may exist already. With `force`, one for other rules is replaced.
    pub fn open_for(path: &Path, size: BoardSize, force: bool) -> Result<BookFile> {
        let mut file = BookFile::lock_and_read(path)?;
        match file.stored.take_if(|book| book.size() != size).filter(|_| !force) {
            Some(other) => {
                Err(Cause::OtherWork(format!("a book for the {} board, not {size}", other.size())).at(path).into())
            }
            None => Ok(file),
        }
    }

    /// For a book that must exist. Also gives that book.
    pub fn open_existing(path: &Path) -> Result<(BookFile, Book)> {
        let cannot_use = || format!("cannot use {}", path.display());
        path.metadata().with_context(cannot_use)?;
        let file = BookFile::lock_and_read(path)?;
        let book = file.stored.clone().ok_or(BookError::NotABook).with_context(cannot_use)?;
        Ok((file, book))
    }

    fn lock_and_read(path: &Path) -> Result<BookFile> {
        let file = ReplacedFile::open(path, FORMAT)?;
        let read = || match file.contents()? {
            Some(contents) if contents.metadata()?.len() > 0 => Book::from_reader(contents).map(Some),
            _ => Ok(None),
        };
        let stored = read().with_context(|| refusal(path))?;
        Ok(BookFile { file, stored })
    }

    pub(super) fn path(&self) -> &Path {
        self.file.path()
    }

    /// Adds the scores of `book` to those that the file has, and gives the book that it then holds.
    pub fn add(&mut self, book: Book) -> Result<Book> {
        let Some(stored) = &self.stored else { return self.replace(book) };
        let union = stored.union(&book).with_context(|| refusal(self.path()))?;
        if book.has_scores() && extent(&union) != extent(&book) {
            log::warn!("{} keeps the deeper positions that it already had", self.path().display());
        }
        if union.as_bytes() == stored.as_bytes() { Ok(stored.clone()) } else { self.replace(union) }
    }

    /// For a stage of `fill`, which is made from the file's own book and so has all of it.
    pub fn replace(&mut self, book: Book) -> Result<Book> {
        self.file.replace(book.as_bytes())?;
        Ok(self.stored.insert(book).clone())
    }
}

/// A book that has all of another, and the same extent, has no more scores or results.
fn extent(book: &Book) -> (u32, usize, usize) {
    (book.plies(), book.deeper_positions().len(), book.deeper_results().len())
}

fn refusal(path: &Path) -> String {
    format!("will not change {}", path.display())
}
