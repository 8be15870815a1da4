//! Games to review: whole ones, and positions with the move that an agent chose in each.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::entry::{Details, Entry, ReadOptions, without_zero_decimals};
use super::{Reader, header, plain_text};
use crate::rules::{Game, Numbering};

const MOVE_NAMES: [&str; 6] = ["move", "action", "played", "choice", "chosen", "column"];
const PLAYER_NAMES: [&str; 5] = ["agent", "player", "engine", "model", "name"];

pub(crate) struct PlayedGames {
    reader: Reader,
    numbering: Numbering,
    /// Read ahead.
    second: Option<(Game, Entry)>,
    is_first: bool,
}

impl PlayedGames {
    pub fn open(path: &Path, options: ReadOptions) -> Result<PlayedGames> {
        let reader = Reader::open(path, ReadOptions { keeps_fields: true, ..options })?;
        Ok(PlayedGames { reader, numbering: options.numbering, second: None, is_first: true })
    }

    pub fn next(&mut self) -> Result<Option<(Game, Details)>> {
        let Some((game, entry)) =
            self.second.take().map_or_else(|| self.reader.next_game(), |second| Ok(Some(second)))?
        else {
            return Ok(None);
        };
        let is_lone_move = |game: &Game, entry: &Entry| {
            game.moves().len() == 1 && entry.fields.is_empty() && entry.details.saved.is_none()
        };
        if std::mem::take(&mut self.is_first) && is_lone_move(&game, &entry) {
            self.second = self.reader.next_game()?;
            if self.second.as_ref().is_some_and(|(game, entry)| is_lone_move(game, entry)) {
                bail!("{}: each line has one move; put the moves of a game on one line", self.reader.file().place());
            }
        }
        self.with_choice(game, entry).map(Some).with_context(|| self.reader.file().place())
    }

    fn with_choice(&self, game: Game, entry: Entry) -> Result<(Game, Details)> {
        let names: Vec<&String> = entry.fields.iter().map(|(name, _)| name).collect();
        let field = |wanted: &[&str]| header::find(&names, wanted).map(|index| plain_text(&entry.fields[index].1));
        let Some(chosen) = field(&MOVE_NAMES) else {
            let players =
                entry.details.players.or_else(|| field(&["p1", "white"]).zip(field(&["p2", "black"])).map(Into::into));
            return Ok((game, Details { players, ..entry.details }));
        };
        // An action counts from 0 in every environment that has the word.
        let numbering = if field(&MOVE_NAMES[..1]).is_none() && field(&["action"]).is_some() {
            Numbering::FromZero
        } else {
            self.numbering
        };
        let read = game.state().read_move(without_zero_decimals(&chosen), numbering);
        let (choice, _) = read.map_err(anyhow::Error::msg).with_context(|| format!("the chosen move {chosen:?}"))?;
        let name = field(&PLAYER_NAMES).unwrap_or_else(|| "agent".to_owned());
        Ok((
            Game::from_moves(game.state(), [choice])?,
            Details { players: Some([name.clone(), name]), ..Details::default() },
        ))
    }
}
