//! A match's openings, and saved games.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::record::SavedGame;
use super::{ReadOptions, Reader, replace_file};
use crate::rules::{Game, Rules};

/// The openings of a match. If they are cut to `most_moves`, those that become the same count once.
pub(crate) fn read_openings(path: &Path, options: ReadOptions, most_moves: Option<usize>) -> Result<Vec<Game>> {
    const MAX_OPENINGS: usize = 1_000_000;
    let (mut reader, mut openings, mut seen, rules) =
        (Reader::open(path, options)?, Vec::new(), HashSet::new(), options.rules);
    while let Some((mut game, _)) = reader.next_game()? {
        game.truncate(most_moves.unwrap_or(usize::MAX));
        let (state, number, name) = (game.state(), openings.len() + 1, path.display());
        ensure!(
            state.rules() == rules,
            "{name}: opening {number} is for {}, and the match is for {rules}",
            state.rules()
        );
        ensure!(
            state.outcome().is_none(),
            "{name}: opening {number} is a finished game; --opening-plies cuts games short"
        );
        ensure!(number <= MAX_OPENINGS, "{name} has more than {MAX_OPENINGS} openings");
        if most_moves.is_none() || seen.insert(*state) {
            openings.push(game);
        }
    }
    ensure!(!openings.is_empty(), "{} has no openings", path.display());
    Ok(openings)
}

/// Saving over one's own game is routine; saving over anything else is a slip, and is refused.
pub(crate) fn save_game(path: &Path, game: &SavedGame) -> Result<()> {
    let read_old =
        || Reader::open(path, ReadOptions::plain(Rules::STANDARD)).ok()?.next_game().ok()??.1.details.saved?.side;
    let is_free = path.metadata().map_or(true, |old| old.is_file() && (old.len() == 0 || read_old().is_some()));
    ensure!(is_free, "{} exists and is not a saved game", path.display());
    replace_file(path, (serde_json::to_string(game)? + "\n").as_bytes())
}
