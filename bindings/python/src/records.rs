//! Reviews and explanations as the named tuples of `fourline/_records.py`.

use fourline::{Bounds, Explanation, Grade, Grades, MoveReview, Reason, Score, Wdl};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::position::{Position, array_index};

type Record<'py> = PyResult<Bound<'py, PyAny>>;

pub fn record<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> Record<'py> {
    py.import("fourline._records")?.getattr(name)?.call1(fields)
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
    let text = explanation.to_string();
    let diagram = explanation.diagram(["X", "O"], ".");
    record(
        py,
        "Explanation",
        (Position(*state), explanation.choice(), score(bounds), result(bounds), reasons, text, diagram),
    )
}

pub fn move_review<'py>(py: Python<'py>, row: &MoveReview) -> Record<'py> {
    let before = Position(*row.before());
    let grade = row.grade().name();
    record(py, "MoveReview", (before, row.choice(), grade, score(row.played()), score(row.best()), row.best_moves()))
}

pub fn accuracy<'py>(py: Python<'py>, grades: Grades) -> Record<'py> {
    let [best, slower, mistakes, blunders, unknown] =
        [Grade::Best, Grade::Slower, Grade::Mistake, Grade::Blunder, Grade::Unknown].map(|grade| grades.count(grade));
    record(py, "Accuracy", (grades.accuracy(), grades.moves(), best, slower, mistakes, blunders, unknown))
}
