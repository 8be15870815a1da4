//! Moves chosen by deepening one search, with no book and no solver.

use super::{Engine, Line, Report, Task, Value};
use crate::board::Position;
use crate::game::Budget;
use crate::search::{Deepening, Memo, classic};

pub(super) fn classic_move(position: &Position, task: Task) -> Option<usize> {
    let mut columns = classic::shortlist(position, &task.moves);
    let (mut best, mut nodes, empty) = (*columns.first()?, 0, position.empty_cells());
    for depth in 1..=task.depth.unwrap_or(empty) {
        let budget = if depth == 1 { &Budget::default() } else { &task.plan.normal };
        let Some((column, guess)) = classic::search(position, &columns, depth, budget, &mut nodes) else { break };
        best = column;
        (task.report)(Report { depth, nodes, lines: vec![Line { value: Value::Guess(guess), moves: vec![column] }] });
        if guess.is_final(depth, empty) || budget.is_spent(nodes) || (columns.len() == 1 && task.depth.is_none()) {
            break;
        }
        columns.sort_by_key(|&column| column != best);
    }
    Some(best)
}

pub(super) fn guessed_lines(deepening: &Deepening, memo: &Memo, count: usize) -> Vec<Line> {
    let best = deepening.moves.iter().take(count);
    best.map(|root| Line { value: Value::Guess(root.guess), moves: deepening.line(root, memo) }).collect()
}

impl Engine {
    pub(super) fn plain_move(&mut self, position: &Position, task: Task) -> Option<usize> {
        let mut deepening = Deepening::new(position, &task.moves);
        (deepening.exact_lines, deepening.threads) = (self.settings.lines, self.oracle.solver.threads());
        deepening.is_plain = true;
        while Some(deepening.depth) < task.depth
            && !deepening.is_finished()
            && deepening.deepen(&self.memo, &task.plan.normal.less(deepening.nodes))
        {
            let lines = guessed_lines(&deepening, &self.memo, self.settings.lines);
            (task.report)(Report { depth: deepening.depth, nodes: deepening.nodes, lines });
        }
        deepening.moves.first().map(|root| root.column)
    }
}
