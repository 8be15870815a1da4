//! The analyzer's questions and answers.

use std::time::Duration;

use fourline::view::Proved;
use fourline::{Analysis, Analyzer, Budget, Game, Question, State, StopToken};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::host;
use super::messages::Reply;
use crate::failure::Failure;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    /// A position or a game.
    text: String,
    is_weak: bool,
    /// In milliseconds.
    time: Option<f64>,
    is_watched: bool,
}

/// How far a call has got.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Progress {
    /// The positions searched so far.
    nodes: u64,
    milliseconds: f64,
    /// How many steps are finished: moves of a position, or of a game.
    done: usize,
    total: usize,
    /// What is proved so far about the position that is being worked on.
    value: Option<Proved>,
    /// The same for each of its moves; null where it cannot be played.
    moves: Vec<Option<Proved>>,
}

fn post_progress(progress: &fourline::Progress) {
    let state = progress.state();
    host::post(&Reply::Progress(Progress {
        nodes: progress.nodes(),
        milliseconds: progress.elapsed().as_secs_f64() * 1000.0,
        done: progress.done(),
        total: progress.total(),
        value: progress.bounds().zip(state).map(|(bounds, state)| Proved::new(bounds, state)),
        moves: state.map_or(Vec::new(), |state| Proved::of_moves(progress.move_bounds(), state)),
    }));
}

pub fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds * 1000.0) as u64)
}

impl Query {
    pub fn game(&self) -> Result<Game, Failure> {
        Ok(self.text.parse()?)
    }

    pub fn state(&self) -> Result<State, Failure> {
        Ok(self.text.parse()?)
    }

    fn question(&self) -> Question {
        if self.is_weak { Question::WDL } else { Question::SCORE }
    }

    /// `limit` says what the time is for.
    pub fn begin<'a>(
        &self,
        analyzer: &'a mut Analyzer,
        stop: &StopToken,
        limit: fn(Budget, Duration) -> Budget,
    ) -> Analysis<'a> {
        let budget = Budget::default().stop_token(stop);
        let analysis = analyzer.within(&self.time.map(duration).into_iter().fold(budget, limit));
        if self.is_watched { analysis.watch(post_progress) } else { analysis }
    }

    pub fn value(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Proved, Failure> {
        let state = self.state()?;
        Ok(Proved::new(self.begin(analyzer, stop, Budget::time).bounds(state, self.question()), &state))
    }

    pub fn move_values(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Vec<Option<Proved>>, Failure> {
        let state = self.state()?;
        Ok(Proved::of_moves(&self.begin(analyzer, stop, Budget::time).move_bounds(state, self.question()), &state))
    }

    pub fn best_moves(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Vec<usize>, Failure> {
        Ok(self.begin(analyzer, stop, Budget::time).best_moves(self.state()?))
    }
}

#[derive(Deserialize, Tsify)]
pub struct LineQuery {
    pub query: Query,
    through: Vec<usize>,
}

impl LineQuery {
    pub fn answer(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Vec<usize>, Failure> {
        Ok(self.query.begin(analyzer, stop, Budget::time).best_line_through(self.query.state()?, &self.through))
    }
}
