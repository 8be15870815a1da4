//! A position with the exact score of each move.

use std::fmt;

use fourline_core::{Analysis, Game, Score, State};

use crate::data_row::policy_of;
use crate::{DataRow, Mistake};

/// A position that has a move to make, with the exact score of each move. It is shown as `fourline solve -a` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledPosition {
    game: Game,
    score: Score,
    move_scores: Vec<Option<Score>>,
}

impl LabelledPosition {
    /// `None` if there is no move.
    pub(crate) fn new(game: Game, move_scores: Vec<Option<Score>>) -> Option<LabelledPosition> {
        let score = move_scores.iter().flatten().copied().max()?;
        Some(LabelledPosition { game, score, move_scores })
    }

    /// Labels the end of each game, on all threads. One that is over, or is not solved within the budget, gives `None`.
    pub(crate) fn all(games: Vec<Game>, analysis: &mut Analysis) -> Vec<Option<LabelledPosition>> {
        let labelled = |row: DataRow| {
            let scores = row.move_labels().iter().map(|label| label.and_then(Score::new));
            LabelledPosition::new(row.game().clone(), scores.collect())
        };
        DataRow::all(games, false, analysis).into_iter().map(|row| row.and_then(labelled)).collect()
    }

    /// The moves that led to the position.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The position.
    pub fn state(&self) -> &State {
        self.game.state()
    }

    /// The exact score for the side to move.
    pub fn score(&self) -> Score {
        self.score
    }

    /// What each move scores for the side that makes it; `None` where it cannot be played.
    pub fn move_scores(&self) -> &[Option<Score>] {
        &self.move_scores
    }

    /// The moves that score the most.
    pub fn best_moves(&self) -> impl Iterator<Item = usize> {
        (0..self.move_scores.len()).filter(|&choice| self.move_scores[choice] == Some(self.score))
    }

    /// A target for a policy: the best moves have equal weights that add up to 1, and the others have none.
    pub fn policy(&self) -> impl Iterator<Item = f32> {
        policy_of(&self.move_scores)
    }

    /// Whether a move can be played, and keeps the result.
    pub fn is_kept_by(&self, choice: usize) -> bool {
        self.move_scores.get(choice).copied().flatten().is_some_and(|score| score.wdl() == self.score.wdl())
    }

    /// What is wrong with a move, if it throws the result away.
    pub fn mistake(&self, choice: usize) -> Option<Mistake> {
        let score = (*self.move_scores.get(choice)?)?;
        Mistake::new(&self.game, choice, score, self.best_moves().next(), self.score)
    }

    /// Every move that throws the result away.
    pub fn mistakes(&self) -> impl Iterator<Item = Mistake> {
        (0..self.move_scores.len()).filter_map(|choice| self.mistake(choice))
    }
}

impl fmt::Display for LabelledPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.game.packed())?;
        self.move_scores.iter().try_for_each(|score| match score {
            Some(score) => write!(f, " {score}"),
            None => f.write_str(" -"),
        })
    }
}
