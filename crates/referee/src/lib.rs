//! The referee: it runs engines as processes, plays them against each other by its own rules, and keeps the score.

mod arbiter;
mod blunders;
mod client;
pub mod conformance;
mod coverage;
mod examinee;
mod input;
mod ledger;
mod listing;
mod match_files;
mod match_play;
mod match_settings;
mod names;
mod openings;
mod pause;
mod pgn_file;
mod process;
mod process_group;
mod program;
mod ratings;
mod record;
mod report;
mod schedule;
mod spec;
mod standings;
mod statistics;
mod stderr;
mod tournament;
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot resume a process")]
mod windows;

pub use blunders::{Blunder, BlunderList, BlunderLists};
pub use examinee::{EngineExaminee, Entrant};
pub use match_files::{MatchFiles, note_engine_files};
pub use match_play::{Match, Scoreboard};
pub use match_settings::{MAX_GAMES_PER_PAIRING, MatchSettings};
pub use openings::read_openings;
pub use process_group::{KEEPER_COMMAND, keep};
pub use program::OWN_COMMAND;
pub use report::Report;
pub use schedule::Shard;
pub use spec::EngineSpec;
pub use standings::{Standing, Standings};
pub use statistics::{Sprt, Tally};
pub use stderr::EngineLogs;
