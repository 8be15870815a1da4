//! The moves with which each engine threw a result away.

use std::collections::BTreeMap;

use anyhow::Result;
use fourline_core::{Analysis, Bounds, Game, Notation, Question, State, Wdl};
use fourline_formats::record::GameRecord;
use serde::Serialize;

#[derive(Serialize)]
pub struct Blunder {
    pub game: u64,
    pub position: String,
    pub played: String,
    /// A move that keeps the result, if one was found in time.
    pub right: Option<String>,
    pub from: Wdl,
    pub to: Wdl,
}

/// One engine's blunders, and how many of its moves were looked at.
#[derive(Default, Serialize)]
pub struct BlunderList {
    pub moves: u64,
    /// Moves whose effect could not be proved in time.
    pub unproven: u64,
    pub blunders: Vec<Blunder>,
}

/// By engine.
#[derive(Default)]
pub struct BlunderLists(pub BTreeMap<String, BlunderList>);

impl BlunderLists {
    /// Reviews the moves after the opening of the game with this `number`.
    pub(super) fn add(&mut self, record: &GameRecord, number: u64, analysis: &mut Analysis) -> Result<()> {
        let mut game = record.moves.history()?;
        // The opening is left out, since its positions are the slowest to solve.
        let start = game.states().get(record.opening_plies).unwrap_or(game.state());
        let chosen = Game::from_moves(start, game.moves().iter().copied().skip(record.opening_plies))?;
        for review in analysis.review(&chosen, Question::WDL).iter().rev() {
            game.undo();
            let name = [&record.p1, &record.p2][review.player().index()];
            let list = self.0.entry(name.clone()).or_default();
            list.moves += 1;
            list.unproven += u64::from(review.results().is_none());
            if let Some((from, to)) = review.thrown_away() {
                let before = review.before();
                let write = |choice| before.write_move(choice, Notation::plain(before.rules()));
                let played = write(review.choice());
                let right = move_that_keeps(from, before, analysis).map(write);
                list.blunders.push(Blunder { game: number, position: game.packed(), played, right, from, to });
            }
        }
        Ok(())
    }
}

/// A best move, if there is time to prove one; otherwise any that keeps the result.
fn move_that_keeps(result: Wdl, state: &State, analysis: &mut Analysis) -> Option<usize> {
    let moves = analysis.move_bounds(state, Question::WDL);
    let keeps_result = moves.iter().position(|bounds| bounds.and_then(Bounds::wdl) == Some(result));
    analysis.best_moves(state).first().copied().or(keeps_result)
}
