//! Whole files, by the reader that the commands use.

use std::fmt::Display;
use std::io::Cursor;

use fourline::{First, Game};
use fourline_core::text::{CellOrder, Conventions, Numbering};
use fourline_formats::{Details, Entry, PlayedGames, ReadOptions, Reader, TextFile};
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

impl From<Entry> for PositionEntry {
    fn from(entry: Entry) -> PositionEntry {
        PositionEntry {
            line: entry.line,
            fen: entry.game.as_ref().ok().map(|game| game.state().fen()),
            error: entry.game.err().map(|cause| cause.to_string()),
            fields: entry.fields.into_iter().map(|field| (field.name, field.text)).collect(),
        }
    }
}

impl GameEntry {
    fn new(game: &Game, details: Details) -> Result<GameEntry, Failure> {
        let variations = details.variations.games(game).map_err(bad_file)?;
        Ok(GameEntry {
            text: game.to_string(),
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
    fn open(&self, bytes: Vec<u8>) -> Result<(TextFile, ReadOptions), Failure> {
        let rules = self.rules.rules()?;
        let conventions = Conventions {
            is_board_given: self.rules.board.is_some(),
            is_connect_given: self.rules.connect.or(rules.board().unusual_connect()).is_some(),
            numbering: if self.zero_based { Numbering::FromZero } else { Numbering::FromOne },
            cell_order: self.cells.as_deref().and_then(CellOrder::named),
            first: self.first.as_deref().and_then(First::named),
            ..Conventions::plain(rules)
        };
        let field = self.field.as_deref().map(str::parse).transpose().map_err(bad_file)?;
        let options = ReadOptions { conventions, field, keeps_fields: true, ..ReadOptions::plain(rules) };
        Ok((TextFile::new(&self.name, Cursor::new(bytes)), options))
    }
}

#[wasm_bindgen(js_name = readPositions)]
pub fn read_positions(bytes: Vec<u8>, query: Ts<FileQuery>) -> Result<Vec<Ts<PositionEntry>>, Failure> {
    let (file, options) = query.to_rust()?.open(bytes)?;
    let mut reader = Reader::new(file, options).map_err(bad_file)?;
    let mut entries = Vec::new();
    while let batch = reader.next_batch().map_err(bad_file)?
        && !batch.is_empty()
    {
        for entry in batch {
            entries.push(PositionEntry::from(entry).into_ts()?);
        }
    }
    Ok(entries)
}

#[wasm_bindgen(js_name = readGames)]
pub fn read_games(bytes: Vec<u8>, query: Ts<FileQuery>) -> Result<Vec<Ts<GameEntry>>, Failure> {
    let (file, options) = query.to_rust()?.open(bytes)?;
    let mut games = PlayedGames::new(file, options).map_err(bad_file)?;
    let mut entries = Vec::new();
    while let Some((game, details)) = games.next_game().map_err(bad_file)? {
        entries.push(GameEntry::new(&game, details)?.into_ts()?);
    }
    Ok(entries)
}
