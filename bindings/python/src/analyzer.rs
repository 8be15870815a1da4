//! Exact answers. `fourline.Analyzer` adds what needs NumPy or calls back into Python.

use std::path::PathBuf;
use std::process;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, PoisonError};

use fourline::view::{self, NAMES};
use fourline::{
    Analysis, Analyzer, Budget, DataSplit, Dataset, Exam, Game, Grade, Grades, Paper, PaperChoice, Puzzles, Question,
    Rules,
};
use fourline_formats::proved_number;
use pyo3::exceptions::{PyTimeoutError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::dataset::{Columns, ply_range};
use crate::exam::{Policy, report_card};
use crate::interrupt::{analyse, seconds, with_analyzer};
use crate::label::Part;
use crate::position::{Given, Position, game_of, rules_of};
use crate::records::{Record, of_view};
use crate::resources::{BookChoice, Resources};
use crate::{Whole, coach, proofs, refused, seed_of};

fn in_all(timeout: Option<f64>) -> PyResult<Budget> {
    timeout.map_or(Ok(Budget::default()), |time| Ok(Budget::default().time(seconds("timeout", time)?)))
}

fn for_each(timeout: Option<f64>) -> PyResult<Budget> {
    timeout.map_or(Ok(Budget::default()), |time| Ok(Budget::default().time_per_position(seconds("timeout", time)?)))
}

fn in_time<T>(answer: Option<T>) -> PyResult<T> {
    answer.ok_or_else(|| PyTimeoutError::new_err("the answer was not proved within the timeout"))
}

pub fn question(is_weak: bool) -> Question {
    if is_weak { Question::WDL } else { Question::SCORE }
}

/// What words call the first and the second player.
struct Names([String; 2]);

impl FromPyObject<'_, '_> for Names {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Names> {
        // As a list, so that a text of two letters is not taken for two names.
        let names = value.extract::<Vec<String>>().ok().and_then(|names| names.try_into().ok());
        names.map(Names).ok_or_else(|| PyTypeError::new_err("names must be two texts, one for each player"))
    }
}

impl Names {
    fn or_usual(names: Option<&Names>) -> [&str; 2] {
        names.map_or(NAMES, |names| names.0.each_ref().map(String::as_str))
    }
}

/// The positions of an exam.
#[pyclass(module = "fourline._native", frozen)]
pub struct NativePaper(Paper);

/// The native base of `Analyzer`.
#[pyclass(module = "fourline._native", frozen, subclass)]
pub struct NativeAnalyzer {
    /// With the process that used it last. This outer lock is held only with the GIL, and so never during a fork.
    analyzer: Mutex<(u32, Arc<Mutex<Analyzer>>)>,
    resources: Resources,
}

fn new_analyzer(resources: &Resources) -> PyResult<Arc<Mutex<Analyzer>>> {
    let mut analyzer = Analyzer::new(resources.megabytes).map_err(refused)?;
    resources.give_to(&mut analyzer);
    Ok(Arc::new(analyzer.into()))
}

impl NativeAnalyzer {
    /// A fork copies no other thread, so in the child, a call that was under way never ends. The child then starts afresh.
    fn analyzer(&self) -> PyResult<Arc<Mutex<Analyzer>>> {
        let (last_user, analyzer) = &mut *self.analyzer.lock().unwrap_or_else(PoisonError::into_inner);
        if *last_user != process::id() && analyzer.try_lock().is_err() {
            *analyzer = new_analyzer(&self.resources)?;
        }
        *last_user = process::id();
        Ok(analyzer.clone())
    }

    fn run<T: Send>(&self, py: Python, budget: Budget, work: impl FnOnce(&mut Analysis) -> T + Send) -> PyResult<T> {
        analyse(py, &*self.analyzer()?, budget, work)
    }

    fn prove(&self, py: Python, position: &Given, is_weak: bool, timeout: Option<f64>) -> PyResult<i32> {
        let bounds = self.run(py, in_all(timeout)?, |analysis| analysis.bounds(position.0, question(is_weak)))?;
        in_time(proved_number(bounds, is_weak))
    }
}

#[pymethods]
impl NativeAnalyzer {
    #[new]
    #[pyo3(signature = (threads = None, hash = Whole(64), book = BookChoice::Embedded(true)))]
    #[pyo3(text_signature = "(threads=None, hash=64, book=True)")]
    fn new(threads: Option<Whole>, hash: Whole, book: BookChoice) -> PyResult<NativeAnalyzer> {
        let resources = Resources::new(threads, hash, book)?;
        Ok(NativeAnalyzer { analyzer: (process::id(), new_analyzer(&resources)?).into(), resources })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let Resources { threads, megabytes, book, .. } = this.get().resources.clone();
        (this.get_type(), (threads, megabytes, book)).into_pyobject(this.py())
    }

    /// The exact score for the side to move: 0 is a draw, and a sooner win scores more.
    #[pyo3(signature = (position, *, timeout = None))]
    fn score(&self, py: Python, position: Given, timeout: Option<f64>) -> PyResult<i32> {
        self.prove(py, &position, false, timeout)
    }

    /// 1, 0 or -1 for a win, a draw or a loss of the side to move. It is quicker to prove than the score.
    #[pyo3(signature = (position, *, timeout = None))]
    fn result(&self, py: Python, position: Given, timeout: Option<f64>) -> PyResult<i32> {
        self.prove(py, &position, true, timeout)
    }

    /// What each column scores for the side that plays it, or None where it cannot be played. With `weak`, results.
    #[pyo3(signature = (position, *, weak = false, timeout = None))]
    fn move_scores(&self, py: Python, position: Given, weak: bool, timeout: Option<f64>) -> PyResult<Vec<Option<i32>>> {
        let question = question(weak);
        let mut found = Vec::new();
        self.run(py, in_all(timeout)?, |analysis| {
            analysis.batch_moves(&[position.0], question, |_, _, moves| found = moves.to_vec());
        })?;
        found.into_iter().map(|bounds| bounds.map(|bounds| in_time(proved_number(bounds, weak))).transpose()).collect()
    }

    /// The columns that keep the exact score.
    #[pyo3(signature = (position, *, timeout = None))]
    fn best_moves(&self, py: Python, position: Given, timeout: Option<f64>) -> PyResult<Vec<usize>> {
        let find = |analysis: &mut Analysis| Some(analysis.best_moves(position.0)).filter(|_| !analysis.is_spent());
        in_time(self.run(py, in_all(timeout)?, find)?)
    }

    /// The columns to the end of the game, when the winner is as fast and the loser as slow as can be.
    #[pyo3(signature = (position, *, timeout = None))]
    fn best_line(&self, py: Python, position: Given, timeout: Option<f64>) -> PyResult<Vec<usize>> {
        let line = self.run(py, in_all(timeout)?, |analysis| analysis.best_line(position.0))?;
        let end = Game::from_moves(position.0, line.iter().copied()).map_err(refused)?;
        in_time(end.state().outcome().map(|_| line))
    }

    /// Why the position has its value, or the move in `column` if one is given. What is not proved in time gets a `guess`.
    ///
    /// `names` are what the words call the first and the second player, in place of X and O.
    #[pyo3(signature = (position, column = None, *, names = None, timeout = Some(5.0)))]
    #[pyo3(text_signature = "($self, position, column=None, *, names=None, timeout=5.0)")]
    fn explain<'py>(
        &self,
        py: Python<'py>,
        position: Given,
        column: Option<Whole>,
        names: Option<Names>,
        timeout: Option<f64>,
    ) -> Record<'py> {
        let explanation = self.run(py, in_all(timeout)?, |analysis| match column {
            Some(column) => analysis.explain_move(position.0, column.index()),
            None => Ok(analysis.explain(position.0)),
        })?;
        let explanation = explanation.map_err(|cause| refused(format_args!("cannot explain that move: {cause}")))?;
        of_view(
            py,
            "Explanation",
            &view::Explanation::new(&explanation, Names::or_usual(names.as_ref())),
            position.0.rules(),
        )
    }

    /// Three steps towards a best move: its idea, its area and the move itself. With no proof in time, it has a `guess`.
    #[pyo3(signature = (position, *, timeout = Some(5.0)))]
    #[pyo3(text_signature = "($self, position, *, timeout=5.0)")]
    fn hint<'py>(&self, py: Python<'py>, position: Given, timeout: Option<f64>) -> Record<'py> {
        let hint = self.run(py, in_all(timeout)?, |analysis| analysis.hint(position.0))?;
        of_view(py, "Hint", &hint.ok_or_else(|| refused("the game is already over"))?, position.0.rules())
    }

    /// Grades each move of a game, given as text or as columns from 0. `timeout` is for each position.
    ///
    /// The first `opening_plies` moves were imposed on the players, and get no grade. `names` are as for `explain`.
    #[pyo3(signature = (game, *, board = "7x6", connect = None, opening_plies = Whole(0), names = None, timeout = Some(5.0)))]
    #[pyo3(text_signature = "($self, game, *, board='7x6', connect=None, opening_plies=0, names=None, timeout=5.0)")]
    fn review<'py>(
        &self,
        game: &Bound<'py, PyAny>,
        board: &str,
        connect: Option<Whole>,
        opening_plies: Whole,
        names: Option<Names>,
        timeout: Option<f64>,
    ) -> Record<'py> {
        let py = game.py();
        if game.is_instance_of::<Position>() {
            return Err(PyTypeError::new_err(
                "a Position does not know its moves; give the game as text or as columns",
            ));
        }
        let game = game_of(game, rules_of(board, connect)?)?;
        let opening_plies = opening_plies.within("opening_plies", 0, 128)?;
        let review = self.run(py, for_each(timeout)?, |analysis| {
            analysis.review(&game, Question::SCORE).with_opening(opening_plies).with_guesses(analysis)
        })?;
        of_view(py, "Review", &view::Review::new(&review, Names::or_usual(names.as_ref())), game.start().rules())
    }

    /// The totals, in which an illegal move is a blunder, and the number of those.
    fn _grade<'py>(
        &self,
        py: Python<'py>,
        choices: Vec<(PyRef<Position>, Whole)>,
        timeout: Option<f64>,
    ) -> PyResult<(Bound<'py, PyAny>, usize)> {
        let game = |(position, choice): &(PyRef<Position>, Whole)| Game::from_moves(position.0, [choice.index()]).ok();
        let games: Vec<Game> = choices.iter().filter_map(game).collect();
        let illegal = choices.len() - games.len();
        let grades = self.run(py, for_each(timeout)?, |analysis| {
            let rows = games.iter().flat_map(|game| analysis.review(game, Question::SCORE));
            rows.map(|row| row.grade()).chain(std::iter::repeat_n(Grade::Blunder, illegal)).collect::<Grades>()
        })?;
        Ok((of_view(py, "Accuracy", &view::Totals::new(&grades), Rules::STANDARD)?, illegal))
    }

    fn _prove<'py>(
        &self,
        py: Python<'py>,
        position: Given,
        path: PathBuf,
        weak: bool,
        force: bool,
        timeout: Option<f64>,
    ) -> Record<'py> {
        let write = |analysis: &mut Analysis| proofs::write(analysis, &position.0, &path, question(weak), force);
        proofs::certificate(py, position.0, self.run(py, in_all(timeout)?, write)??)
    }

    fn _puzzles<'py>(
        &self,
        py: Python<'py>,
        start: Given,
        count: Whole,
        seed: Whole,
        theme: Option<&str>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let count = count.within("count", 1, 10_000_000)?;
        let theme = theme.map(coach::theme_named).transpose()?;
        let supply = Puzzles::new(start.0.rules(), seed_of(seed)?, theme).map_err(refused)?;
        let puzzles = self.run(py, supply.budget(), |analysis| coach::take(supply, count, analysis))?;
        puzzles.map_err(refused)?.iter().map(|puzzle| coach::puzzle(py, puzzle)).collect()
    }

    fn _paper(
        &self,
        py: Python,
        start: Given,
        count: Option<Whole>,
        seed: Option<Whole>,
        plies: Option<(Whole, Whole)>,
    ) -> PyResult<NativePaper> {
        let seed = seed.map(seed_of).transpose()?;
        let choice = PaperChoice { count: count.map(Whole::index), seed, plies: plies.map(ply_range).transpose()? };
        let paper = self.run(py, Budget::default(), |analysis| Paper::new(start.0.rules(), &choice, analysis))?;
        paper.map(NativePaper).map_err(refused)
    }

    fn _own_paper(&self, py: Python, positions: Vec<Given>, timeout: Option<f64>) -> PyResult<NativePaper> {
        let games = positions.iter().map(|position| Game::from_state(position.0)).collect();
        self.run(py, for_each(timeout)?, |analysis| Paper::of_games(games, analysis))?.map(NativePaper).map_err(refused)
    }

    /// `policy` is the function that is asked, and the most positions that it takes.
    fn _exam<'py>(
        &self,
        paper: &Bound<'py, NativePaper>,
        name: &str,
        policy: (Py<PyAny>, Whole),
        has_games: Option<bool>,
        timeout: Option<f64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut exam = Exam::new(paper.get().0.clone());
        if let Some(has_games) = has_games {
            exam = exam.with_games(has_games);
        }
        let (steps, reported) = channel();
        let batch_size = policy.1.within("batch", 1, 1 << 30)?;
        let mut policy =
            Policy { ask: policy.0, batch_size, progress: progress.map(|show| (show, reported)), error: None };
        let card = self.run(paper.py(), for_each(timeout)?, |analysis| {
            exam.run(name, &mut policy, analysis, |stage, done, total| _ = steps.send((stage.unit(), done, total)))
        })?;
        policy.error.map_or(Ok(()), Err)?;
        report_card(paper.py(), &card.map_err(refused)?)
    }

    /// The name and the columns of each split.
    fn _dataset<'py>(
        &self,
        start: &Bound<'py, Position>,
        count: Whole,
        seed: Whole,
        plies: Option<(Whole, Whole)>,
        weak: bool,
        progress: Py<PyAny>,
    ) -> PyResult<Vec<(&'static str, Bound<'py, PyTuple>)>> {
        let dataset = Dataset::new(start.get().0.rules(), count.index() as u64, seed_of(seed)?).map_err(refused)?;
        let mut dataset = dataset.with_results_only(weak);
        if let Some(plies) = plies {
            dataset = dataset.with_plies(ply_range(plies)?).map_err(refused)?;
        }
        let arrays = |split: DataSplit| {
            let columns =
                self.run(start.py(), Budget::default(), |it| Columns::of(&dataset, split, it, &progress))??;
            Ok((split.name(), columns.into_arrays(start.py())?))
        };
        DataSplit::ALL.into_iter().map(arrays).collect()
    }

    /// What is proved stays in `part`, even if the call is interrupted.
    fn _label(
        &self,
        py: Python,
        part: &mut Part,
        weak: bool,
        nodes: Option<Whole>,
        timeout: Option<f64>,
        progress: Py<PyAny>,
    ) -> PyResult<()> {
        let mut budget = for_each(timeout)?;
        if let Some(nodes) = nodes {
            budget = budget.nodes_per_position(nodes.within("nodes", 0, i64::MAX)? as u64);
        }
        with_analyzer(py, &*self.analyzer()?, |analyzer, lookout| {
            part.label(analyzer, weak, budget, lookout, &progress)
        })
    }
}
