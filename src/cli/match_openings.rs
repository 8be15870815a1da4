//! The flags for the openings of `fourline match` and `fourline spsa`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fourline_referee::Openings;

use super::common::{ReadArguments, UsageError, showing};
use crate::Rules;

#[derive(clap::Args)]
pub(super) struct OpeningArguments {
    /// Positions or games in any format that solve reads, used in turn; or auto, for as many fair ones as are needed
    /// [default: auto for a test or a tuning, and otherwise the empty board]
    #[arg(long, value_name = "FILE|auto")]
    openings: Option<PathBuf>,
    /// Use at most this many moves of each opening in the file
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    #[command(flatten)]
    reading: ReadArguments,
}

impl OpeningArguments {
    pub fn file(&self) -> Option<&PathBuf> {
        self.openings.as_ref().filter(|path| path.as_os_str() != Openings::AUTO)
    }

    /// `None` if the flag is not given.
    pub fn read(&self, rules: Rules, seed: Option<u64>) -> Result<Option<Openings>> {
        if let Some(path) = self.file() {
            let read = || Openings::read(path, self.reading.options(rules), self.opening_plies);
            return showing("reading the openings", read).map(Some);
        }
        ensure!(self.opening_plies.is_none(), UsageError::new("--opening-plies needs a file of openings"));
        self.openings.as_ref().map(|_| Openings::fair(rules, seed)).transpose()
    }
}
