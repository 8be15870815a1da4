//! A game as JSON. `web/src/rules.ts` has its type.

use std::error::Error;

use fourline::{Game, Notation, Player, Rules, State};
use serde_json::{Value, json};

/// The request is `[RULES, TEXT, MOVES]`: a game in any notation, and more moves to play in it.
pub fn answer(request: &str) -> Value {
    read(request).map_or_else(|error| json!({"error": error.to_string()}), |game| describe(&game))
}

fn read(request: &str) -> Result<Game, Box<dyn Error>> {
    let (rules, text, moves): (Rules, String, Vec<usize>) = serde_json::from_str(request)?;
    let mut game = Game::parse(rules, &text)?;
    moves.into_iter().try_for_each(|choice| game.play(choice))?;
    Ok(game)
}

fn step(state: &State, choice: usize) -> Value {
    let notation = if state.position().is_some() { Notation::Digit } else { Notation::Square };
    json!({"choice": choice, "cell": state.landing_cell(choice), "name": state.move_text(choice, notation).ok()})
}

fn describe(game: &Game) -> Value {
    let state = game.state();
    let rules = game.state().rules();
    json!({
        "rules": rules,
        "width": rules.shape().0,
        "height": rules.shape().1,
        "connect": rules.connect(),
        "hasGravity": rules.size().is_some(),
        "start": Game::from_state(game.start()).link_query(),
        "link": game.link_query(),
        "position": game.to_string(),
        "plies": state.plies(),
        "turn": state.side_to_move().number(),
        "cells": state.to_cells().into_iter().map(|owner| owner.map_or(0, Player::number)).collect::<Vec<_>>(),
        "played": game.played().map(|(before, choice)| step(&before, choice)).collect::<Vec<_>>(),
        "legal": state.legal_moves().map(|choice| step(state, choice)).collect::<Vec<_>>(),
        "winner": state.outcome().map(|outcome| outcome.winner().map_or(0, Player::number)),
        "winningCells": state.winning_cells(),
    })
}
