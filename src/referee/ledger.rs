//! A match's files. Each game is written whole as it ends, first to the record and then to the PGN.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bitvec::vec::BitVec;
use serde_json::Value;

use super::pgn_mender::{complete_pgn, end_last_game};
use super::{Schedule, Standings};
use crate::formats::record::{GameRecord, Records, VERSION};
use crate::formats::{Journal, pgn};

pub(crate) struct Ledger {
    pub standings: Standings,
    /// A checksum of the settings.
    pub(super) id: String,
    /// By game number.
    pub(super) played: BitVec,
    settings: Value,
    record: Option<Journal>,
    pgn: Option<Journal>,
}

/// The paths to the parts in which two settings differ.
fn differences(old: &Value, new: &Value, path: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(parts), Value::Object(_)) => {
            parts.iter().flat_map(|(key, old)| differences(old, &new[key], &format!("{path} {key}"))).collect()
        }
        (Value::Array(olds), Value::Array(news)) if olds.len() == news.len() && olds.iter().all(Value::is_object) => {
            olds.iter()
                .zip(news)
                .zip(1..)
                .flat_map(|((old, new), number)| differences(old, new, &format!("{path} {number}")))
                .collect()
        }
        _ if old == new => Vec::new(),
        _ => vec![format!("{} was {old}, and is now {new}", path.trim())],
    }
}

impl Ledger {
    /// A ledger that writes nothing.
    pub fn new(settings: Value) -> Ledger {
        let id = format!("{:08x}", crc32fast::hash(settings.to_string().as_bytes()));
        Ledger { standings: Standings::default(), id, played: BitVec::new(), settings, record: None, pgn: None }
    }

    pub fn write_to(
        &mut self,
        record: Option<&Path>,
        pgn: Option<&Path>,
        resume: bool,
        schedule: &Schedule,
    ) -> Result<()> {
        if let Some(path) = record {
            let mut journal = Journal::open(path)?;
            if journal.length()? > 0 {
                ensure!(
                    resume,
                    "{} already has games: add --resume to go on with that match, or name another file",
                    path.display()
                );
                self.read_back(path, &mut journal, schedule)
                    .with_context(|| format!("cannot resume from {}", path.display()))?;
            }
            self.record = Some(journal);
        }
        if let Some(path) = pgn {
            let mut journal = Journal::open(path)?;
            if let Some(record) = record.filter(|_| self.standings.games > 0) {
                complete_pgn(&self.id, record, path, &mut journal)?;
            }
            end_last_game(&mut journal)?;
            self.pgn = Some(journal);
        }
        Ok(())
    }

    /// The file is changed only after all of it has proved to be this match's.
    fn read_back(&mut self, path: &Path, journal: &mut Journal, schedule: &Schedule) -> Result<()> {
        let mut records = Records::open(path)?;
        while let Some(record) = records.next()? {
            let file = &records.file;
            let Some(placement) = record.placement.as_ref().filter(|placement| placement.id == self.id) else {
                let changes = record.settings.map(|old| differences(&old, &self.settings, "").join("; "));
                bail!(
                    "the settings have changed: {}",
                    changes.unwrap_or_else(|| format!("{} is from another match", file.place()))
                );
            };
            let [number, count] = placement.shard;
            ensure!(
                [schedule.shard.number, schedule.shard.count] == placement.shard,
                "the settings have changed: it is shard {number}/{count}"
            );
            ensure!(
                (1..=schedule.games()).contains(&placement.game),
                "{}: there is no game {}",
                file.place(),
                placement.game
            );
            ensure!(self.count(&record), "{}: game {} is there twice", file.place(), placement.game);
        }
        let tail = journal.tail(b"\n")?;
        if !records.is_cut_short {
            return if tail.is_empty() { Ok(()) } else { journal.append("\n") };
        }
        let start = format!("{{\"version\":{VERSION},\"match\":\"{}\",", self.id);
        let is_own = !tail.is_empty() && tail.iter().zip(start.bytes()).all(|(found, wanted)| *found == wanted);
        ensure!(
            is_own,
            "its last line is not a game of this match, or was changed after it was cut short; delete that line"
        );
        journal.drop_end(tail.len())
    }

    /// Returns false if the game was already counted.
    fn count(&mut self, record: &GameRecord) -> bool {
        let game = record.placement.as_ref().map_or(0, |placement| placement.game as usize);
        self.played.resize(self.played.len().max(game + 1), false);
        self.standings.add(record);
        !self.played.replace(game, true)
    }

    pub(super) fn add(&mut self, mut record: GameRecord) -> Result<()> {
        if let Some(journal) = &mut self.record {
            record.settings = (self.standings.games == 0).then(|| self.settings.clone());
            journal.append(&(serde_json::to_string(&record)? + "\n"))?;
        }
        if let Some(journal) = &mut self.pgn {
            journal.append(&pgn::write_game(&record)?)?;
        }
        self.count(&record);
        Ok(())
    }
}
