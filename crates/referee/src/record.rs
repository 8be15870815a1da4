//! A match's record: a game on each line. `docs/formats.md` describes it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fourline_files::Format;
use fourline_formats::record::{GameResult, MoveInfo, Moves, begins_record, first_version, parse};
use fourline_formats::{Bracketed, Input, Text, across_swap, check_result};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// A record that a kill has torn may lack any name.
pub(super) const FORMAT: Format = Format {
    name: "a match record",
    is_start: |start| start.contains("\"p1\"") || !start.contains('\n') && begins_record(start),
};

/// A game's place in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// A checksum of the match's settings.
    #[serde(rename = "match")]
    pub id: String,
    /// From 1, up to `games`.
    pub game: u64,
    pub games: u64,
    /// Shared by the two games that have one opening with the colours swapped.
    pub pair: u64,
    /// This shard from 1, and the number of shards.
    pub shard: [u64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    #[serde(default = "first_version")]
    pub version: u32,
    /// Other programs' records may have none.
    #[serde(flatten, deserialize_with = "placement_if_any")]
    pub placement: Option<Placement>,
    pub p1: String,
    pub p2: String,
    #[serde(flatten)]
    pub moves: Moves,
    /// How many of the moves came from the opening file.
    #[serde(default)]
    pub opening_plies: usize,
    /// As long as the moves, with `None` for those of the opening. Older records have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub move_info: Vec<Option<MoveInfo>>,
    pub result: GameResult,
    #[serde(default)]
    pub reason: String,
    /// What a forfeiting engine did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Such as `2026-01-31`, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// On the first line of a file, and on the first after the match has changed. So are the next two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Value>,
    /// Of the engines' files, by their names in the settings.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub checksums: BTreeMap<String, String>,
    /// The entrants that could not start, with their errors.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub not_started: BTreeMap<String, String>,
}

/// Left to itself, serde would take a damaged placement for none.
fn placement_if_any<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Placement>, D::Error> {
    let fields = Value::deserialize(deserializer)?;
    let is_ours = fields.get("match").and(fields.get("shard")).is_some();
    is_ours.then(|| serde_json::from_value(fields).map_err(serde::de::Error::custom)).transpose()
}

/// The games of a match's record.
pub struct Records {
    text: Text<'static>,
    /// The line of the game that was read last.
    line: usize,
    /// Whether the file ended within a game, as it may when a match is killed. That game is left out, with a warning.
    pub is_cut_short: bool,
}

impl Records {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Records> {
        Ok(Records { text: Input::open(path)?.into_text(), line: 0, is_cut_short: false })
    }

    pub fn place(&self) -> String {
        format!("{}, line {}", self.text.name, self.line)
    }

    pub fn next_record(&mut self) -> Result<Option<GameRecord>> {
        while self.text.peek(0)?.is_some_and(|line| line.holds_nothing()) {
            self.text.take()?;
        }
        let Some(line) = self.text.peek(0)? else { return Ok(None) };
        self.line = line.number;
        let is_object = line.content().trim_start().starts_with('{');
        let no_game = format!("{}: this is not a game", self.place());
        ensure!(is_object, "{no_game}: it is not an object in JSON");
        match self.text.take_bracketed()? {
            Bracketed::Whole(text) => {
                let record: GameRecord = parse(&text).context(no_game)?;
                record.check().with_context(|| self.place()).map(|()| Some(record))
            }
            Bracketed::Broken => bail!("{no_game}: it is cut short"),
            Bracketed::TooLong => bail!("{no_game}: it is longer than 1024 KiB"),
            Bracketed::CutShort(_) => {
                log::warn!("{}: the last game is cut short, and is left out", self.place());
                self.is_cut_short = true;
                Ok(None)
            }
        }
    }
}

impl GameRecord {
    /// Fails if the moves contradict the result. Another program's record may have moves that are not in our form.
    fn check(&self) -> Result<()> {
        match self.moves.history() {
            Ok(game) => check_result(&game, Some(across_swap(&game, self.result.into()))).map_err(anyhow::Error::msg),
            Err(error) if self.placement.is_some() => Err(error),
            Err(_) => Ok(()),
        }
    }
}

#[test]
fn a_damaged_game_number_is_an_error() {
    let line = include_str!("../../../tests/samples/match-v1.jsonl").lines().next().unwrap();
    assert!(parse::<GameRecord>(line).unwrap().placement.is_some());
    assert!(parse::<GameRecord>(&line.replacen("\"game\":1", "\"game\":null", 1)).is_err());
}
