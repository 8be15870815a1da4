//! The time-limited search as the solver's adviser. It says which move to prove first, and which are not worth a try.
//!
//! Its values are in hundredths of the log-odds that the mover reaches its aim.

use super::Guess;
use super::alpha_beta::{AlphaBeta, key_of, on_turn};
use super::guess_table::{GuessSlot, GuessTable, MAX_DEPTH, Note};
use super::selectivity::PLY;
use crate::budget::Allowance;
use crate::guide::aim::Aim;
use crate::guide::evaluation::{Network, Opinion};
use crate::rules::{Bits, Geometry, MAX_WIDTH};
use crate::sys::{Cpu, compiled_for};
use crate::tactics::Node;

/// Moves are told apart only from this value up to that one.
const LEAST_VALUE: i32 = -250;
const MOST_VALUE: i32 = 450;
/// How much better another move must look, since the work on the present one is mostly lost.
const MARGIN: i32 = 80;
/// A look stops deepening when it has cost this share of the node's work. Each step of the value away from even halves that.
const LOOK_SHARE: u64 = 50;
const SURE_STEP: i32 = 80;
/// Any search is given up in the middle of a ply at this many times the whole share.
const MOST_SHARES: u64 = 4;

/// A move that is worth no more may be skipped.
const HOPELESS: i32 = -80;
/// The search that says so is a ply deep for each doubling of the node's work past this many nodes.
const GLANCE_NODES: u64 = 64;

/// A guess at the winner stops deepening when it has cost this share of the work, or so many nodes.
const GUESS_SHARE: u64 = 100;
const MOST_GUESS_NODES: u64 = 10_000;

/// What an answer of the solver's counts for.
const ANSWERED: i32 = 1500;

/// A move that the solver is trying to prove.
#[derive(Clone, Copy)]
pub(crate) struct Attempt<B> {
    pub cell: B,
    /// The other moves that are not yet refuted. None of the moves leaves the opponent without a safe one.
    pub rivals: B,
    /// How deep the latest look at this node went.
    pub plies: i32,
}

/// Advice on one node.
#[derive(Clone, Copy)]
pub(crate) struct Adviser<'a, G: Geometry, C> {
    pub geometry: G,
    pub cpu: C,
    pub network: &'a Network,
    pub guesses: &'a GuessTable,
    pub node: Node<G::Bits>,
    pub aim: Aim,
}

impl<'a, G: Geometry, C: Cpu> Adviser<'a, G, C> {
    /// What the network thinks, with no search.
    pub fn opinion(&self) -> Opinion {
        let moves = self.geometry.safe_moves(self.node.filled, self.node.their_threats);
        self.network.opinion(self.geometry, self.cpu, &self.node, self.aim, moves)
    }

    /// The move that any thread last turned to at this node.
    pub fn advised_column(&self) -> Option<usize> {
        Some(self.slot_for_advice().load()?.column)
    }

    fn advise(&self, column: usize) {
        self.slot_for_advice().store(Note { value: 0, depth: 0, column, is_lower_bound: false, is_upper_bound: false });
    }

    /// Notes that the move in `column` reaches the aim, or that none does. The solver may only have assumed it.
    pub fn note_solvers_answer(&self, column: Option<usize>) {
        let value = if column.is_some() { ANSWERED } else { -ANSWERED };
        let column = column.unwrap_or(0) % MAX_WIDTH;
        self.slot().store(Note { value, depth: MAX_DEPTH, column, is_lower_bound: true, is_upper_bound: true });
    }

    /// Whether the aim is reached, if that has been noted. The note may be another position's, so it is a guess.
    pub fn solvers_answer(&self) -> Option<bool> {
        self.slot().load().filter(|note| note.depth == MAX_DEPTH).map(|note| note.value > 0)
    }

    /// The node's value, to a search that suits the `effort` in nodes that the solver spends on it.
    pub fn value(&self, effort: u64, allowance: &Allowance) -> i32 {
        let share = (effort / GUESS_SHARE).min(MOST_GUESS_NODES);
        let allowance = Allowance { nodes: Some(MOST_SHARES * share), ..allowance.clone() };
        let mut search = self.search(&allowance);
        let mut value = 0;
        for plies in 0..=self.node.empty {
            value = search.search(&self.node, plies * PLY, -Guess::INFINITE, Guess::INFINITE).unwrap_or(value);
            if search.nodes >= share {
                break;
            }
        }
        value
    }

