//! The books that are part of the program. Each is read in place, and not before it is first asked for.

use std::sync::{LazyLock, OnceLock};

use super::Book;
use crate::rules::{BoardSize, State};

#[cfg(feature = "book")]
use fourline_books::{BOARDS, BOOKS};
#[cfg(not(feature = "book"))]
const BOARDS: &[(usize, usize)] = &[];
#[cfg(not(feature = "book"))]
const BOOKS: &[&[u8]] = &[];

/// No position in the 7x6 book has more discs. A test checks it.
pub(super) const EMBEDDED_LAST_PLY: u32 = 18;

impl Book {
    /// The 7x6 book that is part of the crate. Without the `book` feature it holds no score.
    pub fn embedded() -> Book {
        #[cfg(not(feature = "book"))]
        return Book::empty(BoardSize::STANDARD);
        #[cfg(feature = "book")]
        Book::trusted(include_bytes!("7x6.book").into())
    }

    /// The book for a board that the `book` feature embeds, if there is one. Those beyond 7x6 have only a strategy.
    ///
    /// ```
    /// let book = fourline::Book::embedded_for("9x7".parse()?).unwrap();
    /// assert_eq!(book.strategy_result(), Some(fourline::Wdl::Win));
    /// # Ok::<(), fourline::SizeError>(())
    /// ```
    pub fn embedded_for(size: BoardSize) -> Option<&'static Book> {
        static STANDARD: LazyLock<Book> = LazyLock::new(Book::embedded);
        static OTHERS: [OnceLock<Book>; BOARDS.len()] = [const { OnceLock::new() }; BOARDS.len()];
        if !cfg!(feature = "book") || size.unusual_connect().is_some() {
            return None;
        }
        if size == BoardSize::STANDARD {
            return Some(&STANDARD);
        }
        let index = BOARDS.iter().position(|&board| board == (size.width(), size.height()))?;
        Some(OTHERS[index].get_or_init(|| Book::trusted(BOOKS[index].into())))
    }

    /// Whether the [embedded](Self::embedded) book can say anything about `state`, or about what follows it. A program that
    /// leaves the `book` feature out, and fetches that book itself, need not wait for it otherwise.
    pub fn embedded_may_help(state: &State) -> bool {
        // A position's parents give it a bound.
        state.rules().size() == Some(BoardSize::STANDARD) && state.plies() <= EMBEDDED_LAST_PLY + 1
    }
}
