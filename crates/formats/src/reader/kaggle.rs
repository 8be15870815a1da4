//! Kaggle's episodes: those of ConnectX, and the replays of its Game Arena.

use anyhow::{Context, Result, anyhow, ensure};
use fourline_core::text::{Conventions, Numbering};
use fourline_core::{BoardSize, First, Game, Outcome, Player, Rules};
use serde::Deserialize;
use serde_json::Value;

use crate::{Details, Entry};

pub(super) fn read_episode(text: &str, conventions: &Conventions) -> Entry {
    let read = || {
        let episode: Value = serde_json::from_str(text)?;
        let game = match episode["info"]["actionHistory"].as_array() {
            Some(actions) => play_actions(&episode, actions, conventions)?,
            None => follow_boards(&episode, conventions)?,
        };
        let players = <[String; 2]>::deserialize(&episode["info"]["TeamNames"]).ok();
        let ending = forfeit(&episode).filter(|_| game.state().outcome().is_none());
        anyhow::Ok(Entry::of_game(game, Details { players, ending, ..Details::default() }, conventions))
    };
    read().unwrap_or_else(|error| Entry::failed(format!("{error:#}")))
}

/// The rules that `settings` has under the names of its width, its height and its length of line.
fn rules_of(settings: &Value, names: [&str; 3], conventions: &Conventions) -> Result<Rules> {
    let number = |name: &str| match &settings[name] {
        Value::Null => Ok(None),
        value => usize::deserialize(value).map(Some).with_context(|| format!("the setting {name}")),
    };
    let [width, height, length] = [number(names[0])?, number(names[1])?, number(names[2])?];
    let usual = conventions.rules.board();
    let size = BoardSize::new(width.unwrap_or(usual.width()), height.unwrap_or(usual.height()))?;
    conventions.rules_for(Some(size.into()), length).map_err(anyhow::Error::msg)
}

fn play_actions(replay: &Value, actions: &[Value], conventions: &Conventions) -> Result<Game> {
    let settings = &replay["configuration"];
    let name = settings["openSpielGameName"].as_str().or(replay["name"].as_str()).unwrap_or("connect_four");
    ensure!(name.ends_with("connect_four"), "it is a replay of {name:?}, not of connect_four");
    let mut game =
        Game::new(rules_of(&settings["openSpielGameParameters"], ["columns", "rows", "x_in_row"], conventions)?);
    for (number, action) in (1..).zip(actions) {
        let word = action.as_str().map_or_else(|| action.to_string(), str::to_owned);
        let read = game.state().read_move(&word, Numbering::FromZero);
        game.play(read.map_err(|cause| anyhow!("move {number}, {word:?}: {cause}"))?.0)?;
    }
    Ok(game)
}

/// The moves come from the boards, since an agent's action may have been refused.
fn follow_boards(episode: &Value, conventions: &Conventions) -> Result<Game> {
    let rules = rules_of(&episode["configuration"], ["columns", "rows", "inarow"], conventions)?;
    let kaggles = Conventions { first: Some(First::One), ..Conventions::plain(rules) };
    let steps = episode["steps"].as_array().filter(|steps| !steps.is_empty());
    let mut game = Game::new(rules);
    for (number, step) in steps.context("the episode has no steps")?.iter().enumerate() {
        let board = Some(&step[0]["observation"]["board"]).filter(|board| board.is_array());
        let board = board.with_context(|| format!("step {number} has no board"))?;
        let state = *Game::read(&board.to_string(), &kaggles).with_context(|| format!("step {number}"))?.state();
        match game.state().children().find(|(_, child)| *child == state) {
            Some((column, _)) => game.play(column)?,
            None if number == 0 => game = Game::from_state(state),
            None => ensure!(state == *game.state(), "step {number}: no move leads to its board"),
        }
    }
    Ok(game)
}

/// ConnectX marks the agent that failed. The Game Arena only gives it the lower reward.
fn forfeit(episode: &Value) -> Option<(Outcome, String)> {
    let by_side = |side: usize| {
        let status =
            episode["statuses"][side].as_str().filter(|status| ["ERROR", "INVALID", "TIMEOUT"].contains(status));
        let [own, other] = [side, 1 - side].map(|side| episode["rewards"][side].as_f64());
        let has_lost = own.zip(other).is_some_and(|(own, other)| own < other);
        let reason = status.map(str::to_ascii_lowercase).or(has_lost.then(|| "forfeit".to_owned()))?;
        Some((Outcome::Win([Player::Second, Player::First][side]), reason))
    };
    by_side(0).or_else(|| by_side(1))
}
