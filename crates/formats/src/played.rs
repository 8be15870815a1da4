//! Games to review: whole ones, and positions with the move that an agent chose in each.

use anyhow::{Result, ensure};
use fourline_core::Game;

use super::{Details, Entry, Input, ReadOptions};

fn is_lone_move(game: &Game, entry: &Entry) -> bool {
    let has_details =
        entry.details.as_ref().is_some_and(|details| details.players.is_some() || details.saved.is_some());
    game.moves().len() == 1 && entry.fields.is_empty() && !has_details
}

/// Gives `take` each game. A file that begins with two lone moves is one game written downwards, and is refused.
pub fn read_played_games(
    input: Input,
    options: ReadOptions,
    mut take: impl FnMut(Game, Details) -> Result<()>,
) -> Result<()> {
    let name = input.name().to_owned();
    let mut is_first = true;
    let mut first_move = None;
    input.read_games(&ReadOptions { keeps_fields: true, reads_choices: true, ..options }, |game, entry| {
        let is_lone = is_lone_move(game, entry);
        let played = (game.clone(), *entry.details.clone().unwrap_or_default());
        if std::mem::take(&mut is_first) && is_lone {
            first_move = Some(played);
            return Ok(());
        }
        let is_column = is_lone && first_move.is_some();
        ensure!(!is_column, "{name}, line {}: each line has one move; put the moves of a game on one line", entry.line);
        first_move.take().into_iter().chain([played]).try_for_each(|(game, details)| take(game, details))
    })?;
    first_move.map_or(Ok(()), |(game, details)| take(game, details))
}
