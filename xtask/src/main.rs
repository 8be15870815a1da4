//! What only a contributor runs: `cargo xtask fit`, `tune`, `odds`, `results` and `defend`.

mod costly;
mod defend;
mod fit;
mod from_solver;
mod gradient;
mod learner;
mod odds;
mod sample;
mod self_play;
mod tune;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use fourline_core::Book;
use fourline_core::internals::available_cores;
use indicatif::ProgressBar;

use crate::costly::{Plan, with_costly_results};
use crate::defend::{Defence, Tally, Trial};
use crate::fit::{Course, fit_evaluation};
use crate::odds::learn_odds;
use crate::tune::tune_ordering;

/// Makes the weights that guide Fourline's searches, or the embedded book's results. All but `fit` print them
#[derive(Parser)]
enum Task {
    /// Train the network on games that it plays against itself, and on the solver's answers
    Fit {
        /// The weights to go on from, if there are any. They are replaced after each round
        file: PathBuf,
        /// Games to play
        #[arg(long, default_value_t = 30_000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
        games: u64,
        /// Nodes for each move
        #[arg(long, default_value_t = 400)]
        nodes: u64,
        /// Seeds the random moves
        #[arg(long, default_value_t = 1)]
        seed: u32,
        /// The first rate of learning, which falls evenly to nothing
        #[arg(long, default_value_t = 0.002)]
        rate: f32,
        /// Threads that play games
        #[arg(long, default_value_t = available_cores() as u64, value_parser = clap::value_parser!(u64).range(1..=1024))]
        threads: u64,
        /// Start from random weights, in a new file
        #[arg(long)]
        afresh: bool,
        /// Train the network for lines of five or more
        #[arg(long)]
        long_lines: bool,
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
    /// Print the embedded book with the results of its costly positions chosen anew
    Results {
        /// Keeps the survey, so that a second run goes on from it
        #[arg(long, value_name = "FILE")]
        survey: PathBuf,
        /// The ply whose positions are all solved
        #[arg(long, default_value_t = 17, value_parser = clap::value_parser!(u32).range(12..=19))]
        ply: u32,
        /// The nodes that the engine has for a move
        #[arg(long, default_value_t = 30_000)]
        nodes: u64,
        /// The most that the book may take
        #[arg(long, default_value_t = 7_990_000)]
        bytes: usize,
    },
    /// Play a book's strategy against random, strong and costliest-first defences, and count its guesses and failures
    Defend {
        /// The book
        book: PathBuf,
        /// In all, for the three defences
        #[arg(long, default_value_t = 1002)]
        games: u64,
        /// For each move of the strategy's, in milliseconds
        #[arg(long, default_value_t = 100)]
        movetime: u64,
        /// Seeds the defences
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

fn main() -> Result<()> {
    env_logger::init();
    let contents: Vec<u8> = match Task::parse() {
        Task::Fit { file, games, nodes, seed, rate, threads, afresh, long_lines } => {
            let course = Course {
                games,
                nodes,
                seed,
                rate,
                threads: threads as usize,
                is_afresh: afresh,
                material: if long_lines { &self_play::LONG_LINES } else { &self_play::SHORT_LINES },
            };
            return with_progress(games, |bar| {
                fit_evaluation(&file, course, |started| bar.set_position(started as u64))
            });
        }
        Task::Tune { trials, seed } => {
            with_progress(trials, |bar| tune_ordering(trials, seed, |done| bar.set_position(done as u64)))?.into()
        }
        Task::Odds { positions, seed } => {
            with_progress(positions, |bar| learn_odds(positions, seed, |done| bar.set_position(done as u64)))?.into()
        }
        Task::Results { survey, ply, nodes, bytes } => {
            let plan = Plan { ply, file: &survey, nodes, bytes };
            let book = with_progress(0, |bar| {
                with_costly_results(&Book::embedded(), &plan, |done, total| {
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                })
            });
            book?.as_bytes().to_vec()
        }
        Task::Defend { book, games, movetime, seed } => {
            let mut trial = Trial::new(&Book::open(book)?, Duration::from_millis(movetime), seed)?;
            let against = |defence: Defence| {
                let mut tally = Tally::default();
                let games = games.div_ceil(Defence::ALL.len() as u64);
                with_progress(games, |bar| {
                    (0..games).try_for_each(|_| trial.play(defence, &mut tally).map(|()| bar.inc(1)))
                })?;
                Ok(format!("{defence:?}: {tally}\n"))
            };
            Defence::ALL.map(against).into_iter().collect::<Result<String>>()?.into()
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
