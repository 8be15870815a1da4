//! The exact solver. `docs/solver.md` explains the search.

mod batch;
mod moves;
mod probes;
mod search;
mod table;
mod team;
#[cfg(test)]
mod tests;

pub(crate) use batch::Event;

use crate::budget::{Allowance, StopToken};
use crate::rules::{BoardSize, Position, with_geometry};
use crate::score::{Bounds, Question, Score};
use crate::sys::{CpuTier, MemoryError, TableMemory, available_cores, table_bytes, with_cpu};
use batch::Batch;
use team::{BusyMarks, Team};

/// Until this many nodes, threads use only their own small tables: easy work is done before the system could provide
/// the pages of the large one.
const WARM_UP_NODES: u64 = 300_000;

/// A search of fewer nodes is over before another thread has started.
const BRIEF_NODES: u64 = 2_000;

/// Finds exact scores by search, on any board. It keeps what it has proved between calls.
///
/// An [`Analyzer`](crate::Analyzer) adds the book, and answers many more questions.
///
/// ```
/// let mut solver = fourline::Solver::new(16)?;
/// let position = "11224455".parse()?;
/// assert_eq!(solver.solve(&position).value(), 17);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    shared_table: TableMemory,
    /// One for each thread.
    near_tables: Vec<TableMemory>,
    marks: BusyMarks,
    /// The board that the tables' keys belong to, or `None` while they are empty.
    size: Option<BoardSize>,
    /// Nodes still to search before the shared table is used, or `None` once its memory is ready.
    warm_up: Option<u64>,
    nodes: u64,
    tier: CpuTier,
}

impl Solver {
    /// A solver with one thread and a table of `megabytes`, at least 1.
    pub fn new(megabytes: usize) -> Result<Solver, MemoryError> {
        Solver::with_bytes(table_bytes(megabytes)?)
    }

    pub(crate) fn with_bytes(bytes: usize) -> Result<Solver, MemoryError> {
        Ok(Solver {
            shared_table: TableMemory::new(bytes.max(table::MIN_BYTES))?,
            near_tables: vec![TableMemory::new(table::MIN_BYTES)?],
            marks: BusyMarks::new(),
            size: None,
            warm_up: Some(WARM_UP_NODES),
            nodes: 0,
            tier: CpuTier::default(),
        })
    }

    /// Searches with this many threads, but never with more than the machine has cores. Each takes 0.5 MB.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), MemoryError> {
        self.set_any_threads(if threads > 1 { threads.min(available_cores()) } else { 1 })
    }

    fn set_any_threads(&mut self, threads: usize) -> Result<(), MemoryError> {
        self.near_tables.truncate(threads);
        while self.near_tables.len() < threads {
            self.near_tables.push(TableMemory::new(table::MIN_BYTES)?);
        }
        Ok(())
    }

    /// The exact score for the side to move. Early positions of large boards take longer than anyone can wait.
    pub fn solve(&mut self, position: &Position) -> Score {
        Score(self.narrow(position, Question::SCORE, &Allowance::default()).lower)
    }

    /// Like [`solve`](Self::solve), but gives up with `None` when `stop` is raised.
    pub fn try_solve(&mut self, position: &Position, stop: &StopToken) -> Option<Score> {
        self.narrow(position, Question::SCORE, &Allowance::until(stop)).exact()
    }

    /// The number of positions searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(crate) fn threads(&self) -> usize {
        self.near_tables.len()
    }

    pub(crate) fn tier(&self) -> CpuTier {
        self.tier
    }

    pub(crate) fn set_tier(&mut self, tier: CpuTier) {
        self.tier = tier;
    }

    /// Gets the shared table's memory now, so that a timed search does not wait for it. If the budget does not allow
    /// that, timed searches do without the table until a later call has finished the job.
    pub(crate) fn prepare(&mut self, allowance: &Allowance) {
        if self.shared_table.touch(|| allowance.is_spent(0)) {
            self.warm_up = None;
        }
        self.near_tables.iter_mut().for_each(|table| _ = table.touch(|| allowance.is_spent(0)));
    }

    /// Forgets everything that was proved.
    pub(crate) fn clear(&mut self) {
        if self.size.take().is_some() {
            self.near_tables.iter_mut().for_each(TableMemory::clear);
            self.shared_table.clear();
        }
    }

    /// Proves bounds on the score until they answer `question`, or the budget is spent.
    pub(crate) fn narrow(&mut self, position: &Position, question: Question, allowance: &Allowance) -> Bounds {
        let mut result = Bounds::ANY;
        self.narrow_all(&[*position], question, allowance, &mut |event| {
            if let Event::Solved(bounds) = event {
                result = bounds;
            }
        });
        result
    }

    /// Does the same for each of a list of positions. `observe` is called on this thread.
    pub(crate) fn narrow_all(
        &mut self,
        positions: &[Position],
        question: Question,
        allowance: &Allowance,
        observe: &mut dyn FnMut(Event),
    ) {
        let nodes_before = self.nodes;
        for group in positions.chunk_by(|a, b| a.size() == b.size()) {
            let size = group[0].size();
            self.forget_other_boards(size);
            self.size = Some(size);
            let team = self.team(&allowance.less(self.nodes - nodes_before), group.len());
            let batch = Batch::new(group, question);
            let nodes =
                with_geometry!(size, |geometry| with_cpu!(self.tier, |cpu| batch.run(geometry, cpu, &team, observe)));
            self.nodes += nodes;
            self.warm_up = self.warm_up.map(|left| left.saturating_sub(nodes));
        }
    }

    /// Clears the tables if they hold another board's keys.
    pub(crate) fn forget_other_boards(&mut self, size: BoardSize) {
        if self.size != Some(size) {
            self.clear();
        }
    }

    fn team(&self, allowance: &Allowance, positions: usize) -> Team<'_> {
        let by_position = allowance.per_position.nodes.map(|nodes| nodes.saturating_mul(positions as u64));
        let is_brief = allowance.nodes.into_iter().chain(by_position).any(|nodes| nodes < BRIEF_NODES);
        let threads = if is_brief { 1 } else { self.threads() as u64 };
        let mut share = allowance.clone();
        share.nodes = share.nodes.map(|nodes| nodes.div_ceil(threads));
        if positions == 1 {
            share.per_position.nodes = by_position.map(|nodes| nodes.div_ceil(threads));
        }
        Team {
            near_tables: &self.near_tables[..threads as usize],
            shared_table: self.shared_table.words(),
            shared_from: self.warm_up.map_or(0, |nodes| if allowance.is_timed() { u64::MAX } else { nodes / threads }),
            marks: (threads > 1).then_some(&self.marks),
            share,
            halt: StopToken::default(),
            nodes: self.nodes.into(),
        }
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("threads", &self.threads()).field("nodes", &self.nodes).finish_non_exhaustive()
    }
}
