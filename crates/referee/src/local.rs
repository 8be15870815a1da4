//! A player within the referee's own process, such as a function in Python. It has no clock, and is never timed out.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use fourline_core::{Engine, Limits, State, StopToken};
use fourline_study::Choice;

pub trait LocalPlayer: Send {
    /// A game begins. It has a `seed` if the match has one.
    fn new_game(&mut self, _seed: Option<u32>) {}

    /// A fault loses the game. An error is not the player's, and ends the match.
    fn choose(&mut self, state: &State, interrupt: &StopToken) -> Result<Choice>;
}

/// Makes a player for each table that needs one, as a command starts a process for each.
#[derive(Clone)]
pub(super) struct LocalSource(pub Arc<dyn Fn() -> Result<Box<dyn LocalPlayer>> + Send + Sync>);

impl fmt::Debug for LocalSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a local player")
    }
}

/// Fourline's engine, with the limits for each of its moves.
pub struct LocalEngine {
    pub engine: Engine,
    pub limits: Limits,
}

impl LocalPlayer for LocalEngine {
    fn new_game(&mut self, seed: Option<u32>) {
        seed.inspect(|&seed| self.engine.set_seed(seed.into()));
        self.engine.new_game();
    }

    fn choose(&mut self, state: &State, interrupt: &StopToken) -> Result<Choice> {
        let report = self.engine.search(state, &self.limits, interrupt, |_| {});
        report.map(|report| Choice::Move(report.best_move())).ok_or_else(|| anyhow::anyhow!("the game is over"))
    }
}
