//! The Connect Four board.
//!
//! A set of cells is one integer. Each column takes `height + 1` bits, from the bottom up; the spare bit on top is
//! never a cell, so no line wraps round an edge. On 7x6:
//!
//! ```text
//!  6 13 20 27 34 41 48   spare
//!  5 12 19 26 33 40 47
//!  4 11 18 25 32 39 46
//!  3 10 17 24 31 38 45
//!  2  9 16 23 30 37 44
//!  1  8 15 22 29 36 43
//!  0  7 14 21 28 35 42
//! ```

mod bits;
mod geometry;
#[cfg(test)]
pub(crate) mod naive;
mod position;
mod size;
#[cfg(test)]
mod tests;

pub(crate) use bits::{Bits, Lanes, Word, Words};
pub use geometry::Geometry;
pub(crate) use geometry::{LongLines, Runtime, Standard, with_geometry};
pub use position::{MoveError, Position};
pub use size::{BoardSize, LINE_LENGTHS, MAX_WIDTH, SizeError};
