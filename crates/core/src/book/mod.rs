//! Opening books: exact scores and strategies, worked out in advance. `docs/formats.md` gives the file format.

pub(crate) mod assemble;
mod books_in_use;
mod deeper;
mod format;
mod layer;
mod ranking;
mod shipped;
pub(crate) mod strategy;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::io::Read;
use std::path::Path;

pub(crate) use books_in_use::BooksInUse;
use deeper::Deeper;
pub use format::BookError;
use format::{HEADER_BYTES, Layout, VERSION_WITHOUT_RESULTS};
use layer::{Contents, Layer};
use strategy::StoredStrategy;

pub(crate) use format::MAGIC;

use crate::rules::{BoardSize, Position};
use crate::score::{Bounds, Score, Wdl};

/// The exact score of every position of one board up to some ply, and the score or the result of selected deeper ones. It
/// may also have a *strategy*, with which the engine gets the result of the empty board against any defence.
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
    /// A book that holds nothing.
    pub(crate) fn empty(size: BoardSize) -> Book {
        let bytes = Layout::new(size, 0).map(|layout| layout.write(&vec![0; layout.ranked_bytes()], &[], &[], false));
        Book::trusted(bytes.unwrap_or_default().into())
    }

    /// For the crate's own books. A test checks the embedded ones, so that nothing need read all of one.
    fn trusted(bytes: Cow<'static, [u8]>) -> Book {
        Layout::read(&bytes).and_then(|layout| Book::new(bytes, layout)).expect("a book that we wrote is valid")
    }

    fn new(bytes: Cow<'static, [u8]>, layout: Layout) -> Result<Book, BookError> {
        let migrate = || {
            let entries = layout.keyed_entries(&bytes).ok_or(NOT_A_POSITION)?;
            Ok::<_, BookError>(Deeper::new(&layout).with_scores(entries).layers())
        };
        let migrated = (layout.version == 1).then(migrate).transpose()?;
        let mut book = Book { bytes, layout, migrated, layers: Vec::new() };
        let is_whole = |(strategy, _): (&[u8], _)| strategy.is_empty() || book.strategy().is_some();
        if !book.layout.strategy_and_layers(&book.bytes).is_some_and(is_whole) {
            return Err(BookError::Damaged("its strategy is impossible"));
        }
        let mut start = 0;
        while start < book.layer_bytes().len() {
            let layer = Layer::read(book.layer_bytes(), start, book.size().cells(), &book.layout.ranking);
            let layer = layer.filter(|layer| book.may_follow(layer));
            let layer = layer.ok_or(BookError::Damaged("a layer of deeper positions is impossible"))?;
            start = layer.end();
            book.layers.push(layer);
        }
        Ok(book)
    }

    /// Layers go by their plies, and one of results follows that of the same ply's scores.
    fn may_follow(&self, layer: &Layer) -> bool {
        let last = self.layers.last().map_or((self.plies(), Contents::Results), |last| (last.ply, last.contents));
        (layer.ply, layer.contents) > last
            && (layer.contents == Contents::Scores || self.version() > VERSION_WITHOUT_RESULTS)
    }

    fn layer_bytes(&self) -> &[u8] {
        self.migrated.as_deref().unwrap_or_else(|| self.layout.strategy_and_layers(&self.bytes).unwrap_or_default().1)
    }

    /// Empty if it has no strategy.
    pub(crate) fn strategy_bytes(&self) -> &[u8] {
        self.layout.strategy_and_layers(&self.bytes).unwrap_or_default().0
    }

    pub(crate) fn strategy(&self) -> Option<StoredStrategy<'_>> {
        StoredStrategy::read(self.size(), self.strategy_bytes())
    }

    /// The first player's result on the empty board, if the book has a strategy.
    pub fn strategy_result(&self) -> Option<Wdl> {
        self.strategy().map(|strategy| strategy.result)
    }

    /// Whether it has the score of the empty board, and so of every position through its [plies](Self::plies).
    pub(crate) fn has_scores(&self) -> bool {
        self.stored_score(&Position::new(self.size())).is_some()
    }

    /// No position in the book has more discs.
    pub(crate) fn last_ply(&self) -> u32 {
        self.layers.last().map_or(self.plies(), |layer| layer.ply)
    }

    /// Reads and checks a file made by `fourline book`.
    pub fn open(path: impl AsRef<Path>) -> Result<Book, BookError> {
        Book::from_reader(std::fs::File::open(path)?)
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
        let layer = self.layers_of(Contents::Scores).find(|layer| layer.ply == position.plies())?;
        layer.score(self.layer_bytes(), self.rank(position))
    }

    /// The result, if the book has that or the score, or its strategy leads to the position.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        if position.size() != self.size() {
            return None;
        }
        let by_strategy = || self.strategy()?.bounds(position).wdl();
        position.obvious_score().map(Score::wdl).or_else(|| self.stored_bounds(position).wdl()).or_else(by_strategy)
    }

    /// What the book says of the score, apart from its strategy. `position` must be on the book's board.
    pub(crate) fn stored_bounds(&self, position: &Position) -> Bounds {
        if position.plies() <= self.plies() {
            return self.stored_score(position).map_or(Bounds::ANY, Bounds::from);
        }
        let rank = LazyCell::new(|| self.rank(position));
        let read = |layer: &Layer| {
            let score = layer.score(self.layer_bytes(), *rank)?;
            Some(if layer.contents == Contents::Scores { score.into() } else { score.wdl().into() })
        };
        self.layers.iter().filter(|layer| layer.ply == position.plies()).find_map(read).unwrap_or(Bounds::ANY)
    }

    /// Makes the system load the book's pages now, so that a timed search does not wait for them.
    pub(crate) fn prepare(&self) {
        std::hint::black_box(self.bytes.iter().step_by(4096).fold(0, |all, byte| all | byte));
    }

    /// The contents of the book's file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The version of the file's format.
    pub fn version(&self) -> u16 {
        self.layout.version
    }

    /// The positions past [`plies`](Self::plies) whose scores the book has, one of each mirror pair.
    pub fn deeper_positions(&self) -> impl ExactSizeIterator<Item = Result<(Position, Score), BookError>> {
        self.entries(Contents::Scores)
    }

    /// The positions of which the book has only the result, one of each mirror pair.
    pub fn deeper_results(&self) -> impl ExactSizeIterator<Item = Result<(Position, Wdl), BookError>> {
        self.entries(Contents::Results).map(|entry| entry.map(|(position, score)| (position, score.wdl())))
    }

    fn layers_of(&self, contents: Contents) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(move |layer| layer.contents == contents)
    }

    fn entries(&self, contents: Contents) -> impl ExactSizeIterator<Item = Result<(Position, Score), BookError>> {
        let mut entries = self.layers_of(contents).flat_map(|layer| {
            let position = |(rank, score)| Some((self.layout.ranking.position(layer.ply, rank)?, score));
            layer.entries(self.layer_bytes()).map(position)
        });
        let count: usize = self.layers_of(contents).map(|layer| layer.count).sum();
        (0..count).map(move |_| entries.next().flatten().ok_or(NOT_A_POSITION))
    }

    /// The place of a position among those of its ply, where those with the same column heights are together.
    pub(crate) fn rank(&self, position: &Position) -> u128 {
        self.layout.ranking.rank(position)
    }
}

const NOT_A_POSITION: BookError = BookError::Damaged("a deeper entry is not a position with a score");

impl std::fmt::Debug for Book {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Book").field("size", &self.size()).field("plies", &self.plies()).finish_non_exhaustive()
    }
}
