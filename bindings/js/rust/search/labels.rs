//! The scores of many positions, or of their moves.

use fourline::{Analyzer, Bounds, Budget, Question, State, StopToken};
use fourline_formats::proved_number;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tsify::Tsify;

use crate::failure::{ErrorCode, Failure};

/// For a move that cannot be played. `src/labels.ts` has it too.
const NO_MOVE: i8 = i8::MIN;

/// Only reads some positions, to find a bad one before any is solved.
#[derive(Deserialize, Tsify)]
pub struct CheckQuery {
    /// The index of the first in the caller's list.
    first: usize,
    texts: Vec<String>,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LabelQuery {
    texts: Vec<String>,
    is_weak: bool,
    is_of_moves: bool,
}

/// The answer for as many of the first positions as are on one board. Bytes cross to the script far faster than lists do.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Labels {
    /// How many scores each position has.
    row_length: usize,
    /// Signed bytes, for each position in turn.
    #[tsify(type = "Uint8Array")]
    scores: ByteBuf,
}

impl CheckQuery {
    pub fn answer(&self) -> Result<(), Failure> {
        for (index, text) in (self.first..).zip(&self.texts) {
            text.parse::<State>().map_err(|cause| {
                ErrorCode::BadPosition.because(format_args!("the position at index {index}: {cause:#}"))
            })?;
        }
        Ok(())
    }
}

impl LabelQuery {
    /// The positions before the first that is on another board, which may need another book.
    pub fn states(&self) -> Result<Vec<State>, Failure> {
        let mut states: Vec<State> = Vec::new();
        for text in &self.texts {
            let state: State = text.parse()?;
            if states.first().is_some_and(|first| first.rules() != state.rules()) {
                break;
            }
            states.push(state);
        }
        Ok(states)
    }

    pub fn answer(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Labels, Failure> {
        let states = self.states()?;
        let question = if self.is_weak { Question::WDL } else { Question::SCORE };
        // With no limit the bounds answer the question. If the search is stopped, all of this is dropped.
        let label = |bounds: Option<Bounds>| {
            let number = bounds.and_then(|bounds| proved_number(bounds, self.is_weak));
            number.map_or(NO_MOVE, |number| number as i8).cast_unsigned()
        };
        let mut scores = ByteBuf::new();
        let mut analysis = analyzer.within(&Budget::default().stop_token(stop));
        if self.is_of_moves {
            analysis.batch_moves(&states, question, |_, _, moves| {
                scores.extend(moves.iter().copied().map(label));
            });
        } else {
            analysis.batch(&states, question, |_, bounds| scores.push(label(Some(bounds))));
        }
        Ok(Labels { row_length: scores.len() / states.len().max(1), scores })
    }
}
