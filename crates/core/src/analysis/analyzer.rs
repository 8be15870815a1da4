//! The owner of the books and the solver, and its answers that need no limit.

use super::Analysis;
use crate::book::{Book, BooksInUse};
use crate::budget::{Allowance, Budget};
use crate::rules::{BoardSize, Position, Rules, State};
use crate::score::{Bounds, Question, Score, Wdl};
use crate::solver::Solver;
use crate::sys::{CpuTier, MemoryError};

/// Gives exact answers about either game: from a book where one has the position, and from the solver otherwise. It
/// keeps what it has proved between calls.
///
/// These calls take as long as they need, which early on a large board is longer than anyone can wait. To limit,
/// cancel or watch one, and for batches, reviews and openings, go through [`within`](Self::within).
///
/// ```
/// use fourline::{Analyzer, Position, Wdl};
///
/// let mut analyzer = Analyzer::new(16)?;
/// let position: Position = "4453".parse()?;
/// assert_eq!((analyzer.wdl(&position), analyzer.score(&position).value()), (Wdl::Loss, -2));
///
/// let scores: Vec<i32> = analyzer.move_scores(&position).into_iter().flatten().map(|score| score.value()).collect();
/// assert_eq!(scores, [-5, -5, -2, -3, -4, -2, -2]);
/// assert_eq!(analyzer.best_line(&position).len(), 36);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Analyzer {
    pub(super) solver: Solver,
    pub(super) uses_books: bool,
    /// Read before the embedded books.
    book: Option<Book>,
    uses_embedded: bool,
}

impl Analyzer {
    /// An analyzer with the embedded books, one thread and a table of `megabytes`, at least 1.
    pub fn new(megabytes: usize) -> Result<Analyzer, MemoryError> {
        Solver::new(megabytes).map(Analyzer::with_solver)
    }

    /// Searches with this many threads, but never with more than the machine has cores.
    pub fn set_threads(&mut self, threads: usize) {
        self.solver.set_threads(threads);
    }

    /// The number of threads in use.
    pub fn threads(&self) -> usize {
        self.solver.threads()
    }

    /// A book to read before the embedded ones, or none.
    pub fn set_book(&mut self, book: Option<Book>) {
        self.solver.forget_books();
        self.book = book;
    }

    /// Gives back the book that was set, so that it can be set again later.
    pub fn take_book(&mut self) -> Option<Book> {
        self.solver.forget_books();
        self.book.take()
    }

    /// Whether books are read at all. At first they are.
    pub fn set_uses_books(&mut self, uses_books: bool) {
        self.uses_books = uses_books;
    }

    /// The processor features to search with. The default is the fastest.
    pub fn set_cpu_tier(&mut self, tier: CpuTier) {
        self.solver.set_tier(tier);
    }

    /// The processor features in use.
    pub fn cpu_tier(&self) -> CpuTier {
        self.solver.tier()
    }

    /// The number of positions searched so far.
    pub fn nodes(&self) -> u64 {
        self.solver.nodes()
    }

    /// Makes the table and the books ready for `rules` now, so that no timed call waits for their memory.
    pub fn prepare(&mut self, rules: Rules) {
        self.solver.prepare(&Allowance::default());
        if let Some(size) = rules.size() {
            self.solver.forget_other_boards(size);
            self.books().books_for(size).for_each(Book::prepare);
        }
    }

    /// Forgets everything that was proved. A checkpoint is written for the last time, and its lock is freed.
    pub fn clear(&mut self) {
        self.solver.clear();
    }

    /// The exact score for the side to move.
    pub fn score(&mut self, state: impl Into<State>) -> Score {
        self.unlimited().bounds(state, Question::SCORE).lower()
    }

    /// The result for the side to move, which is quicker to prove than the score.
    pub fn wdl(&mut self, state: impl Into<State>) -> Wdl {
        self.unlimited().bounds(state, Question::WDL).lower().wdl()
    }

    /// What each move scores for the side that makes it; `None` where it cannot be played.
    pub fn move_scores(&mut self, state: impl Into<State>) -> Vec<Option<Score>> {
        let mut scores = Vec::new();
        self.unlimited().batch_moves(&[state.into()], Question::SCORE, |_, _, moves| {
            scores.extend(moves.iter().map(|bounds| bounds.and_then(|bounds| bounds.exact())));
        });
        scores
    }

    /// The moves to the end of the game, when the winner is as fast and the loser as slow as can be.
    pub fn best_line(&mut self, state: impl Into<State>) -> Vec<usize> {
        self.unlimited().best_line(state)
    }

    /// Starts the clock of `budget`, which then covers all that is asked of the analysis.
    pub fn within(&mut self, budget: &Budget) -> Analysis<'_> {
        Analysis::new(self, budget.start()).preparing()
    }

    fn unlimited(&mut self) -> Analysis<'_> {
        Analysis::new(self, Allowance::default())
    }

    pub(crate) fn with_solver(solver: Solver) -> Analyzer {
        Analyzer { solver, uses_books: true, book: None, uses_embedded: true }
    }

    /// For the engine, which shares out its memory itself.
    pub(crate) fn solver(&mut self) -> &mut Solver {
        &mut self.solver
    }

    /// Reads this book and no other.
    pub(crate) fn use_only(&mut self, book: Book) {
        self.book = Some(book);
        self.uses_embedded = false;
    }

    /// What is known of the score with no search.
    pub(crate) fn known_bounds(&self, position: &Position) -> Bounds {
        self.books().bounds(position).intersect(self.books().bounds_by_strategy(position))
    }

    /// Whether a book has the scores or results of any positions with one disc fewer, or with more than that.
    pub(crate) fn books_come_near(&self, position: &Position) -> bool {
        self.books().books_for(position.size()).any(|book| book.has_scores() && book.last_ply() + 1 >= position.plies())
    }

    pub(crate) fn has_strategy_for(&self, size: BoardSize) -> bool {
        self.books().strategy_for(size).is_some()
    }

    fn books(&self) -> BooksInUse<'_> {
        books_in_use(&self.book, self.uses_embedded, self.uses_books)
    }

    /// Both at once, so that books can be read while the solver works.
    pub(super) fn books_and_solver(&mut self, uses_books: bool) -> (BooksInUse<'_>, &mut Solver) {
        (books_in_use(&self.book, self.uses_embedded, uses_books), &mut self.solver)
    }
}

fn books_in_use(own: &Option<Book>, has_embedded: bool, uses_books: bool) -> BooksInUse<'_> {
    if uses_books { BooksInUse { own: own.as_ref(), has_embedded } } else { BooksInUse::default() }
}
