//! The time-limited search as the solver's adviser. It only says which move to prove first.

use super::alpha_beta::{AlphaBeta, key_of};
use super::guess_table::{GuessSlot, GuessTable, Note};
use super::selectivity::PLY;
use crate::budget::Allowance;
use crate::guide::evaluation::NETWORK;
use crate::rules::{Bits, Geometry};
use crate::sys::Cpu;
use crate::tactics::Node;

/// The depth for a proof that has taken 1,024 nodes, in half plies. It grows by a ply as the nodes double.
const FIRST_HALF_PLIES: i32 = 3;
/// In hundredths of the log-odds: about where a win begins, and a loss ends.
const EDGE_OF_A_DRAW: i32 = 50;
/// Moves are told apart only from this far below that edge to this far above it.
const HOPELESS: i32 = 150;
const PLENTY: i32 = 400;
/// How much better another move must look, since the work on the present one is mostly lost.
const MARGIN: i32 = 60;

/// A move that the solver is trying to prove.
#[derive(Clone, Copy)]
pub(crate) struct Attempt<B> {
    pub node: Node<B>,
    pub must_win: bool,
    pub cell: B,
    /// The other moves that are not yet refuted. None of the moves leaves the opponent without a safe one.
    pub rivals: B,
}

/// The move that last replaced another at this node, for any thread.
pub(crate) fn advised_column<G: Geometry>(geometry: G, guesses: &GuessTable, node: &Node<G::Bits>) -> Option<usize> {
    Some(slot_for_advice(geometry, guesses, node).load()?.column)
}

fn slot_for_advice<'a, G: Geometry>(geometry: G, guesses: &'a GuessTable, node: &Node<G::Bits>) -> GuessSlot<'a> {
    guesses.slot(!key_of(geometry, node))
}

/// A rival that looks clearly better than the move of `attempt`, to a search whose depth suits the `effort` in nodes
/// that the solver has spent on the node.
pub(crate) fn better_column<G: Geometry, C: Cpu>(
    geometry: G,
    cpu: C,
    guesses: &GuessTable,
    attempt: &Attempt<G::Bits>,
    effort: u64,
    allowance: &Allowance,
) -> Option<usize> {
    let Attempt { node, must_win, cell, rivals } = *attempt;
    let depth = (2 * (effort.max(1024).ilog2() as i32 - 10) + FIRST_HALF_PLIES) * PLY / 2;
    let edge = if must_win { EDGE_OF_A_DRAW } else { -EDGE_OF_A_DRAW };
    let ceiling = edge + PLENTY;
    let mut search =
        AlphaBeta { geometry, cpu, network: &NETWORK, guesses, marks: None, allowance, nodes: 0, is_selective: true };
    let mut value = |cell: G::Bits, depth: i32, alpha: i32, beta: i32| {
        let child = node.child(cell, geometry.threats(node.mover | cell, node.filled | cell));
        Some(-search.search(&child, depth, -beta, -alpha)?)
    };

    let mut to_beat = value(cell, depth, edge - HOPELESS, ceiling)?.max(edge - HOPELESS) + MARGIN;
    let mut better = None;
    for rival in rivals.cells() {
        if to_beat < ceiling + MARGIN && value(rival, depth - PLY, to_beat, to_beat + 1)? > to_beat {
            let rivals_value = value(rival, depth, to_beat, ceiling + MARGIN)?;
            if rivals_value > to_beat {
                to_beat = rivals_value;
                better = Some(geometry.column_of(rival));
            }
        }
    }
    let column = better?;
    let note = Note { value: 0, depth, column, is_lower_bound: false, is_upper_bound: false };
    slot_for_advice(geometry, guesses, &node).store(note);
    Some(column)
}
