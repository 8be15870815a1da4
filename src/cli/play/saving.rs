//! `save` and `load`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use fourline_files::Cause;
use fourline_formats::record::{Moves, SavedGame};
use fourline_formats::{Details, Input, ReadOptions, SavedGameFile, one_line};

use super::session::Session;
use super::variations::leads_to;
use crate::Game;
use crate::cli::common::showing;

/// So many of a file's games are listed, for the player to choose from.
const LISTED_GAMES: usize = 20;

impl Session {
    /// Returns the reply. `force` replaces another game without a question.
    pub fn save(&mut self, path: &Path, force: bool) -> Result<String> {
        let name = path.display();
        let mut file = SavedGameFile::open(path)?;
        let is_news = |old: &Game| !leads_to(old, self.variations.game()) && !self.stored_games.contains(old);
        let other_game = file.old_game.take().filter(is_news);
        if let Some(other) = other_game.as_ref().filter(|_| !force) {
            let other = format!("another game, {}", self.described(other));
            ensure!(self.console.is_terminal(), Cause::OtherWork(other).at(path));
            let answer = self.console.ask(&format!("{name} has {other}. Replace it? [y/N] "))?.unwrap_or_default();
            if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
                return Ok(format!("Not saved: {name} is as it was."));
            }
        }
        let moves = Moves::of(self.variations.game(), self.engine.has_swap_rule());
        let game = SavedGame {
            version: moves.version(),
            moves,
            side: self.side.to_possible_value().map(|value| value.get_name().to_owned()),
            level: Some(self.engine.level()),
            strategy: Some(self.engine.strategy().to_string()),
        };
        file.save(&game)?;
        self.stored_games.push(self.variations.game().clone());
        let Some(other) = other_game else { return Ok(format!("Saved to {name}.")) };
        let reply = format!("Saved to {name}. It replaced the game {}, which history lists.", self.described(&other));
        self.variations.keep(other);
        Ok(reply)
    }

    /// A game's moves, and its rules if they are not those on the board.
    fn described(&self, game: &Game) -> String {
        let rules = game.start().rules();
        if rules == self.rules() { game.packed() } else { format!("{} of {rules}", game.packed()) }
    }

    /// Takes a game of any file that `fourline review` reads. Of several, it asks which, unless `number` says.
    pub fn load(&mut self, path: &Path, number: Option<usize>) -> Result<()> {
        ensure!(path != Path::new("-"), "a game must be loaded from a file");
        let mut games = Vec::new();
        showing("reading the games", || {
            Input::open(path)?.read_games(&ReadOptions::plain(self.rules()), |game, entry| {
                let Details { players, saved, .. } = *entry.details.clone().unwrap_or_default();
                games.push((game.clone(), players.map(|names| names.map(|name| one_line(&name))), saved));
                Ok(())
            })
        })?;
        let (name, count) = (path.display(), games.len());
        ensure!(count > 0, "{name} has no game");
        let mut number = number.or((count == 1).then_some(1));
        if number.is_none() {
            self.screen.say(format_args!(
                "{name} has {count} games{}",
                if count > LISTED_GAMES { ", which begin with these:" } else { ":" }
            ))?;
            for (number, (game, players, _)) in (1..=LISTED_GAMES).zip(&games) {
                let names =
                    players.as_ref().map_or(String::new(), |[first, second]| format!("{first} against {second}: "));
                self.screen.say(format_args!("{number:4}. {names}{}", self.described(game)))?;
            }
            number = self
                .console
                .ask(&format!("Which game, from 1 to {count}? "))?
                .and_then(|answer| answer.trim().parse().ok());
        }
        let chosen = number.and_then(|number| games.into_iter().nth(number.checked_sub(1)?));
        let (game, players, saved) = chosen
            .with_context(|| format!("{name} has {count} games; choose one from 1 to {count}, as with --number 1"))?;
        self.stored_games.push(game.clone());
        self.variations.go_to(game.clone());
        if let Some([first, second]) = &players {
            let [x, o] = self.symbols();
            self.screen.say(format_args!("{first} ({x}) against {second} ({o})."))?;
        }
        self.named_game = players.map(|players| (game, players));
        // Settings that make no sense are no reason to lose the moves.
        if let Some(SavedGame { side, level, strategy, moves, .. }) = saved {
            self.engine.set_swap_rule(self.engine.has_swap_rule() || moves.swap);
            side.inspect(|name| _ = self.set_side(name));
            strategy.inspect(|name| _ = self.set_strategy(name));
            level.inspect(|&level| self.engine.set_level(level));
        }
        Ok(())
    }
}
