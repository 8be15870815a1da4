//! Exercises from the moves of a game that went wrong.

use fourline_core::{Analysis, Game, Grade, MoveReview, Oversight, Question, Review, Wdl};

use crate::finder::reaches;
use crate::{Exercise, Goal};

/// What is asked, and every move that does it.
type Remedy = (Goal, Vec<usize>);

impl Exercise {
    /// An exercise for each blunder in the `review` of `game`, in which every move that keeps the result is right.
    pub fn of_blunders(game: &Game, review: &Review, analysis: &mut Analysis) -> Vec<Exercise> {
        exercises(game, review, |row| remedy_for_blunder(row, analysis))
    }

    /// The same, with one more for each mistake and each oversight, in which every move that is no fault is right.
    pub fn of_faults(game: &Game, review: &Review, analysis: &mut Analysis) -> Vec<Exercise> {
        exercises(game, review, |row| match row.grade() {
            Grade::Blunder => remedy_for_blunder(row, analysis),
            Grade::Mistake => Some(remedy_for_mistake(row, analysis)),
            _ => remedy_for_oversight(row),
        })
    }
}

fn exercises(game: &Game, review: &Review, mut remedy: impl FnMut(&MoveReview) -> Option<Remedy>) -> Vec<Exercise> {
    let exercise = |index: usize| {
        // A move that was imposed has no grade, and is nobody's fault.
        review.grade(index)?;
        let (goal, right) = remedy(&review[index])?;
        let (&first, others) = right.split_first()?;
        let mut game = game.clone();
        game.truncate(index);
        Some(Exercise { game, goal, solution: vec![first], also_right: others.to_vec() })
    };
    (0..review.len()).filter_map(exercise).collect()
}

fn remedy_for_blunder(row: &MoveReview, analysis: &mut Analysis) -> Option<Remedy> {
    let (result, _) = row.thrown_away()?;
    let mut right = Vec::new();
    for (choice, child) in row.before().children() {
        right.extend(reaches(&child, result, analysis)?.then_some(choice));
    }
    Some((if result == Wdl::Win { Goal::Win } else { Goal::Save }, right))
}

fn remedy_for_mistake(row: &MoveReview, analysis: &mut Analysis) -> Remedy {
    let is_sound = |&choice: &usize| {
        let tried = Game::from_moves(row.before(), [choice]).unwrap_or_default();
        analysis.review(&tried, Question::SCORE).iter().all(|row| matches!(row.grade(), Grade::Best | Grade::Slower))
    };
    let goal = if row.best().wdl() == Some(Wdl::Win) { Goal::WinQuickly } else { Goal::HoldOut };
    (goal, row.before().legal_moves().filter(is_sound).collect())
}

fn remedy_for_oversight(row: &MoveReview) -> Option<Remedy> {
    Some(match row.oversight()? {
        Oversight::MissedWin => (Goal::WinQuickly, row.before().winning_moves(row.player()).collect()),
        Oversight::MissedBlock | Oversight::WinAbove => (Goal::HoldOut, row.before().safe_moves().collect()),
    })
}
