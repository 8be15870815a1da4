//! Whole files, by the reader that the commands use.

use std::fmt::Display;
use std::io::Cursor;

use fourline::{Game, ParseError, Rules};
use fourline_core::text::Numbering;
use fourline_formats::{Details, Entry, Input, ReadFlags, ReadOptions, read_played_games};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::common::{Ending, Player, RulesOptions};
use crate::failure::{ErrorCode, Failure};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FileQuery {
    name: String,
    rules: RulesOptions,
    zero_based: bool,
    cells: Option<String>,
    first: Option<String>,
    field: Option<String>,
}

#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct PositionEntry {
    /// The line of the file on which it begins, from 1.
    line: usize,
    /// Null if the row has an error.
    fen: Option<String>,
    error: Option<String>,
    /// The name and the text of each of the row's other fields.
    fields: Vec<(String, String)>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct GameEntry {
    text: String,
    /// The names of the first and the second player.
    players: Option<(String, String)>,
    /// How the file says that the game ended, which the board may not show.
    ending: Option<Ending>,
    /// How many of the moves were imposed, as in a match.
    opening_plies: usize,
    variations: Vec<String>,
}

impl From<&Entry> for PositionEntry {
    fn from(entry: &Entry) -> PositionEntry {
        PositionEntry {
            line: entry.line,
            fen: entry.game.as_ref().ok().map(|game| game.state().fen()),
            error: entry.game.as_ref().err().cloned(),
            fields: entry.fields.iter().map(|field| (field.name.clone(), field.text.clone())).collect(),
        }
    }
}

impl GameEntry {
    fn new(game: &Game, details: Details) -> Result<GameEntry, ParseError> {
        let variations = details.variations.games(game)?;
        Ok(GameEntry {
            // The details go by the sides, so a swap need not be shown.
            text: game.packed_as(Rules::STANDARD, Numbering::FromOne),
            players: details.players.map(Into::into),
            ending: details
                .ending
                .map(|(outcome, reason)| Ending { winner: outcome.winner().map(Player::from), reason }),
            opening_plies: details.opening_plies,
            variations: variations.iter().map(Game::to_string).collect(),
        })
    }
}

fn bad_file(cause: impl Display) -> Failure {
    ErrorCode::BadFile.because(cause)
}

impl FileQuery {
    fn open(&self, bytes: Vec<u8>) -> Result<(Input, ReadOptions), Failure> {
        let flags = ReadFlags {
            has_board: self.rules.board.is_some(),
            has_connect: self.rules.connect.is_some(),
            zero_based: self.zero_based,
            cells: self.cells.as_deref(),
            first: self.first.as_deref(),
            field: self.field.as_deref().map(str::parse).transpose().map_err(bad_file)?,
        };
        let options = ReadOptions { keeps_fields: true, ..flags.options(self.rules.rules()?) };
        Ok((Input::of_stream(&self.name, Cursor::new(bytes)), options))
    }
}

#[wasm_bindgen(js_name = readPositions)]
pub fn read_positions(bytes: Vec<u8>, query: Ts<FileQuery>) -> Result<Vec<Ts<PositionEntry>>, Failure> {
    let (input, options) = query.to_rust()?.open(bytes)?;
    let mut entries = Vec::new();
    let read = input.read_batches(&options, |batch| {
        entries.extend(batch.iter().map(PositionEntry::from));
        Ok(())
    });
    read.flatten().map_err(bad_file)?;
    entries.iter().map(|entry| Ok(entry.into_ts()?)).collect()
}

#[wasm_bindgen(js_name = readGames)]
pub fn read_games(bytes: Vec<u8>, query: Ts<FileQuery>) -> Result<Vec<Ts<GameEntry>>, Failure> {
    let (input, options) = query.to_rust()?.open(bytes)?;
    let mut entries = Vec::new();
    let read = read_played_games(input, options, |game, details| {
        entries.push(GameEntry::new(&game, details)?);
        Ok(())
    });
    read.map_err(bad_file)?;
    entries.iter().map(|entry| Ok(entry.into_ts()?)).collect()
}
