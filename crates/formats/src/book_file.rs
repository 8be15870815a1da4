//! The file of a book that is being made or changed. It only ever gains scores.

use std::path::Path;

use anyhow::{Context, Result};
use fourline_core::{BoardSize, Book, BookError};
use fourline_files::{Kind, ReplacedFile};

pub struct BookFile {
    file: ReplacedFile,
    /// What the file has, unless it is new or empty.
    stored: Option<Book>,
}

impl BookFile {
    /// For a book of `size`, which may exist already.
    pub fn open_for(path: &Path, size: BoardSize) -> Result<BookFile> {
        let file = BookFile::lock_and_read(path)?;
        if let Some(book) = file.stored.as_ref().filter(|book| book.size() != size) {
            return Err(BookError::WrongBoard { book: book.size(), wanted: size }).with_context(|| refusal(path));
        }
        Ok(file)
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
        let file = ReplacedFile::open(path, Kind::Book)?;
        let read = || match file.contents()? {
            Some(contents) if contents.metadata()?.len() > 0 => Book::from_reader(contents).map(Some),
            _ => Ok(None),
        };
        let stored = read().with_context(|| refusal(path))?;
        Ok(BookFile { file, stored })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Adds the scores of `book` to those that the file has, and gives the book that it then holds.
    pub fn add(&mut self, book: Book) -> Result<Book> {
        let Some(stored) = &self.stored else { return self.replace(book) };
        let union = stored.union(&book).with_context(|| refusal(self.path()))?;
        if extent(&union) != extent(&book) {
            log::warn!("{} keeps the deeper positions that it already had", self.path().display());
        }
        if extent(&union) == extent(stored) { Ok(stored.clone()) } else { self.replace(union) }
    }

    /// For a stage of `fill`, which is made from the file's own book and so has all of it.
    pub fn replace(&mut self, book: Book) -> Result<Book> {
        self.file.replace(book.as_bytes())?;
        Ok(self.stored.insert(book).clone())
    }
}

/// A book that has all of another, and the same extent, has nothing more.
fn extent(book: &Book) -> (u32, usize, usize) {
    (book.plies(), book.deeper_positions().len(), book.deeper_results().len())
}

fn refusal(path: &Path) -> String {
    format!("will not overwrite {}", path.display())
}
