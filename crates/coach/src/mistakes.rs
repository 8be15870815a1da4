//! Exercises from the moves of a game that went wrong.

use fourline_core::{
    Analysis, Bounds, Game, Grade, MoveReview, Oversight, Question, Review, SHORT_WIN, State, Wdl, short_win,
};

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

    /// Only the faults that a person could have seen, the plainest first: those that miss or allow a win within five
    /// moves. A move is right if it takes that win, or does not allow one.
    pub fn of_plain_faults(game: &Game, review: &Review, analysis: &mut Analysis) -> Vec<Exercise> {
        let mut plain = exercises(game, review, |row| {
            let (goal, right) = match depth_of(row)? {
                (_, true) => (Goal::WinQuickly, analysis.best_moves(row.before())),
                (_, false) => (Goal::HoldOut, defences(row.before(), analysis).unwrap_or_default()),
            };
            // Where every move loses soon, there may still have been a line to block.
            if right.is_empty() { remedy_for_oversight(row) } else { Some((goal, right)) }
        });
        sort_plainest_first(&mut plain, review);
        plain
    }
}

/// By the length of the win that each one's move in the reviewed game missed or allowed.
pub(crate) fn sort_plainest_first(exercises: &mut [Exercise], review: &Review) {
    exercises.sort_unstable_by_key(|exercise| {
        let index = exercise.game.moves().len();
        (depth_of(&review[index]).map_or(u32::MAX, |(moves, _)| moves), index)
    });
}

/// The length of the shortest short win that a faulty move missed or allowed, and whether it was the mover's own.
fn depth_of(row: &MoveReview) -> Option<(u32, bool)> {
    if let Some(oversight) = row.oversight() {
        return Some((1, oversight == Oversight::MissedWin));
    }
    let length = |bounds: Bounds, result| short_win(bounds, row.before()).filter(|_| bounds.wdl() == Some(result));
    let allowed = length(row.played(), Wdl::Loss).map(|moves| (moves, false));
    let missed = length(row.best(), Wdl::Win).map(|moves| (moves, true));
    let is_fault = matches!(row.grade(), Grade::Mistake | Grade::Blunder);
    missed.into_iter().chain(allowed).min_by_key(|&(moves, _)| moves).filter(|_| is_fault)
}

/// The moves that allow no short win.
fn defences(state: &State, analysis: &mut Analysis) -> Option<Vec<usize>> {
    let mut right = Vec::new();
    for (choice, child) in state.children() {
        right.extend((!analysis.wins_within(&child, SHORT_WIN)?).then_some(choice));
    }
    Some(right)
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
