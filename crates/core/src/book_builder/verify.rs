//! Checks of a book's scores against each other and against the solver.

use super::verify_strategy::verify_strategy;
use super::{BuildError, leaves};
use crate::analysis::{Analysis, Analyzer};
use crate::book::assemble::check_consistency;
use crate::book::{Book, BookError};
use crate::budget::Budget;
use crate::rules::Position;
use crate::score::{Question, Score, Wdl};

type ScoredPosition = (Position, Score);

/// What a spot check may spend in all, and on one position at first.
const SPOT_CHECK_NODES: u64 = 50_000_000;
const FIRST_NODES: u64 = 2_000;
/// How many wins and losses on the last move must be confirmed, at any cost, where no score is larger.
const CONFIRMED_RESULTS: usize = 20;

impl Book {
    /// Checks that nothing is missing and that each score is the best of its moves', then solves a random `sample` of
    /// the positions again. Returns how many of those were solved in full within the budget.
    ///
    /// A strategy gets as large a sample of its own, of the positions that it leaves to the solver.
    ///
    /// With a `sample` of `usize::MAX` it solves every position whose score or result does not follow from the others',
    /// and proves the whole strategy.
    pub fn verify(&self, sample: usize, analysis: &mut Analysis) -> Result<usize, BuildError> {
        check_consistency(self).map_err(BuildError::Refused)?;
        let leaves = leaves(self.size(), self.plies())?.into_iter().filter_map(|leaf| Some((leaf, self.score(&leaf)?)));
        let refuse = |error: BookError| BuildError::Refused(error.to_string());
        let scores: Result<_, _> = leaves.map(Ok).chain(self.deeper_positions()).collect();
        let mut scores: Vec<ScoredPosition> = scores.map_err(refuse)?;
        let as_score = |(position, result): (Position, Wdl)| (position, Score(result.value()));
        let results: Result<_, _> = self.deeper_results().map(|entry| entry.map(as_score)).collect();
        let mut results: Vec<ScoredPosition> = results.map_err(refuse)?;

        // The whole lists keep their order, in which neighbours share their search.
        let total = scores.len() + results.len();
        if sample < total {
            log::warn!("only a sample is solved again: {sample} of {total} positions");
            let of_results = (sample as u64 * results.len() as u64 / total as u64) as usize;
            scores = fastrand::choose_multiple(scores, sample - of_results);
            results = fastrand::choose_multiple(results, of_results);
        }
        let open_scores = solve_again(&scores, Question::SCORE, analysis)?;
        let open_results = solve_again(&results, Question::WDL, analysis)?;
        let of_strategy = self.strategy().map_or(Ok(0), |strategy| verify_strategy(strategy, sample, analysis))?;
        Ok(sample.min(total) - open_scores.len() - open_results.len() + of_strategy)
    }
}

/// Solves as many of `entries` again as some seconds allow, and returns how many that was.
///
/// Results in place of scores, or the scores of another board, would make a book that is consistent and wrong.
pub(super) fn spot_check(entries: Vec<ScoredPosition>) -> Result<usize, BuildError> {
    let refuse = |error| BuildError::Refused(format!("the scores must be exact, and for this board: {error}"));
    let could_be_result = |(_, score): &ScoredPosition| score.0.abs() == 1;
    let total = entries.len();
    let results = entries.iter().filter(|entry| could_be_result(entry)).count();
    let are_all_results = entries.iter().all(|(_, score)| score.0.abs() <= 1);
    let mut open = entries;
    let mut analyzer = Analyzer::new(64)?;
    let mut nodes = FIRST_NODES;
    fastrand::Rng::with_seed(1).shuffle(&mut open);
    open.sort_by_key(|entry| !could_be_result(entry));
    while let Some(left) = SPOT_CHECK_NODES.checked_sub(analyzer.nodes()).filter(|&left| left > 0 && !open.is_empty()) {
        let budget = Budget::default().nodes(left).nodes_per_position(nodes);
        open = solve_again(&open, Question::SCORE, &mut analyzer.within(&budget)).map_err(refuse)?;
        nodes = nodes.saturating_mul(8);
    }
    let unconfirmed = open.iter().take_while(|entry| could_be_result(entry)).count();
    let wanted =
        if are_all_results { CONFIRMED_RESULTS.saturating_sub(results - unconfirmed).min(unconfirmed) } else { 0 };
    solve_again(&open[..wanted], Question::SCORE, &mut analyzer.within(&Budget::default())).map_err(refuse)?;
    Ok(total - open.len() + wanted)
}

/// Fails at the first answer to `question` that is wrong, where the answer for a result is -1, 0 or 1. Returns the
/// entries that the budget left open.
fn solve_again(
    entries: &[ScoredPosition],
    question: Question,
    analysis: &mut Analysis,
) -> Result<Vec<ScoredPosition>, BuildError> {
    let as_answer = |score: Score| score.0.clamp(question.lower, question.upper);
    let mut open = Vec::new();
    let mut done = 0;
    while done < entries.len() {
        // Groups start small, so that a wrong score ends the work soon.
        let group = &entries[done..entries.len().min(done + done.clamp(1, 4096))];
        let positions: Vec<Position> = group.iter().map(|entry| entry.0).collect();
        let mut wrong = None;
        analysis.as_part(done, entries.len(), |analysis| {
            analysis.without_books(|analysis| {
                analysis.batch(&positions, question, |index, proved| {
                    if !(as_answer(proved.lower())..=as_answer(proved.upper())).contains(&group[index].1.0) {
                        wrong.get_or_insert(group[index]);
                    } else if !proved.answers(question) {
                        open.push(group[index]);
                    }
                });
            })
        });
        if let Some((position, score)) = wrong {
            let what = if question == Question::WDL { "result" } else { "score" };
            return Err(BuildError::Refused(format!("the {what} {score} of {position} is wrong")));
        }
        done += group.len();
    }
    Ok(open)
}
