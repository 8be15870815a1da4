//! The referee: it runs engines as processes, plays them against each other by its own rules, and keeps the score.

mod accuracy;
mod arbiter;
mod client;
pub(crate) mod conformance;
mod coverage;
mod family;
mod input;
mod ledger;
mod listing;
mod match_files;
mod names;
mod pause;
mod pgn_mender;
mod process;
mod program;
mod ratings;
mod schedule;
mod spec;
mod standings;
mod statistics;
mod stderr;
mod tournament;

pub(crate) use accuracy::{Accuracies, Accuracy, Blunder};
pub(crate) use coverage::Coverage;
pub(crate) use family::{KEEPER_COMMAND, keep};
pub(crate) use ledger::Ledger;
pub(crate) use match_files::MatchFiles;
pub(crate) use names::Spellings;
pub(crate) use program::OWN_COMMAND;
pub(crate) use schedule::{MAX_GAMES, Schedule, Shard};
pub(crate) use spec::EngineSpec;
pub(crate) use standings::{Row, Standings};
pub(crate) use statistics::{Sprt, Tally};
pub(crate) use tournament::Tournament;
