//! A board drawn in text.

use super::Numbering;
use super::notation::letter;
use crate::rules::{Rules, State};

impl State {
    /// The rows from the top, then the names of the columns. `draw` gives each cell, three characters wide.
    #[doc(hidden)]
    pub fn diagram(&self, numbering: Numbering, draw: impl Fn(usize, usize) -> String) -> String {
        let (width, height) = self.rules().shape();
        let is_grid = self.rules() == Rules::TIC_TAC_TOE;
        let line = |label: String, cell: &dyn Fn(usize) -> String| {
            format!("{label:2}{}", (0..width).map(cell).collect::<String>()).trim_end().to_owned() + "\n"
        };
        let row =
            |row: usize| line(if is_grid { (row + 1).to_string() } else { String::new() }, &|column| draw(column, row));
        let name = |column: usize| {
            if is_grid { letter(column).to_string() } else { (column + numbering as usize).to_string() }
        };
        (0..height).rev().map(row).chain([line(String::new(), &|column| format!("{:>2} ", name(column)))]).collect()
    }

    /// With `X`, `O` and `.` for the cells.
    #[doc(hidden)]
    pub fn plain_diagram(&self, numbering: Numbering) -> String {
        self.diagram(numbering, |column, row| {
            self.disc(column, row).map_or(" . ", |owner| [" X ", " O "][owner.index()]).to_owned()
        })
    }
}
