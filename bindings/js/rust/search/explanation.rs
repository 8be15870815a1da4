//! Explanations, with their words and their marked boards.

use fourline::view::Explanation;
use fourline::{Analyzer, Budget, StopToken};
use serde::Deserialize;
use tsify::Tsify;

use super::analysis::Query;
use crate::failure::{Failure, illegal_move};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ExplainQuery {
    pub query: Query,
    choice: Option<usize>,
    names: (String, String),
    shows_better: bool,
}

impl ExplainQuery {
    pub fn answer(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Explanation, Failure> {
        let state = self.query.state()?;
        let mut analysis = self.query.begin(analyzer, stop, Budget::time);
        let explanation = match self.choice {
            Some(choice) => analysis.explain_move(state, choice).map_err(|cause| illegal_move(choice, cause))?,
            None => analysis.explain(state),
        };
        let explanation = if self.shows_better { explanation } else { explanation.without_better() };
        Ok(Explanation::new(&explanation, [&self.names.0, &self.names.1]))
    }
}
