//! Scores that take no search worth the name: a game that is all but over, and tic-tac-toe.

use std::sync::atomic::{AtomicI8, Ordering};

use super::Score;
use crate::rules::tictactoe::{CELLS, Grid};
use crate::rules::{Geometry, Lanes, Outcome, Position, with_geometry};

impl Position {
    /// The score of a finished game.
    pub(crate) fn final_score(&self) -> Option<Score> {
        self.outcome()
            .map(|outcome| if outcome != Outcome::Draw { Score::already_lost(self.empty_cells()) } else { Score(0) })
    }

    /// The score of a game that is over, or that ends within two plies by force.
    pub(crate) fn obvious_score(&self) -> Option<Score> {
        self.final_score().or_else(|| with_geometry!(self.size(), |geometry| self.two_ply_score(geometry)))
    }

    fn two_ply_score<G: Geometry>(&self, geometry: G) -> Option<Score> {
        let (mover, filled) = self.bits::<G::Bits>();
        let empty = self.empty_cells();
        if (geometry.threats(mover, filled) & geometry.playable(filled)).any() {
            Some(Score::winning_now(empty))
        } else if !geometry.safe_moves(filled, geometry.threats(mover ^ filled, filled)).any() {
            Some(-Score::winning_now(empty - 1))
        } else {
            (empty <= 2).then_some(Score(0))
        }
    }
}

impl Grid {
    /// The exact score by minimax: a sooner win and a later loss score more.
    pub(crate) fn score(self) -> Score {
        // Each position is worked out once in a process. A slot holds the score plus BIAS, or 0 until then.
        const BIAS: i32 = 8;
        static KNOWN: [AtomicI8; 19683] = [const { AtomicI8::new(0) }; 19683];

        let index = (0..CELLS).fold(0, |index, cell| 3 * index + self.mark(cell).map_or(0, |owner| 1 + owner.index()));
        if let known @ 1.. = KNOWN[index].load(Ordering::Relaxed) {
            return Score(i32::from(known) - BIAS);
        }
        let score = match self.outcome() {
            Some(Outcome::Win(_)) => Score::already_lost(CELLS as u32 - self.plies()),
            _ => (0..CELLS).filter_map(|cell| Some(-self.play(cell).ok()?.score())).max().unwrap_or(Score(0)),
        };
        KNOWN[index].store((score.0 + BIAS) as i8, Ordering::Relaxed);
        score
    }
}
