//! Puzzles and lessons as the named tuples of `fourline/_coach.py`.

use fourline::view::{NAMES, Passage};
use fourline::{Analysis, CoachError, Exercise, Lesson, Puzzle, PuzzleTheme, Puzzles, Rules};
use pyo3::prelude::*;

use crate::position::Position;
use crate::records::{Record, of_view, record};
use crate::refused;

pub fn theme_named(name: &str) -> PyResult<PuzzleTheme> {
    let themes = PuzzleTheme::SUPPLIED.map(PuzzleTheme::name).join(", ");
    PuzzleTheme::named(name).ok_or_else(|| refused(format_args!("there is no theme {name:?}; there are {themes}")))
}

pub fn take(mut supply: Puzzles, count: usize, analysis: &mut Analysis) -> Result<Vec<Puzzle>, CoachError> {
    (0..count).map(|_| supply.next(analysis)).collect()
}

pub fn puzzle<'py>(py: Python<'py>, Puzzle { exercise, theme, rating, .. }: &Puzzle) -> Record<'py> {
    let Exercise { game, goal, solution, .. } = exercise;
    record(py, "Puzzle", (Position(*game.state()), game.moves(), goal.name(), solution, theme.name(), rating))
}

/// The lessons, from the rules to the winning opening.
#[pyfunction]
pub fn lessons(py: Python<'_>) -> PyResult<Vec<Bound<'_, PyAny>>> {
    let exercise = |Exercise { game, goal, solution, also_right, .. }: Exercise| {
        record(py, "Exercise", (Position(*game.state()), goal.name(), solution, also_right))
    };
    let lesson = |lesson: &Lesson| {
        let exercises = lesson.exercises().into_iter().map(exercise).collect::<PyResult<Vec<_>>>()?;
        let passage = of_view(py, "Passage", &Passage::new(&lesson.passage(NAMES), NAMES), Rules::STANDARD)?;
        record(py, "Lesson", (lesson.name, lesson.title, passage, exercises))
    };
    Lesson::all().iter().map(lesson).collect()
}
