//! The referee: it runs engines as processes, plays them against each other by its own rules, and keeps the score.

mod client;
pub(crate) mod conformance;
mod game;
mod ledger;
mod process;
mod schedule;
mod spec;
mod standings;
mod statistics;
mod tournament;

pub(crate) use ledger::Ledger;
pub(crate) use schedule::{Schedule, Shard};
pub(crate) use spec::EngineSpec;
pub(crate) use standings::{Row, Standings};
pub(crate) use statistics::{Sprt, Tally};
pub(crate) use tournament::Tournament;
