//! Changes the deeper part of a book, by unpacking its layers and packing them again.

use std::collections::BTreeMap;

use super::Book;
use super::format::Layout;
use super::layer::{Contents, Layer};
use crate::rules::Position;
use crate::score::{Score, Wdl};

/// The ranks and scores of each layer, in any order.
pub(super) struct Deeper<'a> {
    layout: &'a Layout,
    layers: BTreeMap<(u32, Contents), Vec<(u128, Score)>>,
}

impl<'a> Deeper<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Deeper { layout, layers: BTreeMap::new() }
    }

    fn of(book: &'a Book) -> Self {
        let unpacked = |layer: &Layer| ((layer.ply, layer.contents), layer.entries(book.layer_bytes()).collect());
        Deeper { layout: &book.layout, layers: book.layers.iter().map(unpacked).collect() }
    }

    pub fn with_scores(self, scores: impl IntoIterator<Item = (Position, Score)>) -> Self {
        self.with(Contents::Scores, scores)
    }

    fn with_results(self, results: impl IntoIterator<Item = (Position, Wdl)>) -> Self {
        self.with(Contents::Results, results.into_iter().map(|(position, result)| (position, Score(result.value()))))
    }

    /// Leaves out what the complete part has, and what takes no search.
    fn with(mut self, contents: Contents, entries: impl IntoIterator<Item = (Position, Score)>) -> Self {
        for (position, score) in entries {
            if position.plies() > self.layout.plies && position.obvious_score().is_none() {
                let layer = self.layers.entry((position.plies(), contents)).or_default();
                layer.push((self.layout.ranking.rank(&position), score));
            }
        }
        self
    }

    /// The bytes of all layers.
    pub fn layers(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut scored: (u32, &[(u128, Score)]) = (0, &[]);
        for (&(ply, contents), entries) in &mut self.layers {
            entries.sort();
            entries.dedup_by_key(|(rank, _)| *rank);
            // A score takes the place of its result.
            if scored.0 == ply {
                entries.retain(|(rank, _)| scored.1.binary_search_by_key(rank, |(rank, _)| *rank).is_err());
            }
            if !entries.is_empty() {
                Layer::write(&mut bytes, contents, ply, entries, &self.layout.ranking);
            }
            scored = (ply, entries);
        }
        bytes
    }

    /// `book` with these layers.
    fn into_book(self, book: &Book) -> Book {
        self.into_book_with(book, book.strategy_bytes())
    }

    fn into_book_with(mut self, book: &Book, strategy: &[u8]) -> Book {
        let layers = self.layers();
        let has_results =
            self.layers.iter().any(|(&(_, contents), entries)| contents == Contents::Results && !entries.is_empty());
        Book::trusted(self.layout.write(self.layout.ranked_part(&book.bytes), strategy, &layers, has_results).into())
    }
}

impl Book {
    /// This book with `scores`, and no others, as its deeper positions.
    #[cfg(test)]
    pub(crate) fn with_deeper(&self, scores: impl IntoIterator<Item = (Position, Score)>) -> Book {
        Deeper::new(&self.layout).with_scores(scores).into_book(self)
    }

    /// This book with `scores` beside the deeper positions that it has.
    pub(crate) fn with_more(&self, scores: impl IntoIterator<Item = (Position, Score)>) -> Book {
        Deeper::of(self).with_scores(scores).into_book(self)
    }

    /// This book with the bytes of a strategy in place of any that it has.
    pub(crate) fn with_strategy(&self, strategy: &[u8]) -> Book {
        Deeper::of(self).into_book_with(self, strategy)
    }

    /// This book with `results` in place of those that it has.
    pub(crate) fn with_results(&self, results: impl IntoIterator<Item = (Position, Wdl)>) -> Book {
        let mut deeper = Deeper::of(self);
        deeper.layers.retain(|&(_, contents), _| contents == Contents::Scores);
        deeper.with_results(results).into_book(self)
    }
}
