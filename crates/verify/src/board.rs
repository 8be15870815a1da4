//! Cells and lines, as sets of bits.
//!
//! Each column has a bit for each cell, from the bottom up, and then a spare bit that is no cell. The spare bits keep
//! a line from running off one column into the next. So on 7x6, a1 is bit 0, a6 is bit 5, and b1 is bit 7.

use std::array::from_fn;
use std::ops::{BitOr, Sub};

/// A set of cells.
pub type Cells = u128;

/// A set of lines. For each direction (up, falling, across, rising), it has the lowest-numbered cell of each line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines(pub [Cells; 4]);

impl BitOr for Lines {
    type Output = Lines;
    fn bitor(self, other: Lines) -> Lines {
        Lines(from_fn(|direction| self.0[direction] | other.0[direction]))
    }
}

impl Sub for Lines {
    type Output = Lines;
    fn sub(self, other: Lines) -> Lines {
        Lines(from_fn(|direction| self.0[direction] & !other.0[direction]))
    }
}

/// Each of `cells` on its own, from the lowest number up.
pub(crate) fn each(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || {
        let cell = cells & cells.wrapping_neg();
        cells ^= cell;
        (cell != 0).then_some(cell)
    })
}

/// The size of a board, and the length of a line on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The length of a line.
    pub connect: u32,
    pub(crate) all: Cells,
    bottom: Cells,
    /// The top row, and every second row below it.
    pub(crate) upper_rows: Cells,
    lines: Lines,
}

impl Board {
    /// `None` if that is beyond the limits.
    pub(crate) fn new(width: u8, height: u8, connect: u8) -> Option<Board> {
        let [width, height, connect] = [width, height, connect].map(u32::from);
        if !(4..=16).contains(&width) || height < 4 || width * (height + 1) > 128 || !(3..=8).contains(&connect) {
            return None;
        }
        let bottom: Cells = (0..width).map(|column| 1 << (column * (height + 1))).sum();
        let all = (0..height).map(|row| bottom << row).sum();
        let upper_rows = (0..height).rev().step_by(2).map(|row| bottom << row).sum();
        let board = Board { width, height, connect, all, bottom, upper_rows, lines: Lines::default() };
        Some(Board { lines: board.lines_within(all), ..board })
    }

    /// The cells of a column. One past the last has none.
    pub(crate) fn column(&self, index: u32) -> Cells {
        if index < self.width { ((1 << self.height) - 1) << (index * (self.height + 1)) } else { 0 }
    }

    pub(crate) fn playable(&self, filled: Cells) -> Cells {
        (filled + self.bottom) & self.all
    }

    /// The filled cells and the discs of a *key*: in each column, the discs, and a bit just above the filled cells.
    pub(crate) fn read_key(&self, key: Cells) -> Option<(Cells, Cells)> {
        let mut filled = 0;
        for first_bit in (0..self.width).map(|column| column * (self.height + 1)) {
            let column_height = ((key >> first_bit) as u64 & ((2 << self.height) - 1)).checked_ilog2()?;
            filled |= ((1 << column_height) - 1) << first_bit;
        }
        (key & !filled == filled + self.bottom).then_some((filled, key & filled))
    }

    /// How far apart the bits of a line are. The remainder changes nothing, but makes the shifts quicker.
    fn stride(&self, direction: usize) -> u32 {
        [1, self.height, self.height + 1, self.height + 2][direction] % 64
    }

    /// The lines that have no cell outside `cells`.
    pub(crate) fn lines_within(&self, cells: Cells) -> Lines {
        Lines(from_fn(|direction| (1..self.connect).fold(cells, |starts, _| cells & starts >> self.stride(direction))))
    }

    /// The lines that have a cell in `cells`.
    pub(crate) fn lines_through(&self, cells: Cells) -> Lines {
        self.lines - self.lines_within(self.all & !cells)
    }

    /// The lines that have exactly one cell outside `cells`.
    pub(crate) fn lines_one_short(&self, cells: Cells) -> Lines {
        Lines(from_fn(|direction| {
            let mut whole = cells;
            let mut lacking_one = !cells;
            for _ in 1..self.connect {
                whole >>= self.stride(direction);
                lacking_one = (cells & lacking_one >> self.stride(direction)) | (!cells & whole);
                whole &= cells;
            }
            lacking_one & self.lines.0[direction]
        }))
    }

    /// The cells of the lines that begin at `starts` and go in one direction.
    fn cells_along(&self, starts: Cells, direction: usize) -> Cells {
        (1..self.connect).fold(starts, |cells, _| starts | cells << self.stride(direction))
    }

    /// The cells of each of `lines`.
    pub(crate) fn each_line(&self, lines: Lines) -> impl Iterator<Item = Cells> {
        (0..4).flat_map(move |direction| each(lines.0[direction]).map(move |start| self.cells_along(start, direction)))
    }

    /// The empty cells on which the owner of `discs` would complete a line.
    pub(crate) fn threats(&self, discs: Cells, filled: Cells) -> Cells {
        let Lines(starts) = self.lines_one_short(discs);
        (0..4).fold(0, |cells, direction| cells | self.cells_along(starts[direction], direction)) & !filled
    }

    /// The left-right mirror image.
    pub(crate) fn mirror(&self, cells: Cells) -> Cells {
        let stride = self.height + 1;
        (0..self.width).fold(0, |image, column| image << stride | (cells >> (column * stride)) & self.column(0))
    }

    pub(crate) fn mirror_lines(&self, lines: Lines) -> Lines {
        self.each_line(lines).fold(Lines::default(), |image, line| image | self.lines_within(self.mirror(line)))
    }

    /// A line by its ends, such as `a1-d4`.
    pub(crate) fn line_name(&self, line: Cells) -> String {
        let stride = self.height + 1;
        let name = |bit: u32| format!("{}{}", char::from(b'a' + (bit / stride) as u8), bit % stride + 1);
        format!("{}-{}", name(line.trailing_zeros()), name(line.ilog2()))
    }
}
