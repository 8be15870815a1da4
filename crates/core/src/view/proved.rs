//! A proved value.

use crate::rules::State;
use crate::score::{Bounds, Score, Wdl};

/// What is proved about a position for the side to move, or about a move for the side that makes it. It is never a guess.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Proved {
    /// The exact score, once it is certain. 0 is a draw, and a sooner win scores more.
    pub score: Option<Score>,
    /// The result, once it is certain.
    pub result: Option<Wdl>,
    /// The N of "wins in N" or "loses in N", in the winner's moves.
    pub moves_to_end: Option<u32>,
    /// The score is at least this.
    pub lower: Score,
    /// The score is at most this.
    pub upper: Score,
    /// Such as "wins in 7 moves", "draws", "loses" or "unknown".
    pub text: String,
}

impl Proved {
    /// `bounds` are those of `state`, or of a move in it.
    pub fn new(bounds: Bounds, state: &State) -> Proved {
        Proved {
            score: bounds.exact(),
            result: bounds.wdl(),
            moves_to_end: bounds.exact().and_then(|score| score.moves_to_end(state)),
            lower: bounds.lower(),
            upper: bounds.upper(),
            text: bounds.describe(state),
        }
    }

    /// The same for each move of `state`; `None` where it cannot be played.
    pub fn of_moves(moves: &[Option<Bounds>], state: &State) -> Vec<Option<Proved>> {
        moves.iter().map(|bounds| bounds.map(|bounds| Proved::new(bounds, state))).collect()
    }
}
