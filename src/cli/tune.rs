//! `fourline tune`: tunes the solver's order of moves on random positions.

use anyhow::Result;

use super::common::{count_from_one, print, progress_bar};
use crate::train::tune_ordering;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Positions to try
    #[arg(long, default_value_t = 150_000, value_parser = count_from_one::<u64>(100_000_000))]
    trials: u64,
    /// Seeds the positions
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

pub(super) fn run(Arguments { trials, seed }: Arguments) -> Result<()> {
    let progress = progress_bar(Some(trials), "trials");
    let source = tune_ordering(trials, seed, |done| progress.set_position(done as u64))?;
    progress.finish_and_clear();
    Ok(print(source)?)
}