    /// Whether the move on `cell` seems to fail, to a search whose depth suits the `effort` in nodes that the solver has
    /// spent on the node.
    pub fn is_hopeless(&self, cell: G::Bits, effort: u64, allowance: &Allowance) -> bool {
        let depth = (effort / GLANCE_NODES).max(1).ilog2() as i32 * PLY;
        let allowance = Allowance { nodes: Some(effort.max(GLANCE_NODES)), ..allowance.clone() };
        let value = self.value_of_move(&mut self.search(&allowance), cell, depth, HOPELESS, HOPELESS + 1);
        value.is_some_and(|value| value <= HOPELESS)
    }

    /// A rival that looks clearly better than the move of `attempt`. The search deepens until it has had its share of
    /// the `effort`, which is the larger the less sure the node's value is.
    pub fn better_column(&self, attempt: &mut Attempt<G::Bits>, effort: u64, allowance: &Allowance) -> Option<usize> {
        let share = effort / LOOK_SHARE;
        let allowance = Allowance { nodes: Some(MOST_SHARES * share), ..allowance.clone() };
        let mut search = self.search(&allowance);
        let mut best = (attempt.cell, 0);
        // The first search repeats the last look's, for what the solver has found since.
        for plies in attempt.plies.max(1)..=self.node.empty {
            let Some(found) = self.best_move(&mut search, attempt, best.0, plies * PLY) else { break };
            (best, attempt.plies) = (found, plies);
            if search.nodes >= share >> (best.1.abs() / SURE_STEP) {
                break;
            }
        }
        let column = (best.0 != attempt.cell).then(|| self.geometry.column_of(best.0))?;
        self.advise(column);
        Some(column)
    }

    /// The best move of `attempt` and its rivals, and its value. The search begins with `first`.
    fn best_move(
        &self,
        search: &mut AlphaBeta<G, C>,
        attempt: &Attempt<G::Bits>,
        first: G::Bits,
        depth: i32,
    ) -> Option<(G::Bits, i32)> {
        let head_start = |cell: G::Bits| if cell == attempt.cell { MARGIN } else { 0 };
        let mut best =
            (first, self.value_of_move(search, first, depth, LEAST_VALUE, MOST_VALUE)?.clamp(LEAST_VALUE, MOST_VALUE));
        for cell in ((attempt.rivals | attempt.cell) ^ first).cells() {
            let to_beat = best.1 + head_start(best.0) - head_start(cell);
            if best.1 < MOST_VALUE && self.value_of_move(search, cell, depth - PLY, to_beat, to_beat + 1)? > to_beat {
                let value = self.value_of_move(search, cell, depth, to_beat, MOST_VALUE + MARGIN)?;
                if value > to_beat {
                    best = (cell, value.min(MOST_VALUE));
                }
            }
        }
        Some(best)
    }

    fn value_of_move(
        &self,
        search: &mut AlphaBeta<G, C>,
        cell: G::Bits,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        let node = &self.node;
        let threats = compiled_for!(self.cpu, self.geometry.threats(node.mover | cell, node.filled | cell));
        Some(-search.search(&node.child(cell, threats), depth, -beta, -alpha)?)
    }

    fn search(&self, allowance: &'a Allowance) -> AlphaBeta<'a, G, C> {
        let Adviser { geometry, cpu, network, guesses, node, aim } = *self;
        let openers_aim = on_turn(aim, node.empty);
        AlphaBeta { geometry, cpu, network, guesses, marks: None, allowance, nodes: 0, is_selective: true, openers_aim }
    }

    fn slot(&self) -> GuessSlot<'a> {
        self.guesses.slot(key_of(self.geometry, &self.node, self.aim))
    }

    /// No search overwrites the note in this one with its own best move.
    fn slot_for_advice(&self) -> GuessSlot<'a> {
        self.guesses.slot(!key_of(self.geometry, &self.node, self.aim))
    }
}
