//! The openings of a match.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use fourline_core::Game;
use fourline_formats::{Input, ReadOptions};

/// If they are cut to `most_moves`, those that become the same count once.
pub fn read_openings(path: &Path, options: ReadOptions, most_moves: Option<usize>) -> Result<Vec<Game>> {
    const MAX_OPENINGS: usize = 1_000_000;
    let rules = options.rules();
    let mut openings = Vec::new();
    let mut seen = HashSet::new();
    Input::open(path)?.read_games(&options, |game, _| {
        let mut game = game.clone();
        game.truncate(most_moves.unwrap_or(usize::MAX));
        let state = game.state();
        let number = openings.len() + 1;
        let name = path.display();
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
        Ok(())
    })?;
    ensure!(!openings.is_empty(), "{} has no openings", path.display());
    Ok(openings)
}
