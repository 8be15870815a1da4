//! The engine's choice of a move.

use fourline::view::SearchReport;
use fourline::{Engine, Limits, State, StopToken, Strategy};
use serde::Deserialize;
use tsify::Tsify;

use super::analysis::duration;
use super::host;
use super::messages::Reply;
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
                host::post(&Reply::SearchProgress(SearchReport::new(report)));
            }
        });
        let report = report.ok_or_else(|| ErrorCode::GameOver.because("the game is already over"))?;
        Ok(SearchReport::new(&report))
    }
}
