//! Better choices of move high in the tree, where a wrong one costs most.
//!
//! The network of the time-limited search has its say in the order of the moves. And each time that the work on a node
//! has grown severalfold, that search takes a deeper look at it. If it then prefers another move, the solver leaves the
//! one that it is in. The lemmas that it has found so far stay.

use super::far::FarNode;
use super::moves::Moves;
use super::search::Search;
use crate::guide::aim::Aim;
use crate::guide::evaluation::{LAG_UNIT, Opinion};
use crate::heuristic::{Adviser, Attempt};
use crate::rules::{Bits, Geometry};
use crate::sys::Cpu;
use crate::tactics::Node;

/// The nodes after which a node gets its first look, and how many times as many the next one waits for.
pub(super) const FIRST_LOOK: u64 = 600;
const LOOK_SPACING: u64 = 4;
/// What a move's rank loses for each hundredth of log-odds that it lags in the network's opinion, in halves.
const LAG_HALVES: i32 = 3;

/// A node above the current one.
#[derive(Clone, Copy)]
pub(super) struct Watch<B> {
    node: Node<B>,
    aim: Aim,
    attempt: Attempt<B>,
    /// The count of nodes when the node was entered, and how many more earn it the next look.
    entered_at: u64,
    next_look: u64,
    /// The move to turn to. The search unwinds to the node that has one.
    pub better_column: Option<usize>,
}

impl<'a, G: Geometry, C: Cpu> Search<'a, G, C> {
    #[inline(always)]
    pub fn adviser(&self, node: &Node<G::Bits>, aim: Aim) -> Adviser<'a, G, C> {
        let Search { geometry, cpu, team, .. } = *self;
        Adviser { geometry, cpu, network: team.network, guesses: team.guesses, node: *node, aim }
    }

    /// Changes the ranks of `moves` by what the network thinks.
    #[inline(never)]
    pub fn consult_network(&self, node: &Node<G::Bits>, target: i32, moves: &mut Moves<G::Bits>) -> Opinion {
        let opinion = self.adviser(node, Aim::nearest_to(target)).opinion();
        moves.lower_ranks(self.geometry, |column| i32::from(opinion.lags[column]) * LAG_UNIT * LAG_HALVES / 2);
        opinion
    }

    /// Puts first the move that the latest advice on this node was for.
    #[inline(never)]
    pub fn follow_advice(&self, node: &Node<G::Bits>, target: i32, moves: &mut Moves<G::Bits>) {
        if let Some(column) = self.adviser(node, Aim::nearest_to(target)).advised_column() {
            moves.put_first(self.columns.cells_in(moves.untried, column));
        }
    }

    pub fn watch(&self, far: &FarNode<G>) -> Watch<G::Bits> {
        Watch {
            node: far.at.node,
            aim: Aim::nearest_to(far.target),
            attempt: Attempt { cell: G::Bits::ZERO, rivals: G::Bits::ZERO, plies: 0 },
            entered_at: far.work.entered_at,
            next_look: FIRST_LOOK,
            better_column: None,
        }
    }

    /// Watches a node while the move on `cell` is tried, and `rivals` are not yet refuted.
    pub fn watch_move(&mut self, node: &Watch<G::Bits>, cell: G::Bits, rivals: G::Bits) {
        self.watches.push(Watch { attempt: Attempt { cell, rivals, ..node.attempt }, better_column: None, ..*node });
    }

    /// Takes the looks that are due, from the root down. Returns `None` if the search should unwind.
    pub fn reconsider(&mut self) -> Option<()> {
        for index in 0..self.watches.len() {
            let mut watch = self.watches[index];
            let effort = self.nodes - watch.entered_at;
            if watch.attempt.rivals == G::Bits::ZERO {
                continue;
            }
            let adviser = self.adviser(&watch.node, watch.aim);
            if effort >= watch.next_look {
                watch.next_look = effort * LOOK_SPACING;
                watch.better_column = adviser.better_column(&mut watch.attempt, effort, &self.limit);
            } else if self.team.threads > 1 {
                // Another thread may have turned away from this move.
                let is_rival = |&column: &usize| self.columns.cells_in(watch.attempt.rivals, column) != G::Bits::ZERO;
                watch.better_column = adviser.advised_column().filter(is_rival);
            }
            self.watches[index] = watch;
            if watch.better_column.is_some() {
                return None;
            }
        }
        Some(())
    }
}
