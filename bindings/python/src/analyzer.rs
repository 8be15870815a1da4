//! Exact answers. `fourline.Analyzer` adds what needs NumPy or calls back into Python.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use fourline::{
    Analysis, Analyzer, ArrayReader, Book, Bounds, Budget, DataSplit, Dataset, Exam, Game, Grades, Paper, PaperChoice,
    Player, Puzzles, Question, State,
};
use numpy::{PyArray1, PyReadonlyArrayDyn};
use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::dataset::{Columns, ply_range};
use crate::exam::{Policy, report_card};
use crate::interrupt::{analyse, seconds};
use crate::position::{FirstArgument, Given, Position, array_reader, play_all, rules_of};
use crate::{Whole, coach, records, refused};

/// Below every score.
pub const NO_MOVE: i8 = i8::MIN;

#[derive(Clone, FromPyObject, IntoPyObject)]
pub enum BookChoice {
    Embedded(bool),
    File(PathBuf),
}

/// What an analyzer or an engine is made with, and pickled as.
#[derive(Clone)]
pub struct Resources {
    pub threads: Option<i64>,
    pub megabytes: usize,
    pub book: BookChoice,
}

impl Resources {
    pub fn new(threads: Option<Whole>, hash: Whole, book: BookChoice) -> PyResult<Resources> {
        threads.map(|threads| threads.within("threads", 1, 1 << 16)).transpose()?;
        Ok(Resources { threads: threads.map(|threads| threads.0), megabytes: hash.within("hash", 1, 1 << 20)?, book })
    }

    pub fn give_to(&self, analyzer: &mut Analyzer) -> PyResult<()> {
        match &self.book {
            BookChoice::Embedded(is_used) => analyzer.set_uses_books(*is_used),
            BookChoice::File(path) => {
                let book =
                    Book::open(path).map_err(|cause| refused(format_args!("cannot use {}: {cause}", path.display())));
                analyzer.set_book(Some(book?));
            }
        }
        analyzer.set_threads(self.threads.map_or(usize::MAX, |threads| threads as usize));
        Ok(())
    }
}

fn in_all(timeout: Option<f64>) -> PyResult<Budget> {
    timeout.map_or(Ok(Budget::default()), |time| Ok(Budget::default().time(seconds("timeout", time)?)))
}

fn for_each(timeout: Option<f64>) -> PyResult<Budget> {
    timeout.map_or(Ok(Budget::default()), |time| Ok(Budget::default().time_per_position(seconds("timeout", time)?)))
}

fn in_time<T>(answer: Option<T>) -> PyResult<T> {
    answer.ok_or_else(|| PyTimeoutError::new_err("the answer was not proved within the timeout"))
}

fn question(is_weak: bool) -> (Question, fn(Bounds) -> Option<i32>) {
    if is_weak { (Question::WDL, records::result) } else { (Question::SCORE, records::score) }
}

/// Reads the boards of one batch, a part at a time.
#[pyclass(module = "fourline._native")]
pub struct Boards {
    reader: ArrayReader,
    shape: Vec<usize>,
    count: usize,
    /// Of the part that was read last.
    states: Vec<State>,
}

#[pymethods]
impl Boards {
    #[new]
    fn new(shape: Vec<usize>, connect: Option<Whole>, first: Option<FirstArgument>) -> PyResult<Boards> {
        Ok(Boards { reader: array_reader(connect, first)?, shape, count: 0, states: Vec::new() })
    }

    /// Returns the number of moves that such a board has. `players` is empty, or has the side to move on each board.
    fn read(&mut self, boards: PyReadonlyArrayDyn<f64>, players: Vec<f64>) -> PyResult<usize> {
        let length = self.shape.iter().product::<usize>();
        let empty_board = self.reader.clone().read(&self.shape, &vec![0.0; length], None).map_err(refused)?;
        self.states.clear();
        for (index, board) in boards.as_slice()?.chunks(length).enumerate() {
            let state = self.reader.read(&self.shape, board, players.get(index).copied());
            self.states.push(state.map_err(|cause| refused(format_args!("board {}: {cause}", self.count)))?);
            self.count += 1;
        }
        Ok(empty_board.rules().move_count())
    }
}

/// The positions of an exam.
#[pyclass(module = "fourline._native", frozen)]
pub struct NativePaper(Paper);

fn seed_of(seed: Whole) -> PyResult<u64> {
    u64::try_from(seed.0).map_err(|_| refused(format_args!("seed must not be negative, as {} is", seed.0)))
}

/// The native base of `Analyzer`.
#[pyclass(module = "fourline._native", frozen, subclass)]
pub struct NativeAnalyzer {
    analyzer: Mutex<Analyzer>,
    resources: Resources,
}

impl NativeAnalyzer {
    fn run<T: Send>(&self, py: Python, budget: Budget, work: impl FnOnce(&mut Analysis) -> T + Send) -> PyResult<T> {
        analyse(py, &self.analyzer, budget, work)
    }
}

#[pymethods]
impl NativeAnalyzer {
    #[new]
    #[pyo3(signature = (threads = None, hash = Whole(64), book = BookChoice::Embedded(true)))]
    #[pyo3(text_signature = "(threads=None, hash=64, book=True)")]
    fn new(threads: Option<Whole>, hash: Whole, book: BookChoice) -> PyResult<NativeAnalyzer> {
        let resources = Resources::new(threads, hash, book)?;
        let mut analyzer = Analyzer::new(resources.megabytes).map_err(refused)?;
        resources.give_to(&mut analyzer)?;
        Ok(NativeAnalyzer { analyzer: analyzer.into(), resources })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let Resources { threads, megabytes, book } = this.get().resources.clone();
        (this.get_type(), (threads, megabytes, book)).into_pyobject(this.py())
    }

