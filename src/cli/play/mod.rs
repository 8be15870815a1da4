//! `fourline play`

mod advice;
mod saving;
mod session;
mod variations;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use fourline_core::DEFAULT_MEGABYTES;

use super::common::{count_from_one, seconds};
use super::console::Console;
use super::screen::Screen;
use super::stepwise::StepwiseAdvice;
use crate::{Engine, Game, Rules, Strategy};
use session::Session;
use variations::Variations;

/// Which sides people play.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Side {
    /// You move first
    First,
    /// The engine moves first
    Second,
    /// Two people play
    Both,
    /// The engine plays itself
    None,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Moves or a FEN to start from
    #[arg(value_name = "MOVES", conflicts_with = "load")]
    position: Vec<String>,
    /// The side that you play [default: the side to move]
    #[arg(long, value_enum, ignore_case = true)]
    side: Option<Side>,
    /// The engine's strength, from 1 for a child to 10 for perfect [default: 10]
    #[arg(long, value_parser = count_from_one::<u8>(Engine::MAX_LEVEL.into()))]
    level: Option<u8>,
    /// How the engine chooses its moves [default: best]
    #[arg(long, value_parser = Strategy::NAMES)]
    strategy: Option<String>,
    /// The longest time that the engine takes for a move or a hint
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time: Duration,
    /// Makes the engine's chances repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The second player's first move may be swap, which takes the first disc as its own
    #[arg(long)]
    swap: bool,
    /// Show every move's value before each turn
    #[arg(long)]
    values: bool,
    /// Draw the discs as X and O
    #[arg(long)]
    ascii: bool,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Which game of that file, counted from 1 [default: it asks]
    #[arg(long, value_name = "N", requires = "load", value_parser = count_from_one::<usize>(u32::MAX.into()))]
    number: Option<usize>,
    /// Let save replace another game without asking
    #[arg(long)]
    force: bool,
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let mut session = Session {
        console: Console::new()?,
        screen: Screen::new(arguments.ascii),
        engine: Engine::new(DEFAULT_MEGABYTES)?,
        variations: Variations::new(Game::new(rules)),
        advice: StepwiseAdvice::default(),
        stored_games: Vec::new(),
        named_game: None,
        force: arguments.force,
        failed_save: None,
        side: Side::First,
        time: arguments.time,
        shows_values: arguments.values,
    };
    session.engine.set_swap_rule(arguments.swap);
    arguments.load.map_or(Ok(()), |path| session.load(&path, arguments.number))?;
    if !arguments.position.is_empty() {
        session.set_position(&arguments.position.join(" "))?;
    }
    session.side = arguments.side.unwrap_or(session.side);
    arguments.level.inspect(|&level| session.engine.set_level(level));
    arguments.seed.inspect(|&seed| session.engine.set_seed(seed));
    arguments.strategy.map_or(Ok(()), |name| session.set_strategy(&name))?;
    session.run()?;
    // A person has read the apology, and a script has only the exit status.
    let unnoticed = session.failed_save.filter(|_| !session.console.is_terminal());
    unnoticed.map_or(Ok(()), |cause| Err(anyhow!("the game was not saved: {cause}")))
}
