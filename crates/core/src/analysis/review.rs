//! What the solver makes of the moves of a game.

use super::Analysis;
use crate::rules::{Game, State};
use crate::score::{Bounds, Question, Score, Wdl};

/// Once a position is out of reach, the earlier ones get only this many nodes: enough for a quick win.
const NODES_OUT_OF_REACH: u64 = 20_000;

/// A loss that comes this many moves sooner than it had to is a mistake.
const MUCH_SOONER: i32 = 3;

/// How good a move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Grade {
    /// No move scores more.
    Best,
    /// It keeps the result, but wins later or loses a little sooner than it could.
    Slower,
    /// It keeps the result, but misses a win in one, or allows a loss at once or at least three moves sooner.
    Mistake,
    /// It changes the result.
    Blunder,
    /// Too little is proved to say.
    Unknown,
}

impl Grade {
    /// The name in the protocol and in JSON, such as `blunder`.
    pub fn name(self) -> &'static str {
        ["best", "slower", "mistake", "blunder", "unknown"][self as usize]
    }
}

/// How many moves got each grade. Collect it from grades, or extend it with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grades([u64; 5]);

impl Grades {
    /// The number of moves with this grade.
    pub fn count(&self, grade: Grade) -> u64 {
        self.0[grade as usize]
    }

    /// The number of moves.
    pub fn moves(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The share of best moves among those that could be judged, from 0 to 1.
    pub fn accuracy(&self) -> Option<f64> {
        let judged = self.moves() - self.count(Grade::Unknown);
        (judged > 0).then(|| self.count(Grade::Best) as f64 / judged as f64)
    }
}

impl Extend<Grade> for Grades {
    fn extend<I: IntoIterator<Item = Grade>>(&mut self, grades: I) {
        grades.into_iter().for_each(|grade| self.0[grade as usize] += 1);
    }
}

impl FromIterator<Grade> for Grades {
    fn from_iter<I: IntoIterator<Item = Grade>>(grades: I) -> Grades {
        let mut counts = Grades::default();
        counts.extend(grades);
        counts
    }
}

/// One move of a game, with what is proved about it and about the alternatives, for the side that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct MoveReview {
    before: State,
    choice: usize,
    played: Bounds,
    best: Bounds,
    best_moves: Vec<usize>,
}

impl MoveReview {
    /// The position in which the move was made.
    pub fn before(&self) -> &State {
        &self.before
    }

    /// The move.
    pub fn choice(&self) -> usize {
        self.choice
    }

    /// What the move scores.
    pub fn played(&self) -> Bounds {
        self.played
    }

    /// What the best move scores.
    pub fn best(&self) -> Bounds {
        self.best
    }

    /// The moves that are proved to be best. They are looked for only under [`Question::SCORE`].
    pub fn best_moves(&self) -> &[usize] {
        &self.best_moves
    }

    /// How good the move was.
    pub fn grade(&self) -> Grade {
        let win_now = Score::winning_now(self.before.empty_cells());
        let loss_next = -Score::winning_now(self.before.empty_cells() - 1);
        let least_lost = self.best.lower - self.played.upper;
        let is_needless_loss = self.played.upper < 0 && (least_lost >= MUCH_SOONER || self.played.upper == loss_next.0);
        if self.thrown_away().is_some() {
            Grade::Blunder
        } else if self.played.lower >= self.best.upper {
            Grade::Best
        } else if least_lost <= 0 || self.best.wdl().and(self.played.wdl()).is_none() {
            Grade::Unknown
        } else if is_needless_loss || self.best.lower == win_now.0 {
            Grade::Mistake
        } else {
            Grade::Slower
        }
    }

    /// The results before and after the move, if it is proved to have made the result worse.
    pub fn thrown_away(&self) -> Option<(Wdl, Wdl)> {
        self.best.wdl().zip(self.played.wdl()).filter(|(before, after)| after < before)
    }
}

impl Analysis<'_> {
    /// Grades each move of a game, in order.
    ///
    /// ```
    /// use fourline::{Analyzer, Budget, Question, Wdl};
    ///
    /// let review = Analyzer::new(16)?.within(&Budget::default()).review(&"4453".parse()?, Question::SCORE);
    /// assert_eq!(review[2].thrown_away(), Some((Wdl::Win, Wdl::Loss)));
    /// assert_eq!(review[2].best_moves(), [3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, game: &Game, question: Question) -> Vec<MoveReview> {
        // A position is asked about for the move from it, and for the move that led to it.
        let question =
            Question { lower: question.lower.min(-question.upper), upper: question.upper.max(-question.lower) };
        let mut nodes = u64::MAX;
        let mut solve = |analysis: &mut Self, state: &State| {
            let bounds = analysis.prove(state, question, nodes);
            if !bounds.answers(question) {
                nodes = NODES_OUT_OF_REACH;
            }
            bounds
        };
        // From the end backwards, so that each proof builds on the last.
        let mut after = solve(self, game.state());
        let mut reviews = Vec::new();
        for (before, choice) in game.played().rev() {
            let best = solve(self, &before).intersect(Bounds { lower: -after.upper, ..Bounds::ANY });
            let score = best.exact().filter(|_| question == Question::SCORE);
            let best_moves = score.map_or(Vec::new(), |score| self.moves_that_score(&before, score));
            reviews.push(MoveReview { before, choice, played: -std::mem::replace(&mut after, best), best, best_moves });
            self.count(reviews.len(), game.moves().len());
        }
        reviews.reverse();
        reviews
    }
}
