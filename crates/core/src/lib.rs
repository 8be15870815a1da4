//! The rules, the solver, the book and the engine of Fourline. Programs depend on the crate `fourline`, which has the manual.
//!
//! Each module uses only those before it in `docs/modules.md`.

// What only `internals` exports has its comments where they help.
#![cfg_attr(feature = "training", allow(missing_docs))]

mod analysis;
mod book;
mod book_builder;
mod budget;
#[doc(hidden)]
pub mod clock;
#[allow(missing_docs, reason = "it is for Fourline's own crates")]
mod dialect;
mod engine;
mod explanation;
mod guide;
mod heuristic;
#[cfg(feature = "training")]
#[doc(hidden)]
pub mod internals;
mod long_solves;
mod rules;
mod score;
#[cfg(feature = "serde")]
mod serde_impls;
mod solver;
mod sorting;
#[allow(unsafe_code, reason = "this is its one home")]
mod sys;
mod tactics;
pub mod view;

pub use analysis::{
    Analysis, Analyzer, Estimate, FairOpenings, Grade, Grades, MoveReview, OpeningChoice, Openings, OpeningsError,
    Oversight, Progress, Review, Share,
};
pub use book::{Book, BookError};
pub use book_builder::{BookBuilder, BuildError};
pub use budget::{Budget, StopToken};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use clock::set_clock;
pub use engine::{Engine, Limits, Line, SearchReport, Strategy, Value};
pub use explanation::{Basis, Explanation, Hint, Mark, MarkKind, Passage, Picture, Plan, Reason, ReasonKind};
pub use heuristic::classic;
pub use long_solves::{Certificate, CertificateError, CertificateWriter, JobFolder, Split, SplitError, VerifyError};
pub use rules::{
    ArrayReader, BoardSize, Cell, First, Game, MoveError, Notation, Outcome, ParseError, ParseErrorKind, Player,
    Position, RealBoard, Rules, SizeError, State,
};
pub use score::{Bounds, Question, Score, Wdl};
pub use solver::Solver;
pub use solver::checkpoint::CheckpointError;
pub use sys::{CpuTier, MemoryError};

// For Fourline's own crates. `fourline` does not pass these on.
#[doc(hidden)]
pub use {
    book_builder::{BookFile, BookInProgress, writing_as_it_goes},
    dialect::Dialect,
    engine::{DEFAULT_MEGABYTES, DEFAULT_OVERHEAD},
    explanation::{SHORT_WIN, Writer, short_win, threat_above},
    rules::{LINE_LENGTHS, MAX_WIDTH, text},
    sys::MAX_MEGABYTES,
};
