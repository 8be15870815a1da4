//! `fourline fit`: plays games with the current evaluation, and fits a new one to them.

mod network;
mod self_play;

use anyhow::Result;

use super::common::{count_from_one, note, print};
use crate::search::evaluation::{FEATURES, HIDDEN_SCALE};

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

/// A quiet position's features, and the points that the opener can expect from it.
type Sample = ([f32; FEATURES], f32);

pub(super) fn run(Arguments { games, nodes, seed }: Arguments) -> Result<()> {
    let samples = self_play::samples(games, nodes, seed)?;
    note(format_args!("{} positions", samples.len()));
    let network = network::train(samples, seed);
    let scaled = |weights: &[f32], scale: i32| {
        weights.iter().map(|weight| (weight * scale as f32).round() as i32).collect::<Vec<_>>()
    };
    let hidden: String =
        network.hidden.iter().map(|weights| format!("    {:?},\n", scaled(weights, HIDDEN_SCALE))).collect();
    Ok(print(format_args!(
        "//! Written by `fourline fit --games {games} --nodes {nodes} --seed {seed}`.\n\n\
         use super::evaluation::{{FEATURES, HIDDEN_UNITS}};\n\n\
         #[rustfmt::skip]\n\
         pub(super) const HIDDEN_WEIGHTS: [[i32; HIDDEN_UNITS]; FEATURES] = [\n{hidden}];\n\n\
         #[rustfmt::skip]\n\
         pub(super) const OUTPUT_WEIGHTS: [i32; HIDDEN_UNITS] =\n    {:?};",
        scaled(&network.output, 100)
    ))?)
}
