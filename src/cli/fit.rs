//! `fourline fit`: trains the evaluation on games that it plays against itself.

use anyhow::Result;

use super::common::{count_from_one, print, progress_bar};
use crate::train::{Course, fit_evaluation};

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
    /// Start from random weights
    #[arg(long)]
    afresh: bool,
}

pub(super) fn run(Arguments { games, nodes, seed, afresh }: Arguments) -> Result<()> {
    let progress = progress_bar(Some(games), "games");
    let course = Course { games, nodes, seed, is_afresh: afresh };
    let source = fit_evaluation(course, |started| progress.set_position(started as u64))?;
    progress.finish_and_clear();
    Ok(print(source)?)
}
