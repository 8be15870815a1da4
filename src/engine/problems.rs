//! How likely a fallible opponent is to go wrong.
//!
//! The model sees every win and loss within a few plies. Beyond that it guesses, and likes the centre.

use super::Oracle;
use crate::board::Position;
use crate::game::{Bounds, Budget, Score};

/// The opponent sees a win that takes this many of their moves, and a loss that takes as many of ours.
const SIGHT: i32 = 3;

/// The chance that the side to move, who can reach `result`, settles for less. Turning a win into a loss counts twice.
/// `None` if the budget does not allow an answer.
pub(super) fn chance_of_error(oracle: &mut Oracle, position: &Position, result: i32, budget: &Budget) -> Option<f64> {
    let nodes_before = oracle.solver.nodes();
    let mut ask = |position: &Position, question: Bounds| {
        let budget = budget.less(oracle.solver.nodes() - nodes_before);
        Some(oracle.narrow(position, question, &budget)).filter(|bounds| bounds.answers(question))
    };
    let in_sight = |position: &Position| (Score::winning_now(position.empty_cells()).0 + 1 - SIGHT).max(1);
    if ask(position, Bounds::threshold(in_sight(position)))?.lower >= in_sight(position) {
        return Some(0.0);
    }
    let (mut errors, mut total) = (0, 0);
    for (column, child) in position.children() {
        if ask(&child, Bounds::threshold(in_sight(&child)))?.lower < in_sight(&child) {
            let weight = 1000 / (3 + position.size().off_centre(column));
            let ours = ask(&child, Bounds { lower: -result, upper: 1 })?.lower.signum().max(-result);
            errors += weight * (result + ours);
            total += weight;
        }
    }
    Some(f64::from(errors) / f64::from(total.max(1)))
}
