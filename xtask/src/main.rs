//! What only a contributor runs: `cargo xtask fit`, `tune` and `odds`.

mod fit;
mod gradient;
mod learner;
mod odds;
mod self_play;
mod tune;

use std::io::Write;

use anyhow::Result;
use clap::Parser;
use indicatif::ProgressBar;

use crate::fit::{Course, fit_evaluation};
use crate::odds::learn_odds;
use crate::tune::tune_ordering;

/// Makes the weights that guide Fourline's searches, and prints them
#[derive(Parser)]
enum Task {
    /// Train the evaluation on games that it plays against itself
    Fit {
        /// Games to play
        #[arg(long, default_value_t = 30_000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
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
    },
    /// Tune the solver's order of moves on random positions
    Tune {
        /// Positions to try
        #[arg(long, default_value_t = 150_000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
        trials: u64,
        /// Seeds the positions
        #[arg(long, default_value_t = 1)]
        seed: u32,
    },
    /// Learn the solver's first odds of retiring a column on random positions
    Odds {
        /// Positions to solve
        #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
        positions: u64,
        /// Seeds the positions
        #[arg(long, default_value_t = 1)]
        seed: u32,
    },
}

fn main() -> Result<()> {
    env_logger::init();
    let contents: Vec<u8> = match Task::parse() {
        Task::Fit { games, nodes, seed, afresh } => {
            let course = Course { games, nodes, seed, is_afresh: afresh };
            with_progress(games, |bar| fit_evaluation(course, |started| bar.set_position(started as u64)))?
        }
        Task::Tune { trials, seed } => {
            with_progress(trials, |bar| tune_ordering(trials, seed, |done| bar.set_position(done as u64)))?.into()
        }
        Task::Odds { positions, seed } => {
            with_progress(positions, |bar| learn_odds(positions, seed, |done| bar.set_position(done as u64)))?.into()
        }
    };
    Ok(std::io::stdout().write_all(&contents)?)
}

fn with_progress<T>(steps: u64, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let bar = ProgressBar::new(steps);
    let result = work(&bar);
    bar.finish_and_clear();
    result
}
