//! The flags with which `solve` and `prove` keep their work, and start from that of others.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use fourline_files::FileUses;

use super::common::showing;
use crate::{Analyzer, BoardSize, CheckpointError, JobFolder};

#[derive(clap::Args)]
pub(super) struct CheckpointArguments {
    /// Keep the costly results in this file, and go on from those that it has
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Also start from the results in this checkpoint, or in those of this folder, which are only read
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
}

impl CheckpointArguments {
    /// Those of `--from` are no inputs here, since a job's own checkpoint may be among them.
    pub fn note_files(&self, uses: &mut FileUses) {
        uses.outputs.extend(self.checkpoint.clone());
    }

    /// With `force`, a checkpoint for other rules is replaced.
    pub fn open(&self, analyzer: &mut Analyzer, size: BoardSize, force: bool) -> Result<()> {
        for path in &self.from {
            showing("reading checkpoints", || anyhow::Ok(JobFolder::open(path)?.lend_checkpoints(analyzer, size)?))?;
        }
        let Some(path) = &self.checkpoint else { return Ok(()) };
        let opened = match showing("reading the checkpoint", || analyzer.set_checkpoint(path, size)) {
            Err(CheckpointError::OtherRules { .. }) if force => {
                std::fs::remove_file(path.canonicalize()?)?;
                return self.open(analyzer, size, false);
            }
            Err(error @ CheckpointError::OtherRules { .. }) => Err(anyhow!("{error}; --force replaces it")),
            opened => opened.map_err(Into::into),
        };
        opened.with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn save(&self, analyzer: &mut Analyzer) -> Result<()> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        showing("writing the checkpoint", || analyzer.save_checkpoint())
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