    /// The exact score for the side to move: 0 is a draw, and a sooner win scores more.
    #[pyo3(signature = (position, *, timeout = None))]
    fn score(&self, py: Python, position: Given, timeout: Option<f64>) -> PyResult<i32> {
        in_time(records::score(
            self.run(py, in_all(timeout)?, |analysis| analysis.bounds(position.0, Question::SCORE))?,
        ))
    }

    /// 1, 0 or -1 for a win, a draw or a loss of the side to move. It is quicker to prove than the score.
    #[pyo3(signature = (position, *, timeout = None))]
    fn result(&self, py: Python, position: Given, timeout: Option<f64>) -> PyResult<i32> {
        in_time(records::result(self.run(py, in_all(timeout)?, |analysis| analysis.bounds(position.0, Question::WDL))?))
    }

    /// What each column scores for the side that plays it, or None where it cannot be played. With `weak`, results.
    #[pyo3(signature = (position, *, weak = false, timeout = None))]
    fn move_scores(&self, py: Python, position: Given, weak: bool, timeout: Option<f64>) -> PyResult<Vec<Option<i32>>> {
        let (question, answer) = question(weak);
        let mut found = Vec::new();
        self.run(py, in_all(timeout)?, |analysis| {
            analysis.batch_moves(&[position.0], question, |_, _, moves| found = moves.to_vec());
        })?;
        found.into_iter().map(|bounds| bounds.map(|bounds| in_time(answer(bounds))).transpose()).collect()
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
    #[pyo3(signature = (position, column = None, *, timeout = Some(5.0)))]
    #[pyo3(text_signature = "($self, position, column=None, *, timeout=5.0)")]
    fn explain<'py>(
        &self,
        py: Python<'py>,
        position: Given,
        column: Option<Whole>,
        timeout: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let explanation = self.run(py, in_all(timeout)?, |analysis| match column {
            Some(column) => analysis.explain_move(position.0, column.index()),
            None => Ok(analysis.explain(position.0)),
        })?;
        records::explanation(
            py,
            &explanation.map_err(|cause| refused(format_args!("cannot explain that move: {cause}")))?,
        )
    }

    /// Three steps towards a best move: its idea, its area and the move itself. With no proof in time, it has a `guess`.
    #[pyo3(signature = (position, *, timeout = Some(5.0)))]
    #[pyo3(text_signature = "($self, position, *, timeout=5.0)")]
    fn hint<'py>(&self, py: Python<'py>, position: Given, timeout: Option<f64>) -> PyResult<Bound<'py, PyAny>> {
        let hint = self.run(py, in_all(timeout)?, |analysis| analysis.hint(position.0))?;
        records::hint(py, hint.ok_or_else(|| refused("the game is already over"))?)
    }

    /// Grades each move of a game, given as text or as columns from 0. `timeout` is for each position.
    #[pyo3(signature = (game, *, board = "7x6", connect = None, timeout = Some(5.0)))]
    #[pyo3(text_signature = "($self, game, *, board='7x6', connect=None, timeout=5.0)")]
    fn review<'py>(
        &self,
        game: &Bound<'py, PyAny>,
        board: &str,
        connect: Option<Whole>,
        timeout: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = game.py();
        let rules = rules_of(board, connect)?;
        let game = match game.cast::<PyString>() {
            Ok(text) => Game::parse(rules, text.to_str()?).map_err(refused)?,
            Err(_) => play_all(rules.start(), &game.extract::<Vec<Whole>>()?)?,
        };
        let review = self
            .run(py, for_each(timeout)?, |analysis| analysis.review(&game, Question::SCORE).with_guesses(analysis))?;
        let moves = review.iter().map(|row| records::move_review(py, row)).collect::<PyResult<Vec<_>>>()?;
        let [first, second] = [Player::First, Player::Second].map(|side| records::accuracy(py, review.grades(side), 0));
        records::record(py, "Review", (moves, first?, second?))
    }

    fn _grade<'py>(
        &self,
        py: Python<'py>,
        choices: Vec<(PyRef<Position>, Whole)>,
        timeout: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let game = |(position, choice): &(PyRef<Position>, Whole)| Game::from_moves(position.0, [choice.index()]).ok();
        let games: Vec<Game> = choices.iter().filter_map(game).collect();
        let grades = self.run(py, for_each(timeout)?, |analysis| {
            games
                .iter()
                .flat_map(|game| analysis.review(game, Question::SCORE))
                .map(|row| row.grade())
                .collect::<Grades>()
        })?;
        records::accuracy(py, grades, (choices.len() - games.len()) as u64)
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

    /// The labels of the part that was read last, one board after another.
    fn _label<'py>(&self, py: Python<'py>, boards: &Boards, weak: bool) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let (question, answer) = question(weak);
        let label = |bounds: &Option<Bounds>| bounds.and_then(answer).map_or(NO_MOVE, |score| score as i8);
        let mut labels = Vec::new();
        self.run(py, Budget::default(), |analysis| {
            analysis.batch_moves(&boards.states, question, |_, _, moves| labels.extend(moves.iter().map(label)));
        })?;
        Ok(PyArray1::from_vec(py, labels))
    }
}
