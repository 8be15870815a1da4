//! A match's files. Each game is written whole as it ends, first to the record and then to the PGN.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use bitvec::vec::BitVec;
use fourline_core::Game;
use fourline_formats::record::Moves;
use serde_json::Value;

use super::lineup::NotStarted;
use super::pgn_file::{complete_pgn, end_last_game, write_game};
use super::record::{GameRecord, Records};
use super::schedule::{Extent, MAX_GAMES, Schedule};
use super::{MatchFiles, MatchRules, Shard, Standings};

/// A match as it began, or as it was after it took more engines or more games. The first game that is written after
/// such a change carries it.
#[derive(Clone)]
pub(super) struct Stage {
    pub settings: Value,
    /// Of the engines' files, by their numbered names. They are no part of the settings, so that the shards of a match
    /// may have different builds.
    pub checksums: BTreeMap<String, String>,
    pub not_started: NotStarted,
}

impl Stage {
    pub fn engines(&self) -> usize {
        self.settings["engines"].as_array().map_or(0, Vec::len)
    }

    pub fn extent(&self) -> Extent {
        Extent { engines: self.engines(), games_per_pairing: self.settings["games"].as_u64().unwrap_or(0) }
    }

    /// Its settings, without the engines and the games that it has over an `earlier` stage.
    fn settings_within(&self, earlier: Extent) -> Value {
        let mut settings = self.settings.clone();
        for list in ["engines", "names"] {
            settings[list].as_array_mut().into_iter().for_each(|items| items.truncate(earlier.engines));
        }
        settings["games"] = self.extent().games_per_pairing.min(earlier.games_per_pairing).into();
        settings
    }
}

/// The numbers of the games that are in the record.
#[derive(Clone, Default)]
pub(super) struct Played(BitVec);

impl Played {
    pub fn has(&self, game: u64) -> bool {
        self.0.get(game as usize).is_some_and(|bit| *bit)
    }

    /// Returns false if it was there already.
    fn add(&mut self, game: u64) -> bool {
        self.0.resize(self.0.len().max(game as usize + 1), false);
        !self.0.replace(game as usize, true)
    }

    fn last(&self) -> u64 {
        self.0.len().saturating_sub(1) as u64
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    pub standings: Standings,
    /// A checksum of the first stage's settings.
    pub id: String,
    pub played: Played,
    pub stages: Vec<Stage>,
    /// What the next game carries.
    unwritten_stage: Option<Stage>,
    is_cut_short: bool,
    files: MatchFiles,
}

/// Says which parts of two settings were added, removed or changed. `path` leads to these parts.
fn differences(old: &Value, new: &Value, path: &str) -> Vec<String> {
    let name = path.trim();
    match (old, new) {
        _ if old == new => Vec::new(),
        (Value::Object(olds), Value::Object(news)) => {
            let keys: BTreeSet<&String> = olds.keys().chain(news.keys()).collect();
            keys.into_iter().flat_map(|key| differences(&old[key], &new[key], &format!("{path} {key}"))).collect()
        }
        (Value::Array(olds), Value::Array(news)) if olds.iter().chain(news).all(Value::is_object) => {
            let of_item = |index: usize| differences(&old[index], &new[index], &format!("{path} {}", index + 1));
            (0..olds.len().max(news.len())).flat_map(of_item).collect()
        }
        (Value::Null, _) => vec![format!("{name} was not set, and is now {new}")],
        (_, Value::Null) => vec![format!("{name} was {old}, and is now not set")],
        _ => vec![format!("{name} was {old}, and is now {new}")],
    }
}

pub(super) fn ensure_same_settings(old: &Value, new: &Value) -> Result<()> {
    let changes = differences(old, new, "");
    ensure!(changes.is_empty(), "the settings have changed: {}", changes.join("; "));
    Ok(())
}

impl Ledger {
    /// Reads the games that the record has, and changes no file.
    pub fn open(files: MatchFiles, shard: Shard) -> Result<Ledger> {
        let mut ledger = Ledger { files, ..Ledger::default() };
        let read = ledger.read_back(shard);
        ledger.resuming(read).map(|()| ledger)
    }

    /// Says in an error which record is at issue.
    pub fn resuming<T>(&self, result: Result<T>) -> Result<T> {
        let Some(record) = &self.files.record else { return result };
        result.with_context(|| format!("cannot resume from {}", record.path().display()))
    }

    fn records(&self) -> Result<Option<Records>> {
        match self.files.record.as_ref().filter(|_| !self.files.replaces_record) {
            Some(record) if record.length()? > 0 => Records::open(record.path()).map(Some),
            _ => Ok(None),
        }
    }

