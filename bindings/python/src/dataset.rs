//! A split of a dataset as flat arrays, which `fourline/_dataset.py` shapes.

use std::ops::RangeInclusive;

use fourline::{Analysis, DataRow, DataSplit, Dataset, Player};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::label::NO_MOVE;
use crate::{Whole, refused};

pub fn ply_range((first, last): (Whole, Whole)) -> PyResult<RangeInclusive<u32>> {
    Ok(first.within("plies", 0, 128)? as u32..=last.within("plies", 0, 128)? as u32)
}

/// Each has the values of one row after another.
#[derive(Default)]
pub struct Columns {
    positions: Vec<String>,
    cells: Vec<i8>,
    scores: Vec<i8>,
    move_scores: Vec<i8>,
    policy: Vec<f32>,
}

impl Columns {
    /// Call it without the GIL. `progress` gets the number of rows in each batch.
    pub fn of(dataset: &Dataset, split: DataSplit, analysis: &mut Analysis, progress: &Py<PyAny>) -> PyResult<Columns> {
        let mut columns = Columns::default();
        let mut rows = dataset.rows(split);
        while let Some(batch) = rows.next_rows(analysis).map_err(refused)? {
            batch.iter().for_each(|row| columns.add(row));
            Python::attach(|py| progress.call1(py, (batch.len(),)))?;
        }
        Ok(columns)
    }

    fn add(&mut self, row: &DataRow) {
        self.positions.push(row.game().packed());
        self.cells.extend(row.game().state().to_cells().into_iter().map(|owner| owner.map_or(0, Player::number) as i8));
        self.scores.push(row.label() as i8);
        self.move_scores.extend(row.move_labels().iter().map(|label| label.map_or(NO_MOVE, |it| it as i8)));
        self.policy.extend(row.policy());
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
        let [cells, scores, move_scores] =
            [self.cells, self.scores, self.move_scores].map(|it| PyArray1::from_vec(py, it));
        (self.positions, cells, scores, move_scores, PyArray1::from_vec(py, self.policy)).into_pyobject(py)
    }
}
