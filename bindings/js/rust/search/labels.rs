//! The scores of the moves of many positions.

use fourline::{Analyzer, Bounds, Budget, Question, State, StopToken};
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
}

/// The answer for as many of the first positions as are on one board. Bytes cross to the script far faster than lists do.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Labels {
    move_count: usize,
    /// A signed byte for each move of each position in turn.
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
        let label = |bounds: Bounds| if self.is_weak { bounds.lower().wdl().value() } else { bounds.lower().value() };
        let mut scores = ByteBuf::new();
        analyzer.within(&Budget::default().stop_token(stop)).batch_moves(&states, question, |_, _, moves| {
            scores.extend(moves.iter().map(|bounds| bounds.map_or(NO_MOVE, |it| label(it) as i8).cast_unsigned()));
        });
        Ok(Labels { move_count: states.first().map_or(0, |state| state.rules().move_count()), scores })
    }
}
