//! Better choices of move high in the tree, where a wrong one costs most.
//!
//! The network of the time-limited search has its say in the order of the moves. And each time that the work on a node
//! has grown severalfold, that search takes a deeper look at it. If it then prefers another move, the solver leaves the
//! one that it is in. The lemmas that it has found so far stay.

use super::moves::Moves;
use super::search::Search;
use crate::budget::Allowance;
use crate::guide::evaluation::{LAG_UNIT, NETWORK};
use crate::heuristic::{Attempt, advised_column, better_column};
use crate::rules::{Bits, Geometry};
use crate::sys::{Cpu, compiled_for};
use crate::tactics::Node;

/// The nodes after which a node gets its first look, and how many times as many the next one waits for.
pub(super) const FIRST_LOOK: u64 = 400;
const LOOK_SPACING: u64 = 3;
/// A look is given up when it has cost this share of the node's work.
const LOOK_SHARE: u64 = 4;
/// What a move's rank loses for each hundredth of log-odds that it lags in the network's opinion, in quarters.
const LAG_QUARTERS: i32 = 3;

/// An attempt at a node above the current one.
#[derive(Clone, Copy)]
pub(super) struct Watch<B> {
    pub attempt: Attempt<B>,
    /// The count of nodes when the node was entered, and how many more earn it the next look.
    pub entered_at: u64,
    pub next_look: u64,
    /// The move to turn to. The search unwinds to the node that has one.
    pub better_column: Option<usize>,
}

impl<G: Geometry, C: Cpu> Search<'_, G, C> {
    /// Changes the ranks of `moves` by what the network thinks, and by the latest advice on this node.
    #[inline(never)]
    pub fn consult_network(&self, node: &Node<G::Bits>, moves: &mut Moves<G::Bits>) {
        let geometry = self.geometry;
        let advised = advised_column(geometry, self.team.guesses, node);
        let opinion = compiled_for!(self.cpu, NETWORK.opinion(geometry, node, moves.untried));
        for cell in moves.untried.cells() {
            let lag = i32::from(opinion.lags[geometry.column_of(cell)]) * LAG_UNIT;
            moves.add_to_rank(cell, -lag * LAG_QUARTERS / 4);
        }
        if let Some(column) = advised {
            moves.put_first(self.columns.cells_in(moves.untried, column));
        }
    }

    /// Takes the looks that are due, from the root down. Returns `None` if the search should unwind.
    pub fn reconsider(&mut self) -> Option<()> {
        for watch in &mut self.watches {
            let effort = self.nodes - watch.entered_at;
            if effort >= watch.next_look && watch.attempt.rivals != G::Bits::ZERO {
                watch.next_look = effort * LOOK_SPACING;
                let allowance = Allowance { nodes: Some(effort / LOOK_SHARE), ..self.limit.clone() };
                watch.better_column =
                    better_column(self.geometry, self.cpu, self.team.guesses, &watch.attempt, effort, &allowance);
                if watch.better_column.is_some() {
                    return None;
                }
            }
        }
        Some(())
    }
}
