//! The books in use.

use super::Book;
use super::strategy::StoredStrategy;
use crate::rules::{Board, BoardSize, Position, State};
use crate::score::{Bounds, Score};

/// The default has none.
#[derive(Clone, Copy, Default)]
pub(crate) struct BooksInUse<'a> {
    /// The user's, which is read first.
    pub own: Option<&'a Book>,
    pub has_embedded: bool,
}

impl<'a> BooksInUse<'a> {
    /// The score, if it takes no search.
    pub fn look_up(self, state: &State) -> Option<Score> {
        match state.board() {
            Board::TicTacToe(grid) => Some(grid.score()),
            Board::ConnectFour(position) => self.score(&position),
        }
    }

    /// What takes no search: the score or the result, and what follows from those of the positions one move earlier.
    ///
    /// No move is better than the position that it is played in, and if all other moves there are worse, it is as good.
    pub fn bounds(self, position: &Position) -> Bounds {
        let stored = position.obvious_score().map_or_else(|| self.stored_bounds(position), Bounds::from);
        if stored.exact().is_some() {
            return stored;
        }
        let lower = self.floor(position);
        let is_only_best_move = |parent: Position| {
            let mut others = parent.children().filter(|(_, other)| other.canonical_key() != position.canonical_key());
            self.stored_score(&parent) == Some(Score(-lower))
                && others
                    .all(|(_, other)| self.score(&other).map_or_else(|| self.floor(&other), |score| score.0) > lower)
        };
        let is_exact = lower > Bounds::ANY.lower && position.parents().any(is_only_best_move);
        if is_exact { Score(lower).into() } else { stored.intersect(Bounds { lower, ..Bounds::ANY }) }
    }

    fn floor(self, position: &Position) -> i32 {
        let floors = position.parents().map(|parent| -self.stored_bounds(&parent).upper);
        floors.max().unwrap_or(Bounds::ANY.lower)
    }

    fn score(self, position: &Position) -> Option<Score> {
        position.obvious_score().or_else(|| self.stored_score(position))
    }

    pub fn stored_score(self, position: &Position) -> Option<Score> {
        self.books_for(position.size()).find_map(|book| book.stored_score(position))
    }

    pub fn stored_bounds(self, position: &Position) -> Bounds {
        self.books_for(position.size()).fold(Bounds::ANY, |known, book| known.intersect(book.stored_bounds(position)))
    }

    pub fn books_for(self, size: BoardSize) -> impl Iterator<Item = &'a Book> {
        let embedded = if self.has_embedded { Book::embedded_for(size) } else { None };
        self.own.filter(|book| book.size() == size).into_iter().chain(embedded)
    }

    pub fn strategy_for(self, size: BoardSize) -> Option<StoredStrategy<'a>> {
        self.books_for(size).find_map(Book::strategy)
    }

    /// What a strategy shows with no search.
    pub fn bounds_by_strategy(self, position: &Position) -> Bounds {
        let strategy = self.strategy_for(position.size()).filter(|_| position.obvious_score().is_none());
        strategy.map_or(Bounds::ANY, |strategy| strategy.bounds(position))
    }
}
