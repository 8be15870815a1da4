//! The exact solver. `docs/solver.md` explains the search.

mod advice;
#[cfg(feature = "training")]
pub(crate) mod answers;
mod assumptions;
#[cfg(test)]
mod assumptions_tests;
mod batch;
mod bucket;
#[cfg(test)]
mod bucket_tests;
pub(crate) mod checkpoint;
mod dispatch;
mod far;
mod goals;
mod lemmas;
mod moves;
mod positions;
mod probes;
pub(crate) mod proving;
mod retiring;
mod search;
mod seqlock;
mod strategy_check;
mod team;
#[cfg(test)]
mod tests;

pub(crate) use batch::Event;
pub(crate) use goals::Verdict;
pub(crate) use positions::{Entry, Key};
pub(crate) use strategy_check::CheckFailure;

use std::sync::Arc;

use crate::book::BooksInUse;
use crate::budget::{Allowance, StopToken};
use crate::guide::evaluation::Network;
use crate::guide::odds::{ODDS_WEIGHTS, OddsWeights};
use crate::guide::ordering::{SOLVER_WEIGHTS, SolverWeights};
use crate::heuristic::GuessTable;
use crate::rules::{BoardSize, Position};
use crate::score::{Bounds, Question, Score};
use crate::sys::{BusyMarks, CpuTier, MemoryError, TableMemory, available_cores, table_bytes};
use batch::Batch;
use checkpoint::{Checkpoint, CheckpointError, Storage};
use dispatch::with_geometry_and_cpu;
use lemmas::LemmaTable;
use positions::Positions;
use search::Horizons;
use team::Team;

/// Until this many nodes the table of positions is not used: easy work is done before the system could provide its pages.
const WARM_UP_NODES: u64 = 100_000;

/// The table of positions takes one part in this many of the memory, and the lemmas take the rest.
const POSITIONS_SHARE: usize = 8;

/// The adviser's table takes one part in this many.
const GUESSES_SHARE: usize = 16;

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
    lemmas: LemmaTable,
    positions: TableMemory,
    guesses: GuessTable,
    horizons: Horizons,
    /// Only training and tests do without [assumptions].
    may_assume: bool,
    weights: SolverWeights,
    /// What takes the place of the shipped network, in training and in tests.
    pub(crate) network: Option<Arc<Network>>,
    #[cfg(feature = "training")]
    answers: Option<answers::Answers>,
    /// What the odds of retiring a column have learned, since the tables were last empty.
    odds: OddsWeights,
    threads: usize,
    marks: BusyMarks,
    /// The board that the tables' keys belong to, or `None` while they are empty.
    size: Option<BoardSize>,
    /// Whether the tables may hold what was read in a book.
    rests_on_books: bool,
    /// While there is one, the table of positions is for its board alone, and other boards make do with the lemmas.
    checkpoint: Option<Checkpoint>,
    /// The results of other runs, and the board that they are for.
    borrowed: Option<(BoardSize, TableMemory)>,
    /// Whether the tables' pages are there, so that nothing waits for them.
    is_prepared: bool,
    nodes: u64,
    /// The count of nodes when the tables were last empty.
    cleared_at: u64,
    tier: CpuTier,
}

impl Solver {
    /// A solver with one thread and a table of `megabytes`, at least 1.
    pub fn new(megabytes: usize) -> Result<Solver, MemoryError> {
        Solver::with_bytes(table_bytes(megabytes)?)
    }

    pub(crate) fn with_bytes(bytes: usize) -> Result<Solver, MemoryError> {
        let guess_bytes = bytes / GUESSES_SHARE;
        Ok(Solver {
            lemmas: LemmaTable::new(bytes - bytes / POSITIONS_SHARE - guess_bytes)?,
            guesses: GuessTable::new(guess_bytes)?,
            horizons: Horizons::BEST,
            may_assume: true,
            odds: ODDS_WEIGHTS,
            positions: TableMemory::new(bytes / POSITIONS_SHARE)?,
            weights: SOLVER_WEIGHTS,
            network: None,
            #[cfg(feature = "training")]
            answers: None,
            threads: 1,
            marks: BusyMarks::new(),
            size: None,
            rests_on_books: false,
            checkpoint: None,
            borrowed: None,
            is_prepared: false,
            cleared_at: 0,
            nodes: 0,
            tier: CpuTier::default(),
        })
    }

