//! The null-window search: is the score at least `target`?
//!
//! An answer at or above `target` is a lower bound on the score, and one below it is an upper bound. `None` means that
//! the search was interrupted, and then nothing is stored.
//!
//! Such a question asks whether one side can win by a certain ply. The plies left until then are the node's *horizon*,
//! which says much better than its depth how large its subtree is.

use std::sync::atomic::AtomicU64;

use super::moves::{ByColumn, Columns, Moves, column_of};
use super::table::Slot;
use super::team::Team;
use crate::budget::Allowance;
use crate::rules::{Bits, Geometry, MAX_WIDTH};
use crate::score::Bounds;
use crate::sys::{Cpu, compiled_for};
use crate::tactics::Node;

/// Up to this horizon, a child is cheaper to search than to look up or to rank.
const LEAF_HORIZON: i32 = 4;
/// Up to this horizon, children go in the thread's own table, which fits in its cache.
const NEAR_HORIZON: i32 = 14;
/// From this horizon on, threads share out the children.
const TEAM_HORIZON: i32 = 16;

/// One thread's search.
pub(super) struct Search<'a, G: Geometry, C> {
    pub geometry: G,
    cpu: C,
    columns: Columns<G, C>,
    near_table: &'a [AtomicU64],
    pub far_table: &'a [AtomicU64],
    pub nodes: u64,
    pub team: &'a Team<'a>,
    /// Where the work on the present position must end.
    pub limit: Allowance,
    pub last_poll: u64,
    pub next_poll: u64,
    /// Is given the far table at each poll.
    pub on_poll: &'a mut dyn FnMut(&[AtomicU64]),
    /// The open questions above the current node, from the root down.
    pub path: Vec<(Slot<'a, G::Bits>, i32)>,
    /// An index into `path` that another thread has answered, and its answer.
    pub answered: Option<(usize, i32)>,
}

impl<'a, G: Geometry, C: Cpu> Search<'a, G, C> {
    pub fn new(
        geometry: G,
        cpu: C,
        team: &'a Team,
        near_table: &'a [AtomicU64],
        on_poll: &'a mut dyn FnMut(&[AtomicU64]),
    ) -> Self {
        Search {
            geometry,
            cpu,
            columns: Columns::new(geometry, cpu),
            near_table,
            far_table: near_table,
            nodes: 0,
            team,
            limit: team.share.clone(),
            last_poll: 0,
            next_poll: 0,
            on_poll,
            path: Vec::new(),
            answered: None,
        }
    }

    #[inline(always)]
    pub fn search(&mut self, node: &Node<G::Bits>, target: i32) -> Option<i32> {
        debug_assert!(node.is_sound(self.geometry), "an illegal node: {node:?}");
        let score = compiled_for!(self.cpu, self.search_node(node, target))?;
        debug_assert!((node.worst()..=node.best()).contains(&score), "{node:?} cannot score {score}");
        Some(score)
    }

    #[inline(always)]
    fn search_node(&mut self, node: &Node<G::Bits>, target: i32) -> Option<i32> {
        let (geometry, cpu) = (self.geometry, self.cpu);
        if node.empty <= 2 {
            return Some(0);
        }
        if node.worst() >= target {
            return Some(node.worst());
        }
        self.nodes += 1;

        let cells = geometry.safe_moves(node.filled, node.their_threats);
        let mut threats = [G::Bits::ZERO; MAX_WIDTH];
        if compiled_for!(cpu, self.columns.find_threats(node, cells, &mut threats)) {
            return Some(node.best());
        }
        if node.best() - 1 < target {
            return Some(node.best() - 1);
        }
        let horizon = node.horizon(target);
        if horizon <= LEAF_HORIZON {
            return self.search_leaves(node, cells, &threats, target);
        }
        if self.nodes >= self.next_poll {
            self.poll()?;
        }

        let mut moves = Moves::new(cells, threats);
        let table = if horizon <= NEAR_HORIZON { self.near_table } else { self.far_table };
        compiled_for!(cpu, moves.locate(geometry, node, table));
        // The table's cache lines arrive while this runs.
        if let Some(floor) = compiled_for!(cpu, self.columns.prove_by_follow_up(node, &moves, target)) {
            return Some(floor);
        }
        let mut best = compiled_for!(cpu, moves.look_up(geometry, node, target));
        if best >= target {
            return Some(best);
        }
        compiled_for!(cpu, self.columns.rank(node, &mut moves, target));

        if horizon >= TEAM_HORIZON {
            return self.search_as_team(node, &mut moves, target, best);
        }
        while best < target
            && let Some(child) = moves.take_best(geometry, node)
        {
            let before = self.nodes;
            let score = self.search(&child.node, 1 - target)?;
            compiled_for!(cpu, self.record(child.slot, score, 1 - target, before));
            best = best.max(-score);
        }
        Some(best)
    }

    #[inline(always)]
    fn search_leaves(
        &mut self,
        node: &Node<G::Bits>,
        cells: G::Bits,
        threats: &ByColumn<G::Bits>,
        target: i32,
    ) -> Option<i32> {
        let mut best = node.worst();
        for cell in cells.cells() {
            best = best.max(-self.search(&node.child(cell, threats[column_of(self.geometry, cell)]), 1 - target)?);
            if best >= target {
                break;
            }
        }
        Some(best)
    }

    /// Stores the answer to a question that was asked when the node count stood at `nodes_before`.
    #[inline(always)]
    pub fn record(&self, slot: Option<Slot<'a, G::Bits>>, score: i32, target: i32, nodes_before: u64) {
        if let Some(slot) = slot {
            slot.store(Bounds::from_answer(score, target), self.nodes - nodes_before);
        }
    }
}
