//! A tournament as one page that needs no other file: the standings, and every game to replay.

mod decision;
mod games;
mod markup;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use fourline_files::{Format, ReplacedFile};

use super::lineup::NotStarted;
use super::record::GameRecord;
use super::{Scoreboard, Standings};
use games::Games;

/// The mark by which a later run knows that it may replace the file.
const GENERATOR: &str = "Fourline tournament";
const FORMAT: Format = Format {
    name: "a tournament's page",
    is_start: |start| start.starts_with("<!DOCTYPE html>") && start.contains(&format!("content=\"{GENERATOR}\"")),
};

/// During a match the page is written this often, or less if that would take over one part in so many of the time.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const WORK_PER_WRITING: u32 = 20;

#[derive(Clone, Copy)]
pub(super) enum Status {
    /// With the games left, if they are known.
    Running(Option<u64>),
    Stopped,
    Finished,
}

/// The page of a match that has ended, or that has stopped before its end, for a caller that wants no file.
pub fn page_text(records: impl Iterator<Item = Result<GameRecord>>, is_finished: bool) -> Result<String> {
    let (mut standings, mut games) = (Standings::default(), Games::new()?);
    for record in records {
        let record = record?;
        standings.add(&record);
        games.add(&record);
    }
    let not_started = &NotStarted::new();
    let scoreboard = Scoreboard { standings: &standings, test: None, not_started, latest: None, is_open_ended: false };
    Ok(markup::page(&scoreboard, &games, if is_finished { Status::Finished } else { Status::Stopped }).into_string())
}

pub struct Page {
    file: ReplacedFile,
    games: Games,
    due: Instant,
}

impl Page {
    pub fn open(path: &Path) -> Result<Page> {
        Ok(Page { file: ReplacedFile::open(path, FORMAT)?, games: Games::new()?, due: Instant::now() })
    }

    pub(super) fn add(&mut self, record: &GameRecord) {
        self.games.add(record);
    }

    pub(super) fn write(&mut self, scoreboard: &Scoreboard, status: Status) -> Result<()> {
        let began = Instant::now();
        let written = self.file.replace(markup::page(scoreboard, &self.games, status).into_string().as_bytes());
        self.due = Instant::now() + SHORTEST_INTERVAL.max(began.elapsed() * WORK_PER_WRITING);
        Ok(written?)
    }

    /// A failure must not end the match, and the next time may go better.
    pub(super) fn write_if_due(&mut self, scoreboard: &Scoreboard, status: Status) {
        if Instant::now() >= self.due {
            self.write(scoreboard, status).unwrap_or_else(|error| log::warn!("{error:#}"));
        }
    }
}
