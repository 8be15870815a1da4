//! The player: it joins the books, the solver and the searches, and chooses a move within limits.

mod best;
mod depth_limited;
pub(crate) mod grading;
mod levels;
mod limits;
mod oracle;
mod problems;
mod report;
mod scout;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use limits::Limits;
pub(crate) use oracle::Oracle;
pub(crate) use report::{Line, Report, Reporter, Value};
pub(crate) use scout::Scout;

use crate::board::Position;
use crate::game::{Budget, StopToken};
use crate::search::Memo;
use crate::solver::{Solver, table_bytes};
use crate::state::State;
use crate::sys::MemoryError;
use limits::Plan;
use problems::ModelOpponent;

pub(crate) const DEFAULT_MEGABYTES: usize = 64;
pub(crate) const MAX_LEVEL: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Best,
    Classic,
    Random,
}

impl Strategy {
    pub const NAMES: [&str; 3] = ["best", "classic", "random"];
    pub const ALL: [Strategy; 3] = [Strategy::Best, Strategy::Classic, Strategy::Random];
}

pub(crate) struct Settings {
    pub strategy: Strategy,
    pub level: u8,
    /// Whether a drawn or lost position is played for the opponent's mistakes.
    pub sets_problems: bool,
    pub lines: usize,
    pub overhead: Duration,
}

impl Settings {
    pub const DEFAULT: Settings = Settings {
        strategy: Strategy::Best,
        level: MAX_LEVEL,
        sets_problems: true,
        lines: 1,
        overhead: Duration::from_millis(25),
    };
}

/// Chooses moves: from the book, by proof when that fits the limits, and by a heuristic search when it does not.
///
/// ```
/// use fourline::{Engine, Limits};
///
/// let mut engine = Engine::new(16)?;
/// assert_eq!(engine.best_move(&"11224455".parse()?, &Limits::default()), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(crate) oracle: Oracle,
    pub(crate) settings: Settings,
    memo: Memo,
    model: ModelOpponent,
    random: fastrand::Rng,
    /// Whether a new game has begun since the last move.
    is_new_game: bool,
}

/// One request for a move.
struct Task<'a> {
    /// Not empty.
    moves: Vec<usize>,
    depth: Option<u32>,
    plan: Plan,
    report: Reporter<'a>,
}

fn tables(megabytes: usize) -> Result<(Solver, Memo), MemoryError> {
    let bytes = table_bytes(megabytes)?;
    Ok((Solver::with_bytes(bytes - bytes / 4)?, Memo::new(bytes / 4)?))
}

impl Engine {
    /// An engine at full strength, with one thread and tables of `megabytes` in all.
    pub fn new(megabytes: usize) -> Result<Engine, MemoryError> {
        let (solver, memo) = tables(megabytes)?;
        Ok(Engine {
            oracle: Oracle::new(solver),
            settings: Settings::DEFAULT,
            memo,
            model: ModelOpponent::new()?,
            random: fastrand::Rng::new(),
            is_new_game: false,
        })
    }

    /// Sets the strength, from 1 for a child to 10 for perfect. Other numbers count as the nearest of these.
    pub fn set_level(&mut self, level: u8) {
        self.settings.level = level.clamp(1, MAX_LEVEL);
    }

    /// Makes the chances that the lower levels take repeatable.
    pub fn set_seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// The column to play, counted from 0, or `None` if the game is over.
    pub fn best_move(&mut self, position: &Position, limits: &Limits) -> Option<usize> {
        self.choose(&State::ConnectFour(*position), limits, Instant::now(), &StopToken::default(), &mut drop)
    }

    /// On failure the old tables stay.
    pub(crate) fn resize(&mut self, megabytes: usize) -> Result<(), MemoryError> {
        let (mut solver, memo) = tables(megabytes)?;
        solver.set_threads(self.oracle.solver.threads())?;
        (self.oracle.solver, self.memo) = (solver, memo);
        Ok(())
    }

    /// Gets the tables' memory, as far as the budget allows.
    pub(crate) fn prepare(&mut self, budget: &Budget) {
        self.memo.prepare(budget);
        self.oracle.solver.prepare(budget);
    }

    pub(crate) fn new_game(&mut self) {
        self.is_new_game = true;
    }

    /// `None` if there is no move to give. The time limits count from `start`.
    pub(crate) fn choose(
        &mut self,
        state: &State,
        limits: &Limits,
        start: Instant,
        stop: &StopToken,
        report: Reporter,
    ) -> Option<usize> {
        let is_allowed = |choice: &usize| limits.moves.as_ref().is_none_or(|moves| moves.contains(choice));
        let mut moves: Vec<usize> = match state {
            State::ConnectFour(position) => position.children().map(|(column, _)| column).collect(),
            State::TicTacToe(_) => state.children().map(|(cell, _)| cell).collect(),
        };
        moves.retain(is_allowed);
        if moves.is_empty() || self.settings.strategy == Strategy::Random {
            return self.random.choice(moves);
        }
        let plan = limits.plan(start, self.settings.overhead, state.empty_cells(), stop);
        let task = Task { moves, depth: limits.depth.map(|depth| depth.max(1)), plan, report };
        let position = match state {
            State::TicTacToe(grid) => return self.choose_cell(*grid, task),
            State::ConnectFour(position) if self.settings.strategy == Strategy::Classic => {
                return depth_limited::classic_move(position, task);
            }
            State::ConnectFour(position) => position,
        };
        // Proofs stay true, so timed games keep them. Counted searches must repeat, whatever was played before.
        let starts_afresh = std::mem::take(&mut self.is_new_game) && !limits.is_timed();
        if starts_afresh {
            self.oracle.solver.clear();
        }
        // A lower level remembers nothing, so that its move depends only on the position and the seed.
        self.memo.begin(position.size(), starts_afresh || self.settings.level < MAX_LEVEL);
        if limits.is_timed() || limits.infinite {
            let quarter =
                task.plan.normal.deadline.map(|deadline| start + deadline.saturating_duration_since(start) / 4);
            self.prepare(&Budget { stop: stop.clone(), deadline: quarter, nodes: None });
        } else if limits.depth.is_none() {
            self.prepare(&Budget { stop: stop.clone(), ..Budget::default() });
        } else {
            self.memo.prepare(&Budget { stop: stop.clone(), ..Budget::default() });
        }
        if self.settings.level < MAX_LEVEL {
            self.fallible_move(position, task)
        } else if task.depth.is_some() {
            self.plain_move(position, task)
        } else {
            best::choose(self, position, task)
        }
    }
}
