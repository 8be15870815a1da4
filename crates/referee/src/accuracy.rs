//! Each engine's moves, as the solver sees them.

use std::collections::BTreeMap;

use anyhow::Result;
use fourline_core::{Analysis, Bounds, Game, Notation, Question, Wdl};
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

#[derive(Default, Serialize)]
pub struct Accuracy {
    pub moves: u64,
    /// Moves whose effect could not be proved in time.
    pub unproven: u64,
    pub blunders: Vec<Blunder>,
}

/// By engine.
#[derive(Default)]
pub struct Accuracies(pub BTreeMap<String, Accuracy>);

impl Accuracies {
    /// Grades the moves after the opening of the game with this `number`.
    pub fn add(&mut self, record: &GameRecord, number: u64, analysis: &mut Analysis) -> Result<()> {
        let mut game = record.moves.history()?;
        let start = game.states().get(record.opening_plies).unwrap_or(game.state());
        let own_moves = Game::from_moves(start, game.moves().iter().copied().skip(record.opening_plies))?;
        for review in analysis.review(&own_moves, Question::WDL).iter().rev() {
            game.undo();
            let before = review.before();
            let accuracy = self.0.entry([&record.p1, &record.p2][before.side_to_move().index()].clone()).or_default();
            accuracy.moves += 1;
            accuracy.unproven += u64::from(review.best().wdl().and(review.played().wdl()).is_none());
            if let Some((from, to)) = review.thrown_away() {
                let write = |choice| before.write_move(choice, Notation::plain(before.rules()));
                let moves = analysis.move_bounds(before, Question::WDL);
                let keeps_result = moves.iter().position(|bounds| bounds.and_then(Bounds::wdl) == Some(from));
                let played = write(review.choice());
                let right = analysis.best_moves(before).first().copied().or(keeps_result).map(write);
                accuracy.blunders.push(Blunder { game: number, position: game.packed(), played, right, from, to });
            }
        }
        Ok(())
    }
}
