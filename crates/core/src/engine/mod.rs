//! The player: it joins the analyzer and the searches that guess, and chooses a move within limits.

mod best;
mod chance;
mod depth_limited;
mod levels;
mod limits;
mod mate;
mod problems;
mod search_report;
mod settings;
mod swap;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use limits::Limits;
pub use search_report::{Line, SearchReport, Value};
pub use settings::{DEFAULT_MEGABYTES, DEFAULT_OVERHEAD, Strategy};

use crate::analysis::Analyzer;
use crate::book::Book;
use crate::budget::{Allowance, StopToken};
use crate::clock::Instant;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::{MAX_WIDTH, Position, Rules, State};
use crate::solver::Solver;
use crate::sys::{MemoryError, table_bytes};
use chance::Chance;
use limits::MoveAllowances;
use problems::ModelOpponent;
use settings::Settings;

/// Chooses moves: from the book, by proof when that fits the limits, and by a heuristic search when it does not.
///
/// ```
/// use fourline::{Engine, Limits, Position, StopToken, Value};
///
/// let mut engine = Engine::new(16)?;
/// let position = "11224455".parse::<Position>()?;
/// assert_eq!(engine.best_move(&position, &Limits::default()), Some(2));
///
/// let report = engine.search(&position, &Limits::default(), &StopToken::default(), |_| {}).unwrap();
/// assert!(matches!(report.value(), Value::Proven(bounds) if bounds.describe(&position) == "wins in 1 move"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    analyzer: Analyzer,
    settings: Settings,
    guesses: GuessTable,
    level_guesses: GuessTable,
    model: ModelOpponent,
    chance: Chance,
    /// Whether a new game has begun since the last move.
    is_new_game: bool,
}

/// One request for a move.
struct Task<'a> {
    /// Not empty.
    moves: Vec<usize>,
    depth: Option<u32>,
    allowances: MoveAllowances,
    watch: &'a mut dyn FnMut(&SearchReport),
}

impl Task<'_> {
    fn tell(&mut self, report: SearchReport) -> SearchReport {
        (self.watch)(&report);
        report
    }
}

fn tables(megabytes: usize) -> Result<(Solver, GuessTable), MemoryError> {
    let bytes = table_bytes(megabytes)?;
    Ok((Solver::with_bytes(bytes - bytes / 4)?, GuessTable::new(bytes / 4)?))
}

impl Engine {
    /// The level that plays perfectly wherever the limits allow a proof.
    pub const MAX_LEVEL: u8 = 10;

    /// An engine at full strength, with one thread and tables of `megabytes` in all.
    pub fn new(megabytes: usize) -> Result<Engine, MemoryError> {
        let (solver, guesses) = tables(megabytes)?;
        Ok(Engine {
            analyzer: Analyzer::with_solver(solver),
            settings: Settings::DEFAULT,
            guesses,
            level_guesses: GuessTable::new(levels::LEVEL_TABLE_BYTES)?,
            model: ModelOpponent::new()?,
            chance: Chance::unseeded(),
            is_new_game: false,
        })
    }

