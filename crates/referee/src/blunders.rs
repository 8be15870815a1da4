//! The moves with which each engine threw a result away.

use std::collections::BTreeMap;

use super::record::GameRecord;
use anyhow::Result;
use fourline_core::{Analysis, Bounds, Game, MoveReview, Question, Share};
use fourline_study::{Findings, Mistake};

pub struct Blunder {
    /// The game's number.
    pub game: u64,
    pub mistake: Mistake,
}

/// One engine's blunders, and how many of its moves were looked at.
#[derive(Default)]
pub struct BlunderList {
    pub moves: u64,
    /// Moves whose effect could not be proved in time.
    pub unproven: u64,
    pub blunders: Vec<Blunder>,
    pub findings: Findings,
}

impl BlunderList {
    /// The moves that kept the result, among those that could be judged.
    pub fn kept(&self) -> Share {
        let judged = self.moves - self.unproven;
        Share::new(judged - self.blunders.len() as u64, judged)
    }
}

/// By engine.
#[derive(Default)]
pub struct BlunderLists(pub BTreeMap<String, BlunderList>);

impl BlunderLists {
    /// Reviews the moves after the opening of the game with this `number`.
    pub(super) fn add(&mut self, record: &GameRecord, number: u64, analysis: &mut Analysis) -> Result<()> {
        let mut game = record.moves.history()?;
        // The opening is left out, since its positions are the slowest to solve.
        let opening_plies = record.moves.unjudged(record.opening_plies);
        let players = if game.is_swapped() { [&record.p2, &record.p1] } else { [&record.p1, &record.p2] };
        let start = game.states().get(opening_plies).unwrap_or(game.state());
        let chosen = Game::from_moves(start, game.moves().iter().copied().skip(opening_plies))?;
        for review in analysis.review(&chosen, Question::WDL).iter().rev() {
            game.undo();
            let name = players[review.player().index()];
            let list = self.0.entry(name.clone()).or_default();
            list.moves += 1;
            list.unproven += u64::from(review.results().is_none());
            if let Some(mistake) = mistake_in(&game, review, analysis) {
                list.findings.add(&mistake);
                list.blunders.push(Blunder { game: number, mistake });
            }
        }
        Ok(())
    }
}

/// `game` ends before the move. Where a score cannot be proved in time, the win is taken to be as slow as it may be.
fn mistake_in(game: &Game, review: &MoveReview, analysis: &mut Analysis) -> Option<Mistake> {
    let (result, _) = review.thrown_away()?;
    let before = review.before();
    let best = analysis.bounds(before, Question::SCORE).lower().max(review.best().lower());
    let for_opponent = analysis.bounds(before.play(review.choice()).ok()?, Question::SCORE);
    let score = (-for_opponent.lower()).min(review.played().upper());

    // A best move, if there is time to prove one; otherwise any that keeps the result.
    let right = analysis.best_moves(before).first().copied().or_else(|| {
        analysis.move_bounds(before, Question::WDL).iter().position(|it| it.and_then(Bounds::wdl) == Some(result))
    });
    Mistake::new(game, review.choice(), score, right, best)
}
