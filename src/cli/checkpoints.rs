//! The flags with which `solve` and `prove` keep their work, and start from that of others.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{Analyzer, BoardSize, JobFolder};

#[derive(clap::Args)]
pub(super) struct CheckpointArguments {
    /// Keep the costly results in this file, and go on from those that it has
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Also start from the results in this checkpoint, or in those of this folder, which are only read
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
}

impl CheckpointArguments {
    pub fn open(&self, analyzer: &mut Analyzer, size: BoardSize) -> Result<()> {
        for path in &self.from {
            JobFolder::open(path)?.lend_checkpoints(analyzer, size)?;
        }
        let Some(path) = &self.checkpoint else { return Ok(()) };
        analyzer.set_checkpoint(path, size).with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn save(&self, analyzer: &mut Analyzer) -> Result<()> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        analyzer.save_checkpoint().with_context(|| format!("cannot write {}", path.display()))
    }
}