    fn read_back(&mut self, shard: Shard) -> Result<()> {
        let Some(mut records) = self.records()? else { return Ok(()) };
        while let Some(mut record) = records.next_record()? {
            let place = records.place();
            let is_ours = |id: &String| self.standings.games == 0 || *id == self.id;
            let Some(placement) = record.placement.as_ref().filter(|placement| is_ours(&placement.id)) else {
                bail!("the settings have changed: {place} is from another match");
            };
            let [number, count] = placement.shard;
            ensure!(Shard { number, count } == shard, "the settings have changed: it is shard {number}/{count}");
            let game = placement.game;
            ensure!((1..=placement.games.min(MAX_GAMES)).contains(&game), "{place}: there is no game {game}");
            ensure!(self.played.add(game), "{place}: game {game} is there twice");
            self.id.clone_from(&placement.id);
            self.standings.add(&record);
            if let Some(settings) = record.settings.take() {
                self.push_stage(Stage { settings, checksums: record.checksums, not_started: record.not_started })?;
            }
        }
        self.is_cut_short = records.is_cut_short;
        Ok(())
    }

    /// A stage may only add to the one before it.
    fn push_stage(&mut self, stage: Stage) -> Result<()> {
        ensure!(stage.engines() >= 2 && stage.settings.is_object(), "its settings are damaged");
        if let Some(last) = self.stages.last() {
            ensure_same_settings(&last.settings, &stage.settings_within(last.extent()))?;
        }
        self.stages.pop_if(|last| last.extent() == stage.extent());
        self.stages.push(stage);
        Ok(())
    }

    /// Makes `stage` the present one, unless the record is of another match.
    pub fn go_on_with(&mut self, stage: Stage) -> Result<()> {
        let is_same = |last: &Stage| {
            (last.extent(), &last.checksums, &last.not_started)
                == (stage.extent(), &stage.checksums, &stage.not_started)
        };
        let is_known = self.stages.last().is_some_and(is_same);
        self.unwritten_stage = (!is_known).then(|| stage.clone());
        self.push_stage(stage)?;
        let id = format!("{:08x}", crc32fast::hash(self.stages[0].settings.to_string().as_bytes()));
        ensure!(
            self.standings.games == 0 || id == self.id,
            "the settings have changed: its games are from another match"
        );
        self.id = id;
        Ok(())
    }

    /// Readies the files for new games. They are changed only now, when all of the record has proved to be this match's.
    pub fn mend_files(&mut self, schedule: &Schedule, rules: MatchRules) -> Result<()> {
        let mended = self.mend_record(schedule, rules);
        self.resuming(mended)?;
        if let Some(pgn) = &mut self.files.pgn {
            if let Some(record) = self.files.record.as_ref().filter(|_| self.standings.games > 0) {
                complete_pgn(&self.id, record.path(), pgn)?;
            }
            end_last_game(pgn)?;
        }
        Ok(())
    }

    fn mend_record(&mut self, schedule: &Schedule, rules: MatchRules) -> Result<()> {
        let Some(record) = &mut self.files.record else { return Ok(()) };
        if self.files.replaces_record {
            return Ok(record.drop_end(record.length()?)?);
        }
        ensure!(self.played.last() <= schedule.games(), "there is no game {}", self.played.last());
        let tail = if record.length()? > 0 { record.tail(b"\n")? } else { Vec::new() };
        if !self.is_cut_short {
            return if tail.is_empty() { Ok(()) } else { Ok(record.append("\n")?) };
        }
        let version = Moves::of(&Game::new(rules.game), rules.has_swap).version();
        let start = format!("{{\"version\":{version},\"match\":\"{}\",", self.id);
        let is_own = !tail.is_empty() && tail.iter().zip(start.bytes()).all(|(found, wanted)| *found == wanted);
        ensure!(
            is_own,
            "its last line is not a game of this match, or was changed after it was cut short; delete that line"
        );
        Ok(record.drop_end(tail.len() as u64)?)
    }

    /// Reads the record's games once more.
    pub fn for_each_game(&self, mut visit: impl FnMut(&GameRecord)) -> Result<()> {
        let Some(mut records) = self.records()? else { return Ok(()) };
        while let Some(record) = records.next_record()? {
            visit(&record);
        }
        Ok(())
    }

    /// Returns the game as it was written.
    pub fn add(&mut self, mut record: GameRecord) -> Result<GameRecord> {
        if let Some(Stage { settings, checksums, not_started }) = self.unwritten_stage.take() {
            record = GameRecord { settings: Some(settings), checksums, not_started, ..record };
        }
        if let Some(journal) = &mut self.files.record {
            journal.append(&(serde_json::to_string(&record)? + "\n"))?;
        }
        if let Some(journal) = &mut self.files.pgn {
            journal.append(&write_game(&record)?)?;
        }
        self.played.add(record.placement.as_ref().map_or(0, |placement| placement.game));
        self.standings.add(&record);
        Ok(record)
    }
}
