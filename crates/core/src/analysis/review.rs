//! What the solver makes of the moves of a game.

use std::ops::Deref;

use super::estimate::chance_of;
use super::{Analysis, Estimate, Grade, Grades, Oversight};
use crate::rules::{Game, Player, State};
use crate::score::{Bounds, Question, Wdl};

/// Once a position is out of reach, the earlier ones get only this many nodes: enough for a quick win.
const NODES_OUT_OF_REACH: u64 = 20_000;
/// A move looks weak if its chance is this many points below the best one's.
const WEAK_BY: u8 = 20;

/// One move of a game, with what is proved about it and about the alternatives, for the side that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveReview {
    before: State,
    choice: usize,
    played: Bounds,
    best: Bounds,
    best_moves: Vec<usize>,
    guess: Option<Estimate>,
    best_guess: Option<Estimate>,
}

impl MoveReview {
    /// The position in which the move was made.
    pub fn before(&self) -> &State {
        &self.before
    }

    /// Who made the move.
    pub fn player(&self) -> Player {
        self.before.side_to_move()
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

    /// The engine's guess at the move, if its result is not proved and the review is [with guesses](Review::with_guesses).
    pub fn guess(&self) -> Option<Estimate> {
        self.guess
    }

    /// The same for the move that looks best, if the position's result is not proved.
    pub fn best_guess(&self) -> Option<Estimate> {
        self.best_guess
    }

    /// Whether a guess makes the move much worse than the best. That is no [grade](Self::grade).
    pub fn looks_weak(&self) -> bool {
        let chance =
            |bounds: Bounds, guess: Option<Estimate>| guess.map(|it| it.chance).or(bounds.wdl().map(chance_of));
        let chances = chance(self.played, self.guess).zip(chance(self.best, self.best_guess));
        self.results().is_none() && chances.is_some_and(|(played, best)| played + WEAK_BY <= best)
    }

    /// How good the move was.
    pub fn grade(&self) -> Grade {
        Grade::of(self.played, self.best, self.before.empty_cells())
    }

    /// Whether every other move loses at once.
    pub fn is_forced(&self) -> bool {
        self.before.safe_moves().all(|safe| safe == self.choice)
    }

    /// What the move overlooked, if another would not have. It is found even where the grade is unknown.
    pub fn oversight(&self) -> Option<Oversight> {
        Oversight::of(&self.before, self.choice)
    }

    /// The results before and after the move, if both are proved.
    pub fn results(&self) -> Option<(Wdl, Wdl)> {
        self.best.wdl().zip(self.played.wdl())
    }

    /// The same, only if the move made the result worse, which is what [`Grade::Blunder`] means.
    pub fn thrown_away(&self) -> Option<(Wdl, Wdl)> {
        self.results().filter(|(before, after)| after < before)
    }
}

/// The review of each move of a game, in order. It is indexed and iterated as a slice of [`MoveReview`] is.
///
/// ```
/// use fourline::{Analyzer, Budget, Grade, Player, Question};
///
/// let review = Analyzer::new(16)?.within(&Budget::default()).review(&"4453".parse()?, Question::SCORE);
/// assert_eq!(review.grades(Player::First).accuracy(), Some(0.5));
/// assert_eq!(review.turning_point().map(|blunder| blunder.choice()), Some(4));
///
/// // If the first three moves were imposed, nobody is to blame.
/// let review = review.with_opening(3);
/// assert_eq!((review.grade(2), review.grade(3)), (None, Some(Grade::Best)));
/// assert_eq!(review.grades(Player::First).moves(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    moves: Vec<MoveReview>,
    opening_plies: usize,
}

impl Review {
    /// The same review of a game whose first `plies` moves were imposed, so that they count for neither player.
    #[must_use]
    pub fn with_opening(self, plies: usize) -> Review {
        Review { opening_plies: plies, ..self }
    }

    /// The same review, with the engine's [guess](MoveReview::guess) wherever a result is not proved. Each takes a short
    /// search, which only the stop token limits. No grade or total changes.
    #[must_use]
    pub fn with_guesses(mut self, analysis: &mut Analysis) -> Review {
        for row in self.moves.iter_mut().filter(|row| row.results().is_none()) {
            let Some(estimates) = analysis.estimates(&row.before, Some(row.choice)) else { continue };
            row.guess = row.played.wdl().is_none().then_some(estimates.asked);
            row.best_guess = row.best.wdl().is_none().then_some(estimates.best);
        }
        self
    }

    /// The moves that the players chose themselves: all but the [opening](Self::with_opening).
    pub fn chosen(&self) -> &[MoveReview] {
        self.moves.get(self.opening_plies..).unwrap_or_default()
    }

    /// The grade of the move at `index`, or `None` if no player chose such a move.
    pub fn grade(&self, index: usize) -> Option<Grade> {
        self.chosen().get(index.checked_sub(self.opening_plies)?).map(MoveReview::grade)
    }

    /// The totals of the moves that `player` chose, which give the [accuracy](Grades::accuracy).
    pub fn grades(&self, player: Player) -> Grades {
        self.chosen().iter().filter(|review| review.player() == player).map(MoveReview::grade).collect()
    }

    /// The last chosen move that may have changed the result: it is a blunder, or its grade is unknown.
    pub fn turning_point(&self) -> Option<&MoveReview> {
        self.chosen().iter().rfind(|review| matches!(review.grade(), Grade::Blunder | Grade::Unknown))
    }
}

impl Deref for Review {
    type Target = [MoveReview];

    fn deref(&self) -> &[MoveReview] {
        &self.moves
    }
}

impl IntoIterator for Review {
    type Item = MoveReview;
    type IntoIter = std::vec::IntoIter<MoveReview>;

    fn into_iter(self) -> Self::IntoIter {
        self.moves.into_iter()
    }
}

impl<'a> IntoIterator for &'a Review {
    type Item = &'a MoveReview;
    type IntoIter = std::slice::Iter<'a, MoveReview>;

    fn into_iter(self) -> Self::IntoIter {
        self.moves.iter()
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
    pub fn review(&mut self, game: &Game, question: Question) -> Review {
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
            // No move does better than its position.
            let played = (-after).intersect(Bounds { upper: best.upper, ..Bounds::ANY });
            reviews.push(MoveReview { before, choice, played, best, best_moves, guess: None, best_guess: None });
            after = best;
            self.count(reviews.len(), game.moves().len());
        }
        reviews.reverse();
        Review { moves: reviews, opening_plies: 0 }
    }
}
