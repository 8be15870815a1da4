//! Checks of a book's strategy against the solver.

use super::BuildError;
use crate::analysis::Analysis;
use crate::book::strategy::{Goal, Root, StoredStrategy};
use crate::rules::Geometry;
use crate::solver::{CheckFailure, Verdict};

/// A sample leaves the stored replies at one in so many of its chances. Most of them lie deep in the strategy.
const LEAVES_ONE_IN: u32 = 8;

/// Returns how many positions were solved.
pub(super) fn verify_strategy(
    strategy: StoredStrategy,
    sample: usize,
    analysis: &mut Analysis,
) -> Result<usize, BuildError> {
    let checked = if sample == usize::MAX {
        analysis.check_strategy(strategy)
    } else {
        log::warn!("only a sample of the strategy is solved again: {sample} positions");
        check_sample(strategy, sample, analysis)
    };
    checked.map_err(|failure| match failure {
        CheckFailure::Wrong => BuildError::Refused("the strategy does not keep the result".to_owned()),
        CheckFailure::Interrupted => BuildError::Interrupted,
    })
}

fn check_sample(strategy: StoredStrategy, sample: usize, analysis: &mut Analysis) -> Result<usize, CheckFailure> {
    let roots: Vec<Root> = strategy.roots().collect();
    let mut solved = 0;
    for (index, &root) in roots.iter().cycle().take(sample).enumerate() {
        match analysis.judge(&random_end(strategy, root).ok_or(CheckFailure::Wrong)?) {
            Verdict::Met(_) => solved += 1,
            Verdict::Missed => return Err(CheckFailure::Wrong),
            Verdict::Unknown => break,
        }
        analysis.count(index + 1, sample);
    }
    Ok(solved)
}

/// Where the strategy leaves a random game to the solver, unless it does something impossible on the way.
fn random_end(strategy: StoredStrategy, root: Root) -> Option<Goal> {
    let mut goal = Goal::on_empty_board(strategy.size, root.prover, root.floor);
    let mut step = root.step;
    let mut reply = strategy.first_move(step);
    loop {
        if goal.is_provers_turn {
            let Some((column, next)) = goal.if_needed(reply) else { return Some(goal) };
            (goal, step) = (goal.after_move_in(column)?, next);
        } else if let Some((_, smaller, next)) = strategy.retirement(step, &goal) {
            (goal, step) = (smaller, next);
        } else {
            let columns: Vec<usize> = goal.safe_moves().map(|cell| goal.geometry.column_of(cell)).collect();
            let answered: Vec<&usize> =
                columns.iter().filter(|&&column| strategy.reply(step, column).is_some()).collect();
            let stays = fastrand::choice(answered).filter(|_| fastrand::u32(..LEAVES_ONE_IN) > 0);
            let column = *stays.or(fastrand::choice(&columns))?;
            (goal, reply) = (goal.after_move_in(column)?, strategy.reply(step, column));
        }
    }
}
