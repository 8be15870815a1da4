//! Moves chosen by deepening one search, with no book and no solver.

use super::{Engine, Line, SearchReport, Task, Value};
use crate::budget::Allowance;
use crate::heuristic::{Deepening, classic};
use crate::rules::Position;
use crate::sorting::sort_short_list;

impl Engine {
    pub(super) fn classic_move(&self, position: &Position, mut task: Task) -> Option<SearchReport> {
        let mut columns = classic::shortlist(position, &task.moves);
        let mut report = None;
        let mut nodes = 0;
        let empty = position.empty_cells();
        for depth in 1..=task.depth.unwrap_or(empty) {
            let allowance = if depth == 1 { Allowance::default() } else { task.allowances.normal.clone() };
            let found = classic::search(self.analyzer.cpu_tier(), position, &columns, depth, &allowance, &mut nodes);
            let Some((best, guess)) = found else { break };
            report =
                Some(task.tell(SearchReport::of_move(position.into(), best, Value::of_guess(guess), depth, nodes)));
            if guess.is_final(depth, empty) || allowance.is_spent(nodes) || (columns.len() == 1 && task.depth.is_none())
            {
                break;
            }
            sort_short_list(&mut columns, |&column| column != best);
        }
        report
    }

    pub(super) fn plain_move(&self, position: &Position, mut task: Task) -> Option<SearchReport> {
        let mut deepening = self.deepening(position, &task.moves);
        deepening.is_plain = true;
        while Some(deepening.depth) < task.depth
            && !deepening.is_finished()
            && deepening.deepen(&self.guesses, &task.allowances.normal.less(deepening.nodes))
        {
            task.tell(self.report_guesses(&deepening, deepening.nodes));
        }
        Some(self.report_guesses(&deepening, deepening.nodes))
    }

    pub(super) fn report_guesses(&self, deepening: &Deepening, nodes: u64) -> SearchReport {
        let best = deepening.moves.iter().take(self.settings.lines);
        let lines =
            best.map(|root| Line { value: Value::of_guess(root.guess), moves: deepening.line(root, &self.guesses) });
        SearchReport { state: deepening.position().into(), depth: deepening.depth, nodes, lines: lines.collect() }
    }
}
