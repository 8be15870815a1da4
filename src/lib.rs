//! A Connect Four engine and exact solver, for any board up to 128 bits. It also knows tic-tac-toe.
//!
//! ```
//! use fourline::{Analyzer, Engine, Game, Limits, Position};
//!
//! let position: Position = "226744515337".parse()?;
//!
//! // Exact answers. A score is positive if the side to move wins, and larger for a sooner win.
//! let mut analyzer = Analyzer::new(16)?;
//! let score = analyzer.score(&position);
//! assert_eq!((score.value(), score.describe(&position).as_str()), (7, "wins in 9 moves"));
//! let game = Game::from_moves(position, analyzer.best_line(&position))?;
//! assert_eq!(game.state().winning_cells().len(), 4);
//!
//! // A move within limits. Columns count from 0.
//! assert_eq!(Engine::new(16)?.best_move(&position, &Limits::default().nodes(10_000_000)), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Show and play a game | [`Game`], [`Position`]; [`State`] and [`Rules`] for either game |
//! | Get exact scores, lines and openings | [`Analyzer`]; [`Analysis`] to limit, cancel and watch |
//! | Grade the moves of a game | [`Analysis::review`], [`Review`] |
//! | Say why a position or a move has its value | [`Analysis::explain`], [`Explanation`] |
//! | Set a person puzzles, lessons and an opening drill | [`Puzzles`], [`Training`], [`Lesson`], [`Drill`] |
//! | Solve for hours, or on many machines | [`Analyzer::set_checkpoint`], [`Split`], [`JobFolder`] |
//! | Prove a result to someone else, or check their proof | [`CertificateWriter`], [`Certificate::verify`] |
//! | Find out how good a player is, and what to fix | [`Exam`], [`ReportCard`] |
//! | Make labelled positions for training | [`Dataset`] |
//! | Choose moves at any strength | [`Engine`]; [`EnginePool`] for many games at once |
//! | Send an answer to another program | [`view`] |
//! | Make and use opening books | [`Book`], [`BookBuilder`] |
//! | Speak UGI, UCI or CFP | [`protocol::Session`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `book`, a default | The embedded 7x6 book. Without it, early positions take a long search |
//! | `cli`, a default | The `fourline` program. Turn it off to depend on the library alone |
//! | `serde` | `Serialize` and `Deserialize` |

#![forbid(unsafe_code)]

#[cfg(feature = "cli")]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod pool;
pub mod protocol;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_program;
pub use fourline_coach::{
    Attempt, CoachError, Drill, Exercise, Feedback, Goal, Lesson, Puzzle, PuzzleTheme, Puzzles, Response, Training,
    Tutor,
};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use fourline_core::set_clock;
pub use fourline_core::{
    Analysis, Analyzer, ArrayReader, Basis, BoardSize, Book, BookBuilder, BookError, Bounds, Budget, BuildError, Cell,
    Certificate, CertificateError, CertificateWriter, CheckpointError, CpuTier, Engine, Estimate, Explanation,
    FairOpenings, First, Game, Grade, Grades, Hint, JobFolder, Limits, Line, Mark, MarkKind, MemoryError, MoveError,
    MoveReview, Notation, OpeningChoice, Openings, OpeningsError, Outcome, Oversight, ParseError, ParseErrorKind,
    Passage, Picture, Plan, Player, Position, Progress, Question, RealBoard, Reason, ReasonKind, Review, Rules, Score,
    SearchReport, Share, SizeError, Solver, Split, SplitError, State, StopToken, Strategy, Value, VerifyError, Wdl,
    classic, view,
};
pub use fourline_study::{
    Answer, Choice, DataRow, DataRows, DataSplit, Dataset, Defeat, Exam, ExamStage, Examinee, Example, Failure, Fault,
    FaultKind, Findings, Group, LabelledPosition, Mistake, Paper, PaperChoice, Placing, ReportCard, StudyError, Theme,
    ValueAccuracy,
};
#[cfg(not(target_family = "wasm"))]
pub use pool::{EnginePool, MoveRequest};

#[cfg(all(doctest, feature = "book", feature = "cli"))]
#[doc = include_str!("../docs/library.md")]
struct ExamplesOfTheManual;
