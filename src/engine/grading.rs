//! What the solver makes of the moves of a game.

use std::time::Duration;

use super::Oracle;
use crate::game::{Bounds, Budget};
use crate::state::{History, State};

/// One move, with what is proved about it and about the alternatives, for the side that made it.
pub(crate) struct Grade {
    pub before: State,
    pub choice: usize,
    pub played: Bounds,
    pub best: Bounds,
}

impl Grade {
    /// The results before and after the move, as -1, 0 or 1, if it is proved to have made the result worse.
    pub fn thrown_away(&self) -> Option<(i32, i32)> {
        self.best.result().zip(self.played.result()).filter(|(before, after)| after < before)
    }
}

impl Oracle {
    /// Grades each move after the first `skipped`, with up to `time` for each position.
    pub fn grade(&mut self, history: &History, skipped: usize, question: Bounds, time: Duration) -> Vec<Grade> {
        self.solver.prepare(&Budget::default());
        let mut is_within_reach = true;
        let mut solve = |state: &State| {
            let budget = Budget { nodes: (!is_within_reach).then_some(20_000), ..Budget::of_time(time) };
            let bounds = self.bounds(state, question, &budget);
            // Earlier positions are harder still, unless they are in a book or hold a quick win.
            is_within_reach &= bounds.answers(question);
            bounds
        };
        // From the end backwards, so that each proof builds on the last.
        let mut after = solve(history.state());
        let grade = |&(before, choice): &(State, usize)| {
            let best = solve(&before).intersect(Bounds { lower: -after.upper, ..Bounds::ANY });
            Grade { before, choice, played: -std::mem::replace(&mut after, best), best }
        };
        let mut grades: Vec<Grade> = history.played().iter().skip(skipped).rev().map(grade).collect();
        grades.reverse();
        grades
    }
}