    /// Searches with this many threads, but never with more than the machine has cores.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = if threads > 1 { threads.min(available_cores()) } else { 1 };
    }

    /// The exact score for the side to move. Early positions of large boards take longer than anyone can wait.
    pub fn solve(&mut self, position: &Position) -> Score {
        Score(self.narrow(position, Question::SCORE, &Allowance::default()).lower)
    }

    /// The number of positions searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(crate) fn tier(&self) -> CpuTier {
        self.tier
    }

    pub(crate) fn set_tier(&mut self, tier: CpuTier) {
        self.tier = tier;
    }

    #[cfg(feature = "training")]
    pub(crate) fn odds(&mut self) -> &mut OddsWeights {
        &mut self.odds
    }

    #[cfg(feature = "training")]
    pub(crate) fn set_weights(&mut self, weights: &SolverWeights) {
        self.weights = *weights;
    }

    /// Some of the answers that it gives during `work`. It assumes nothing then, so all are true.
    #[cfg(feature = "training")]
    pub(crate) fn answers_during(&mut self, seed: u64, work: impl FnOnce(&mut Solver)) -> Vec<answers::Answer> {
        self.may_assume = false;
        self.answers = Some(answers::Answers::new(seed));
        work(self);
        self.may_assume = true;
        self.answers.take().map(answers::Answers::into_vec).unwrap_or_default()
    }

    /// Gets the tables' memory now, so that a hurried search does not wait for it. If the budget does not allow that, such
    /// searches make do with what is there until a later call has finished the job.
    pub(crate) fn prepare(&mut self, allowance: &Allowance) {
        self.guesses.prepare(allowance);
        let tables = [&mut self.lemmas.memory, &mut self.positions];
        self.is_prepared = tables.into_iter().all(|table| table.touch(|| allowance.is_spent(0)));
    }

    /// Writes the checkpoint for the last time, and forgets everything that was proved.
    pub(crate) fn clear(&mut self) {
        self.empty_positions_into_checkpoint();
        self.checkpoint = None;
        self.borrowed = None;
        self.clear_tables();
    }

    /// Leaves the table of positions alone if it is the checkpoint's.
    fn clear_tables(&mut self) {
        if let Some(size) = self.size.take() {
            self.lemmas.clear();
            self.guesses.begin(size, true);
            self.odds = ODDS_WEIGHTS;
            if self.checkpoint.is_none() && self.nodes >= self.positions_from() {
                self.positions.clear();
            }
            self.cleared_at = self.nodes;
            self.rests_on_books = false;
        }
    }

    fn empty_positions_into_checkpoint(&mut self) {
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.take_over(Positions::new(self.positions.words()));
            checkpoint.rests_on_books = false;
            self.positions.clear();
        }
    }

    /// Goes on from the results in the storage that `open` gives, and keeps it up to date.
    pub(crate) fn set_checkpoint(
        &mut self,
        size: BoardSize,
        open: impl FnOnce() -> Result<Box<dyn Storage>, CheckpointError>,
    ) -> Result<(), CheckpointError> {
        if self.has_checkpoint_for_other_board(size) {
            self.clear();
        }
        self.use_board(size);
        let table = Positions::new(self.positions.words());
        // An earlier checkpoint gives up its lock first, since it may be the same file.
        if let Some(mut earlier) = self.checkpoint.take() {
            earlier.take_over(table);
            self.rests_on_books |= earlier.rests_on_books;
        }
        match open().and_then(|storage| Checkpoint::open(storage, size, table)) {
            Ok(mut checkpoint) => {
                checkpoint.rests_on_books = self.rests_on_books;
                self.checkpoint = Some(checkpoint);
                Ok(())
            }
            Err(error) => {
                self.positions.clear();
                self.clear_tables();
                Err(error)
            }
        }
    }

    pub(crate) fn save_checkpoint(&mut self) -> Result<(), CheckpointError> {
        self.checkpoint.as_mut().map_or(Ok(()), |file| file.save(Positions::new(self.positions.words())))
    }

    /// The table for the results of other runs on this board. Those for any other board are forgotten.
    pub(crate) fn borrowed(&mut self, size: BoardSize) -> Result<Positions<'_>, MemoryError> {
        let memory = match self.borrowed.take() {
            Some((own_size, memory)) if own_size == size => memory,
            _ => TableMemory::new(size_of_val(self.positions.words()))?,
        };
        Ok(Positions::new(self.borrowed.insert((size, memory)).1.words()))
    }

    fn has_checkpoint_for_other_board(&self, size: BoardSize) -> bool {
        self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.size != size)
    }

    /// Puts a score that took no search in the checkpoint, so that it holds every answer that was given.
    pub(crate) fn record(&mut self, position: &Position, score: Score) {
        if self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.size == position.size()) {
            Positions::new(self.positions.words()).store(Entry {
                key: Key::of(position),
                bounds: score.into(),
                cost: 0,
            });
        }
    }

    fn positions_from(&self) -> u64 {
        match &self.checkpoint {
            Some(checkpoint) if self.size == Some(checkpoint.size) => 0,
            Some(_) => u64::MAX,
            None if self.is_prepared => 0,
            None => self.cleared_at + WARM_UP_NODES,
        }
    }

    /// Proves bounds on the score until they answer `question`, or the budget is spent.
    pub(crate) fn narrow(&mut self, position: &Position, question: Question, allowance: &Allowance) -> Bounds {
        let mut result = Bounds::ANY;
        self.narrow_all(&[*position], question, BooksInUse::default(), allowance, &mut |event| {
            if let Event::Solved(bounds) = event {
                result = bounds;
            }
        });
        result
    }

    /// Does the same for each of a list of positions, reading `books` on the way. `observe` is called on this thread.
    pub(crate) fn narrow_all(
        &mut self,
        positions: &[Position],
        question: Question,
        books: BooksInUse,
        allowance: &Allowance,
        observe: &mut dyn FnMut(Event),
    ) {
        let nodes_before = self.nodes;
        for group in positions.chunk_by(|a, b| a.size() == b.size()) {
            let size = group[0].size();
            let tier = self.tier;
            let batch = Batch::new(group, question);
            self.with_team(group, books, &allowance.less(self.nodes - nodes_before), observe, |team, observe| {
                let (nodes, odds) =
                    with_geometry_and_cpu!(size, tier, |geometry, cpu| batch.run(geometry, cpu, team, observe));
                ((), nodes, odds)
            });
        }
    }

    /// Readies the tables for a `group` of positions on one board, and keeps the checkpoint up to date during `work`,
    /// which returns its outcome, the nodes that it has searched and the odds that it has learned.
    fn with_team<T>(
        &mut self,
        group: &[Position],
        books: BooksInUse,
        allowance: &Allowance,
        observe: &mut dyn FnMut(Event),
        work: impl FnOnce(&Team, &mut dyn FnMut(Event)) -> (T, u64, OddsWeights),
    ) -> T {
        let size = group[0].size();
        let has_book = books.books_for(size).next().is_some();
        self.use_books(size, has_book);
        self.use_board(size);
        self.rests_on_books = has_book;
        let positions_from = self.positions_from();
        let mut checkpoint = self.checkpoint.take();
        let team = Team { books, ..self.team(allowance, group.len(), positions_from) };
        let (outcome, nodes, odds) = work(&team, &mut |event: Event| {
            checkpoint.iter_mut().for_each(|checkpoint| checkpoint.save_if_due(team.positions));
            observe(event);
        });
        self.checkpoint = checkpoint;
        self.nodes += nodes;
        self.odds = odds;
        outcome
    }

    /// Clears the tables if they hold another board's keys.
    pub(crate) fn forget_other_boards(&mut self, size: BoardSize) {
        if self.size != Some(size) {
            self.clear_tables();
        }
    }

    /// Clears the tables if a book has had a say in them, so that it is never checked against itself.
    pub(crate) fn forget_books(&mut self) {
        if self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.rests_on_books) {
            self.empty_positions_into_checkpoint();
        }
        if self.rests_on_books {
            self.clear_tables();
        }
    }

    /// Before a search on `size` that has no book, forgets what a book said about that board.
    fn use_books(&mut self, size: BoardSize, has_book: bool) {
        if self.has_checkpoint_for_other_board(size) {
            // This search does not see the checkpoint's table.
            if !has_book && self.rests_on_books {
                self.clear_tables();
            }
        } else if !has_book {
            self.forget_books();
        } else if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.rests_on_books = true;
        }
    }

    fn use_board(&mut self, size: BoardSize) {
        self.forget_other_boards(size);
        self.size = Some(size);
    }

    fn team(&self, allowance: &Allowance, positions: usize, positions_from: u64) -> Team<'_> {
        let by_position = allowance.per_position.nodes.map(|nodes| nodes.saturating_mul(positions as u64));
        let is_brief = allowance.nodes.into_iter().chain(by_position).any(|nodes| nodes < BRIEF_NODES);
        let threads = if is_brief { 1 } else { self.threads() as u64 };
        let mut share = allowance.clone();
        share.nodes = share.nodes.map(|nodes| nodes.div_ceil(threads));
        if positions == 1 {
            share.per_position.nodes = by_position.map(|nodes| nodes.div_ceil(threads));
        }
        Team {
            threads: threads as usize,
            lemmas: &self.lemmas,
            positions: Positions::new(self.positions.words()),
            borrowed: match &self.borrowed {
                Some((size, memory)) if self.size == Some(*size) => Positions::new(memory.words()),
                _ => Positions::default(),
            },
            books: BooksInUse::default(),
            horizons: self.horizons,
            may_assume: self.may_assume,
            network: self.network.as_deref().unwrap_or(Network::for_board(self.size.unwrap_or_default())),
            #[cfg(feature = "training")]
            answers: self.answers.as_ref(),
            guesses: &self.guesses,
            weights: &self.weights,
            odds: &self.odds,
            cleared_at: self.cleared_at,
            positions_from: if allowance.is_hurried && positions_from > 0 { u64::MAX } else { positions_from },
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
