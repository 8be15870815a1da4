//! One thread of the time-limited search: principal variation search, in which a forced reply costs no depth.

use super::Guess;
use super::guess_table::{GuessSlot, GuessTable, Note};
use super::move_order::MoveOrder;
use super::selectivity::{LateMove, PLY, depth_when_new, is_beyond_hope, is_clear};
use crate::budget::Allowance;
use crate::guide::aim::Aim;
use crate::guide::evaluation::{Network, Opinion};
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH, Position};
use crate::score::Score;
use crate::sys::{BusyMarks, Cpu, compiled_for};
use crate::tactics::{FollowUp, Node};

/// Smaller searches are not worth sharing out.
const MARKS_FROM_DEPTH: i32 = 2 * PLY;

#[derive(Clone, Copy)]
pub(super) struct AlphaBeta<'a, G, C> {
    pub geometry: G,
    pub cpu: C,
    pub network: &'a Network,
    pub guesses: &'a GuessTable,
    /// `None` for a thread that is alone.
    pub marks: Option<&'a BusyMarks>,
    pub allowance: &'a Allowance,
    pub nodes: u64,
    /// Whether unlikely moves and clear positions may be searched less deeply.
    pub is_selective: bool,
    /// The aim of whoever moves when the number of empty cells is even.
    pub openers_aim: Aim,
}

fn ending(score: i32) -> i32 {
    Guess::of_ending(Score(score)).0
}

/// The opener's aim, if the mover of a node with `empty` cells has `aim`, and the other way round.
#[inline(always)]
pub(super) fn on_turn(aim: Aim, empty: i32) -> Aim {
    if empty % 2 == 0 { aim } else { aim.reversed() }
}

/// The key of a node's guesses. For a real position that is played for points, it is that position's.
#[inline(always)]
pub(super) fn key_of<G: Geometry>(geometry: G, node: &Node<G::Bits>, aim: Aim) -> u128 {
    let neutral: u128 = node.neutral().into();
    let for_aim = [u128::MAX / 3, 0, u128::MAX / 5][aim as usize];
    geometry.key(node.mover, node.filled).into() ^ neutral.rotate_left(64) ^ for_aim
}

/// The most that the mover can get, by the follow-up rule.
#[inline(always)]
fn ceiling<G: Geometry>(geometry: G, node: &Node<G::Bits>, aim: Aim) -> i32 {
    let follow_up = FollowUp::new(geometry, [node.opponent, node.mover], node.filled, node.their_threats, node.empty);
    ending(aim.counted(if follow_up.holds().any() { -follow_up.floor(node.empty) } else { node.best() }))
}

