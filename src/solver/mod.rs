//! The exact solver. `docs/solver.md` explains the search.

mod batch;
mod follow_up;
mod lanes;
mod node;
mod ordering;
mod probes;
mod search;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod tier;

pub(crate) use follow_up::FollowUp;
pub(crate) use node::Node;
pub(crate) use ordering::{Ranker, column_rank};
pub(crate) use tier::CpuTier;

use crate::board::{BoardSize, Geometry, Position, with_geometry};
use crate::game::{Bounds, Budget, Score, StopToken};
use crate::sys::{MemoryError, TableMemory, physical_megabytes};
use batch::Batch;
use search::Search;
use team::{BusyMarks, Team};
use tier::Key;

pub(crate) const MAX_MEGABYTES: usize = 1 << 20;

/// Until this many nodes, threads use only their own small tables: easy work is done before the system could provide
/// the pages of the large one.
const WARM_UP_NODES: u64 = 300_000;

/// A search of fewer nodes is over before another thread has started.
const BRIEF_NODES: u64 = 2_000;

/// Finds exact scores by search, on any board. It keeps what it has proved between calls.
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
            tier: CpuTier::best(),
        })
    }

    /// Searches with this many threads, but never with more than the machine has cores. Each takes 0.5 MB.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), MemoryError> {
        let threads = if threads > 1 { threads.min(available_cores()) } else { 1 };
        self.near_tables.truncate(threads);
        while self.near_tables.len() < threads {
            self.near_tables.push(TableMemory::new(table::MIN_BYTES)?);
        }
        Ok(())
    }

    /// The exact score for the side to move. Early positions of large boards take longer than anyone can wait.
    pub fn solve(&mut self, position: &Position) -> Score {
        Score(self.narrow(position, Bounds::ANY, &Budget::default()).lower)
    }

    /// Like [`solve`](Self::solve), but gives up with `None` when `stop` is raised.
    pub fn try_solve(&mut self, position: &Position, stop: &StopToken) -> Option<Score> {
        self.narrow(position, Bounds::ANY, &Budget { stop: stop.clone(), ..Budget::default() }).exact()
    }

    /// The number of positions searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(crate) fn threads(&self) -> usize {
        self.near_tables.len()
    }

    pub(crate) fn set_tier(&mut self, tier: CpuTier) {
        self.tier = tier;
    }

    /// Gets the shared table's memory now, so that a timed search does not wait for it. If the budget does not allow
    /// that, timed searches do without the table until a later call has finished the job.
    pub(crate) fn prepare(&mut self, budget: &Budget) {
        if self.shared_table.touch(|| budget.is_spent(0)) {
            self.warm_up = None;
        }
        self.near_tables.iter_mut().for_each(|table| _ = table.touch(|| budget.is_spent(0)));
    }

    /// Forgets everything that was proved.
    pub(crate) fn clear(&mut self) {
        if self.size.take().is_some() {
            self.near_tables.iter_mut().for_each(TableMemory::clear);
            self.shared_table.clear();
        }
    }

    /// Proves bounds on the score until they answer `question`, or the budget is spent.
    pub(crate) fn narrow(&mut self, position: &Position, question: Bounds, budget: &Budget) -> Bounds {
        let mut result = Bounds::ANY;
        self.narrow_all(&[*position], question, budget, |_, bounds| result = bounds);
        result
    }

    /// Does the same for each of a list of positions, and reports the results in order as they come.
    pub(crate) fn narrow_all(
        &mut self,
        positions: &[Position],
        question: Bounds,
        budget: &Budget,
        mut report: impl FnMut(usize, Bounds) + Send,
    ) {
        let mut done = 0;
        for group in positions.chunk_by(|a, b| a.size() == b.size()) {
            let size = group[0].size();
            self.forget_other_boards(size);
            self.size = Some(size);
            let report: &mut (dyn FnMut(usize, Bounds) + Send) = &mut |index, bounds| report(done + index, bounds);
            with_geometry!(size, |geometry| self.run(geometry, group, question, budget, report));
            done += group.len();
        }
    }

    /// Clears the tables if they hold another board's keys.
    pub(crate) fn forget_other_boards(&mut self, size: BoardSize) {
        if self.size != Some(size) {
            self.clear();
        }
    }

    fn run<G: Geometry<Bits: Key>>(
        &mut self,
        geometry: G,
        positions: &[Position],
        question: Bounds,
        budget: &Budget,
        report: &mut (dyn FnMut(usize, Bounds) + Send),
    ) {
        let is_brief = budget.nodes.is_some_and(|nodes| nodes < BRIEF_NODES);
        let threads = if is_brief { 1 } else { self.threads() as u64 };
        let share = Budget { nodes: budget.nodes.map(|nodes| nodes.div_ceil(threads)), ..budget.clone() };
        let shared_from =
            self.warm_up.map_or(0, |nodes| if budget.deadline.is_some() { u64::MAX } else { nodes / threads });
        let batch = Batch::new(positions.len(), report);
        let work = |near_table: &TableMemory| {
            let marks = (threads > 1).then_some(&self.marks);
            let team = Team::new(&share, marks, self.shared_table.words(), shared_from);
            let mut search = Search::new(geometry, self.tier.entry(), near_table.words(), team);
            batch.work(|index| search.narrow(&positions[index], question));
            search.nodes
        };
        let nodes = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |table| std::thread::Builder::new().spawn_scoped(scope, move || work(table)).ok();
            let helpers: Vec<_> = self.near_tables[1..threads as usize].iter().filter_map(spawn).collect();
            work(&self.near_tables[0]) + helpers.into_iter().filter_map(|helper| helper.join().ok()).sum::<u64>()
        });
        self.nodes += nodes;
        self.warm_up = self.warm_up.map(|left| left.saturating_sub(nodes));
    }
}

pub(crate) fn table_bytes(megabytes: usize) -> Result<usize, MemoryError> {
    // The system may promise more than it has, and kill the process when it is used.
    let most = physical_megabytes().map_or(MAX_MEGABYTES, |physical| physical.min(MAX_MEGABYTES));
    if (1..=most).contains(&megabytes) {
        Ok(megabytes.saturating_mul(1 << 20))
    } else {
        Err(MemoryError { megabytes, cause: format!("on this machine the size must be from 1 to {most}") })
    }
}

pub(crate) fn available_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
