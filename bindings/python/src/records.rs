//! Reviews and explanations as the named tuples of `fourline/_records.py`.

use fourline::{
    Bounds, Estimate, Explanation, Grade, Grades, Hint, Mark, MoveReview, Passage, Picture, Plan, Reason, Score, Share,
    State, Wdl,
};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::position::{Position, array_index};

pub const NAMES: [&str; 2] = ["X", "O"];

pub type Record<'py> = PyResult<Bound<'py, PyAny>>;

/// One of the package's classes, which are written in Python.
pub fn class<'py>(py: Python<'py>, name: &str) -> Record<'py> {
    py.import("fourline")?.getattr(name)
}

pub fn record<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> Record<'py> {
    class(py, name)?.call1(fields)
}

pub fn score(bounds: Bounds) -> Option<i32> {
    bounds.exact().map(Score::value)
}

pub fn result(bounds: Bounds) -> Option<i32> {
    bounds.wdl().map(Wdl::value)
}

pub fn explanation<'py>(py: Python<'py>, explanation: &Explanation) -> Record<'py> {
    let state = explanation.state();
    let bounds = explanation.bounds();
    let reason = |reason: &Reason| {
        let cells: Vec<_> = reason.cells().iter().map(|&cell| array_index(state, cell)).collect();
        let answers: Vec<_> = reason
            .answers()
            .iter()
            .map(|&(taken, answer)| (array_index(state, taken), array_index(state, answer)))
            .collect();
        record(
            py,
            "Reason",
            (reason.kind().name(), reason.player().number(), reason.line(), reason.moves(), cells, answers),
        )
    };
    let reasons = explanation.reasons().iter().map(reason).collect::<PyResult<Vec<_>>>()?;
    let summary = explanation.summary(NAMES);
    let steps = explanation.steps(NAMES).iter().map(|step| passage(py, step)).collect::<PyResult<Vec<_>>>()?;
    let fields = (
        Position(*state),
        explanation.choice(),
        score(bounds),
        result(bounds),
        reasons,
        summary.text(),
        summary.diagram(NAMES, "."),
        explanation.basis().name(),
        summary.pictures.iter().map(|it| picture(py, it)).collect::<PyResult<Vec<_>>>()?,
        steps,
        explanation.plan().map(|it| plan(py, it, state)).transpose()?,
        explanation.better().map(|better| self::explanation(py, better)).transpose()?,
    );
    // A tuple of arguments has at most twelve.
    class(py, "Explanation")?.call(fields, Some(&[("guess", guess(py, explanation.guess())?)].into_py_dict(py)?))
}

fn guess(py: Python<'_>, guess: Option<Estimate>) -> PyResult<Option<Bound<'_, PyAny>>> {
    guess.map(|guess| record(py, "Guess", (guess.choice, guess.chance))).transpose()
}

fn plan<'py>(py: Python<'py>, plan: &Plan, state: &State) -> Record<'py> {
    let line: Vec<_> = plan.line.iter().map(|&cell| array_index(state, cell)).collect();
    let cell = array_index(state, plan.cell);
    record(py, "Plan", (plan.player.number(), cell, line, plan.games, plan.decided, plan.row_favours, &plan.example))
}

fn picture<'py>(py: Python<'py>, Picture { state, marks }: &Picture) -> Record<'py> {
    let mark =
        |mark: &Mark| record(py, "Mark", (array_index(state, mark.cell), mark.player.number(), mark.kind.name()));
    record(py, "Picture", (Position(*state), marks.iter().map(mark).collect::<PyResult<Vec<_>>>()?))
}

pub fn passage<'py>(py: Python<'py>, passage: &Passage) -> Record<'py> {
    let pictures = passage.pictures.iter().map(|it| picture(py, it)).collect::<PyResult<Vec<_>>>()?;
    record(py, "Passage", (passage.text(), pictures, passage.diagram(NAMES, ".")))
}

pub fn hint<'py>(py: Python<'py>, hint: Hint) -> Record<'py> {
    record(
        py,
        "Hint",
        (hint.idea, hint.place, hint.answer, Vec::from_iter(hint.area), hint.choice, guess(py, hint.guess)?),
    )
}

pub fn move_review<'py>(py: Python<'py>, row: &MoveReview) -> Record<'py> {
    let before = Position(*row.before());
    let grade = row.grade().name();
    record(
        py,
        "MoveReview",
        (
            before,
            row.choice(),
            grade,
            score(row.played()),
            score(row.best()),
            row.best_moves(),
            row.is_forced(),
            guess(py, row.guess())?,
            guess(py, row.best_guess())?,
            row.looks_weak(),
        ),
    )
}

/// `grades` are those of the legal moves.
pub fn accuracy<'py>(py: Python<'py>, grades: Grades, illegal: u64) -> Record<'py> {
    let [best, slower, mistakes, blunders, unknown] =
        [Grade::Best, Grade::Slower, Grade::Mistake, Grade::Blunder, Grade::Unknown].map(|grade| grades.count(grade));
    let moves = grades.moves() + illegal;
    let accuracy = Share::new(best, moves - unknown).fraction();
    record(py, "Accuracy", (accuracy, moves, best, slower, mistakes, blunders, unknown, illegal))
}
