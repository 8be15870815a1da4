//! A proved value, with all that an app would work out from it.

use fourline::{Bounds, Score, State, Wdl};
use serde::Serialize;
use tsify::Tsify;

/// What is proved about a position for the side to move, or about a move for the side that makes it. It is never a guess.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Proved {
    /// The exact score, once it is certain. 0 is a draw, and a sooner win scores more.
    score: Option<i32>,
    /// The result, once it is certain.
    result: Option<Wdl>,
    /// The N of "wins in N" or "loses in N", in the winner's moves.
    moves_to_end: Option<u32>,
    /// The score is at least this.
    lower: i32,
    /// The score is at most this.
    upper: i32,
    /// Such as "wins in 7 moves", "draws", "loses" or "unknown".
    text: String,
}

impl Proved {
    /// `bounds` are those of `state`, or of a move in it.
    pub fn new(bounds: Bounds, state: &State) -> Proved {
        Proved {
            score: bounds.exact().map(Score::value),
            result: bounds.wdl(),
            moves_to_end: bounds.exact().and_then(|score| score.moves_to_end(state)),
            lower: bounds.lower().value(),
            upper: bounds.upper().value(),
            text: bounds.describe(state),
        }
    }

    pub fn of_moves(moves: &[Option<Bounds>], state: &State) -> Vec<Option<Proved>> {
        moves.iter().map(|bounds| bounds.map(|bounds| Proved::new(bounds, state))).collect()
    }
}
