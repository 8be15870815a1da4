//! A game's grades.

use super::Proved;
use crate::analysis::{self, Estimate, Grade, Grades, Oversight};
use crate::rules::{Player, State};
use crate::score::Wdl;

/// A game with a grade for each move.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Review {
    /// In the order of play.
    pub moves: Vec<MoveReview>,
    /// Of the player who began.
    pub first: Totals,
    /// Of the other player.
    pub second: Totals,
    /// The index of the last move that may have changed the result.
    pub turning_point: Option<usize>,
}

/// One move of a game. Its values are for the side that made it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct MoveReview {
    /// The board before the move.
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub position: State,
    /// The number of discs on the board after the move.
    pub ply: u32,
    /// Who made it.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serde_impls::player_number"))]
    #[cfg_attr(feature = "typescript", tsify(type = "1 | 2"))]
    pub player: Player,
    /// The move.
    pub r#move: usize,
    /// A move of an imposed opening has none.
    pub grade: Option<Grade>,
    /// The value of the move.
    pub played: Proved,
    /// The value of the best move.
    pub best: Proved,
    /// The moves that are proved to be best.
    pub best_moves: Vec<usize>,
    /// For a blunder, the result that it gave up.
    pub threw_away: Option<Wdl>,
    /// Whether every other move loses at once.
    pub forced: bool,
    /// A win on the next move that it overlooked. That is found even where the grade is unknown.
    pub oversight: Option<Oversight>,
    /// Of the move, if its result is not proved.
    pub guess: Option<Estimate>,
    /// Of the move that looks best, if the position's result is not proved.
    pub best_guess: Option<Estimate>,
    /// Those guesses as a sentence.
    pub guess_text: Option<String>,
    /// Whether they make the move much worse than the best. That is no grade, and counts in no total.
    pub looks_weak: bool,
}

/// The moves that one player chose, by their grades. The shares are from 0 to 1, among the moves that could be judged, and
/// are given only if three in four could be.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Totals {
    /// All of them.
    pub moves: u64,
    /// No move scores more.
    pub best: u64,
    /// They keep the result, but win later or lose a little sooner than they could.
    pub slower: u64,
    /// They keep the result, but miss a short win or lose much sooner.
    pub mistakes: u64,
    /// They throw the result away.
    pub blunders: u64,
    /// Too little is proved to judge them.
    pub unknown: u64,
    /// The share of moves that keep the result.
    pub kept: Option<f64>,
    /// The 95% interval for that share.
    pub kept_interval: Option<(f64, f64)>,
    /// The share of best moves.
    pub accuracy: Option<f64>,
}

impl Review {
    /// `names` are what its words call the first and the second player.
    pub fn new(review: &analysis::Review, names: [&str; 2]) -> Review {
        let graded = |(index, row)| MoveReview::graded(row, review.grade(index), names);
        Review {
            moves: review.iter().enumerate().map(graded).collect(),
            first: Totals::new(&review.grades(Player::First)),
            second: Totals::new(&review.grades(Player::Second)),
            turning_point: review.turning_point().and_then(|turning| review.iter().position(|row| row == turning)),
        }
    }
}

impl MoveReview {
    /// The view of a move that its player chose. `names` are as for [`Review::new`].
    pub fn new(row: &analysis::MoveReview, names: [&str; 2]) -> MoveReview {
        MoveReview::graded(row, Some(row.grade()), names)
    }

    fn graded(row: &analysis::MoveReview, grade: Option<Grade>, names: [&str; 2]) -> MoveReview {
        let position = *row.before();
        MoveReview {
            position,
            ply: position.plies() + 1,
            player: row.player(),
            r#move: row.choice(),
            grade,
            played: Proved::new(row.played(), &position),
            best: Proved::new(row.best(), &position),
            best_moves: row.best_moves().to_vec(),
            threw_away: grade.and(row.thrown_away()).map(|(before, _)| before),
            forced: row.is_forced(),
            oversight: row.oversight(),
            guess: row.guess(),
            best_guess: row.best_guess(),
            guess_text: row.guess_in_words(names),
            looks_weak: row.looks_weak(),
        }
    }
}

impl Totals {
    /// The view of `grades`.
    pub fn new(grades: &Grades) -> Totals {
        Totals {
            moves: grades.moves(),
            best: grades.count(Grade::Best),
            slower: grades.count(Grade::Slower),
            mistakes: grades.count(Grade::Mistake),
            blunders: grades.count(Grade::Blunder),
            unknown: grades.count(Grade::Unknown),
            kept: grades.kept().fraction(),
            kept_interval: grades.kept().interval().map(Into::into),
            accuracy: grades.accuracy(),
        }
    }
}
