//! A match's files. Each game is written whole as it ends, first to the record and then to the PGN.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use bitvec::vec::BitVec;
use fourline_files::GrowingFile;
use fourline_formats::record::VERSION;
use serde_json::Value;

use super::pgn_file::{complete_pgn, end_last_game, write_game};
use super::record::{GameRecord, Records};
use super::schedule::Schedule;
use super::{MatchFiles, Standings};

pub struct Ledger {
    pub standings: Standings,
    /// A checksum of the settings.
    pub(super) id: String,
    /// By game number.
    pub(super) played: BitVec,
    settings: Value,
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

impl Ledger {
    /// A ledger that writes nothing.
    pub fn new(settings: Value) -> Ledger {
        let id = format!("{:08x}", crc32fast::hash(settings.to_string().as_bytes()));
        Ledger { standings: Standings::default(), id, played: BitVec::new(), settings, files: MatchFiles::default() }
    }

    /// Goes on from the games that the record has, and writes each new game to `files`.
    pub fn write_to(&mut self, mut files: MatchFiles, schedule: &Schedule) -> Result<()> {
        if let Some(record) = files.record.as_mut().filter(|_| files.replaces_record) {
            record.drop_end(record.length()?)?;
        }
        if let Some(record) = &mut files.record
            && record.length()? > 0
        {
            self.read_back(record, schedule)
                .with_context(|| format!("cannot resume from {}", record.path().display()))?;
        }
        if let Some(pgn) = &mut files.pgn {
            if let Some(record) = files.record.as_ref().filter(|_| self.standings.games > 0) {
                complete_pgn(&self.id, record.path(), pgn)?;
            }
            end_last_game(pgn)?;
        }
        self.files = files;
        Ok(())
    }

    /// The file is changed only after all of it has proved to be this match's.
    fn read_back(&mut self, journal: &mut GrowingFile, schedule: &Schedule) -> Result<()> {
        let mut records = Records::open(journal.path())?;
        while let Some(record) = records.next_record()? {
            let changes = self.changes_since(&record, schedule);
            ensure!(changes.is_empty(), "the settings have changed: {}", changes.join("; "));
            let Some(placement) = record.placement.as_ref().filter(|placement| placement.id == self.id) else {
                bail!("the settings have changed: {} is from another match", records.place());
            };
            ensure!(
                (1..=schedule.games()).contains(&placement.game),
                "{}: there is no game {}",
                records.place(),
                placement.game
            );
            ensure!(self.count(&record), "{}: game {} is there twice", records.place(), placement.game);
        }
        let tail = journal.tail(b"\n")?;
        if !records.is_cut_short {
            return if tail.is_empty() { Ok(()) } else { Ok(journal.append("\n")?) };
        }
        let start = format!("{{\"version\":{VERSION},\"match\":\"{}\",", self.id);
        let is_own = !tail.is_empty() && tail.iter().zip(start.bytes()).all(|(found, wanted)| *found == wanted);
        ensure!(
            is_own,
            "its last line is not a game of this match, or was changed after it was cut short; delete that line"
        );
        Ok(journal.drop_end(tail.len() as u64)?)
    }

    /// How this match differs from the one that a game is from, as far as its record says.
    fn changes_since(&self, record: &GameRecord, schedule: &Schedule) -> Vec<String> {
        let placement = record.placement.as_ref();
        let is_other_match = placement.is_none_or(|placement| placement.id != self.id);
        let mut changes = match &record.settings {
            Some(old) if is_other_match => differences(old, &self.settings, ""),
            _ => Vec::new(),
        };
        let shard = [schedule.shard.number, schedule.shard.count];
        if let Some([number, count]) = placement.map(|placement| placement.shard).filter(|old| *old != shard) {
            changes.push(format!("it is shard {number}/{count}"));
        }
        changes
    }

    /// Returns false if the game was already counted.
    fn count(&mut self, record: &GameRecord) -> bool {
        let game = record.placement.as_ref().map_or(0, |placement| placement.game as usize);
        self.played.resize(self.played.len().max(game + 1), false);
        self.standings.add(record);
        !self.played.replace(game, true)
    }

    pub(super) fn add(&mut self, mut record: GameRecord) -> Result<()> {
        if let Some(journal) = &mut self.files.record {
            record.settings = (self.standings.games == 0).then(|| self.settings.clone());
            journal.append(&(serde_json::to_string(&record)? + "\n"))?;
        }
        if let Some(journal) = &mut self.files.pgn {
            journal.append(&write_game(&record)?)?;
        }
        self.count(&record);
        Ok(())
    }
}
