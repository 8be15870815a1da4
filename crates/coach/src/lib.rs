//! Practice for people: puzzles, training, lessons and an opening drill. Programs depend on the crate `fourline`.

mod drill;
mod exercise;
mod finder;
mod lessons;
mod mistakes;
#[cfg(feature = "files")]
mod progress_file;
mod puzzle;
mod rating;
mod supply;
mod training;
mod tutor;

use fourline_core::{MemoryError, MoveError, Rules};

pub use drill::Drill;
pub use exercise::{Attempt, Exercise, Goal, Response};
pub use lessons::Lesson;
#[cfg(feature = "files")]
pub use progress_file::ProgressFile;
pub use puzzle::{Puzzle, PuzzleTheme};
pub use supply::Puzzles;
pub use training::Training;
pub use tutor::{Feedback, Tutor};

/// Why there is no puzzle, or a move was not judged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CoachError {
    /// The budget ran out, or its stop token was raised.
    #[error("interrupted")]
    Stopped,
    /// Many games in a row had no new puzzle of the kind that is wanted.
    #[error("no more such puzzles could be found on {0}")]
    Exhausted(Rules),
    /// The move cannot be played.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// The system refused a little memory.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}
