//! What an analysis does with a book's [strategy](crate::book::strategy): it follows one, and checks one.

use super::{Analysis, Analyzer};
use crate::book::strategy::{Goal, StoredStrategy};
use crate::budget::Allowance;
use crate::rules::{Geometry, Position};
use crate::solver::{CheckFailure, Verdict};

impl Analyzer {
    /// If a book's strategy gives the mover its result, a move that keeps it, and that result as a score.
    pub(crate) fn follow_strategy(&mut self, position: &Position, allowance: &Allowance) -> Option<(usize, i32)> {
        let (books, solver) = self.books_and_solver(self.uses_books);
        let strategy = books.strategy_for(position.size()).filter(|_| position.obvious_score().is_none())?;
        let finding = strategy.findings(position).find(|finding| finding.bounds.lower >= 0)?;
        let floor = finding.bounds.lower;
        let column = if finding.has_move {
            position.children().find(|(_, child)| -books.bounds_by_strategy(child).upper >= floor)?.0
        } else {
            let Verdict::Met(cell) = solver.follow(position, &finding.leads, books, allowance) else { return None };
            position.geometry().column_of(cell)
        };
        Some((column, floor))
    }
}

impl Analysis<'_> {
    /// Searches an open goal, with no book.
    pub(crate) fn judge(&mut self, goal: &Goal) -> Verdict {
        let allowance = self.allowance.less(self.nodes());
        self.analyzer.solver.judge(goal, &allowance)
    }

    /// Proves the whole of a strategy, and returns how many positions that left to the solver.
    pub(crate) fn check_strategy(&mut self, strategy: StoredStrategy) -> Result<usize, CheckFailure> {
        let allowance = self.allowance.less(self.nodes());
        let nodes = self.nodes();
        let mut furthest = 0;
        self.analyzer.solver.check_strategy(strategy, &allowance, &mut |place| {
            // Steps are proved in about the order in which they are stored.
            furthest = place.max(furthest);
            if let Some(watcher) = self.watcher.as_mut().filter(|watcher| watcher.is_due()) {
                watcher.count(furthest, strategy.step_bytes());
                watcher.report(nodes);
            }
        })
    }
}
