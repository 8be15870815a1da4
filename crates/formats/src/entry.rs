//! What any file of positions or games is read into.

use fourline_core::text::Conventions;
use fourline_core::text::pgn::Variations;
use fourline_core::{Game, Outcome};

use super::record::{MoveInfo, SavedGame};

/// The scores that a file gives for a position, all for the side to move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claims {
    pub score: Option<i32>,
    /// -1, 0 or 1.
    pub result: Option<i32>,
    /// `None` for a move that cannot be played.
    pub moves: Option<Vec<Option<i32>>>,
}

/// What a file may say about a game besides its moves. The players and the result go by the sides, also after a swap.
#[derive(Clone, Default)]
pub struct Details {
    pub players: Option<[String; 2]>,
    /// The result, and the reason that goes with it, which may be empty.
    pub ending: Option<(Outcome, String)>,
    /// How many of the moves were imposed.
    pub opening_plies: usize,
    /// What the engine said about each move.
    pub move_info: Vec<Option<MoveInfo>>,
    /// With the settings of `fourline play`, if it wrote the file.
    pub saved: Option<SavedGame>,
    pub variations: Variations,
}

/// A field that is not the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptField {
    pub name: String,
    pub text: String,
    /// Whether the text is a number, a list or an object of JSON's, and no string.
    pub is_json: bool,
}

#[derive(Clone)]
pub struct Entry {
    /// The line on which it begins.
    pub line: usize,
    /// The position as it is shown in results, in a form that reads back.
    pub text: String,
    pub game: Result<Game, String>,
    pub claims: Claims,
    pub fields: Vec<KeptField>,
    pub details: Option<Box<Details>>,
}

impl Entry {
    pub(super) fn new(text: impl Into<String>, game: Result<Game, String>) -> Entry {
        Entry { line: 0, text: text.into(), game, claims: Claims::default(), fields: Vec::new(), details: None }
    }

    pub(super) fn failed(cause: impl ToString) -> Entry {
        Entry::new("-", Err(cause.to_string()))
    }

    /// For a game that a file has in a form of its own. There, the first player is whoever began.
    pub(super) fn of_game(game: Game, mut details: Details, conventions: &Conventions) -> Entry {
        if game.is_swapped() {
            details.players.iter_mut().for_each(|players| players.reverse());
            details.ending.iter_mut().for_each(|(outcome, _)| *outcome = across_swap(&game, *outcome));
        }
        let stated = details.ending.as_ref().map(|(outcome, _)| *outcome);
        let is_for_rules = || conventions.check(game.state().rules()).map_err(|error| error.to_string());
        let checked = check_result(&game, stated).and_then(|()| is_for_rules());
        let text = game.shown(conventions);
        Entry { details: Some(details.into()), ..Entry::new(text, checked.map(|()| game)) }
    }
}

/// Turns an outcome for the sides into that for the players, or the other way round.
pub fn across_swap(game: &Game, outcome: Outcome) -> Outcome {
    outcome.winner().map_or(outcome, |winner| Outcome::Win(game.player_of(winner)))
}

/// Fails if the moves end the game with another result for the sides than the `stated` one.
pub fn check_result(game: &Game, stated: Option<Outcome>) -> Result<(), String> {
    match game.state().outcome().zip(stated) {
        Some((shown, stated)) if shown != stated => {
            Err(format!("its result is {}, but its moves end in {}", stated.word(), shown.word()))
        }
        _ => Ok(()),
    }
}
