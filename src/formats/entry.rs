//! What any file of positions or games is read into.

use serde_json::Value;

use super::record::{MoveInfo, SavedGame};
use crate::rules::{Game, Numbering, Outcome, Player, Rules, State, quoted};

/// Which scores to read after each position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scores {
    None,
    Own,
    /// Those of its moves, or failing that its own.
    OfMoves,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum CellOrder {
    /// Row by row from the top left
    Rows,
    /// Column by column from the bottom left
    Columns,
}

#[derive(Clone, Copy)]
pub(crate) struct ReadOptions {
    pub rules: Rules,
    pub numbering: Numbering,
    pub scores: Scores,
    /// For a list of cells, where the file does not say.
    pub cell_order: Option<CellOrder>,
    /// Whose discs are written as 1.
    pub one: Option<Player>,
    pub keeps_fields: bool,
}

impl ReadOptions {
    pub const fn plain(rules: Rules) -> ReadOptions {
        ReadOptions {
            rules,
            numbering: Numbering::FromOne,
            scores: Scores::None,
            cell_order: None,
            one: None,
            keeps_fields: false,
        }
    }
}

/// The scores that a file gives for a position, all for the side to move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Claims {
    pub score: Option<i32>,
    /// -1, 0 or 1.
    pub result: Option<i32>,
    /// `None` for a move that cannot be played.
    pub moves: Option<Vec<Option<i32>>>,
}

/// What a file may say about a game besides its moves.
#[derive(Default)]
pub(crate) struct Details {
    pub players: Option<[String; 2]>,
    /// The result, and the reason that goes with it, which may be empty.
    pub ending: Option<(Outcome, String)>,
    /// How many of the moves were imposed.
    pub opening_plies: usize,
    /// What the engine said about each move.
    pub move_info: Vec<Option<MoveInfo>>,
    /// With the settings of `fourline play`, if it wrote the file.
    pub saved: Option<SavedGame>,
}

pub(crate) struct Entry {
    /// The position as written, without quotes, and packed if it was a list. For a board it is the FEN.
    pub text: String,
    /// The error is the cause.
    pub game: Result<Game, String>,
    pub claims: Claims,
    /// The other fields with their names, if they are to be kept.
    pub fields: Vec<(String, Value)>,
    pub details: Details,
}

impl Entry {
    pub(super) fn new(text: impl Into<String>, game: Result<Game, String>) -> Entry {
        Entry { text: text.into(), game, claims: Claims::default(), fields: Vec::new(), details: Details::default() }
    }

    pub(super) fn failed(cause: impl ToString) -> Entry {
        Entry::new("-", Err(cause.to_string()))
    }

    /// For a game that the file does not have as one piece of text.
    pub(super) fn of_game(game: Result<Game, String>, options: ReadOptions) -> Entry {
        Entry::new(game.as_ref().map_or("-".to_owned(), |game| game.packed_as(options.rules, options.numbering)), game)
    }

    pub(super) fn of_board(state: Result<State, String>, options: ReadOptions) -> Entry {
        Entry::of_game(state.map(Game::from_state), options)
    }

    /// Adds the scores, if they are wanted. Without them the entry is then an error.
    pub(super) fn claiming(
        mut self,
        options: ReadOptions,
        read: impl FnOnce(&State) -> Result<Claims, String>,
    ) -> Entry {
        if let Ok(game) = &self.game
            && options.scores != Scores::None
        {
            match read(game.state()) {
                Ok(claims) if claims == Claims::default() => {
                    self.game = Err("there is no score after the position".to_owned())
                }
                Ok(claims) => self.claims = claims,
                Err(cause) => self.game = Err(cause),
            }
        }
        self
    }
}

/// `text` without the decimals that a spreadsheet gives a whole number.
pub(super) fn without_zero_decimals(text: &str) -> &str {
    text.split_once('.')
        .filter(|(whole, decimals)| {
            whole.ends_with(|c: char| c.is_ascii_digit()) && decimals.bytes().all(|byte| byte == b'0')
        })
        .map_or(text, |(whole, _)| whole)
}

pub(super) fn read_score(text: &str) -> Result<i32, String> {
    let number = text.replace(['−', '–'], "-").replace(',', ".");
    without_zero_decimals(number.trim_start_matches('\''))
        .parse()
        .map_err(|_| format!("the score {} is not a whole number", quoted(text)))
}

/// The score of each move in `state`. Kaggle's data sets write -99 for a full column.
pub(super) fn read_move_scores<'a>(
    texts: impl IntoIterator<Item = &'a str>,
    state: &State,
) -> Result<Vec<Option<i32>>, String> {
    let read =
        |text| (!matches!(text, "" | "-" | "null" | "None" | "NaN" | "-99")).then(|| read_score(text)).transpose();
    let (scores, wanted): (Vec<_>, _) =
        (texts.into_iter().map(read).collect::<Result<_, _>>()?, state.rules().move_count());
    if scores.len() == wanted {
        Ok(scores)
    } else {
        Err(format!("there are {} scores for {wanted} moves", scores.len()))
    }
}
