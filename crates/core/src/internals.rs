//! What `xtask` needs to train and tune the weights, and to choose the book's results. It is no part of the public
//! API, and changes freely.

use std::sync::Arc;

use crate::book::Book;
use crate::budget::Allowance;
use crate::engine::Engine;
pub use crate::guide::aim::Aim;
pub use crate::guide::evaluation::{
    HIDDEN, LAYER_SCALE, Network, Row, UNIT_SCALE, UNITS, add_row, add_times, dot, layer,
};
pub use crate::guide::features::{FEATURES, Features};
pub use crate::guide::odds::{ODDS_WEIGHTS, OddsWeights};
pub use crate::guide::ordering::{SOLVER_WEIGHTS, SolverWeights, TRAITS};
pub use crate::guide::weights::{FILE_BYTES, NETWORK};
use crate::heuristic::{Deepening, GuessTable};
pub use crate::rules::Geometry;
use crate::rules::{BoardSize, Position, Runtime};
pub use crate::score::quiet::quiet_position;
use crate::score::{Bounds, Question, Score, Wdl};
use crate::solver::Solver;
pub use crate::solver::answers::{ALWAYS_KEPT, Answer, Problem, Sequel};
use crate::sys::{CpuTier, MemoryError, compiled_for, with_cpu};
pub use crate::sys::{available_cores, map_in_parallel};

/// Runs `work` compiled for this processor's best features, which reach only the code that is inlined into it.
#[inline(always)]
pub fn with_best_features<T>(work: impl FnOnce() -> T) -> T {
    with_cpu!(CpuTier::default(), |cpu| compiled_for!(cpu, work()))
}

/// Whether the game is decided within two plies. [`safe_columns`] and [`Problem`] are only for other positions.
pub fn is_decided(position: &Position) -> bool {
    position.obvious_score().is_some()
}

/// The score, if the game is decided within two plies.
pub fn obvious_score(position: &Position) -> Option<Score> {
    position.obvious_score()
}

/// The positions that one move leads to.
pub fn children(position: &Position) -> impl Iterator<Item = Position> + use<> {
    position.children().map(|(_, child)| child)
}

/// The mover's discs, and all discs. This and the next two are for boards of up to 64 bits.
pub fn discs_of(position: &Position) -> (u64, u64) {
    position.bits()
}

/// The reverse of [`discs_of`], unless the mover would have a line.
pub fn position_of_discs(size: BoardSize, mover: u64, filled: u64) -> Option<Position> {
    Position::from_key(size, Position::new(size).geometry().key(u128::from(mover), filled.into()))
}

/// The cells of each line.
pub fn lines_of(size: BoardSize) -> Vec<u64> {
    Runtime::<u64>::new(size).all_lines()
}

/// `book` with `results` in place of those that it has.
pub fn with_results(book: &Book, results: impl IntoIterator<Item = (Position, Wdl)>) -> Book {
    book.with_results(results)
}

/// An engine that reads `book` and not the embedded one.
pub fn engine_with_only(book: &Book, megabytes: usize) -> Result<Engine, MemoryError> {
    let mut engine = Engine::new(megabytes)?;
    engine.analyzer().use_only(book.clone());
    Ok(engine)
}

/// The nodes that `engine` needs, with empty tables, for a move by its book's strategy, or failing that for the result.
pub fn cost_of_following_strategy(engine: &mut Engine, position: &Position) -> u64 {
    const MOST_NODES: u64 = 300_000;
    let analyzer = engine.analyzer();
    analyzer.clear();
    let before = analyzer.nodes();
    let allowance = Allowance::default().capped(MOST_NODES);
    if analyzer.follow_strategy(position, &allowance).is_none() {
        analyzer.solver().narrow(position, Question::WDL, &allowance);
    }
    analyzer.nodes() - before
}

/// The moves that do not lose at once.
pub fn safe_columns(position: &Position) -> impl Iterator<Item = usize> + use<> {
    Problem::new(position, Aim::Points).safe_columns()
}

/// A solver that can be emptied and given other weights, so that its count of nodes depends on those alone.
pub struct TrialSolver(Solver);

impl TrialSolver {
    pub fn new(megabytes: usize) -> Result<TrialSolver, MemoryError> {
        let mut solver = Solver::new(megabytes)?;
        solver.prepare(&Allowance::default());
        Ok(TrialSolver(solver))
    }

    pub fn restart(&mut self, weights: &SolverWeights) {
        self.0.clear();
        self.0.set_weights(weights);
    }

    pub fn set_network(&mut self, network: Arc<Network>) {
        self.0.network = Some(network);
    }

    /// Some of the answers that the solver gives in at most `nodes`, on its way to whether `position` reaches `aim`.
    pub fn answers(&mut self, position: &Position, aim: Aim, nodes: u64, seed: u64) -> Vec<Answer> {
        let question = Question::at_least(Score(i32::from(aim == Aim::Win)));
        self.0.answers_during(seed, |solver| _ = solver.narrow(position, question, &Allowance::default().capped(nodes)))
    }

    /// The odds of retiring a column, which each search goes on from and changes.
    pub fn odds(&mut self) -> &mut OddsWeights {
        self.0.odds()
    }

    /// What at most `nodes` prove, and how many that took.
    pub fn narrow(&mut self, position: &Position, question: Question, nodes: u64) -> (Bounds, u64) {
        let before = self.0.nodes();
        let bounds = self.0.narrow(position, question, &Allowance::default().capped(nodes));
        (bounds, self.0.nodes() - before)
    }
}

/// The heuristic search, guided by any network.
pub struct TrialSearch<'a> {
    network: &'a Network,
    guesses: GuessTable,
}

/// The move that a [`TrialSearch`] likes best.
pub struct Choice {
    pub column: usize,
    /// In hundredths of log-odds.
    pub guess: i32,
    /// The score, if the search saw the end of the game.
    pub ending: Option<Score>,
}

impl<'a> TrialSearch<'a> {
    pub fn new(network: &'a Network) -> Result<Self, MemoryError> {
        Ok(TrialSearch { network, guesses: GuessTable::new(1 << 16)? })
    }

    pub fn choose(&self, position: &Position, aim: Aim, columns: &[usize], nodes: u64) -> Choice {
        let mut search = Deepening::new(CpuTier::default(), position, columns);
        search.network = self.network;
        search.aim = aim;
        search.deepen_to(u32::MAX, &self.guesses, &Allowance::default().capped(nodes));
        let best = &search.moves[0];
        Choice { column: best.column, guess: best.guess.0, ending: best.guess.ending() }
    }
}
