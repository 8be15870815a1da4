//! The openings of a match.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow, ensure};
use fourline_core::{FairOpenings, Game, Rules};
use fourline_formats::{Input, ReadOptions};

use super::schedule::mix;

/// One for each round. When they run out, they are used again.
pub struct Openings(Mutex<Supply>);

struct Supply {
    found: Vec<Game>,
    /// Where more come from, as they are needed.
    source: Option<FairOpenings>,
}

impl Openings {
    /// What a record's settings say of [fair](Self::fair) ones.
    pub const AUTO: &str = "auto";

    pub fn fair(rules: Rules, seed: Option<u64>) -> Result<Openings> {
        let source = Some(FairOpenings::new(rules, seed.unwrap_or(1))?);
        Ok(Openings(Mutex::new(Supply { found: Vec::new(), source })))
    }

    pub fn empty_board(rules: Rules) -> Openings {
        Openings(Mutex::new(Supply { found: vec![Game::new(rules)], source: None }))
    }

    /// These games, each of which must be under `rules`, and not finished.
    pub fn listed(found: Vec<Game>, rules: Rules) -> Result<Openings> {
        ensure!(!found.is_empty(), "there are no openings");
        for (number, game) in (1..).zip(&found) {
            check_rules(game, number, rules)?;
            ensure!(game.state().outcome().is_none(), "opening {number} is a finished game");
        }
        Ok(Openings(Mutex::new(Supply { found, source: None })))
    }

    /// If they are cut to `most_moves`, those that become the same count once.
    pub fn read(path: &Path, options: ReadOptions, most_moves: Option<usize>) -> Result<Openings> {
        Ok(Openings(Mutex::new(Supply { found: read_games(path, options, most_moves)?, source: None })))
    }

    pub(super) fn for_round(&self, round: u64) -> Game {
        let Supply { found, source } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        found.extend(source.iter_mut().flatten().take((round as usize + 1).saturating_sub(found.len())));
        found[round as usize % found.len()].clone()
    }

    pub(super) fn shuffle(&mut self, seed: u64) {
        let found = &mut self.0.get_mut().unwrap_or_else(PoisonError::into_inner).found;
        (1..found.len()).for_each(|index| found.swap(index, (mix(!seed, index as u64) % (index as u64 + 1)) as usize));
    }

    /// What tells them from others, in a record's settings.
    pub(super) fn description(&self) -> String {
        let Supply { found, source } = &*self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let text = found.iter().map(Game::packed).collect::<Vec<_>>().join("\n");
        match source {
            Some(_) => Openings::AUTO.to_owned(),
            None => format!("{}, with checksum {:08x}", found.len(), crc32fast::hash(text.as_bytes())),
        }
    }
}

fn check_rules(opening: &Game, number: usize, rules: Rules) -> Result<()> {
    let own = opening.state().rules();
    ensure!(own == rules, "opening {number} is for {own}, and the match is for {rules}");
    Ok(())
}

fn read_games(path: &Path, options: ReadOptions, most_moves: Option<usize>) -> Result<Vec<Game>> {
    const MAX_OPENINGS: usize = 1_000_000;
    let rules = options.rules();
    let mut openings = Vec::new();
    let mut seen = HashSet::new();
    Input::open(path)?.read_games(&options, |game, _| {
        // Only the discs count: who swapped in an earlier game is nothing to this one.
        let game = Game::from_moves(game.start(), game.moves().iter().copied().take(most_moves.unwrap_or(usize::MAX)))?;
        let state = game.state();
        let number = openings.len() + 1;
        let name = path.display();
        check_rules(&game, number, rules).map_err(|cause| anyhow!("{name}: {cause}"))?;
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
