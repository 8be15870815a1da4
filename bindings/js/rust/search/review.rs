//! A game's grades, and its faults as exercises.

use fourline::view::Review;
use fourline::{Analysis, Analyzer, Budget, Exercise, Game, Question, StopToken};
use serde::Deserialize;
use tsify::Tsify;

use super::analysis::Query;
use crate::failure::Failure;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReviewQuery {
    pub query: Query,
    opening_plies: usize,
    names: (String, String),
}

impl ReviewQuery {
    pub fn exercises(
        &self,
        set: fn(&Game, &fourline::Review, &mut Analysis) -> Vec<Exercise>,
        analyzer: &mut Analyzer,
        stop: &StopToken,
    ) -> Result<Vec<Exercise>, Failure> {
        let game = self.query.game()?;
        let mut analysis = self.query.begin(analyzer, stop, Budget::time_per_position);
        let review = analysis.review(&game, Question::SCORE).with_opening(self.opening_plies);
        Ok(set(&game, &review, &mut analysis))
    }

    pub fn answer(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Review, Failure> {
        let game = self.query.game()?;
        let mut analysis = self.query.begin(analyzer, stop, Budget::time_per_position);
        let review = analysis.review(&game, Question::SCORE).with_opening(self.opening_plies);
        Ok(Review::new(&review.with_guesses(&mut analysis), [&self.names.0, &self.names.1]))
    }
}
