//! Which book a worker has, and when it asks its host for another. It holds one at a time.

use fourline::{BoardSize, Book, State};

#[derive(Default)]
pub struct Books {
    /// Whether the host has the package's books to give.
    pub can_be_fetched: bool,
    held: Option<BoardSize>,
    asked_for: Option<BoardSize>,
    /// The board whose book the host could not give just now. The request that it repeats does without.
    unavailable: Option<BoardSize>,
}

impl Books {
    /// The board whose book must come first, for a request about `state` and what follows it.
    pub fn ask_for(&mut self, state: &State) -> Option<BoardSize> {
        let size = state.rules().size().filter(|&size| self.can_be_fetched && self.held != Some(size))?;
        let has_strategy =
            size.unusual_connect().is_none() && fourline_books::BOARDS.contains(&(size.width(), size.height()));
        let is_wanted = (has_strategy || Book::embedded_may_help(state)) && self.unavailable.take() != Some(size);
        self.asked_for = is_wanted.then_some(size);
        self.asked_for
    }

    /// Notes the host's answer.
    pub fn receive(&mut self, book: Option<&Book>) {
        match book {
            Some(book) => self.held = Some(book.size()),
            None => self.unavailable = self.asked_for,
        }
    }
}
