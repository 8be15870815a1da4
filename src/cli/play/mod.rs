//! `fourline play`

mod advice;
mod sitting;
mod variations;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use fourline_core::DEFAULT_MEGABYTES;

use super::common::{count_from_one, seconds};
use super::console::Console;
use super::screen::Screen;
use super::unfolding::Unfolding;
use crate::{Engine, Game, Rules, Strategy};
use sitting::Sitting;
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
    /// Show every move's value before each turn
    #[arg(long)]
    values: bool,
    /// Draw the discs as X and O
    #[arg(long)]
    ascii: bool,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let mut sitting = Sitting {
        console: Console::new()?,
        screen: Screen::new(arguments.ascii),
        engine: Engine::new(DEFAULT_MEGABYTES)?,
        variations: Variations::new(Game::new(rules)),
        unfolding: Unfolding::default(),
        stored_games: Vec::new(),
        side: Side::First,
        time: arguments.time,
        shows_values: arguments.values,
    };
    arguments.load.map_or(Ok(()), |path| sitting.load(&path))?;
    if !arguments.position.is_empty() {
        sitting.set_position(&arguments.position.join(" "))?;
    }
    sitting.side = arguments.side.unwrap_or(sitting.side);
    arguments.level.inspect(|&level| sitting.engine.set_level(level));
    arguments.seed.inspect(|&seed| sitting.engine.set_seed(seed));
    arguments.strategy.map_or(Ok(()), |name| sitting.set_strategy(&name))?;
    sitting.run()
}
