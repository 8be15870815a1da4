//! A game's grades, and its faults as exercises.

use fourline::{Analysis, Analyzer, Budget, Exercise, Game, Grade, Grades, Oversight, Question, StopToken};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analysis::Query;
use super::explanation::Guess;
use super::proved::Proved;
use crate::common::Player;
use crate::failure::Failure;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReviewQuery {
    pub query: Query,
    opening_plies: usize,
    names: (String, String),
}

/// A game with a grade for each move.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Review {
    moves: Vec<MoveReview>,
    first: Totals,
    second: Totals,
    /// The index of the last move that may have changed the result.
    turning_point: Option<usize>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct MoveReview {
    r#move: usize,
    player: Player,
    /// Null for a move of the imposed opening.
    grade: Option<Grade>,
    /// The value of the move.
    played: Proved,
    /// The value of the best move.
    best: Proved,
    best_moves: Vec<usize>,
    /// Whether every other move loses at once.
    forced: bool,
    /// A win on the next move that it overlooked. That is found even where the grade is unknown.
    oversight: Option<Oversight>,
    /// Of the move, if its result is not proved.
    guess: Option<Guess>,
    /// Of the move that looks best, if the position's result is not proved.
    best_guess: Option<Guess>,
    /// Those guesses as a sentence.
    guess_text: Option<String>,
    /// Whether they make the move much worse than the best. That is no grade, and counts in no total.
    looks_weak: bool,
}

/// The moves that one player chose, by their grades.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Totals {
    moves: u64,
    best: u64,
    slower: u64,
    mistakes: u64,
    blunders: u64,
    unknown: u64,
    /// The share of moves that keep the result, from 0 to 1, among those that could be judged. It is null unless
    /// three in four could be.
    kept: Option<f64>,
    /// The share of best moves among those.
    accuracy: Option<f64>,
}

impl From<Grades> for Totals {
    fn from(grades: Grades) -> Totals {
        Totals {
            moves: grades.moves(),
            best: grades.count(Grade::Best),
            slower: grades.count(Grade::Slower),
            mistakes: grades.count(Grade::Mistake),
            blunders: grades.count(Grade::Blunder),
            unknown: grades.count(Grade::Unknown),
            kept: grades.kept().fraction().filter(|_| grades.is_mostly_judged()),
            accuracy: grades.accuracy().filter(|_| grades.is_mostly_judged()),
        }
    }
}

impl ReviewQuery {
    pub fn exercises(
        &self,
        set: fn(&Game, &fourline::Review, &mut Analysis) -> Vec<Exercise>,
        analyzer: &mut Analyzer,
        stop: &StopToken,
    ) -> Result<Vec<Exercise>, Failure> {
        let game = self.query.game()?;
        let mut analysis = self.query.begin(analyzer, stop, Budget::time_per_position);
        let review = analysis.review(&game, Question::SCORE).with_opening(self.opening_plies);
        Ok(set(&game, &review, &mut analysis))
    }

    pub fn answer(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Review, Failure> {
        let game = self.query.game()?;
        let mut analysis = self.query.begin(analyzer, stop, Budget::time_per_position);
        let review = analysis.review(&game, Question::SCORE).with_opening(self.opening_plies);
        let review = review.with_guesses(&mut analysis);
        let move_review = |(index, row): (usize, &fourline::MoveReview)| MoveReview {
            r#move: row.choice(),
            player: row.player().into(),
            grade: review.grade(index),
            played: Proved::new(row.played(), row.before()),
            best: Proved::new(row.best(), row.before()),
            best_moves: row.best_moves().to_vec(),
            forced: row.is_forced(),
            oversight: row.oversight(),
            guess: row.guess().map(Guess::from),
            best_guess: row.best_guess().map(Guess::from),
            guess_text: row.guess_in_words([&self.names.0, &self.names.1]),
            looks_weak: row.looks_weak(),
        };
        Ok(Review {
            moves: review.iter().enumerate().map(move_review).collect(),
            first: review.grades(fourline::Player::First).into(),
            second: review.grades(fourline::Player::Second).into(),
            turning_point: review.turning_point().map(|row| (row.before().plies() - game.start().plies()) as usize),
        })
    }
}
