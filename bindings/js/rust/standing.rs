//! Where a person has got to in an exercise or a drill. JavaScript keeps their tries, which are played again each time.

use fourline::{Game, Response};
use serde::Serialize;
use tsify::Tsify;

/// What some tries have led to.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Standing {
    /// The game as far as it is solved, with the replies. A wrong move is not in it.
    game: String,
    /// Whether the latest try was wrong.
    is_wrong: bool,
    /// Whether no try was wrong.
    is_clean: bool,
    /// A right move now. It is null once the last has been found.
    answer: Option<usize>,
}

impl Standing {
    pub fn new(game: &Game, responses: &[Response], answer: Option<usize>) -> Standing {
        Standing {
            game: game.to_string(),
            is_wrong: responses.last() == Some(&Response::Wrong),
            is_clean: !responses.contains(&Response::Wrong),
            answer: answer.filter(|_| !responses.contains(&Response::Finished)),
        }
    }
}
