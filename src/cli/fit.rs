//! `fourline fit`: plays games with the current evaluation, and fits a new one to them.

use anyhow::Result;

use super::common::{count_from_one, print, progress_bar};
use crate::train::fit_evaluation;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Games to play
    #[arg(long, default_value_t = 30_000, value_parser = count_from_one::<u64>(10_000_000))]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 2000)]
    nodes: u64,
    /// Seeds the random moves
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

pub(super) fn run(Arguments { games, nodes, seed }: Arguments) -> Result<()> {
    let progress = progress_bar(Some(games), "games");
    let source = fit_evaluation(games, nodes, seed, |started| progress.set_position(started as u64))?;
    progress.finish_and_clear();
    Ok(print(source)?)
}
