//! The books that a worker has, and when it asks its host for another.

use fourline::{Analyzer, BoardSize, Book, State};

#[derive(Default)]
pub struct Books {
    /// Whether the host has the package's books to give.
    pub can_be_fetched: bool,
    /// The board whose book the analyzer has. It reads one at a time.
    in_use: Option<BoardSize>,
    others: Vec<Book>,
    asked_for: Option<BoardSize>,
    /// The board whose book the host could not give just now. The request that it repeats does without.
    unavailable: Option<BoardSize>,
}

impl Books {
    /// Gives `analyzer` the book for `state` and what follows it, or names the board whose book must come first.
    pub fn ask_for(&mut self, state: &State, analyzer: &mut Analyzer) -> Option<BoardSize> {
        let size = state.rules().size().filter(|&size| self.can_be_fetched && self.in_use != Some(size))?;
        if let Some(index) = self.others.iter().position(|book| book.size() == size) {
            let book = self.others.swap_remove(index);
            self.put_in_use(book, analyzer);
            return None;
        }
        let has_strategy =
            size.unusual_connect().is_none() && fourline_books::BOARDS.contains(&(size.width(), size.height()));
        let is_wanted = (has_strategy || Book::embedded_may_help(state)) && self.unavailable.take() != Some(size);
        self.asked_for = is_wanted.then_some(size);
        self.asked_for
    }

    /// Takes the host's answer.
    pub fn receive(&mut self, book: Option<Book>, analyzer: &mut Analyzer) {
        match book {
            Some(book) => self.put_in_use(book, analyzer),
            None => self.unavailable = self.asked_for,
        }
    }

    fn put_in_use(&mut self, book: Book, analyzer: &mut Analyzer) {
        self.in_use = Some(book.size());
        self.others.extend(analyzer.take_book());
        analyzer.set_book(Some(book));
    }
}
