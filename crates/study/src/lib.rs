//! Positions to learn from: exams for players, and data for training them. Programs depend on the crate `fourline`.

mod data_row;
mod dataset;
#[cfg(feature = "files")]
mod dataset_files;
mod exam;
mod findings;
mod findings_text;
mod labelled;
mod mistake;
mod random;
mod sampler;
mod seen;

use fourline_core::{MemoryError, Rules};

pub use data_row::DataRow;
pub use dataset::{DataRows, DataSplit, Dataset};
#[cfg(feature = "files")]
pub use dataset_files::write_dataset;
#[cfg(feature = "files")]
pub use exam::files as exam_files;
pub use exam::{
    Answer, Choice, Defeat, Exam, ExamStage, Examinee, Failure, Fault, FaultKind, Paper, PaperChoice, Placing,
    ReportCard, ValueAccuracy,
};
pub use findings::{Example, Findings, Group};
pub use labelled::LabelledPosition;
pub use mistake::{Mistake, Theme};

/// Why a dataset, a paper or an exam was not finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudyError {
    /// The budget ran out, its stop token was raised, or the player gave up.
    #[error("interrupted")]
    Stopped,
    /// The count is 0, or past this limit.
    #[error("the count must be from 1 to {0}")]
    Count(u64),
    /// The plies are in the wrong order, or leave no choice of move.
    #[error("on {rules}, the plies must be a range within 0 to {last}")]
    Plies {
        /// The game and its board.
        rules: Rules,
        /// The last ply that has a choice.
        last: u32,
    },
    /// The board, or its range of plies, has too few distinct positions.
    #[error("only {found} of the {wanted} positions for {purpose} were found: ask for fewer, or for more plies")]
    TooFew {
        /// How many were found.
        found: u64,
        /// How many were asked for.
        wanted: u64,
        /// Such as `train`.
        purpose: &'static str,
    },
    /// None of the positions that were given can be set.
    #[error("there is no position to set: each must have a move to make, and be solved in time")]
    NoPositions,
    /// The positions that were given are for different boards.
    #[error("the positions are for both {0} and {1}, and an exam has one board")]
    MixedRules(Rules, Rules),
    /// The system refused a little memory.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

/// The rules as a table's column `rules` gives them to the reader: `7x6`, `9x7c5` or `tictactoe`.
#[cfg(feature = "files")]
fn rules_name(rules: Rules) -> String {
    rules.size().map_or(rules.game_name().to_owned(), |size| size.to_string())
}
