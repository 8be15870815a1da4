//! Exact scores from wherever they are cheapest: minimax for tic-tac-toe, then the books, then the solver.

use crate::board::Position;
use crate::book::Book;
use crate::game::{Bounds, Budget, Score};
use crate::solver::Solver;
use crate::state::State;

pub(crate) struct Oracle {
    pub solver: Solver,
    pub uses_books: bool,
    /// Read before the embedded book.
    pub book_file: Option<Book>,
    embedded: Option<Book>,
}

impl Oracle {
    pub fn new(solver: Solver) -> Oracle {
        Oracle { solver, uses_books: true, book_file: None, embedded: Some(Book::embedded()) }
    }

    /// Reads this book and no other.
    pub fn use_only(&mut self, book: Book) {
        (self.book_file, self.embedded) = (Some(book), None);
    }

    /// The score, if it takes no search.
    pub fn look_up(&self, position: &Position) -> Option<Score> {
        let mut books = self.book_file.iter().chain(&self.embedded).filter(|_| self.uses_books);
        position.obvious_score().or_else(|| books.find_map(|book| book.score(position)))
    }

    /// Proves bounds on the score until they answer `question`, or the budget is spent.
    pub fn narrow(&mut self, position: &Position, question: Bounds, budget: &Budget) -> Bounds {
        self.look_up(position).map_or_else(|| self.solver.narrow(position, question, budget), Bounds::exactly)
    }

    /// Does the same for each of a list of states, and reports the results in order as they come.
    pub fn narrow_all(
        &mut self,
        states: &[State],
        question: Bounds,
        budget: &Budget,
        mut report: impl FnMut(Bounds) + Send,
    ) {
        let mut unknown = Vec::new();
        let mut look_up = |state: &State| match state {
            State::TicTacToe(grid) => Some(grid.score()),
            State::ConnectFour(position) => self.look_up(position).or_else(|| {
                unknown.push(*position);
                None
            }),
        };
        let mut known = states.iter().map(&mut look_up).collect::<Vec<_>>().into_iter();
        // Each run of known scores ends at a gap, which the solver's next result fills.
        let mut report_run = |solved: Option<Bounds>| {
            solved
                .into_iter()
                .chain(known.by_ref().map_while(|score| score.map(Bounds::exactly)))
                .for_each(&mut report);
        };
        report_run(None);
        self.solver.narrow_all(&unknown, question, budget, |_, bounds| report_run(Some(bounds)));
    }

    pub fn bounds(&mut self, state: &State, question: Bounds, budget: &Budget) -> Bounds {
        let mut result = Bounds::ANY;
        self.narrow_all(&[*state], question, budget, |bounds| result = bounds);
        result
    }

    /// What each move scores for the side that makes it; `None` where it cannot be played.
    pub fn move_bounds(&mut self, state: &State, budget: &Budget) -> Vec<Option<Bounds>> {
        let (moves, children): (Vec<usize>, Vec<State>) = state.children().unzip();
        let (mut results, mut moves) = (vec![None; state.rules().move_count()], moves.into_iter());
        self.narrow_all(&children, Bounds::ANY, budget, |bounds| {
            moves.next().inspect(|&choice| results[choice] = Some(-bounds));
        });
        results
    }
}
