//! Step 8 of [the node](super::search): the slower way through the moves, for a far horizon.
//!
//! Such a node asks the network, which also foretells its cost. Only a costly one repays the table of positions, the
//! adviser's table, and sharing its moves with other threads.

use std::collections::VecDeque;

use super::lemmas::HeightsHash;
use super::moves::{Move, Moves, Screened};
use super::positions::Key;
use super::search::Search;
use super::team::question_name;
use crate::guide::aim::Aim;
use crate::guide::evaluation::Opinion;
use crate::rules::{Bits, Geometry, Lanes, Position};
use crate::score::Bounds;
use crate::sys::{Cpu, compiled_for};
use crate::tactics::LinedNode;

/// In hundredths of the natural logarithm of the nodes: the expected cost from which a node is costly, and that below
/// which it is cheap.
const COSTLY: i32 = 350;
const CHEAP: i32 = 230;
/// A node that has taken so many nodes is costly, whatever was expected. Until then, a cheap one's child does without the
/// network.
pub(super) const COSTLY_NODES: u64 = 30;
/// The adviser is told of an answer that has taken so many.
const NOTABLE_NODES: u64 = 8;
/// A book's strategy is asked about a node that is expected to take so many.
const WORTH_A_REPLAY: u64 = 2048;

/// A node with a far horizon, and what is known of it before any move is tried.
#[derive(Clone, Copy)]
pub(super) struct FarNode<'a, G: Geometry> {
    pub at: &'a LinedNode<G>,
    pub heights: HeightsHash,
    pub target: i32,
    pub screened: Screened,
    pub opinion: Opinion,
    pub work: Work,
}

/// How much work a far node is.
#[derive(Clone, Copy)]
pub(super) struct Work {
    /// The count of nodes when it was entered.
    pub entered_at: u64,
    /// Whether it is expected to be costly, or to be so cheap that its children need no network.
    pub looks_costly: bool,
    pub looks_cheap: bool,
}

impl Work {
    /// For the caller of a root, whose answer is kept however cheap it is.
    pub const OF_CALLER: Work = Work { entered_at: 0, looks_costly: true, looks_cheap: false };

    /// Whether it is expected to be costly, or has proved so now that the count is `nodes`.
    fn is_costly(self, nodes: u64) -> bool {
        self.looks_costly || nodes - self.entered_at >= COSTLY_NODES
    }
}

