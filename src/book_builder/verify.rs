//! Checks of a book's scores against each other and against the solver.

use super::{BuildError, leaves};
use crate::analysis::{Analysis, Analyzer};
use crate::book::Book;
use crate::book::assemble::check_consistency;
use crate::budget::Budget;
use crate::rules::Position;
use crate::score::{Question, Score};

impl Book {
    /// Checks that nothing is missing and that each score is the best of its moves', then solves a random `sample` of
    /// the positions again. Returns how many of those were solved in full within the budget.
    pub fn verify(&self, sample: usize, analysis: &mut Analysis) -> Result<usize, BuildError> {
        check_consistency(self).map_err(BuildError::Refused)?;
        let leaves = leaves(self.size(), self.plies())?.into_iter().filter_map(|leaf| Some((leaf, self.score(&leaf)?)));
        let entries: Result<_, _> = leaves.map(Ok).chain(self.deeper_positions()).collect();
        solve_again(entries.map_err(|error| BuildError::Refused(error.to_string()))?, sample, analysis)
    }
}

/// Results in place of scores, or the scores of another board, would make a book that is consistent and wrong.
pub(super) fn spot_check(entries: Vec<(Position, Score)>) -> Result<usize, BuildError> {
    let checked =
        solve_again(entries, 200, &mut Analyzer::new(16)?.within(&Budget::default().nodes_per_position(20_000)));
    checked.map_err(|error| BuildError::Refused(format!("the scores must be exact, and for this board: {error}")))
}

fn solve_again(
    mut entries: Vec<(Position, Score)>,
    sample: usize,
    analysis: &mut Analysis,
) -> Result<usize, BuildError> {
    fastrand::shuffle(&mut entries);
    entries.truncate(sample);
    let mut confirmed = 0;
    for (done, &(position, score)) in entries.iter().enumerate() {
        let proved = analysis.without_books(|analysis| analysis.prove(&position.into(), Question::SCORE, u64::MAX));
        if !(proved.lower()..=proved.upper()).contains(&score) {
            return Err(BuildError::Refused(format!("the score {score} of {position} is wrong")));
        }
        confirmed += usize::from(proved.exact().is_some());
        analysis.count(done + 1, entries.len());
    }
    Ok(confirmed)
}