    /// Makes new, empty tables of `megabytes` in all. On failure the old ones stay.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), MemoryError> {
        let (mut solver, guesses) = tables(megabytes)?;
        solver.set_threads(self.analyzer.threads());
        solver.set_tier(self.analyzer.cpu_tier());
        *self.analyzer.solver() = solver;
        self.guesses = guesses;
        Ok(())
    }

    /// Sets the way in which moves are chosen.
    pub fn set_strategy(&mut self, strategy: Strategy) {
        self.settings.strategy = strategy;
    }

    /// The way in which moves are chosen.
    pub fn strategy(&self) -> Strategy {
        self.settings.strategy
    }

    /// Sets the strength, from 1 for a child to 10 for perfect. Other numbers count as the nearest of these.
    pub fn set_level(&mut self, level: u8) {
        self.settings.level = level.clamp(1, Engine::MAX_LEVEL);
    }

    /// The strength.
    pub fn level(&self) -> u8 {
        self.settings.level
    }

    /// Makes the chances that the lower levels take repeatable.
    pub fn set_seed(&mut self, seed: u64) {
        self.chance = Chance::seeded(seed);
    }

    /// Makes those chances different in every run and in every forked process, as they are at first.
    pub fn clear_seed(&mut self) {
        self.chance = Chance::unseeded();
    }

    /// A book to read before the embedded one, or none. The engine shares it with its [analyzer](Self::analyzer).
    pub fn set_book(&mut self, book: Option<Book>) {
        self.analyzer.set_book(book);
    }

    /// Whether a drawn or lost position is played for the opponent's mistakes, as at first, or just to last longest.
    pub fn set_problems(&mut self, sets_problems: bool) {
        self.settings.sets_problems = sets_problems;
    }

    /// Whether the opponent may [swap](crate::Game::swap). The engine then opens with the move that is nearest to even.
    /// [`SearchReport::favours_swap`] says whether to swap in its turn.
    pub fn set_swap_rule(&mut self, has_swap_rule: bool) {
        self.settings.has_swap_rule = has_swap_rule;
    }

    /// Whether the opponent may swap.
    pub fn has_swap_rule(&self) -> bool {
        self.settings.has_swap_rule
    }

    /// The time kept back from a clock for a move to reach the other side, at first 25 ms. Of a move time, at most an
    /// eighth is kept back.
    pub fn set_move_overhead(&mut self, overhead: Duration) {
        self.settings.overhead = overhead;
    }

    /// How many of the best moves get a line in reports, from 1 to 16. At first it is one.
    pub fn set_lines(&mut self, lines: usize) {
        self.settings.lines = lines.clamp(1, MAX_WIDTH);
    }

    /// How many of the best moves get a line in reports.
    pub fn lines(&self) -> usize {
        self.settings.lines
    }

    /// The engine's own analyzer, which shares its table, books, threads and processor tier.
    pub fn analyzer(&mut self) -> &mut Analyzer {
        &mut self.analyzer
    }

    /// Makes the tables ready for `rules` now, so that no timed move waits for their memory. Below full strength, moves do not
    /// use them, and this does nothing.
    pub fn prepare(&mut self, rules: Rules) {
        if self.settings.strategy == Strategy::Best && self.settings.level == Engine::MAX_LEVEL {
            self.guesses.prepare(&Allowance::default());
            self.analyzer.prepare(rules);
        }
    }

    /// Forgets everything that was proved or guessed.
    pub fn clear(&mut self) {
        self.analyzer.clear();
        self.guesses.begin(Default::default(), true);
    }

    /// Says that a game begins, so that searches limited by depth or nodes repeat, whatever was played before.
    pub fn new_game(&mut self) {
        self.is_new_game = true;
    }

    /// The column to play, counted from 0, or `None` if the game is over.
    pub fn best_move(&mut self, position: &Position, limits: &Limits) -> Option<usize> {
        self.search(position, limits, &StopToken::default(), |_| {}).map(|report| report.best_move())
    }

    /// Chooses a move in either game. `watch` gets a report on this thread whenever the search has got further, and
    /// raising `stop` ends it with the best move so far. `None` if the game or the limits leave no move to play.
    pub fn search(
        &mut self,
        state: impl Into<State>,
        limits: &Limits,
        stop: &StopToken,
        mut watch: impl FnMut(&SearchReport),
    ) -> Option<SearchReport> {
        self.choose(&state.into(), limits, stop, &mut watch)
    }

    /// Searches at full strength, whatever the strategy and the level are.
    pub fn hint(&mut self, state: impl Into<State>, limits: &Limits, stop: &StopToken) -> Option<SearchReport> {
        let settings = Settings { has_swap_rule: self.settings.has_swap_rule, ..Settings::DEFAULT };
        let settings = std::mem::replace(&mut self.settings, settings);
        let report = self.search(state, limits, stop, |_| {});
        self.settings = settings;
        report
    }

    fn choose(
        &mut self,
        state: &State,
        limits: &Limits,
        stop: &StopToken,
        watch: &mut dyn FnMut(&SearchReport),
    ) -> Option<SearchReport> {
        self.chance.refresh();
        let moves = state.likeliest_children().into_iter().map(|(choice, _)| choice);
        let moves: Vec<usize> = moves.filter(|choice| limits.allows(*choice)).collect();
        if moves.is_empty() || self.settings.strategy == Strategy::Random {
            return self
                .chance
                .random
                .choice(moves)
                .map(|choice| SearchReport::of_move(*state, choice, Value::Unknown, 0, 0));
        }
        let start = Instant::now();
        let overhead = self.settings.overhead;
        if let Some(distance) = limits.mate {
            let allowance = limits.clone().infinite().allowances(start, overhead, state.empty_cells(), stop).normal;
            if let Some(report) = self.find_mate(state, &moves, distance, allowance) {
                watch(&report);
                return Some(report);
            }
        }
        let allowances = limits.allowances(start, overhead, state.empty_cells(), stop);
        let task = Task { moves, depth: limits.depth_limit(), allowances, watch };
        let Some(position) = &state.position() else { return self.choose_cell(state, task) };
        if self.settings.strategy == Strategy::Classic {
            return self.classic_move(position, task);
        }
        let opens_for_swap = self.settings.has_swap_rule && position.plies() == 0;
        if self.settings.level < Engine::MAX_LEVEL && !opens_for_swap {
            return self.fallible_move(position, task);
        }
        // Proofs stay true, so timed games keep them. Counted searches must repeat, whatever was played before.
        let starts_afresh = std::mem::take(&mut self.is_new_game) && !limits.is_timed();
        if starts_afresh {
            self.analyzer.clear();
        }
        self.guesses.begin(position.size(), starts_afresh);
        self.guesses.prepare(&task.allowances.for_preparing);
        // A counted search must not depend on whether an earlier one has prepared the tables.
        let Allowance { is_hurried, nodes, .. } = task.allowances.normal;
        if task.depth.is_none() && (is_hurried || nodes.is_some()) {
            self.analyzer.solver().prepare(&task.allowances.for_preparing);
        }
        if opens_for_swap {
            self.fairest_opening(position, task)
        } else if task.depth.is_some() {
            self.plain_move(position, task)
        } else {
            best::choose(self, position, task)
        }
    }

    /// The heuristic search over `moves`, with this engine's threads and number of lines.
    fn deepening(&self, position: &Position, moves: &[usize]) -> Deepening<'static> {
        let mut deepening = Deepening::new(self.analyzer.cpu_tier(), position, moves);
        deepening.exact_lines = self.settings.lines;
        deepening.threads = self.analyzer.threads();
        deepening
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("settings", &self.settings).finish_non_exhaustive()
    }
}