impl<G: Geometry, C: Cpu> Search<'_, G, C> {
    /// It keeps the contract of [`search`](Self::search).
    #[inline(never)]
    pub fn search_far(
        &mut self,
        at: &LinedNode<G>,
        heights: HeightsHash,
        moves: &mut Moves<G::Bits>,
        screened: Screened,
        target: i32,
    ) -> Option<i32> {
        let opinion = self.consult_network(&at.node, target, moves);
        if let Some(score) = self.ask_strategy(at, &opinion, target) {
            return Some(self.proved(score, at.all_that_is_sure(score >= target)));
        }
        // The network knows only what a result costs.
        let cost = if Aim::of_result(target).is_some() { i32::from(opinion.cost) } else { COSTLY };
        let work = Work { entered_at: self.nodes, looks_costly: cost >= COSTLY, looks_cheap: cost < CHEAP };
        if work.looks_costly {
            self.follow_advice(&at.node, target, moves);
        }
        self.trust_first(&FarNode { at, heights, target, screened, opinion, work }, moves)
    }

    /// Step 9 of the node.
    pub(super) fn try_moves(&mut self, far: &FarNode<G>, moves: &mut Moves<G::Bits>) -> Option<i32> {
        let FarNode { at, heights, target, screened, work, .. } = *far;
        let mut best = at.node.worst();
        let mut premises = at.restraint(self.geometry, self.lines);

        if let Some(score) = self.take_moves_in_books(at, moves, target) {
            // A book gives no premises, so all that is true must serve.
            premises = at.all_that_is_sure(score >= target);
            if score >= target {
                return Some(self.proved(score, premises));
            }
            best = best.max(score);
        }

        let unrefuted = moves.open(screened);
        let mut watch = self.watch(far);
        let mut put_off = VecDeque::new();
        let mut has_failed = false;
        let mut has_turned = false;
        let mut may_retire = self.may_retire(&at.node, target);
        loop {
            let fresh = self.columns.take_best(moves);
            let Some(next) = fresh.or_else(|| put_off.pop_front()) else { break };
            let Move { column, cell, threats, .. } = next;
            let child = at.child(self.lines, cell, threats);
            let is_open = (unrefuted & cell).any();

            // A move that another thread is in waits until the end, when its answer is likely to be in the table. But
            // all threads search the first, which usually settles the node, and any that the adviser has turned to.
            let may_pass = has_failed && !std::mem::take(&mut has_turned);
            if may_pass && fresh.is_some() && work.is_costly(self.nodes) && self.is_busy(&child, 1 - target) {
                put_off.push_back(next);
                continue;
            }
            if may_pass
                && is_open
                && let Some(assumed) = self.skip(far, cell, self.nodes - work.entered_at)
            {
                best = target - 1;
                premises = premises | assumed;
                continue;
            }

            self.watch_move(&watch, cell, moves.untried & unrefuted);
            let answer = self.visit(&child, self.lemmas.after(heights, column), 1 - target, work);
            watch = self.watches.pop()?;
            let Some(score) = answer.map(|score| -score) else {
                // Interrupted. If that is because another move looks better, this one goes back among the untried.
                moves.put_back(&next);
                moves.put_first(self.columns.cells_in(moves.untried, watch.better_column?));
                has_turned = true;
                continue;
            };
            if score >= target {
                self.best_move = cell;
                return Some(self.proved(score, at.before_move(self.geometry, self.lines, cell, self.premises)));
            }
            best = best.max(score);
            premises = premises | self.premises;
            has_failed = true;

            if std::mem::take(&mut may_retire)
                && let Some(score) = self.refute_by_retiring(at, heights, moves, screened, target, Some(work))?
            {
                return Some(score);
            }
        }
        Some(self.proved(best, premises))
    }

    /// A bound on one side of `target`, if the node is costly enough to look for in a book's strategy, and is there.
    #[inline(never)]
    fn ask_strategy(&self, at: &LinedNode<G>, opinion: &Opinion, target: i32) -> Option<i32> {
        if !at.is_real || opinion.expected_nodes() < WORTH_A_REPLAY || Aim::of_result(target).is_none() {
            return None;
        }
        let position = Position::from_bits(self.geometry.size(), at.node.mover, at.node.filled);
        self.team.books.bounds_by_strategy(&position).answer(target)
    }

    /// Removes the moves that the books put on one side of `target`, and returns the best of their bounds.
    #[inline(never)]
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

    /// [`search`](Self::search) for a root, or for a child of a far node that is so much `work`. If that node is costly,
    /// the tables keep the answer, and another thread or the mirror image may have left it there.
    pub fn visit(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32, work: Work) -> Option<i32> {
        let before = self.nodes;
        let score = if let Some(score) = compiled_for!(self.cpu, self.recall(at, heights, target)) {
            score
        } else if work.is_costly(before) {
            let key = self.key_of(at);
            if let Some(score) = self.look_up(at, key, target) {
                return Some(score);
            }
            self.search_in_team(at, heights, key, target)?
        } else {
            self.plain_until = if work.looks_cheap { before + COSTLY_NODES } else { 0 };
            let answer = self.search(at, heights, target);
            self.plain_until = 0;
            answer?
        };
        if work.is_costly(self.nodes) {
            self.remember(at, score, target, before);
        }
        Some(score)
    }

    /// An answer from the table of positions, from that of other runs, or by assumption.
    #[inline(never)]
    fn look_up(&mut self, at: &LinedNode<G>, key: Key, target: i32) -> Option<i32> {
        match self.positions.load(key).intersect(self.team.borrowed.load(key)).answer(target) {
            // The table of positions keeps no premises, so all that is true must serve.
            Some(score) => Some(self.proved(score, at.all_that_is_sure(score >= target))),
            None => self.assume(at, target),
        }
    }

    /// A search that other threads can see, and that ends if one of them answers first.
    fn search_in_team(&mut self, at: &LinedNode<G>, heights: HeightsHash, key: Key, target: i32) -> Option<i32> {
        let _mark = self.team.marks.map(|marks| marks.mark(question_name(key, target)));
        self.path.push((key, target));
        let answer = self.search(at, heights, target);
        self.path.pop();
        answer.or_else(|| {
            let depth = self.path.len();
            let (_, score) = self.answered.take_if(|(index, _)| *index == depth)?;
            Some(self.proved(score, at.all_that_is_sure(score >= target)))
        })
    }

    /// Keeps the latest answer, which has taken the nodes since `before`. Only a sound one goes into the table of
    /// positions. The adviser is told of any that took work.
    #[inline(never)]
    fn remember(&self, at: &LinedNode<G>, score: i32, target: i32, before: u64) {
        if !self.premises.has_assumption() {
            self.keep(self.key_of(at), Bounds::from_answer(score, target), before);
        }
        if let Some(aim) = Aim::of_result(target).filter(|_| self.nodes - before >= NOTABLE_NODES) {
            let column = (score >= target).then(|| self.geometry.column_of(self.best_move));
            self.adviser(&at.node, aim).note_solvers_answer(column);
        }
    }
}
