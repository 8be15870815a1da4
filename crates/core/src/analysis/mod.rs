//! Book and solver together. Every exact answer of the commands, the protocol and the engine comes from here.

mod analyzer;
mod best_play;
mod estimate;
mod fair_openings;
mod grade;
mod labels;
mod openings;
mod progress;
mod proofs;
mod review;
mod share;
mod strategies;
#[cfg(test)]
mod tests;

pub use analyzer::Analyzer;
pub use estimate::Estimate;
pub use fair_openings::FairOpenings;
pub use grade::{Grade, Grades, Oversight};
pub use openings::{OpeningChoice, Openings, OpeningsError};
pub use progress::Progress;
pub use proofs::Analysis;
pub use review::{MoveReview, Review};
pub use share::Share;
