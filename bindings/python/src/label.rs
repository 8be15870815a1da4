//! The scores of all the moves of many positions. `fourline/_batch.py` hands them over, a part at a time.

use std::cell::Cell;
use std::time::Duration;

use fourline::{Analyzer, ArrayReader, Bounds, Budget, Question, State};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::interrupt::Lookout;
use crate::position::{FirstArgument, Position, array_reader};
use crate::{Whole, refused};

/// Below every score.
pub const NO_MOVE: i8 = i8::MIN;
/// Below every score too.
pub const UNKNOWN: i8 = i8::MIN + 1;
/// The first pass over a batch spends at most one part in so many of each position's limit.
const FIRST_PASS_PARTS: u32 = 4;

/// Reads the boards of one array, and notices when its parts contradict each other.
#[pyclass(module = "fourline._native")]
pub struct Boards {
    reader: ArrayReader,
    shape: Vec<usize>,
}

#[pymethods]
impl Boards {
    #[new]
    fn new(shape: Vec<usize>, connect: Option<Whole>, first: Option<FirstArgument>) -> PyResult<Boards> {
        Ok(Boards { reader: array_reader(connect, first)?, shape })
    }

    /// The empty board of this shape.
    fn start(&self) -> PyResult<Position> {
        let empty = vec![0.0; self.shape.iter().product()];
        self.reader.clone().read(&self.shape, &empty, None).map(Position).map_err(refused)
    }

    /// `players` is empty, or has the side to move on each board. The first board has the index `offset`.
    fn read(&mut self, boards: PyReadonlyArrayDyn<f64>, players: Vec<f64>, offset: usize) -> PyResult<Part> {
        let length = self.shape.iter().product::<usize>().max(1);
        let read = |(index, board)| {
            let state = self.reader.read(&self.shape, board, players.get::<usize>(index).copied());
            state.map_err(|cause| refused(format_args!("board {}: {cause}", offset + index)))
        };
        Part::of(boards.as_slice()?.chunks(length).enumerate().map(read).collect::<PyResult<_>>()?)
    }
}

/// Some positions under the same rules, and what is proved so far about their moves.
#[pyclass(module = "fourline._native")]
pub struct Part {
    states: Vec<State>,
    /// The moves that a board has, which make one row of the labels.
    width: usize,
    labels: Vec<i8>,
}

/// What may be spent on one position, with all its moves.
#[derive(Clone, Copy)]
pub struct PositionLimit {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
}

impl PositionLimit {
    /// Each move gets an equal share of the first pass.
    fn for_first_pass(self, moves: usize) -> Budget {
        let shares = FIRST_PASS_PARTS * moves as u32;
        let budget = self.time.map_or(Budget::default(), |time| Budget::default().time_per_position(time / shares));
        self.nodes.into_iter().fold(budget, |budget, nodes| budget.nodes_per_position(nodes / u64::from(shares)))
    }

    /// The moves that are still open share the rest.
    fn for_second_pass(self) -> Budget {
        let budget = self.time.map_or(Budget::default(), |time| Budget::default().time(time - time / FIRST_PASS_PARTS));
        self.nodes.into_iter().fold(budget, |budget, nodes| budget.nodes(nodes - nodes / u64::from(FIRST_PASS_PARTS)))
    }
}

/// The number that answers `question`, if the bounds leave no doubt about it.
pub fn proved_number(bounds: Bounds, question: Question) -> Option<i32> {
    if question == Question::WDL { bounds.wdl().map(|it| it.value()) } else { bounds.exact().map(|it| it.value()) }
}

/// Notes what is proved, and returns whether the row is complete.
fn fill(row: &mut [i8], moves: &[Option<Bounds>], question: Question) -> bool {
    for (label, bounds) in row.iter_mut().zip(moves) {
        *label = bounds.and_then(|bounds| proved_number(bounds, question)).map_or(*label, |number| number as i8);
    }
    !row.contains(&UNKNOWN)
}

impl Part {
    fn of(states: Vec<State>) -> PyResult<Part> {
        let width = states.first().ok_or_else(|| refused("there are no positions"))?.rules().move_count();
        let row = |&state: &State| (0..width).map(move |choice| state.play(choice).map_or(NO_MOVE, |_| UNKNOWN));
        Ok(Part { labels: states.iter().flat_map(row).collect(), states, width })
    }

    /// Most moves are easy, and a batch shares them among the threads at little cost. So a first pass takes them all with
    /// a small part of the limit, and a second gives the rest to each position that needs it.
    ///
    /// `progress` is called often, with the number of positions that will get no more work.
    pub fn label(
        &mut self,
        analyzer: &mut Analyzer,
        question: Question,
        limit: PositionLimit,
        lookout: &Lookout,
        progress: &Py<PyAny>,
    ) {
        let Part { states, width, labels } = self;
        let done = Cell::new(0_usize);
        let look = || lookout.look(|py| progress.call1(py, (done.get(),)).map(drop));

        let mut open = Vec::new();
        let budget = lookout.limit(limit.for_first_pass(*width));
        analyzer.within(&budget).watch(|_| look()).batch_moves(states, question, |index, _, moves| {
            if fill(&mut labels[index * *width..][..*width], moves, question) {
                done.update(|done| done + 1);
            } else {
                open.push(index);
            }
        });

        let budget = lookout.limit(limit.for_second_pass());
        for index in open.into_iter().take_while(|_| !lookout.has_stopped()) {
            let moves = analyzer.within(&budget).watch(|_| look()).move_bounds(states[index], question);
            fill(&mut labels[index * *width..][..*width], &moves, question);
            done.update(|done| done + 1);
        }
    }
}

#[pymethods]
impl Part {
    #[new]
    fn new(positions: Vec<PyRef<Position>>) -> PyResult<Part> {
        Part::of(positions.iter().map(|position| position.0).collect())
    }

    /// A row for each position, with UNKNOWN for each legal move that is not yet proved.
    fn labels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        PyArray1::from_slice(py, &self.labels).reshape([self.states.len(), self.width])
    }
}
