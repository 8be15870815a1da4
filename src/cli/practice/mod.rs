//! `fourline train` and `fourline learn`, which keep one file of progress.

mod dialogue;
pub(super) mod learn;
pub(super) mod train;

use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use fourline_coach::ProgressFile;

#[derive(clap::Args)]
pub(super) struct CommonArguments {
    /// Where progress is kept [default: fourline/progress.json in your data folder]
    #[arg(long, value_name = "FILE")]
    pub progress: Option<PathBuf>,
    /// Makes what is set repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw the discs as X and O
    #[arg(long)]
    ascii: bool,
}

impl CommonArguments {
    fn open_progress(&self) -> Result<ProgressFile> {
        if let Some(path) = &self.progress {
            return ProgressFile::open(path);
        }
        let folders = etcetera::choose_base_strategy().context("there is no data folder; give --progress FILE")?;
        let folder = folders.data_dir().join("fourline");
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        ProgressFile::open(&folder.join("progress.json"))
    }

    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..))
    }
}
