//! The engine's choice of a move.

use super::Proved;
use crate::engine;
use crate::rules::State;
use crate::score::Score;

/// Where a search stands.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct SearchReport {
    /// The move to play.
    pub r#move: usize,
    /// Whether its value is proved. If not, the move is a guess.
    pub proven: bool,
    /// What it is worth.
    pub value: Value,
    /// That move's line, and then those of the next best.
    pub lines: Vec<Line>,
    /// The plies searched; for a proven value, all that remain.
    pub depth: u32,
    /// The positions searched for this move.
    pub nodes: u64,
}

/// A move, and the play that the engine expects after it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Line {
    /// At least one move.
    pub moves: Vec<usize>,
    /// What the line is worth.
    pub value: Value,
}

/// What a line of play is worth to the side to move. Only the kind "proven" is certain.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "kind", rename_all = "lowercase"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[non_exhaustive]
pub enum Value {
    /// The result is proved, and perhaps the score.
    Proven(Proved),
    /// A search to some depth has seen a win or a loss. There may be a sooner one.
    Ending {
        /// Of that ending.
        score: Score,
    },
    /// The search has seen no ending.
    Guess {
        /// In hundredths of the log-odds of winning; from the classic player, in pattern points.
        points: i32,
    },
    /// The move was chosen without a look at it.
    Unknown,
}

impl SearchReport {
    /// The view of `report`.
    pub fn new(report: &engine::SearchReport) -> SearchReport {
        let state = report.state();
        let line = |line: &engine::Line| Line { moves: line.moves().to_vec(), value: Value::new(line.value(), state) };
        SearchReport {
            r#move: report.best_move(),
            proven: report.is_proven(),
            value: Value::new(report.value(), state),
            lines: report.lines().iter().map(line).collect(),
            depth: report.depth(),
            nodes: report.nodes(),
        }
    }
}

impl Value {
    fn new(value: engine::Value, state: &State) -> Value {
        match value {
            engine::Value::Proven(bounds) => Value::Proven(Proved::new(bounds, state)),
            engine::Value::Ending(score) => Value::Ending { score },
            engine::Value::Guess(points) => Value::Guess { points },
            engine::Value::Unknown => Value::Unknown,
        }
    }
}
