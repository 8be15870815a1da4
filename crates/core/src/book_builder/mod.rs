//! Making books, deepening them and checking them.

mod extend;
mod file;
mod fill;
mod journal;
mod strategy;
#[cfg(all(test, feature = "book"))]
mod strategy_tests;
#[cfg(test)]
mod tests;
mod union;
mod verify;
mod verify_strategy;

pub use file::BookFile;
pub use journal::{BookInProgress, writing_as_it_goes};

use std::collections::HashMap;

use crate::analysis::Analysis;
use crate::book::Book;
use crate::book::assemble::{assemble, for_each_leaf};
use crate::rules::{BoardSize, Game, Position};
use crate::score::{Question, Score};
use crate::sys::MemoryError;

/// Why a book was not made, or does not pass its check.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The budget ran out. The builder keeps what was solved, and goes on from there when it is asked again.
    #[error("the work was interrupted")]
    Interrupted,
    /// The depth is past the limit, or a score is missing or wrong. The text says which.
    #[error("{0}")]
    Refused(String),
    /// The system refused the memory for a table.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

/// Gathers the exact scores that a [`Book`] needs, by solving them or by being told them.
///
/// ```
/// use fourline::{Analyzer, Book, BookBuilder, Budget, Position};
///
/// let size = "5x4".parse()?;
/// let mut analyzer = Analyzer::new(16)?;
/// let book = BookBuilder::new(size).build(3, &mut analyzer.within(&Budget::default()), |_, _| {})?;
///
/// analyzer.set_book(Some(Book::from_bytes(book.as_bytes())?));
/// let nodes = analyzer.nodes();
/// assert_eq!(analyzer.score(Position::new(size)).value(), 0);
/// assert_eq!(analyzer.nodes(), nodes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct BookBuilder {
    size: BoardSize,
    /// By canonical key.
    scores: HashMap<u128, Score>,
}

impl BookBuilder {
    /// A builder that knows no score yet.
    pub fn new(size: BoardSize) -> BookBuilder {
        BookBuilder { size, scores: HashMap::new() }
    }

    /// Calls `visit` with each position that a book of `plies` needs solved. Neighbours share much of their search.
    pub fn positions(&self, plies: u32, mut visit: impl FnMut(&Game)) -> Result<(), BuildError> {
        let start = Position::new(self.size);
        let replay = |moves: &[usize], _| Game::from_moves(start, moves.iter().copied()).iter().for_each(&mut visit);
        for_each_leaf(self.size, plies, replay).map_err(BuildError::Refused)
    }

    /// Adds an exact score that was found elsewhere, or earlier. One that is impossible or conflicts is refused.
    pub fn insert(&mut self, position: &Position, score: Score) -> Result<(), BuildError> {
        let fault = if position.size() != self.size {
            format!("the position is not on the {} board", self.size)
        } else if score.0.unsigned_abs() > position.empty_cells() / 2 + 1 {
            format!("the score {score} is impossible")
        } else {
            match *self.scores.entry(position.canonical_key()).or_insert(score) {
                earlier if earlier != score => format!("the score is {score}, but an earlier one is {earlier}"),
                _ => return Ok(()),
            }
        };
        Err(BuildError::Refused(fault))
    }

    /// The number of positions whose scores it has.
    pub fn known(&self) -> usize {
        self.scores.len()
    }

    /// Solves what is missing, and makes the book of every position with up to `plies` discs. `solved` gets each new
    /// score as it comes: store them, and [`insert`](Self::insert) them later, to go on after an interruption.
    pub fn build(
        &mut self,
        plies: u32,
        analysis: &mut Analysis,
        mut solved: impl FnMut(&Position, Score),
    ) -> Result<Book, BuildError> {
        self.solve(&leaves(self.size, plies)?, analysis, &mut solved)?;
        self.assemble(plies)
    }

    /// Makes that book from the inserted scores alone, after solving as many again as some seconds allow.
    pub fn pack(&self, plies: u32) -> Result<Book, BuildError> {
        let book = self.assemble(plies)?;
        let scored: Vec<_> =
            leaves(self.size, plies)?.into_iter().filter_map(|leaf| Some((leaf, self.score(&leaf)?))).collect();
        let total = scored.len();
        let confirmed = verify::spot_check(scored)?;
        if confirmed < total {
            log::warn!("only a sample was solved again: {confirmed} of {total} scores");
        }
        Ok(book)
    }

    fn assemble(&self, plies: u32) -> Result<Book, BuildError> {
        assemble(self.size, plies, &|position| self.score(position)).map_err(BuildError::Refused)
    }

    fn score(&self, position: &Position) -> Option<Score> {
        position.obvious_score().or_else(|| self.scores.get(&position.canonical_key()).copied())
    }

    fn add(&mut self, position: &Position, score: Score, solved: &mut dyn FnMut(&Position, Score)) {
        self.scores.insert(position.canonical_key(), score);
        solved(position, score);
    }

    /// Solves those of `positions` that have no score yet.
    fn solve(
        &mut self,
        positions: &[Position],
        analysis: &mut Analysis,
        solved: &mut dyn FnMut(&Position, Score),
    ) -> Result<(), BuildError> {
        let unsolved: Vec<&Position> = positions.iter().filter(|position| self.score(position).is_none()).collect();
        let mut outcome = Ok(());
        analysis.without_books(|analysis| {
            analysis.batch(&unsolved, Question::SCORE, |index, bounds| match bounds.exact() {
                Some(score) => self.add(unsolved[index], score, solved),
                None => outcome = Err(BuildError::Interrupted),
            });
        });
        outcome
    }
}

fn leaves(size: BoardSize, plies: u32) -> Result<Vec<Position>, BuildError> {
    let mut leaves = Vec::new();
    for_each_leaf(size, plies, |_, position| leaves.push(position)).map_err(BuildError::Refused)?;
    Ok(leaves)
}
