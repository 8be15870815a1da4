//! What a match is asked to be.

use fourline_core::Rules;
use serde_json::{Value, json};

use super::ledger::Stage;
use super::schedule::{MAX_GAMES, pairings};
use super::{EngineSpec, Openings, Shard, Sprt};

/// The most games between two engines.
pub const MAX_GAMES_PER_PAIRING: u64 = 100_000_000;

#[derive(Clone, Copy)]
pub struct MatchRules {
    pub game: Rules,
    /// Whether the second player's first move may be to take the first disc as its own.
    pub has_swap: bool,
}

impl From<Rules> for MatchRules {
    fn from(game: Rules) -> MatchRules {
        MatchRules { game, has_swap: false }
    }
}

impl MatchRules {
    /// Adds them to the `settings` of a record.
    pub(super) fn add_to(self, settings: &mut Value) {
        settings["variant"] = self.game.game_name().into();
        settings["board"] = self.game.board_name().into();
        if let Some(length) = self.game.board().unusual_connect() {
            settings["connect"] = length.into();
        }
        if self.has_swap {
            settings["swap"] = true.into();
        }
    }
}

pub struct MatchSettings {
    pub engines: Vec<EngineSpec>,
    pub rules: MatchRules,
    /// For each pairing. `None` is one pair of games, or with a test, as many as its verdict takes.
    pub games: Option<u64>,
    /// Whether only the first engine meets the others.
    pub is_gauntlet: bool,
    pub seed: Option<u64>,
    pub sprt: Option<Sprt>,
    pub shard: Shard,
}

impl MatchSettings {
    /// Says why no match can have these settings, in the words of the command line.
    pub fn check(&self) -> Result<(), String> {
        let engines = self.engines.len();
        if engines < 2 || (self.sprt.is_some() && engines > 2) {
            return Err(
                "a match needs --engine twice or more, or --bots; with --sprt it needs exactly two engines".to_owned()
            );
        }
        if self.sprt.is_some() && self.shard.count > 1 {
            return Err(
                "a shard sees too few games to stop a match: give --sprt to `fourline report` instead".to_owned()
            );
        }
        let pairings = pairings(engines, self.is_gauntlet).count() as u64;
        if self.games_per_pairing().saturating_mul(pairings) > MAX_GAMES {
            return Err(format!("a match has at most {MAX_GAMES} games"));
        }
        Ok(())
    }

    /// Whether only the verdict of a test ends the match.
    pub fn is_open_ended(&self) -> bool {
        self.sprt.is_some() && self.games.is_none()
    }

    fn games_per_pairing(&self) -> u64 {
        self.games.unwrap_or(if self.is_open_ended() { MAX_GAMES_PER_PAIRING } else { 2 })
    }

    /// Fair ones for a test, unless its `first` stage was played without them.
    pub(super) fn default_openings(&self, first: Option<&Stage>) -> anyhow::Result<Openings> {
        if self.sprt.is_some() && first.is_none_or(|stage| stage.settings["openings"] == Openings::AUTO) {
            Openings::fair(self.rules.game, self.seed)
        } else {
            Ok(Openings::empty_board(self.rules.game))
        }
    }

    /// The settings as a record has them. Their checksum is the match's id, so any change here keeps records from resuming.
    pub(super) fn for_record(&self, engines: &[EngineSpec], names: &[String], openings: &Openings) -> Value {
        let mut settings = json!({
            "engines": engines,
            "names": names,
            "games": self.games_per_pairing(),
            "tournament": if self.is_gauntlet { "gauntlet" } else { "round-robin" },
            "openings": openings.description(),
            "seed": self.seed,
            "sprt": self.sprt,
        });
        self.rules.add_to(&mut settings);
        settings
    }
}
