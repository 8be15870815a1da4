//! JSON objects: our own games and results, a board with its scores, and Kaggle's episodes.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::TextFile;
use super::cells::{Symbol, read_list};
use super::entry::{CellOrder, Claims, Details, Entry, ReadOptions, Scores, read_move_scores, read_score};
use super::header::{self, MOVE_SCORES_NAMES, POSITION_NAMES, SCORE_NAMES};
use super::open::MAX_ENTRY_BYTES;
use super::position_text::read_position;
use super::record::{GameResult, MoveInfo, SavedGame, check_version};
use crate::rules::{BoardSize, Game, Numbering, Outcome, Player, Rules, State};

pub(super) type Object = Map<String, Value>;

/// Why there is no object.
#[derive(Debug, thiserror::Error)]
pub(super) enum Broken {
    #[error("the last object is cut short")]
    CutShort,
    #[error("{0}")]
    Invalid(String),
}

/// Counts brackets outside strings, so that an object over many lines is parsed once.
#[derive(Default)]
struct Depth {
    open: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Depth {
    fn read(&mut self, line: &str) {
        for byte in line.bytes() {
            match byte {
                _ if std::mem::take(&mut self.is_escaped) => {}
                b'\\' => self.is_escaped = self.is_in_string,
                b'"' => self.is_in_string ^= true,
                b'{' | b'[' if !self.is_in_string => self.open += 1,
                b'}' | b']' if !self.is_in_string => self.open = self.open.saturating_sub(1),
                _ => {}
            }
        }
    }
}

/// Reads the object, or the array of objects, that begins with the line `text`.
pub(super) fn read_objects(text: String, file: &mut TextFile) -> Result<Result<Vec<Object>, Broken>> {
    if text.starts_with('[') { read_value(text, file) } else { Ok(read_value(text, file)?.map(|object| vec![object])) }
}

pub(super) fn read_value<T: DeserializeOwned>(mut text: String, file: &mut TextFile) -> Result<Result<T, Broken>> {
    let is_array = text.starts_with('[');
    let mut depth = Depth::default();
    depth.read(&text);
    while depth.open > 0 {
        let Some(line) = file.next_content()? else { return Ok(Err(Broken::CutShort)) };
        // A line that was cut short must not take the next object with it.
        if depth.is_in_string
            || (line.starts_with('{') && !text.ends_with(['[', ',', ':']))
            || (line.starts_with("{\"version\"") && !is_array)
        {
            file.put_back(Ok(line));
            break;
        }
        depth.read(&line);
        text += &line;
        ensure!(
            text.len() <= MAX_ENTRY_BYTES,
            "{}: an object or array is longer than {} KiB; give one object a line",
            file.place(),
            MAX_ENTRY_BYTES >> 10
        );
    }
    Ok(serde_json::from_str(&text).map_err(|error| Broken::Invalid(format!("it is not an object in JSON: {error}"))))
}

/// A value as it would stand in a table.
pub(crate) fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(super) fn read_entry(object: Object, options: ReadOptions) -> Entry {
    let names: Vec<&String> = object.keys().collect();
    let named =
        |wanted: &[&str]| header::find(&names, wanted).map(|index| (names[index].as_str(), &object[names[index]]));
    let is_saved =
        object.get("moves").and_then(Value::as_array).is_some_and(|moves| moves.iter().all(Value::is_number));
    let board =
        object.get("observation").and_then(|observation| observation.get("board")).map(|board| ("observation", board));
    let (source, read) = match named(&POSITION_NAMES).or(board) {
        _ if object.contains_key("steps") => ("steps", read_episode(&object, options)),
        Some((name, cells @ Value::Array(_))) if name != "moves" && (name == "board" || name == "observation") => {
            (name, read_board(cells, &object, options))
        }
        Some(("moves" | "board", _)) if is_saved => ("moves", read_saved(&object, options)),
        Some((name, value)) => (name, Ok(read_position(&plain_text(value), options))),
        None => ("", Err(anyhow!("the object has no field named position, fen, board or moves"))),
    };
    let mut entry = read.unwrap_or_else(|error| Entry::failed(format!("{error:#}"))).claiming(options, |state| {
        let score = named(&SCORE_NAMES).map(|(_, score)| read_score(&plain_text(score))).transpose()?;
        let moves = named(&MOVE_SCORES_NAMES)
            .and_then(|(_, scores)| scores.as_array())
            .filter(|_| options.scores == Scores::OfMoves || score.is_none());
        let moves = moves.map(|scores| {
            read_move_scores(scores.iter().map(plain_text).collect::<Vec<_>>().iter().map(String::as_str), state)
        });
        Ok(Claims { score, result: None, moves: moves.transpose()? })
    });
    if options.keeps_fields {
        entry.fields = object
            .iter()
            .filter(|(name, _)| *name != source)
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
    }
    entry
}

/// The rules that Kaggle's `configuration` names, or those in use.
fn configured(object: &Object, rules: Rules) -> Result<Rules> {
    let number =
        |name: &str| object.get("configuration").map_or(object.get(name), |settings| settings.get(name))?.as_u64();
    let ([width, height, length], size) =
        (["columns", "rows", "inarow"].map(|name| number(name).map(|number| number as usize)), rules.board());
    if width.or(height).or(length).is_none() {
        return Ok(rules);
    }
    Ok(BoardSize::new(width.unwrap_or(size.width()), height.unwrap_or(size.height()))?
        .with_connect(length.unwrap_or(size.connect()))?
        .into())
}

fn read_cells(cells: &Value, options: ReadOptions) -> Result<State> {
    let symbols = Symbol::read_all(&cells.to_string()).context("a board's cells must be 0, 1 or 2")?;
    let Some((top, rows)) = cells.as_array().and_then(|rows| Some((rows.first()?.as_array()?, rows))) else {
        return read_list(&symbols, None, options).map_err(anyhow::Error::msg);
    };
    let shape = options.rules.shape();
    ensure!(
        (top.len(), rows.len()) == shape,
        "the board is {}x{}, and not that of {}; --board sets another size",
        top.len(),
        rows.len(),
        options.rules
    );
    read_list(&symbols, Some(CellOrder::Rows), options).map_err(anyhow::Error::msg)
}

fn read_board(cells: &Value, object: &Object, options: ReadOptions) -> Result<Entry> {
    let state = read_cells(cells, ReadOptions { rules: configured(object, options.rules)?, ..options })?;
    let mover = if state.side_to_move() == options.one.unwrap_or(Player::First) { 1 } else { 2 };
    let mark = object.get("mark").and_then(Value::as_u64).filter(|_| state.outcome().is_none());
    ensure!(
        mark.is_none_or(|mark| mark == mover),
        "by the discs it is the turn of {mover}, and mark says otherwise; if 2 is the first player, use --first 2"
    );
    Ok(Entry::of_board(Ok(state), options))
}

#[derive(Deserialize)]
struct AnyGame {
    p1: Option<String>,
    p2: Option<String>,
    result: Option<Value>,
    #[serde(default)]
    reason: String,
    #[serde(default)]
    opening_plies: usize,
    #[serde(default)]
    move_info: Vec<Option<MoveInfo>>,
    #[serde(flatten)]
    saved: SavedGame,
}

fn read_saved(object: &Object, options: ReadOptions) -> Result<Entry> {
    check_version(object)?;
    let AnyGame { p1, p2, result, reason, opening_plies, move_info, saved } =
        AnyGame::deserialize(object).context("this is not a game")?;
    // An object that is not ours has only its moves, which are read as any list is.
    let is_ours = ["version", "variant", "board", "start", "connect"].iter().any(|name| object.contains_key(*name));
    let entry = match is_ours || (options.rules, options.numbering) == (Rules::STANDARD, Numbering::FromOne) {
        true => Entry::of_game(Ok(saved.moves.history()?), options),
        false => read_position(&object["moves"].to_string(), options),
    };
    let ending = result.and_then(|result| GameResult::deserialize(result).ok()).map(|result| (result.into(), reason));
    Ok(Entry {
        details: Details { players: p1.zip(p2).map(Into::into), ending, opening_plies, move_info, saved: Some(saved) },
        ..entry
    })
}

/// The moves come from the boards, since an agent's action may have been refused.
fn read_episode(episode: &Object, options: ReadOptions) -> Result<Entry> {
    let rules = configured(episode, Rules::STANDARD)?;
    let (mut game, plain) = (Game::new(rules), ReadOptions::plain(rules));
    for (number, step) in episode["steps"].as_array().context("steps is not a list")?.iter().enumerate() {
        let state = read_cells(&step[0]["observation"]["board"], plain).with_context(|| format!("step {number}"))?;
        match game.state().children().find(|(_, child)| *child == state) {
            Some((column, _)) => game.play(column)?,
            None if number == 0 => game = Game::from_state(state),
            None => ensure!(state == *game.state(), "step {number}: no move leads to its board"),
        }
    }
    let field = |name: &str| episode.get(name).unwrap_or(&Value::Null);
    let players = <[String; 2]>::deserialize(&field("info")["TeamNames"]).ok();
    let failure = [0, 1].into_iter().find_map(|side| {
        Some((
            side,
            field("statuses")[side].as_str().filter(|status| ["ERROR", "INVALID", "TIMEOUT"].contains(status))?,
        ))
    });
    let ending = failure
        .map(|(side, status)| (Outcome::Win([Player::Second, Player::First][side]), status.to_ascii_lowercase()));
    Ok(Entry { details: Details { players, ending, ..Details::default() }, ..Entry::of_game(Ok(game), options) })
}
