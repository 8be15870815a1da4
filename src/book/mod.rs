//! Opening books: exact scores worked out in advance. `docs/book.md` gives the file format.

pub(crate) mod assemble;
mod format;
mod ranking;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use format::BookError;
use format::{HEADER_BYTES, Layout};

use crate::rules::{BoardSize, Position};
use crate::score::Score;

static EMBEDDED: &[u8] = include_bytes!("7x6.book");

/// The exact score of every position of one board up to some ply, and of selected deeper ones.
///
/// ```
/// let book = fourline::Book::embedded();
/// assert_eq!(book.score(&"startpos".parse()?).map(|score| score.value()), Some(1));
/// # Ok::<(), fourline::ParseError>(())
/// ```
#[derive(Clone)]
pub struct Book {
    bytes: Cow<'static, [u8]>,
    layout: Layout,
}

impl Book {
    /// The 7x6 book that is part of the crate.
    pub fn embedded() -> Book {
        // A test checks the checksum, so that start-up need not read the whole book.
        let layout = Layout::read(EMBEDDED).expect("the embedded book has a valid header");
        Book { bytes: Cow::Borrowed(EMBEDDED), layout }
    }

    /// Reads and checks a file made by `fourline book`.
    pub fn open(path: impl AsRef<Path>) -> Result<Book, BookError> {
        // The header says how much to read, so a large file of another kind is refused at once.
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let length = Layout::read(&bytes)?.file_bytes();
        file.take((length + 1 - HEADER_BYTES) as u64).read_to_end(&mut bytes)?;
        Book::from_bytes(bytes)
    }

    /// Like [`open`](Self::open), but refuses a book for another board.
    pub fn open_for(path: impl AsRef<Path>, wanted: BoardSize) -> Result<Book, BookError> {
        let book = Book::open(path)?;
        if book.size() == wanted { Ok(book) } else { Err(BookError::WrongBoard { book: book.size(), wanted }) }
    }

    /// Reads and checks the contents of a book's file.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Book, BookError> {
        let bytes = bytes.into();
        let layout = Layout::read(&bytes)?;
        layout.check(&bytes)?;
        Ok(Book { bytes: Cow::Owned(bytes), layout })
    }

    /// The board that the book is for.
    pub fn size(&self) -> BoardSize {
        self.layout.size
    }

    /// The book has every position with up to this many discs.
    pub fn plies(&self) -> u32 {
        self.layout.plies
    }

    /// The exact score, if the book has the position or it is decided within two plies. Allocates nothing.
    pub fn score(&self, position: &Position) -> Option<Score> {
        if position.size() != self.size() {
            return None;
        }
        position.obvious_score().or_else(|| {
            if position.plies() <= self.plies() {
                self.layout.ranked_score(&self.bytes, position)
            } else {
                self.layout.deep_score(&self.bytes, position.canonical_key())
            }
        })
    }

    /// The contents of the book's file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The version of the file's format.
    pub fn version(&self) -> u16 {
        format::VERSION
    }

    /// The positions past [`plies`](Self::plies) that the book has, one of each mirror pair, with their scores.
    pub fn deeper_positions(&self) -> impl ExactSizeIterator<Item = Result<(Position, Score), BookError>> {
        self.deep_entries().map(|(key, score)| {
            let entry = Position::from_key(self.size(), key).zip(score);
            entry.ok_or(BookError::Damaged("a deeper entry is not a position with a score"))
        })
    }

    /// The keys and scores of the positions past [`plies`](Self::plies).
    pub(crate) fn deep_entries(&self) -> impl ExactSizeIterator<Item = (u128, Option<Score>)> {
        (0..self.layout.deep_count).map(|index| self.layout.deep_entry(&self.bytes, index))
    }

    /// This book with `entries`, canonical keys and their scores, as its deeper positions.
    pub(crate) fn with_deep_entries(&self, mut entries: Vec<(u128, Score)>) -> Book {
        entries.sort_unstable();
        entries.dedup_by_key(|(key, _)| *key);
        let layout = Layout { deep_count: entries.len(), ..self.layout.clone() };
        Book { bytes: Cow::Owned(layout.write(self.layout.ranked_part(&self.bytes), &entries)), layout }
    }
}

impl std::fmt::Debug for Book {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Book").field("size", &self.size()).field("plies", &self.plies()).finish_non_exhaustive()
    }
}
