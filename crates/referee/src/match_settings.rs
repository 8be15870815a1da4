//! What a match is asked to be.

use fourline_core::{Game, Rules};
use serde_json::{Value, json};

use super::schedule::{MAX_GAMES, Schedule, pairings};
use super::{EngineSpec, Shard, Sprt};

/// The most games between two engines.
pub const MAX_GAMES_PER_PAIRING: u64 = 100_000_000;

pub struct MatchSettings {
    pub engines: Vec<EngineSpec>,
    pub rules: Rules,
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
            return Err("a match needs --engine twice or more, and exactly twice with --sprt".to_owned());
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

    pub(super) fn schedule(&self, openings: Vec<Game>) -> Schedule {
        Schedule::new(self.engines.len(), self.is_gauntlet, self.games_per_pairing(), openings, self.seed, self.shard)
    }

    /// The settings as a record has them. Their checksum is the match's id, so any change here keeps records from resuming.
    pub(super) fn for_record(&self, names: &[String], openings: &[Game]) -> Value {
        let opening_text = openings.iter().map(Game::packed).collect::<Vec<_>>().join("\n");
        let mut settings = json!({
            "engines": self.engines,
            "names": names,
            "variant": self.rules.game_name(),
            "board": self.rules.board_name(),
            "games": self.games_per_pairing(),
            "tournament": if self.is_gauntlet { "gauntlet" } else { "round-robin" },
            "openings": format!("{}, with checksum {:08x}", openings.len(), crc32fast::hash(opening_text.as_bytes())),
            "seed": self.seed,
            "sprt": self.sprt,
        });
        if let Some(length) = self.rules.board().unusual_connect() {
            settings["connect"] = length.into();
        }
        settings
    }
}
