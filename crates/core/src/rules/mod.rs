//! The rules of both games: positions, moves, whole games, and the ways to write them down.
//!
//! A move is a number from 0: a Connect Four column from the left, or a tic-tac-toe cell in rows from the top left.

mod board;
mod cells;
mod game;
mod perft;
mod player;
mod real_board;
mod state;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod text;
pub(crate) mod tictactoe;
mod urgent;
mod variant;

pub use board::Geometry;
#[cfg(test)]
pub(crate) use board::naive;
pub(crate) use board::{Bits, Lanes, LongLines, Runtime, Standard, Word, Words, with_geometry};
pub use board::{BoardSize, LINE_LENGTHS, MAX_WIDTH, MoveError, Position, SizeError};
pub use cells::Cell;
pub(crate) use cells::grid_cell;
pub use game::Game;
pub use player::{Outcome, Player};
pub use real_board::RealBoard;
pub(crate) use state::Board;
pub use state::State;
pub use text::{ArrayReader, First, Notation, ParseError, ParseErrorKind};
pub(crate) use text::{Numbering, quoted};
pub use variant::Rules;
