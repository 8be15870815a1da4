//! How threads share one search, after ABDADA. All start from the root. Each puts off a move that another is already
//! in, unless it is the node's first, and leaves a subtree as soon as another has answered a question above it.
//! The moves are put off in [`far`](super::far).

use std::sync::atomic::{AtomicU64, Ordering};

use super::batch::Event;
use super::lemmas::LemmaTable;
use super::positions::{Entry, Key, Positions};
use super::search::{Horizons, Search};
use crate::book::BooksInUse;
use crate::budget::{Allowance, StopToken};
use crate::guide::evaluation::Network;
use crate::guide::odds::OddsWeights;
use crate::guide::ordering::SolverWeights;
use crate::heuristic::GuessTable;
use crate::rules::{Geometry, Position};
use crate::score::Bounds;
use crate::sys::{BusyMarks, Cpu};
use crate::tactics::LinedNode;

/// Nodes between two looks at the clock and at what other threads have proved.
const POLL_NODES: u64 = 256;

/// What stands for a question among the [`BusyMarks`].
pub(super) fn question_name(key: Key, target: i32) -> u64 {
    key.hash() ^ target as u64
}

/// What the threads of one call have in common.
pub(super) struct Team<'a> {
    pub threads: usize,
    pub lemmas: &'a LemmaTable,
    pub positions: Positions<'a>,
    /// What other runs have proved. It is only read, so it stays out of this run's checkpoint.
    pub borrowed: Positions<'a>,
    pub books: BooksInUse<'a>,
    pub horizons: Horizons,
    /// Whether a far node may begin a [trusting search](super::assumptions).
    pub may_assume: bool,
    pub network: &'a Network,
    #[cfg(feature = "training")]
    /// Where a trainer wants the answers.
    pub answers: Option<&'a super::answers::Answers>,
    pub guesses: &'a GuessTable,
    pub weights: &'a SolverWeights,
    /// What each thread's odds start from.
    pub odds: &'a OddsWeights,
    /// The solver's count when the tables were empty, and the count from which the table of positions is used.
    pub cleared_at: u64,
    pub positions_from: u64,
    /// `None` for a thread that works alone.
    pub marks: Option<&'a BusyMarks>,
    /// What each thread may spend.
    pub share: Allowance,
    /// Raised when the work is done, or a thread has panicked.
    pub halt: StopToken,
    /// The solver's count, as of each thread's last poll.
    pub nodes: AtomicU64,
}

impl<'a> Team<'a> {
    /// Tells the caller how the work stands. `table` is the part of the table of positions that is in use.
    pub fn report(&self, table: Positions, observe: &mut dyn FnMut(Event)) {
        let known = |position: &Position| table.load(Key::of(position));
        observe(Event::Working { nodes: self.nodes.load(Ordering::Relaxed), known: &known });
    }

    /// The part of the table of positions to use, for a thread that has taken the solver's count from `before` to `now`.
    fn positions_after(&self, before: u64, now: u64) -> Positions<'a> {
        // A table that is used from the first node has its pages already, or is a checkpoint.
        if self.positions_from == 0 {
            return self.positions;
        }
        let part = self.positions.part_for(now - self.cleared_at);
        // Only one thread takes the count past each step.
        self.positions.part_for(before - self.cleared_at).spread_over(part);
        part
    }
}

impl<'a, G: Geometry, C: Cpu> Search<'a, G, C> {
    /// Looks at the limits and at the other threads' work. Returns `None` if the search should unwind.
    #[cold]
    #[inline(never)]
    pub fn poll(&mut self) -> Option<()> {
        let team = self.team;
        let own_nodes = self.nodes - std::mem::replace(&mut self.last_poll, self.nodes);
        let nodes = team.nodes.fetch_add(own_nodes, Ordering::Relaxed) + own_nodes;
        let may_wait = self.limit.may_wait_for_pages();
        // Earlier positions count for less, so that a list of easy ones stays in the cache.
        self.lemmas
            .grow((self.nodes - self.started_at) * team.threads as u64 + (nodes - team.cleared_at) / 6, may_wait);
        if may_wait {
            team.guesses.grow(nodes - team.cleared_at);
        }
        if nodes >= team.positions_from {
            self.positions = team.positions_after(nodes - own_nodes, nodes);
        }
        (self.on_poll)(self.positions);
        if self.limit.is_spent(self.nodes) || team.halt.is_stopped() {
            return None;
        }
        self.next_poll = (self.nodes + POLL_NODES).min(self.limit.nodes.unwrap_or(u64::MAX));
        if team.marks.is_some() {
            let mut questions = self.path.iter().enumerate();
            self.answered =
                questions.find_map(|(index, &(key, target))| Some((index, self.positions.load(key).answer(target)?)));
        }
        if self.answered.is_some() { None } else { self.reconsider() }
    }

    /// Stores what the nodes since `nodes_before` have proved.
    pub fn keep(&self, key: Key, bounds: Bounds, nodes_before: u64) {
        self.positions.store(Entry { key, bounds, cost: ((self.nodes - nodes_before) | 1).ilog2() });
    }

    /// Whether another thread is at work on this question.
    pub fn is_busy(&self, at: &LinedNode<G>, target: i32) -> bool {
        self.team.marks.is_some_and(|marks| marks.is_marked(question_name(self.key_of(at), target)))
    }

    pub fn key_of(&self, at: &LinedNode<G>) -> Key {
        if at.is_real { Key::of_node(self.geometry, &at.node) } else { Key::of_virtual(self.geometry, &at.node) }
    }
}
