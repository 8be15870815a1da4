//! One thread of the time-limited search: principal variation search, in which a forced reply costs no depth.

use super::Guess;
use super::guess_table::{GuessTable, Note};
use crate::budget::Allowance;
use crate::guide::evaluation::evaluate;
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH, Position};
use crate::score::Score;
use crate::sys::{Cpu, compiled_for};
use crate::tactics::{FollowUp, Node};

#[derive(Clone, Copy)]
pub(super) struct AlphaBeta<'a, G, C> {
    pub geometry: G,
    pub cpu: C,
    pub guesses: &'a GuessTable,
    pub allowance: &'a Allowance,
    pub nodes: u64,
    /// Whether late moves may be searched less deeply.
    pub reduces: bool,
}

fn ending(score: i32) -> i32 {
    Guess::of_ending(Score(score)).0
}

/// The most that the mover can get, by the follow-up rule.
#[inline(always)]
fn ceiling<G: Geometry>(geometry: G, node: &Node<G::Bits>) -> i32 {
    let follow_up = FollowUp::new(geometry, node.mover ^ node.filled, node.filled, node.their_threats, node.empty);
    ending(if follow_up.holds().any() { -follow_up.floor(node.empty) } else { node.best() })
}

impl<G: Geometry, C: Cpu> AlphaBeta<'_, G, C> {
    /// The value of `position`, or a bound on it outside `alpha..beta`. `None` if the budget ran out.
    pub fn value(&mut self, position: &Position, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        match position.obvious_score() {
            Some(score) => Some(ending(score.0)),
            None => self.search(&Node::new(self.geometry, position), depth, alpha, beta),
        }
    }

    fn search(&mut self, node: &Node<G::Bits>, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        compiled_for!(self.cpu, self.search_node(node, depth, alpha, beta))
    }

    #[inline(always)]
    fn search_node(&mut self, node: &Node<G::Bits>, depth: i32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(128) && self.allowance.is_spent(self.nodes) {
            return None;
        }
        if node.empty <= 2 {
            return Some(0);
        }
        let (geometry, cpu) = (self.geometry, self.cpu);
        let ceiling = compiled_for!(cpu, ceiling(geometry, node));
        if ceiling <= alpha {
            return Some(ceiling);
        }
        let cells = geometry.safe_moves(node.filled, node.their_threats);
        let is_forced = !cells.without_lowest().any();
        if depth <= 0 && !is_forced {
            let threats = [node.own_threats, node.their_threats];
            let value = compiled_for!(cpu, evaluate(geometry, node.mover, node.filled, threats, node.empty as u32));
            return Some(value.clamp(-Guess::WIN / 2, Guess::WIN / 2).min(ceiling));
        }

        let place = self.guesses.place(geometry.key(node.mover, node.filled).into());
        let (mut moves, mut count) = ([(0, G::Bits::ZERO, G::Bits::ZERO); MAX_WIDTH], 0);
        for cell in cells.cells() {
            let threats = compiled_for!(cpu, geometry.threats(node.mover | cell, node.filled | cell));
            if !geometry.safe_moves(node.filled | cell, threats).any() {
                return Some(ending(node.best()));
            }
            moves[count] = (0, cell, threats);
            count += 1;
        }
        if is_forced {
            let (_, cell, threats) = moves[0];
            return Some((-self.search(&node.child(cell, threats), depth, -beta, -alpha)?).min(ceiling));
        }
        let note = place.load();
        if let Some(note) = note.filter(|note| note.depth >= depth)
            && (note.is_lower_bound || note.value <= alpha)
            && (note.is_upper_bound || note.value >= beta)
        {
            return Some(note.value);
        }

        let moves = &mut moves[..count];
        for (rank, cell, threats) in moves.iter_mut() {
            let column = geometry.column_of(*cell);
            let was_best = note.is_some_and(|note| note.column == column);
            *rank = if was_best {
                i32::MAX
            } else {
                compiled_for!(cpu, super::ranks::rank(geometry, node, *cell, *threats))
            };
        }
        moves.sort_unstable_by_key(|&(rank, ..)| -rank);

        let (first_alpha, mut best) = (alpha, (-Guess::INFINITE, G::Bits::ZERO));
        for (index, &(_, cell, threats)) in moves.iter().enumerate() {
            let child = node.child(cell, threats);
            let mut value = alpha + 1;
            if self.reduces && index >= 2 && depth >= 3 && threats == node.own_threats {
                value = -self.search(&child, depth - 3, -alpha - 1, -alpha)?;
            }
            if value > alpha && index > 0 && beta > alpha + 1 {
                value = -self.search(&child, depth - 1, -alpha - 1, -alpha)?;
            }
            if value > alpha {
                value = -self.search(&child, depth - 1, -beta, -alpha)?;
            }
            if value > best.0 {
                best = (value, cell);
                alpha = alpha.max(value.min(ceiling));
                if alpha >= beta.min(ceiling) {
                    break;
                }
            }
        }
        let (value, column) = (best.0.min(ceiling), geometry.column_of(best.1));
        place.store(Note { value, depth, column, is_lower_bound: value > first_alpha, is_upper_bound: value < beta });
        Some(value)
    }
}
