//! The search for a win within some number of moves.

use super::{Engine, Line, SearchReport, Value};
use crate::analysis::Analysis;
use crate::budget::Allowance;
use crate::rules::State;
use crate::score::{Bounds, Question, Score};

impl Engine {
    /// The fastest of `choices` that wins within `moves`, as far as the allowance proves it.
    pub(super) fn find_mate(
        &mut self,
        state: &State,
        choices: &[usize],
        moves: u32,
        allowance: Allowance,
    ) -> Option<SearchReport> {
        let mut analysis = Analysis::new(&mut self.analyzer, allowance);
        let soonest = Score::winning_now(state.empty_cells()).0;
        let children: Vec<(usize, State)> =
            choices.iter().filter_map(|&choice| Some((choice, state.play(choice).ok()?))).collect();
        for score in (1..=soonest).rev().take(moves as usize).map(Score) {
            let question = Question::at_least(score).reversed();
            let found = children.iter().find(|(_, child)| -analysis.bounds(child, question).upper() >= score);
            // With the allowance spent, a sooner win may have been missed.
            let bounds = Bounds { lower: score.0, upper: if analysis.is_spent() { soonest } else { score.0 } };
            if let Some((choice, child)) = found {
                let rest = bounds.exact().map_or(Vec::new(), |score| analysis.line_that_scores(child, -score));
                let line = Line { value: Value::Proven(bounds), moves: [vec![*choice], rest].concat() };
                return Some(SearchReport {
                    state: *state,
                    depth: state.empty_cells(),
                    nodes: analysis.nodes(),
                    lines: vec![line],
                });
            }
        }
        None
    }
}
