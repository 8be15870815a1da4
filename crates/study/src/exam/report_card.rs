//! What an exam has found.

use std::time::Duration;

use fourline_core::{Rules, Share};

use super::{Defeat, Fault, FaultKind, Placing};
use crate::{Findings, LabelledPosition, Mistake};

/// The outcome of an [`Exam`](crate::Exam). It is shown as a summary of one screen, or with `{:#}` in full.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReportCard {
    /// The player's name.
    pub player: String,
    /// The paper's [name](crate::Paper::name).
    pub paper: String,
    /// The game and its board.
    pub rules: Rules,
    /// The headline: the paper's positions in which the player kept the result. A fault does not keep it.
    pub kept: Share,
    /// Those in which it played a move with the best score.
    pub best: Share,
    /// The positions of the user's own paper in which no move throws the result away.
    pub harmless: u64,
    /// The positions that were given, and could not be set.
    pub left_out: u64,
    /// The share that it would keep if it drew its moves by their weights. Only if all were weights, and none negative.
    pub kept_if_sampled: Option<f64>,
    /// How good its estimates of the result were, if it gave any.
    pub values: Option<ValueAccuracy>,
    /// Each position in which it did not keep the result, in the paper's order.
    pub failures: Vec<Failure>,
    /// The same in groups, with examples.
    pub findings: Findings,
    /// Its level, if games were played.
    pub placing: Option<Placing>,
    /// The shortest games that were found in which it goes wrong, if games were played.
    pub defeats: Option<Vec<Defeat>>,
    /// The moves that it was asked for, in all parts of the exam.
    pub moves_asked: u64,
    /// The time spent waiting for the player.
    pub players_time: Duration,
    /// The rest of the exam's time.
    pub own_time: Duration,
}

impl ReportCard {
    /// The failures in which no legal move came.
    pub fn faults(&self) -> impl Iterator<Item = (&LabelledPosition, &Fault)> {
        self.failures.iter().filter_map(|failure| Some((&failure.position, failure.cause.as_ref().err()?)))
    }

    /// How many of those are of one kind.
    pub fn fault_count(&self, kind: FaultKind) -> usize {
        self.faults().filter(|(_, fault)| fault.kind == kind).count()
    }
}

/// A position in which the player did not keep the result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The position, with the score of each move.
    pub position: LabelledPosition,
    /// The move that it played, or why there was none.
    pub cause: Result<Mistake, Fault>,
}

impl Failure {
    /// The name of the mistake's theme, or of the fault's kind.
    pub fn theme_name(&self) -> &'static str {
        self.cause.as_ref().map_or_else(|fault| fault.kind.name(), |mistake| mistake.theme.name())
    }
}

/// How near a player's values are to the true results, which are -1, 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValueAccuracy {
    /// The mean distance from the result.
    pub mean_error: f64,
    /// The positions in which the nearest of -1, 0 and 1 is the result.
    pub right: Share,
}
