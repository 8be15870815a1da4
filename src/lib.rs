//! A Connect Four engine and exact solver, for any board up to 128 bits.
//!
//! ```
//! use fourline::{Book, Engine, Limits, Position, Solver};
//!
//! let position: Position = "226744515337".parse()?;
//!
//! // The exact score: positive if the side to move wins, and larger for a sooner win.
//! assert_eq!(Solver::new(16)?.solve(&position).value(), 7);
//!
//! // The best column, counted from 0.
//! assert_eq!(Engine::new(16)?.best_move(&position, &Limits::default().nodes(10_000_000)), Some(3));
//!
//! // Early 7x6 positions need no search.
//! assert_eq!(Book::embedded().score(&"4".parse()?).map(|score| score.value()), Some(-1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default `cli` feature builds the `fourline` program. Turn it off to depend on the library alone.

// Without the program, the parts of the library that only it calls are unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod board;
mod book;
#[cfg(feature = "cli")]
mod cli;
mod engine;
#[cfg(feature = "cli")]
mod files;
mod game;
#[cfg(feature = "cli")]
mod lines;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "cli")]
mod referee;
mod search;
mod solver;
mod state;
mod sys;
mod tictactoe;

pub use board::{BoardSize, MoveError, Position, SizeError};
pub use book::{Book, BookError};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_program;
pub use engine::{Engine, Limits};
pub use game::{Outcome, Player, Score, StopToken};
pub use solver::Solver;
pub use state::ParseError;
pub use sys::MemoryError;
