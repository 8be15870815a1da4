//! The scores of all the moves of many positions. `fourline/_batch.py` hands them over, a part at a time.

use std::cell::Cell;

use fourline::{Analyzer, ArrayReader, Budget, Progress, State};
use fourline_formats::proved_number;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::analyzer::question;
use crate::interrupt::Lookout;
use crate::position::{FirstArgument, Position, array_reader};
use crate::{Whole, refused};

/// Below every score.
pub const NO_MOVE: i8 = i8::MIN;
/// Below every score too.
pub const UNKNOWN: i8 = i8::MIN + 1;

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

impl Part {
    fn of(states: Vec<State>) -> PyResult<Part> {
        let width = states.first().ok_or_else(|| refused("there are no positions"))?.rules().move_count();
        let row = |&state: &State| (0..width).map(move |choice| state.play(choice).map_or(NO_MOVE, |_| UNKNOWN));
        Ok(Part { labels: states.iter().flat_map(row).collect(), states, width })
    }

    /// `progress` is called often, with the number of positions that will get no more work.
    pub fn label(
        &mut self,
        analyzer: &mut Analyzer,
        is_weak: bool,
        budget: Budget,
        lookout: &Lookout,
        progress: &Py<PyAny>,
    ) {
        let Part { states, width, labels } = self;
        let done = Cell::new(0_usize);
        let look = |_: &Progress| lookout.look(|py| progress.call1(py, (done.get(),)).map(drop));
        analyzer.within(&lookout.limit(budget)).watch(look).label(
            states,
            question(is_weak),
            |index, moves, is_done| {
                for (label, bounds) in labels[index * *width..].iter_mut().zip(moves) {
                    *label =
                        bounds.and_then(|bounds| proved_number(bounds, is_weak)).map_or(*label, |number| number as i8);
                }
                done.update(|done| done + usize::from(is_done));
            },
        );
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
