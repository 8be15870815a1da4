//! The swap rule: the second player may take the first disc as its own, so the first player wants that disc to be worth
//! nothing.

use super::{Engine, Line, SearchReport, Task, Value};
use crate::analysis::Analysis;
use crate::rules::{MAX_WIDTH, Position};
use crate::score::{Question, Wdl};

/// After each ply of the heuristic search, the solver gets as many nodes as that ply took, and at least these.
const SMALLEST_SLICE: u64 = 1000;

impl SearchReport {
    /// Whether the mover stands worse than its opponent, and so gains by a [swap](crate::Game::swap).
    pub fn favours_swap(&self) -> bool {
        match self.value() {
            Value::Proven(bounds) => bounds.wdl() == Some(Wdl::Loss),
            Value::Ending(score) => score.value() < 0,
            Value::Guess(points) => points < 0,
            Value::Unknown => false,
        }
    }
}

/// The less, the nearer a value is to even: a proven draw, then the guesses, and then the longest decided games.
fn unevenness(value: Value) -> (u8, i32) {
    match value {
        Value::Proven(bounds) if bounds.wdl() == Some(Wdl::Draw) => (0, 0),
        Value::Guess(points) => (1, points.abs()),
        Value::Proven(bounds) => (2, bounds.lower.abs().min(bounds.upper.abs())),
        Value::Ending(score) => (2, score.value().abs()),
        Value::Unknown => (3, 0),
    }
}

impl Engine {
    /// The first move that leaves the game nearest to even.
    pub(super) fn fairest_opening(&mut self, position: &Position, mut task: Task) -> Option<SearchReport> {
        let mut columns = task.moves.clone();
        // A move is worth what its mirror image is.
        let mirrored = |column: usize| position.size().width() - 1 - column;
        columns.retain(|&column| column <= mirrored(column) || !task.moves.contains(&mirrored(column)));
        let mut deepening = self.deepening(position, &columns);
        deepening.exact_lines = MAX_WIDTH;
        let mut proven = [None; MAX_WIDTH];
        let solver_nodes_before = self.analyzer.nodes();
        let mut nodes = 0;
        loop {
            let before = deepening.nodes;
            let has_deepened = deepening.deepen(&self.guesses, &task.allowances.normal.less(nodes));
            let slice = (deepening.nodes - before).max(SMALLEST_SLICE) / columns.len() as u64;
            let mut lines = Vec::new();
            for root in &deepening.moves {
                nodes = deepening.nodes + self.analyzer.nodes() - solver_nodes_before;
                if proven[root.column].is_none() {
                    let mut analysis =
                        Analysis::new(&mut self.analyzer, task.allowances.normal.less(nodes).capped(slice));
                    let bounds = -analysis.bounds(root.child, Question::WDL);
                    proven[root.column] = bounds.wdl().map(|_| Value::Proven(bounds));
                }
                let value = proven[root.column].unwrap_or(Value::of_guess(root.guess));
                lines.push(Line { value, moves: vec![root.column] });
            }
            let fairest = lines.into_iter().min_by_key(|line| unevenness(line.value))?;
            let is_settled =
                unevenness(fairest.value) == (0, 0) || columns.iter().all(|&column| proven[column].is_some());
            let report =
                task.tell(SearchReport { state: position.into(), depth: deepening.depth, nodes, lines: vec![fairest] });
            if is_settled || !has_deepened || deepening.is_finished() || Some(deepening.depth) == task.depth {
                return Some(report);
            }
        }
    }
}
