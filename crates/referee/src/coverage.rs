//! Whether the records of a match hold each of its games once.

use std::collections::{BTreeMap, BTreeSet};

use super::record::Placement;
use anyhow::{Result, ensure};

use super::schedule::MAX_GAMES;

/// Which games and shards of one match have been seen.
#[derive(Default)]
pub struct Coverage {
    games: u64,
    /// A bit for each game, in words by their numbers.
    seen: BTreeMap<u64, u64>,
    shards: BTreeSet<[u64; 2]>,
    doubled: u64,
    pub has_sprt: bool,
}

impl Coverage {
    /// Returns false for a game that was seen before.
    pub fn add(&mut self, placement: &Placement) -> Result<bool> {
        ensure!(placement.games.max(placement.game) <= MAX_GAMES, "a match has at most {MAX_GAMES} games");
        ensure!((1..=placement.games).contains(&placement.game), "there is no game {}", placement.game);
        self.games = self.games.max(placement.games);
        self.shards.insert(placement.shard);
        let word = self.seen.entry(placement.game / 64).or_default();
        let bit = 1 << (placement.game % 64);
        let is_new = std::mem::replace(word, *word | bit) & bit == 0;
        self.doubled += u64::from(!is_new);
        Ok(is_new)
    }

    /// What is wrong. An unfinished match is only worth a note, unless it was played in shards.
    pub fn faults(&self, id: &str) -> Vec<String> {
        let missing = self.games.saturating_sub(self.seen.values().map(|word| u64::from(word.count_ones())).sum());
        let count = self.shards.iter().map(|[_, count]| *count).max().unwrap_or(1);
        let mut faults = Vec::new();
        if self.doubled > 0 {
            faults.push(format!("match {id}: {} games are doubled, and were counted once", self.doubled));
        }
        if missing > 0 && count > 1 {
            let absent = (1..=count).filter(|&number| !self.shards.contains(&[number, count]));
            let absent: Vec<_> = absent.take(20).map(|number| format!("{number}/{count}")).collect();
            let cause = if absent.is_empty() {
                "a shard is unfinished".to_owned()
            } else {
                format!("there is no shard {}", absent.join(", "))
            };
            faults.push(format!("match {id}: {missing} of {} games are missing: {cause}", self.games));
        } else if missing > 0 && !self.has_sprt {
            log::warn!("match {id}: {missing} of {} games are missing", self.games);
        }
        faults
    }
}
