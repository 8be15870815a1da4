//! Games from any file that holds them: saved games, match records, PGN or move lists.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::record::{SavedGame, next_object};
use super::{PositionReader, ReadOptions, TextFile, pgn};
use crate::state::{History, Rules};

pub(crate) struct Game {
    pub history: History,
    pub players: Option<[String; 2]>,
    /// With the settings of `fourline play`, if it wrote the file.
    pub saved: Option<SavedGame>,
}

impl From<History> for Game {
    fn from(history: History) -> Game {
        Game { history, players: None, saved: None }
    }
}

pub(crate) enum GameReader {
    Json(TextFile),
    Pgn(TextFile, Rules),
    Lists(PositionReader),
}

#[derive(Deserialize)]
struct AnyJsonGame {
    p1: Option<String>,
    p2: Option<String>,
    #[serde(flatten)]
    saved: SavedGame,
}

impl GameReader {
    /// The first line decides the kind of file.
    pub fn open(path: &Path, options: ReadOptions) -> Result<GameReader> {
        let mut file = TextFile::open(path)?;
        let first = file.next_content()?.unwrap_or_default();
        let symbol = if first.starts_with("1. ") { Some('[') } else { first.chars().next() };
        file.put_back(first);
        Ok(match symbol {
            Some('{') => GameReader::Json(file),
            Some('[') => GameReader::Pgn(file, options.rules),
            _ => GameReader::Lists(PositionReader::new(file, options)),
        })
    }

    pub fn next_game(&mut self) -> Result<Option<Game>> {
        Ok(match self {
            GameReader::Lists(reader) => reader.next_position()?.map(|(history, _)| history.into()),
            GameReader::Pgn(file, rules) => pgn::read_game(file, *rules)?.map(|(mut tags, history)| Game {
                players: tags.remove("white").zip(tags.remove("black")).map(Into::into),
                ..history.into()
            }),
            GameReader::Json(file) => match next_object::<AnyJsonGame>(file)? {
                Some(AnyJsonGame { p1, p2, saved }) => {
                    let history = saved.moves.history().with_context(|| file.place())?;
                    Some(Game { history, players: p1.zip(p2).map(Into::into), saved: Some(saved) })
                }
                None => None,
            },
        })
    }
}
