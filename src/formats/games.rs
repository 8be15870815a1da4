//! Games from any file that holds them: saved games, match records, PGN or move lists.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::record::{SavedGame, next_object};
use super::{PositionReader, ReadOptions, TextFile, pgn, replace_file};
use crate::rules::{Game, Rules};

pub(crate) struct StoredGame {
    pub history: Game,
    pub players: Option<[String; 2]>,
    /// With the settings of `fourline play`, if it wrote the file.
    pub saved: Option<SavedGame>,
}

impl From<Game> for StoredGame {
    fn from(history: Game) -> StoredGame {
        StoredGame { history, players: None, saved: None }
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

    pub fn next_game(&mut self) -> Result<Option<StoredGame>> {
        Ok(match self {
            GameReader::Lists(reader) => reader.next_position()?.map(|(history, _)| history.into()),
            GameReader::Pgn(file, rules) => pgn::read_game(file, *rules)?.map(|(mut tags, history)| StoredGame {
                players: tags.remove("white").zip(tags.remove("black")).map(Into::into),
                ..history.into()
            }),
            GameReader::Json(file) => match next_object::<AnyJsonGame>(file)? {
                Some(AnyJsonGame { p1, p2, saved }) => {
                    let history = saved.moves.history().with_context(|| file.place())?;
                    Some(StoredGame { history, players: p1.zip(p2).map(Into::into), saved: Some(saved) })
                }
                None => None,
            },
        })
    }
}

/// The openings of a match under `rules`.
pub(crate) fn read_openings(path: &Path, rules: Rules) -> Result<Vec<Game>> {
    const MAX_OPENINGS: usize = 1_000_000;
    let (mut reader, mut openings) = (GameReader::open(path, ReadOptions::plain(rules))?, Vec::new());
    while let Some(game) = reader.next_game()? {
        let (state, number, name) = (game.history.state(), openings.len() + 1, path.display());
        ensure!(
            state.rules() == rules,
            "{name}: opening {number} is for {}, and the match is for {rules}",
            state.rules()
        );
        ensure!(state.outcome().is_none(), "{name}: opening {number} is a finished game");
        ensure!(number <= MAX_OPENINGS, "{name} has more than {MAX_OPENINGS} openings");
        openings.push(game.history);
    }
    ensure!(!openings.is_empty(), "{} has no openings", path.display());
    Ok(openings)
}

/// Saving over one's own game is routine; saving over anything else is a slip, and is refused.
pub(crate) fn save_game(path: &Path, game: &SavedGame) -> Result<()> {
    let read_old = || GameReader::open(path, ReadOptions::plain(Rules::STANDARD)).ok()?.next_game().ok()??.saved?.side;
    let is_free = path.metadata().map_or(true, |old| old.is_file() && (old.len() == 0 || read_old().is_some()));
    ensure!(is_free, "{} exists and is not a saved game", path.display());
    replace_file(path, (serde_json::to_string(game)? + "\n").as_bytes())
}
