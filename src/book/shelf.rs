//! The books in use.

use super::Book;
use crate::rules::{Board, BoardSize, Position, State};
use crate::score::Score;

/// Books, in the order in which they are read. The default has none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shelf<'a>(pub [Option<&'a Book>; 2]);

impl<'a> Shelf<'a> {
    /// The score, if it takes no search.
    pub fn look_up(self, state: &State) -> Option<Score> {
        match state.board() {
            Board::TicTacToe(grid) => Some(grid.score()),
            Board::ConnectFour(position) => position.obvious_score().or_else(|| self.stored_score(&position)),
        }
    }

    pub fn stored_score(self, position: &Position) -> Option<Score> {
        self.books_for(position.size()).find_map(|book| book.stored_score(position))
    }

    pub fn books_for(self, size: BoardSize) -> impl Iterator<Item = &'a Book> {
        self.0.into_iter().flatten().filter(move |book| book.size() == size)
    }
}
