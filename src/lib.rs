//! Fourline
#![allow(dead_code, unused_imports)]
mod board;
mod game;
mod solver;
mod state;
mod sys;
mod tictactoe;

pub use board::{BoardSize, MoveError, Position, SizeError};
pub use game::{Outcome, Player, Score, StopToken};
pub use solver::Solver;
pub use state::ParseError;
pub use sys::MemoryError;
