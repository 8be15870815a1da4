//! A game in JSON: a saved game, and what a line of a match record shares with it. `docs/formats.md` describes both.

use anyhow::{Context, Result, bail, ensure};
use fourline_core::text::Conventions;
use fourline_core::{BoardSize, Game, Outcome, Player, Rules};
use fourline_files::Format;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::entry::{Details, Entry};

/// The latest version. Only a game under the swap rule needs it, and any other is written as version 1.
pub const VERSION: u32 = 2;

/// The moves of a game, and what they were played on.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Moves {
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
    /// Whether the swap rule applied.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swap: bool,
    moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "a move must be a number from 1, or \"swap\"")]
enum Move {
    Swap,
    /// A column, or a cell, from 1.
    #[serde(untagged)]
    Disc(usize),
}

fn standard_game() -> String {
    Rules::STANDARD.game_name().to_owned()
}

fn standard_board() -> String {
    Rules::STANDARD.board_name()
}

impl Moves {
    pub fn of(history: &Game, has_swap_rule: bool) -> Moves {
        let mut moves: Vec<Move> = history.moves().iter().map(|choice| Move::Disc(choice + 1)).collect();
        if history.is_swapped() {
            moves.insert(1, Move::Swap);
        }
        let start = history.start();
        let rules = history.start().rules();
        Moves {
            variant: rules.game_name().to_owned(),
            board: rules.board_name(),
            connect: rules.board().unusual_connect(),
            start: (start.plies() > 0).then(|| start.fen_for(start.rules())),
            swap: has_swap_rule || history.is_swapped(),
            moves,
        }
    }

    /// The earliest version of the format that can hold the game.
    pub fn version(&self) -> u32 {
        if self.swap { VERSION } else { 1 }
    }

    /// How many discs were played.
    pub fn count(&self) -> usize {
        self.moves.iter().filter(|&&played| played != Move::Swap).count()
    }

    /// How many discs are not to be judged, if so many came from an opening. Under the swap rule, the first is meant to be even.
    pub fn unjudged(&self, opening_plies: usize) -> usize {
        opening_plies.max(usize::from(self.swap && self.start.is_none()))
    }

    pub fn history(&self) -> Result<Game> {
        let rules = match Rules::named(&self.variant, Default::default()) {
            Some(Rules::STANDARD) => self.board.parse::<BoardSize>()?.with_connect(self.connect.unwrap_or(4))?.into(),
            rules => rules.with_context(|| format!("unknown variant {:?}", self.variant))?,
        };
        let mut history = Game::parse(rules, self.start.as_deref().unwrap_or_default())?;
        for (index, &played) in self.moves.iter().enumerate() {
            match played {
                Move::Swap => history.swap().with_context(|| format!("move {}", index + 1))?,
                Move::Disc(number) => {
                    history.play(number.wrapping_sub(1)).with_context(|| format!("move {}, '{number}'", index + 1))?
                }
            }
        }
        Ok(history)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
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
pub struct MoveInfo {
    /// As the referee measured it.
    pub ms: f64,
    /// Such as `cp 35`, or `mate -4`, which counts plies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

impl MoveInfo {
    /// For a move that took so long.
    pub fn after(time: std::time::Duration) -> MoveInfo {
        MoveInfo { ms: time.as_micros() as f64 / 1e3, ..MoveInfo::default() }
    }
}

pub fn first_version() -> u32 {
    1
}

/// A game from `fourline play`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    #[serde(default = "first_version")]
    pub version: u32,
    #[serde(flatten)]
    pub moves: Moves,
    pub side: Option<String>,
    pub level: Option<u8>,
    pub strategy: Option<String>,
}

/// Whether a line is, or is the beginning of, one that a match writes.
pub fn begins_record(line: &str) -> bool {
    Format::has_header(line, r#"{"version":"#)
}

/// Whether an object with a list of moves is in one of our formats. `value` gives a field as it is written.
pub(super) fn is_ours<'a>(value: impl Fn(&str) -> Option<&'a str>) -> bool {
    let Some(version) = value("version") else { return false };
    version.parse::<u64>().is_ok_and(|version| version > 1)
        || ["variant", "p1", "side"].iter().any(|name| value(name).is_some())
}

/// Reads either form. Left to itself, serde would not name the field that is wrong.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    const NUMBERS: [&str; 9] =
        ["version", "game", "games", "pair", "shard", "connect", "moves", "opening_plies", "level"];
    let object: Map<String, Value> = serde_json::from_str(text).context("it is not an object in JSON")?;
    let is_quoted = |value: &Value| value.as_str().is_some_and(|text| text.parse::<f64>().is_ok());
    let has_quotes =
        |value: &Value| is_quoted(value) || value.as_array().is_some_and(|items| items.iter().any(is_quoted));
    let is_ours = ["version", "match"].iter().any(|name| object.contains_key(*name));
    if let Some(name) =
        NUMBERS.iter().find(|&&name| (is_ours || name == "moves") && object.get(name).is_some_and(has_quotes))
    {
        bail!("its field {name} has a number in quotes; take the quotes away");
    }
    let version = object.get("version").and_then(Value::as_u64).unwrap_or(0);
    ensure!(
        version <= u64::from(VERSION),
        "the game has format version {version}, and this program reads up to {VERSION}"
    );
    Ok(T::deserialize(&object)?)
}

/// A line of a match record or a saved game, for a command that wants only the game.
pub(super) fn read_entry(text: &str, conventions: &Conventions) -> Entry {
    #[derive(Deserialize)]
    struct EitherForm {
        p1: Option<String>,
        p2: Option<String>,
        result: Option<GameResult>,
        #[serde(default)]
        reason: String,
        #[serde(default)]
        opening_plies: usize,
        #[serde(default)]
        move_info: Vec<Option<MoveInfo>>,
        #[serde(flatten)]
        saved: SavedGame,
    }
    let read = || {
        let EitherForm { p1, p2, result, reason, opening_plies, mut move_info, saved } = parse(text)?;
        let game = saved.moves.history()?;
        let opening_plies = saved.moves.unjudged(opening_plies);
        if game.is_swapped() && move_info.len() > 1 {
            move_info.remove(1);
        }
        let players = p1.zip(p2).map(Into::into);
        let ending = result.map(|result| (result.into(), reason));
        anyhow::Ok(Entry::of_game(
            game,
            Details { players, ending, opening_plies, move_info, saved: Some(saved), ..Details::default() },
            conventions,
        ))
    };
    read().unwrap_or_else(|error| Entry::failed(format!("{error:#}")))
}
