//! Two books of one board as one.

use super::{BuildError, leaves};
use crate::book::Book;
use crate::rules::Position;
use crate::score::{Score, Wdl};

impl Book {
    /// A book with every score and result of this one and of `other`. It is refused if they differ in one of those, or
    /// in their board. Of two strategies, it has that of `other`.
    pub fn union(&self, other: &Book) -> Result<Book, BuildError> {
        if self.size() != other.size() {
            return Err(BuildError::Refused(format!("the boards differ: {} and {}", self.size(), other.size())));
        }
        let mut books = [self, other];
        books.sort_by_key(|book| (book.plies(), book.has_scores()));
        let [shallow, deep] = books;

        // The earlier plies follow from the last by minimax, so they agree if it does.
        for position in leaves(shallow.size(), shallow.plies())? {
            check_agreement(&position, self.score(&position), other.score(&position))?;
        }
        let mut missing = Vec::new();
        for entry in shallow.deeper_positions() {
            let (position, score) = entry.map_err(|error| BuildError::Refused(error.to_string()))?;
            check_agreement(&position, self.score(&position), other.score(&position))?;
            if deep.score(&position).is_none() {
                missing.push((position, score));
            }
        }
        let scored = if missing.is_empty() { deep.clone() } else { deep.with_more(missing) };

        let results: Result<Vec<_>, _> = self.deeper_results().chain(other.deeper_results()).collect();
        let results = results.map_err(|error| BuildError::Refused(error.to_string()))?;
        let conflicts = |(position, result): &&(Position, Wdl)| {
            books.iter().any(|book| book.wdl(position).is_some_and(|stored| stored != *result))
        };
        if let Some((position, _)) = results.iter().find(conflicts) {
            return Err(BuildError::Refused(format!("the results of {position} conflict")));
        }
        let start = Position::new(self.size());
        if self.wdl(&start).zip(other.wdl(&start)).is_some_and(|(first, second)| first != second) {
            return Err(BuildError::Refused("the results of the empty board conflict".to_owned()));
        }
        let merged = if results.is_empty() { scored } else { scored.with_results(results) };
        let strategy = [other, self].map(Book::strategy_bytes).into_iter().find(|bytes| !bytes.is_empty());
        Ok(strategy.map_or(merged.clone(), |strategy| merged.with_strategy(strategy)))
    }
}

fn check_agreement(position: &Position, first: Option<Score>, second: Option<Score>) -> Result<(), BuildError> {
    match first.zip(second) {
        Some((first, second)) if first != second => {
            Err(BuildError::Refused(format!("the scores of {position} conflict: {first} and {second}")))
        }
        _ => Ok(()),
    }
}
