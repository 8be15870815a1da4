//! Games to review: whole ones, and positions with the move that an agent chose in each.

use std::path::Path;

use anyhow::{Result, bail};
use fourline_core::Game;

use super::{Details, Entry, ReadOptions, Reader, TextFile};

pub struct PlayedGames {
    reader: Reader,
    /// Read ahead.
    second: Option<(Game, Entry)>,
    is_first: bool,
}

fn is_lone_move(game: &Game, entry: &Entry) -> bool {
    let has_details =
        entry.details.as_ref().is_some_and(|details| details.players.is_some() || details.saved.is_some());
    game.moves().len() == 1 && entry.fields.is_empty() && !has_details
}

impl PlayedGames {
    pub fn open(path: &Path, options: ReadOptions) -> Result<PlayedGames> {
        PlayedGames::new(TextFile::open(path)?, options)
    }

    pub fn new(file: TextFile, options: ReadOptions) -> Result<PlayedGames> {
        let reader = Reader::new(file, ReadOptions { keeps_fields: true, reads_choices: true, ..options })?;
        Ok(PlayedGames { reader, second: None, is_first: true })
    }

    pub fn next_game(&mut self) -> Result<Option<(Game, Details)>> {
        let next = if self.second.is_some() { self.second.take() } else { self.reader.next_game()? };
        let Some((game, entry)) = next else { return Ok(None) };
        if std::mem::take(&mut self.is_first) && is_lone_move(&game, &entry) {
            self.second = self.reader.next_game()?;
            if self.second.as_ref().is_some_and(|(game, entry)| is_lone_move(game, entry)) {
                bail!("{}: each line has one move; put the moves of a game on one line", self.reader.place());
            }
        }
        Ok(Some((game, *entry.details.unwrap_or_default())))
    }
}
