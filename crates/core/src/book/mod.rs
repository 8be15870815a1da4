//! Opening books: exact scores worked out in advance. `docs/book.md` gives the file format.

pub(crate) mod assemble;
mod format;
mod layer;
mod ranking;
mod shelf;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

pub use format::BookError;
use format::{HEADER_BYTES, Layout};
use layer::Layer;
pub(crate) use shelf::Shelf;

use fourline_files::open_input;

use crate::rules::{BoardSize, Position};
use crate::score::Score;

#[cfg(feature = "book")]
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
    /// The deeper entries of a version 1 file, as layers.
    migrated: Option<Vec<u8>>,
    layers: Vec<Layer>,
}

impl Book {
    /// The 7x6 book that is part of the crate. Without the `book` feature it holds no score.
    pub fn embedded() -> Book {
        #[cfg(not(feature = "book"))]
        let bytes =
            Layout::new(BoardSize::STANDARD, 0).map(|layout| layout.write(&[0], &[])).unwrap_or_default().into();
        #[cfg(feature = "book")]
        let bytes = EMBEDDED.into();
        Book::trusted(bytes)
    }

    /// For the crate's own books. A test checks the embedded one, so that start-up need not read all of it.
    fn trusted(bytes: Cow<'static, [u8]>) -> Book {
        Layout::read(&bytes).and_then(|layout| Book::new(bytes, layout)).expect("a book that we wrote is valid")
    }

    fn new(bytes: Cow<'static, [u8]>, layout: Layout) -> Result<Book, BookError> {
        let migrate = || {
            let entries = layout.keyed_entries(&bytes).ok_or(NOT_A_POSITION)?;
            Ok::<_, BookError>(layers_of(&layout, ranked(&layout, entries)))
        };
        let migrated = (layout.version == 1).then(migrate).transpose()?;
        let mut book = Book { bytes, layout, migrated, layers: Vec::new() };
        let mut start = 0;
        while start < book.layer_bytes().len() {
            let layer = Layer::read(book.layer_bytes(), start, book.size().cells(), &book.layout.ranking);
            let layer = layer.filter(|layer| layer.ply > book.last_ply());
            let layer = layer.ok_or(BookError::Damaged("a layer of deeper positions is impossible"))?;
            start = layer.end();
            book.layers.push(layer);
        }
        Ok(book)
    }

    fn layer_bytes(&self) -> &[u8] {
        self.migrated.as_deref().unwrap_or_else(|| self.layout.deeper_part(&self.bytes))
    }

    /// No position in the book has more discs.
    pub(crate) fn last_ply(&self) -> u32 {
        self.layers.last().map_or(self.plies(), |layer| layer.ply)
    }

    /// Reads and checks a file made by `fourline book`.
    pub fn open(path: impl AsRef<Path>) -> Result<Book, BookError> {
        Book::from_reader(open_input(path.as_ref())?)
    }

    /// Reads and checks a book from a file that is already open, or from any other source of bytes.
    pub fn from_reader(mut file: impl Read) -> Result<Book, BookError> {
        // The header says how much to read, so a large file of another kind is refused at once.
        let mut bytes = Vec::new();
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
        Book::new(bytes.into(), layout)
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
        position.obvious_score().or_else(|| self.stored_score(position))
    }

    /// `position` must be on the book's board.
    pub(crate) fn stored_score(&self, position: &Position) -> Option<Score> {
        if position.plies() <= self.plies() {
            return self.layout.ranked_score(&self.bytes, position);
        }
        let layer = self.layers.iter().find(|layer| layer.ply == position.plies())?;
        layer.score(self.layer_bytes(), self.layout.ranking.rank(position))
    }

    /// The contents of the book's file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The version of the file's format.
    pub fn version(&self) -> u16 {
        self.layout.version
    }

    /// The positions past [`plies`](Self::plies) that the book has, one of each mirror pair, with their scores.
    pub fn deeper_positions(&self) -> impl ExactSizeIterator<Item = Result<(Position, Score), BookError>> {
        let mut entries = self.layers.iter().flat_map(|layer| {
            let position = |(rank, score)| Some((self.layout.ranking.position(layer.ply, rank)?, score));
            layer.entries(self.layer_bytes()).map(position)
        });
        let count: usize = self.layers.iter().map(|layer| layer.count).sum();
        (0..count).map(move |_| entries.next().flatten().ok_or(NOT_A_POSITION))
    }

    /// This book with `entries`, and no others, as its deeper positions.
    #[cfg(test)]
    pub(crate) fn with_deeper(&self, entries: impl IntoIterator<Item = (Position, Score)>) -> Book {
        self.with_layers(&layers_of(&self.layout, ranked(&self.layout, entries)))
    }

    /// This book with `entries` beside the deeper positions that it has.
    pub(crate) fn with_more(&self, entries: impl IntoIterator<Item = (Position, Score)>) -> Book {
        let mut by_ply = ranked(&self.layout, entries);
        self.layers.iter().for_each(|layer| by_ply[layer.ply as usize].extend(layer.entries(self.layer_bytes())));
        self.with_layers(&layers_of(&self.layout, by_ply))
    }

    fn with_layers(&self, layers: &[u8]) -> Book {
        Book::trusted(self.layout.write(self.layout.ranked_part(&self.bytes), layers).into())
    }

    /// The place of a position among those of its ply, where those with the same column heights are together.
    pub(crate) fn rank(&self, position: &Position) -> u128 {
        self.layout.ranking.rank(position)
    }
}

const NOT_A_POSITION: BookError = BookError::Damaged("a deeper entry is not a position with a score");

/// Ranks and scores for each ply.
type ByPly = Vec<Vec<(u128, Score)>>;

/// Leaves out what the complete part has, and what takes no search.
fn ranked(layout: &Layout, entries: impl IntoIterator<Item = (Position, Score)>) -> ByPly {
    let mut by_ply = vec![Vec::new(); layout.size.cells() as usize + 1];
    for (position, score) in entries {
        if position.plies() > layout.plies && position.obvious_score().is_none() {
            by_ply[position.plies() as usize].push((layout.ranking.rank(&position), score));
        }
    }
    by_ply
}

fn layers_of(layout: &Layout, mut by_ply: ByPly) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (ply, entries) in (0..).zip(&mut by_ply).filter(|(_, entries)| !entries.is_empty()) {
        entries.sort();
        entries.dedup_by_key(|(rank, _)| *rank);
        Layer::write(&mut bytes, ply, entries, &layout.ranking);
    }
    bytes
}

impl std::fmt::Debug for Book {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Book").field("size", &self.size()).field("plies", &self.plies()).finish_non_exhaustive()
    }
}
