//! A Python policy as the player of an exam, and its report card as the records of `fourline/_report_card.py`.

use std::ops::RangeInclusive;
use std::sync::mpsc::Receiver;

use fourline::view::NAMES;
use fourline::{Answer, Choice, Defeat, Examinee, Failure, Fault, FaultKind, Game, Group, Mistake, ReportCard};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::position::Position;
use crate::records::{Record, class, record};

/// What `fourline/_policy.py` makes of a policy's answer.
#[derive(FromPyObject)]
enum PlainChoice {
    Move(usize),
    /// Whether it is a crash and not an illegal move, and what happened.
    Fault(bool, String),
    Weights(Vec<f64>),
}

/// What is counted, how many are done, and how many there are.
type Step = (&'static str, usize, usize);

pub struct Policy {
    /// As for [`answers_of`].
    pub ask: Py<PyAny>,
    pub batch_size: usize,
    /// A function that shows the progress, and the steps for it. It is called before `ask`, where Ctrl-C can end the exam.
    pub progress: Option<(Py<PyAny>, Receiver<Step>)>,
    /// What has ended the exam, such as Ctrl-C.
    pub error: Option<PyErr>,
}

/// `ask` takes a list of positions, and gives a `PlainChoice` and a value for each.
pub fn answers_of(ask: &Bound<PyAny>, positions: Vec<Position>) -> PyResult<Vec<Answer>> {
    let answer = |(choice, value)| {
        let choice = match choice {
            PlainChoice::Move(choice) => Choice::Move(choice),
            PlainChoice::Weights(weights) => Choice::Weights(weights),
            PlainChoice::Fault(true, detail) => Choice::Fault(Fault { kind: FaultKind::Crash, detail }),
            PlainChoice::Fault(false, detail) => Choice::Fault(Fault::illegal(detail)),
        };
        Answer { choice, value }
    };
    let answers: Vec<(PlainChoice, Option<f64>)> = ask.call1((positions,))?.extract()?;
    Ok(answers.into_iter().map(answer).collect())
}

impl Examinee for Policy {
    fn answer(&mut self, games: &[Game]) -> Option<Vec<Answer>> {
        let positions = Vec::from_iter(games.iter().map(|game| Position(*game.state())));
        let answers = Python::attach(|py| {
            if let Some((show, steps)) = &self.progress {
                steps.try_iter().last().map(|step| show.call1(py, step)).transpose()?;
            }
            answers_of(self.ask.bind(py), positions)
        });
        answers.map_err(|error| self.error = Some(error)).ok()
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }
}

pub fn report_card<'py>(py: Python<'py>, card: &ReportCard) -> Record<'py> {
    let by_theme = PyDict::new(py);
    card.findings.by_theme().iter().try_for_each(|it| by_theme.set_item(it.key.name(), group(py, it)?))?;
    let by_range = |groups: Vec<&Group<RangeInclusive<u32>>>| {
        let all = PyDict::new(py);
        groups.into_iter().try_for_each(|it| all.set_item((it.key.start(), it.key.end()), group(py, it)?))?;
        PyResult::Ok(all)
    };
    let failures = card.failures.iter().map(|it| failure(py, it)).collect::<PyResult<Vec<_>>>()?;
    let defeats = card.defeats.iter().flatten().map(|it| defeat(py, it)).collect::<PyResult<Vec<_>>>()?;

    let fields = PyDict::new(py);
    fields.set_item("player", &card.player)?;
    fields.set_item("paper", &card.paper)?;
    fields.set_item("positions", card.kept.total())?;
    fields.set_item("kept", card.kept.fraction())?;
    fields.set_item("kept_interval", card.kept.interval().map(<(f64, f64)>::from))?;
    fields.set_item("best", card.best.fraction())?;
    fields.set_item("illegal", card.fault_count(FaultKind::Illegal))?;
    fields.set_item("crashes", card.fault_count(FaultKind::Crash))?;
    fields.set_item("level", card.placing.map(|placing| placing.level()))?;
    fields.set_item("level_estimate", card.placing.map(|placing| placing.estimate))?;
    fields.set_item("kept_if_sampled", card.kept_if_sampled)?;
    fields.set_item("value_error", card.values.map(|values| values.mean_error))?;
    fields.set_item("value_right", card.values.and_then(|values| values.right.fraction()))?;
    fields.set_item("failures", failures)?;
    fields.set_item("by_theme", by_theme)?;
    fields.set_item("by_ply", by_range(card.findings.by_ply())?)?;
    fields.set_item("by_depth", by_range(card.findings.by_depth())?)?;
    fields.set_item("defeats", defeats)?;
    fields.set_item("summary", card.to_string())?;
    fields.set_item("details", format!("{card:#}"))?;
    fields.set_item("page", card.page())?;
    fields.set_item("_html", card.html())?;
    class(py, "ReportCard")?.call((), Some(&fields))
}

fn mistake<'py>(py: Python<'py>, mistake: &Mistake, detail: String) -> Record<'py> {
    let Mistake { game, played, right, theme, depth, .. } = mistake;
    record(py, "Failure", (Position(*game.state()), played, right, theme.name(), depth, detail))
}

fn failure<'py>(py: Python<'py>, failure: &Failure) -> Record<'py> {
    match &failure.cause {
        Ok(cause) => mistake(py, cause, cause.to_string()),
        Err(Fault { kind, detail }) => {
            let right = failure.position.best_moves().next();
            let position = Position(*failure.position.state());
            record(py, "Failure", (position, py.None(), right, kind.name(), py.None(), detail))
        }
    }
}

fn group<'py, K>(py: Python<'py>, group: &Group<K>) -> Record<'py> {
    let example = group.example.as_ref().map(|it| mistake(py, &it.mistake, it.words(NAMES))).transpose()?;
    record(py, "Group", (group.positions, group.failures, group.kept().fraction(), example))
}

fn defeat<'py>(py: Python<'py>, defeat: &Defeat) -> Record<'py> {
    record(py, "Defeat", (defeat.game.moves(), defeat.side().number(), mistake(py, &defeat.mistake, defeat.words())?))
}
