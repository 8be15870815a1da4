//! The JSON forms of a game: a line of a match record, and a saved game. `docs/files.md` describes both.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::TextFile;
use super::json::{Broken, read_value};
use crate::rules::{BoardSize, Game, Rules};
use crate::rules::{Outcome, Player};

pub(crate) const VERSION: u32 = 1;

/// The moves of a game, and what they were played on.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Moves {
    #[serde(default = "standard_game")]
    variant: String,
    #[serde(default = "standard_board")]
    board: String,
    /// The length of a line, if it is not four.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    connect: Option<usize>,
    /// A FEN, if the game did not begin on an empty board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    /// Columns, or cells, from 1.
    moves: Vec<usize>,
}

fn standard_game() -> String {
    Rules::STANDARD.game_name().to_owned()
}

fn standard_board() -> String {
    Rules::STANDARD.board_name()
}

impl Moves {
    pub fn of(history: &Game) -> Moves {
        let (start, rules) = (history.start(), history.start().rules());
        Moves {
            variant: rules.game_name().to_owned(),
            board: rules.board_name(),
            connect: rules.board().unusual_connect(),
            start: (start.plies() > 0).then(|| start.fen()),
            moves: history.moves().iter().map(|choice| choice + 1).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn history(&self) -> Result<Game> {
        let rules = match Rules::named(&self.variant, Default::default()) {
            Some(Rules::STANDARD) => self.board.parse::<BoardSize>()?.with_connect(self.connect.unwrap_or(4))?.into(),
            rules => rules.with_context(|| format!("unknown variant {:?}", self.variant))?,
        };
        let mut history = Game::parse(rules, self.start.as_deref().unwrap_or_default())?;
        for (index, number) in self.moves.iter().enumerate() {
            history.play(number.wrapping_sub(1)).with_context(|| format!("move {}, '{number}'", index + 1))?;
        }
        Ok(history)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GameResult {
    P1Win,
    P2Win,
    Draw,
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> GameResult {
        match outcome {
            Outcome::Win(Player::First) => GameResult::P1Win,
            Outcome::Win(Player::Second) => GameResult::P2Win,
            Outcome::Draw => GameResult::Draw,
        }
    }
}

impl From<GameResult> for Outcome {
    fn from(result: GameResult) -> Outcome {
        match result {
            GameResult::P1Win => Outcome::Win(Player::First),
            GameResult::P2Win => Outcome::Win(Player::Second),
            GameResult::Draw => Outcome::Draw,
        }
    }
}

/// What an engine's move took, and what the engine said about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MoveInfo {
    /// As the referee measured it.
    pub ms: f64,
    /// As the engine wrote it: `cp 35` or `mate -3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

/// A game's place in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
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
pub(crate) struct GameRecord {
    #[serde(default = "current_version")]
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
    /// On the first line of a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Value>,
}

/// Left to itself, serde would take a damaged placement for none.
fn placement_if_any<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Placement>, D::Error> {
    let fields = Value::deserialize(deserializer)?;
    let is_ours = fields.get("match").and(fields.get("shard")).is_some();
    is_ours.then(|| serde_json::from_value(fields).map_err(serde::de::Error::custom)).transpose()
}

fn current_version() -> u32 {
    VERSION
}

/// A game from `fourline play`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    #[serde(default = "current_version")]
    pub version: u32,
    #[serde(flatten)]
    pub moves: Moves,
    pub side: Option<String>,
    pub level: Option<u8>,
    pub strategy: Option<String>,
}

/// Whether a line is, or is the beginning of, one that a match writes.
pub(crate) fn begins_record(line: &str) -> bool {
    line.bytes().zip(br#"{"version":"#).all(|(found, wanted)| found == *wanted)
}

pub(super) fn check_version(object: &Map<String, Value>) -> Result<()> {
    let version = object.get("version").and_then(Value::as_u64).unwrap_or(0);
    ensure!(version <= VERSION.into(), "the game has format version {version}, and this program reads up to {VERSION}");
    Ok(())
}

/// The games of a match's record.
pub(crate) struct Records {
    pub file: TextFile,
    /// Whether the file ended within a game, as it may when a match is killed. That game is left out, with a warning.
    pub is_cut_short: bool,
}

impl Records {
    pub fn open(path: &Path) -> Result<Records> {
        Ok(Records { file: TextFile::open(path)?, is_cut_short: false })
    }

    pub fn next(&mut self) -> Result<Option<GameRecord>> {
        let Some(line) = self.file.next_content()? else { return Ok(None) };
        let read = |object| check_version(&object).and_then(|()| Ok(GameRecord::deserialize(&object)?));
        match read_value(line, &mut self.file)? {
            Ok(object) => read(object).map(Some).with_context(|| format!("{}: this is not a game", self.file.place())),
            Err(Broken::CutShort) => {
                log::warn!("{}: the last game is cut short, and is left out", self.file.place());
                self.is_cut_short = true;
                Ok(None)
            }
            Err(broken) => bail!("{}: this is not a game: {broken}", self.file.place()),
        }
    }
}
