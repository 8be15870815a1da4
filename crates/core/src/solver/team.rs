//! How threads share one search, after ABDADA. All start from the root. Each puts off a move that another is already
//! in, unless it is the node's first, and leaves a subtree as soon as another has answered a question above it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use super::advice::{FIRST_LOOK, Watch};
use super::batch::Event;
use super::lemmas::{HeightsHash, LemmaTable};
use super::moves::{Move, Moves, Screened};
use super::positions::{Entry, Key, Positions};
use super::search::{Horizons, Search};
use crate::book::BooksInUse;
use crate::budget::{Allowance, StopToken};
use crate::guide::odds::OddsWeights;
use crate::guide::ordering::SolverWeights;
use crate::heuristic::{Attempt, GuessTable};
use crate::rules::{Bits, Geometry, Lanes, Position};
use crate::score::Bounds;
use crate::sys::{BusyMarks, Cpu, compiled_for};
use crate::tactics::LinedNode;

/// Nodes between two looks at the clock and at what other threads have proved.
const POLL_NODES: u64 = 256;

/// What stands for a question among the [`BusyMarks`].
fn question_name(key: Key, target: i32) -> u64 {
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
        // Earlier positions count for less, so that a list of easy ones stays in the cache.
        self.lemmas.grow((self.nodes - self.started_at) * team.threads as u64 + (nodes - team.cleared_at) / 8);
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
    fn is_busy(&self, at: &LinedNode<G>, target: i32) -> bool {
        self.team.marks.is_some_and(|marks| marks.is_marked(question_name(self.key_of(at), target)))
    }

    pub fn key_of(&self, at: &LinedNode<G>) -> Key {
        if at.is_real { Key::of_node(self.geometry, &at.node) } else { Key::of_virtual(self.geometry, &at.node) }
    }

    /// Removes the moves that the books put on one side of `target`, and returns the best of their bounds.
    fn take_moves_in_books(&self, at: &LinedNode<G>, moves: &mut Moves<G::Bits>, target: i32) -> Option<i32> {
        if !at.is_real || at.node.empty <= self.books_end {
            return None;
        }
        let cells = moves.untried.cells();
        let score_after = |cell: G::Bits| {
            let child = Position::from_bits(self.geometry.size(), at.node.opponent, at.node.filled | cell);
            let score = (-self.team.books.stored_bounds(&child)).answer(target)?;
            moves.remove(cell);
            Some(score)
        };
        cells.filter_map(score_after).max()
    }

    /// Step 9 of the node, for a far horizon: tries its `moves`, first in the books. It keeps the contract of
    /// [`search`](Self::search).
    #[inline(never)]
    pub fn search_as_team(
        &mut self,
        at: &LinedNode<G>,
        heights: HeightsHash,
        moves: &mut Moves<G::Bits>,
        screened: Screened,
        target: i32,
    ) -> Option<i32> {
        let geometry = self.geometry;
        let lines = self.lines;
        let entered_at = self.nodes;
        let mut next_look = FIRST_LOOK;
        let mut best = at.node.worst();
        let mut premises = at.restraint(geometry, lines);

        if let Some(score) = self.take_moves_in_books(at, moves, target) {
            // A book gives no premises, so all that is true must serve.
            premises = at.everything(score >= target);
            if score >= target {
                self.premises = premises;
                return Some(score);
            }
            best = best.max(score);
        }

        let unrefuted = moves.open(screened);
        for cell in unrefuted.cells() {
            self.positions.prefetch(self.key_of(&at.child(lines, cell, G::Bits::ZERO)));
        }
        if unrefuted.without_lowest().any() {
            self.consult_network(&at.node, moves);
        }

        // Search the rest, best first. Every thread searches the first move, since it usually settles the node. A later
        // one that another thread is in waits until the end, when its answer is likely to be in the table.
        let mut put_off = VecDeque::new();
        let mut is_first = true;
        let mut may_retire = self.may_retire(&at.node, target);
        loop {
            let untried = *moves;
            let fresh = self.columns.take_best(moves);
            let Some(next) = fresh.or_else(|| put_off.pop_front()) else { break };
            let Move { column, cell, threats, .. } = next;
            let child = at.child(lines, cell, threats);
            let may_wait = !std::mem::take(&mut is_first) && fresh.is_some();
            if may_wait && self.is_busy(&child, 1 - target) {
                put_off.push_back(next);
                continue;
            }

            let attempt = Attempt { node: at.node, must_win: target > 0, cell, rivals: moves.untried & unrefuted };
            self.watches.push(Watch { attempt, entered_at, next_look, better_column: None });
            let answer = self.visit(&child, self.lemmas.after(heights, column), 1 - target);
            let watch = self.watches.pop()?;
            next_look = watch.next_look;
            let Some(score) = answer.map(|score| -score) else {
                // Interrupted. If that is because another move looks better, this one goes back among the untried.
                *moves = untried;
                moves.put_first(self.columns.cells_in(moves.untried, watch.better_column?));
                is_first = true;
                continue;
            };
            if score >= target {
                self.best_move = cell;
                self.premises = at.before_move(geometry, lines, cell, self.premises);
                return Some(score);
            }
            best = best.max(score);
            premises = premises | self.premises;

            if std::mem::take(&mut may_retire)
                && let Some(score) = self.refute_by_retiring(at, heights, moves, screened, target)?
            {
                return Some(score);
            }
        }
        self.premises = premises;
        Some(best)
    }

    /// [`search`](Self::search) for a node that the table of positions keeps: a root, or a child of a node with a far
    /// horizon. There, another thread or the mirror image may have left the answer.
    pub fn visit(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let key = self.key_of(at);
        if let Some(score) = compiled_for!(self.cpu, self.recall(at, heights, target)) {
            // Lemmas are not in a checkpoint.
            self.keep(key, Bounds::from_answer(score, target), self.nodes);
            return Some(score);
        }
        let score = match self.positions.load(key).intersect(self.team.borrowed.load(key)).answer(target) {
            Some(score) => score,
            None => {
                let _mark = self.team.marks.map(|marks| marks.mark(question_name(key, target)));
                self.path.push((key, target));
                let before = self.nodes;
                let score = self.search(at, heights, target);
                self.path.pop();
                if let Some(score) = score {
                    self.keep(key, Bounds::from_answer(score, target), before);
                    return Some(score);
                }
                // Interrupted. If that is because another thread has answered this very question, go on with its answer.
                let depth = self.path.len();
                self.answered.take_if(|(index, _)| *index == depth)?.1
            }
        };
        // The table of positions keeps no premises, so all that is true must serve.
        self.premises = at.everything(score >= target);
        Some(score)
    }
}
