//! The engine's choice of a move.

use fourline::{Engine, Limits, State, StopToken, Strategy};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analysis::duration;
use super::host;
use super::messages::Reply;
use super::proved::Proved;
use crate::failure::{ErrorCode, Failure};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SearchQuery {
    pub position: String,
    level: u8,
    strategy: Strategy,
    problems: bool,
    lines: usize,
    movetime: Option<f64>,
    nodes: Option<u64>,
    depth: Option<u32>,
    is_watched: bool,
}

/// What a line of play is worth to the side to move. Only the kind "proven" is certain.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[tsify(missing_as_null)]
pub enum Estimate {
    Proven(Proved),
    /// A search to some depth has seen this win or loss. There may be a sooner one.
    Ending {
        score: i32,
    },
    /// In hundredths of the log-odds of winning; from the classic player, in pattern points.
    Guess {
        points: i32,
    },
    Unknown,
}

/// A move, and the play that the engine expects after it.
#[derive(Serialize, Tsify)]
pub struct Line {
    moves: Vec<usize>,
    value: Estimate,
}

/// Where a search stands.
#[derive(Serialize, Tsify)]
pub struct SearchReport {
    /// The move to play.
    r#move: usize,
    value: Estimate,
    /// That move's line, and then those of the next best.
    lines: Vec<Line>,
    depth: u32,
    nodes: u64,
}

impl SearchReport {
    fn new(report: &fourline::SearchReport, state: &State) -> SearchReport {
        let estimate = |value| match value {
            fourline::Value::Proven(bounds) => Estimate::Proven(Proved::new(bounds, state)),
            fourline::Value::Ending(score) => Estimate::Ending { score: score.value() },
            fourline::Value::Guess(points) => Estimate::Guess { points },
            _ => Estimate::Unknown,
        };
        let line = |line: &fourline::Line| Line { moves: line.moves().to_vec(), value: estimate(line.value()) };
        SearchReport {
            r#move: report.best_move(),
            value: estimate(report.value()),
            lines: report.lines().iter().map(line).collect(),
            depth: report.depth(),
            nodes: report.nodes(),
        }
    }
}

impl SearchQuery {
    pub fn reads_books(&self) -> bool {
        self.strategy == Strategy::Best && self.level == Engine::MAX_LEVEL && self.depth.is_none()
    }

    pub fn answer(&self, engine: &mut Engine, stop: &StopToken) -> Result<SearchReport, Failure> {
        let state: State = self.position.parse()?;
        engine.set_level(self.level);
        engine.set_strategy(self.strategy);
        engine.set_problems(self.problems);
        engine.set_lines(self.lines);

        let mut limits = Limits::default();
        limits = self.movetime.map(duration).into_iter().fold(limits, Limits::move_time);
        limits = self.nodes.into_iter().fold(limits, Limits::nodes);
        limits = self.depth.into_iter().fold(limits, Limits::depth);

        let report = engine.search(state, &limits, stop, |report| {
            if self.is_watched {
                host::post(&Reply::SearchProgress(SearchReport::new(report, &state)));
            }
        });
        let report = report.ok_or_else(|| ErrorCode::GameOver.because("the game is already over"))?;
        Ok(SearchReport::new(&report, &state))
    }
}