impl<G: Geometry, C: Cpu> AlphaBeta<'_, G, C> {
    /// The value of `position`, or a bound on it outside `alpha..beta`. `None` if the budget ran out.
    pub fn value(&mut self, position: &Position, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        match position.obvious_score() {
            Some(score) => Some(ending(on_turn(self.openers_aim, position.empty_cells() as i32).counted(score.0))),
            None => self.search(&Node::new(self.geometry, position), depth, alpha, beta),
        }
    }

    pub fn search(&mut self, node: &Node<G::Bits>, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        compiled_for!(self.cpu, self.search_node(node, depth, alpha, beta))
    }

    #[inline(always)]
    fn search_node(&mut self, node: &Node<G::Bits>, mut depth: i32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(128) && self.allowance.is_spent(self.nodes) {
            return None;
        }
        let aim = on_turn(self.openers_aim, node.empty);
        if node.empty <= 2 {
            return Some(ending(aim.counted(0)));
        }
        let geometry = self.geometry;
        let cpu = self.cpu;
        let slot = self.guesses.slot(key_of(geometry, node, aim));
        let ceiling = compiled_for!(cpu, ceiling(geometry, node, aim));
        if ceiling <= alpha {
            return Some(ceiling);
        }
        let cells = geometry.safe_moves(node.filled, node.their_threats);
        if !cells.without_lowest().any() {
            let Some(child) = self.child(node, cells) else { return Some(ending(node.best())) };
            return Some((-self.search(&child, depth, -beta, -alpha)?).min(ceiling));
        }
        let note = slot.load();
        if let Some(note) = note.filter(|note| note.depth >= depth)
            && (note.is_lower_bound || note.value <= alpha)
            && (note.is_upper_bound || note.value >= beta)
        {
            return Some(note.value);
        }

        let opinion = self.opinion(node, aim, cells, slot);
        let guess = i32::from(opinion.value).clamp(-Guess::WIN / 2, Guess::WIN / 2).min(ceiling);
        let is_on_main_line = beta > alpha + 1;
        let may_stop = self.is_selective && !is_on_main_line && alpha.abs() < Guess::WIN / 2;
        if depth <= 0 || (may_stop && is_clear(alpha, guess, &opinion, depth)) {
            return Some(guess);
        }
        if self.is_selective && note.is_none() {
            depth = depth_when_new(depth);
        }

        // The table's move comes first, and the rest by their lags.
        let mut order = MoveOrder::new();
        for cell in cells.cells() {
            let column = geometry.column_of(cell) % MAX_WIDTH;
            let was_best = note.is_some_and(|note| note.column == column);
            order.add(column, if was_best { 0 } else { u16::from(opinion.lags[column]) + 1 });
        }
        let first_alpha = alpha;
        let mut best = (-Guess::INFINITE, 0);
        while let Some(turn) = order.take() {
            let column = turn.column;
            let index = i32::from(turn.index);
            let late = LateMove { index, lag: opinion.lags[column], shortfall: alpha - guess, is_on_main_line };
            let reduction = if self.is_selective && index > 0 { late.reduction(depth) } else { 0 };
            // A loss is reported as certain, so it needs every move.
            if is_beyond_hope(depth - PLY - reduction) && best.0 > -Guess::WIN {
                order.drop_the_rest();
                continue;
            }
            let marks = self.marks.filter(|_| index > 0 && !turn.was_put_off && depth - reduction >= MARKS_FROM_DEPTH);
            let move_name = slot.check + column as u64 + 1;
            if marks.is_some_and(|marks| marks.is_marked(move_name)) {
                order.put_off(turn);
                continue;
            }
            let _mark = marks.map(|marks| marks.mark(move_name));
            let Some(child) = self.child(node, cells & geometry.column(column)) else {
                return Some(ending(node.best()));
            };
            let mut value = alpha + 1;
            if reduction > 0 && depth > PLY {
                value = -self.search(&child, depth - PLY - reduction, -alpha - 1, -alpha)?;
            }
            if value > alpha && index > 0 && is_on_main_line && depth > PLY {
                value = -self.search(&child, depth - PLY, -alpha - 1, -alpha)?;
            }
            if value > alpha {
                value = -self.search(&child, depth - PLY, -beta, -alpha)?;
            }
            if value > best.0 {
                best = (value, column);
                alpha = alpha.max(value.min(ceiling));
                if alpha >= beta.min(ceiling) {
                    break;
                }
            }
        }
        let value = best.0.min(ceiling);
        let column = best.1;
        slot.store(Note { value, depth, column, is_lower_bound: value > first_alpha, is_upper_bound: value < beta });
        Some(value)
    }

    #[inline(always)]
    fn opinion(&self, node: &Node<G::Bits>, aim: Aim, moves: G::Bits, slot: GuessSlot) -> Opinion {
        if let Some(opinion) = slot.load_opinion() {
            return opinion;
        }
        let opinion = self.network.opinion(self.geometry, self.cpu, node, aim, moves);
        slot.store_opinion(opinion);
        opinion
    }

    /// `None` if the move leaves the opponent no way to stop a win.
    #[inline(always)]
    fn child(&self, node: &Node<G::Bits>, cell: G::Bits) -> Option<Node<G::Bits>> {
        let geometry = self.geometry;
        let threats = compiled_for!(self.cpu, geometry.threats(node.mover | cell, node.filled | cell));
        geometry.safe_moves(node.filled | cell, threats).any().then(|| node.child(cell, threats))
    }
}
