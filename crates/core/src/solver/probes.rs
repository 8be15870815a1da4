//! Finds a score by asking null-window questions in a cheap order.
//!
//! A target far from a draw has a near horizon, and so a small tree. The solver therefore rules out the quick wins of
//! both sides first, from the outside in. Only then does it ask for the result, and step outwards from a draw. Where the
//! adviser sees a likely winner, it asks about that side alone until the guess fails.

use super::far::Work;
use super::lemmas::HeightsHash;
use super::positions::Key;
use super::search::Search;
use crate::guide::aim::Aim;
use crate::rules::{Geometry, Position};
use crate::score::{Bounds, Question};
use crate::sys::Cpu;
use crate::tactics::{LinedNode, Node};

/// A win is *quick* if it scores more than this, or comes within so many plies. Ruling one out costs little.
const QUICK_SCORE: i32 = 9;
const QUICK_PLIES: i32 = 11;
/// Where only the result is wanted, a win must come this many moves sooner to be worth a look of its own.
const SOONER_FOR_RESULT: i32 = 3;
/// It must also come within so many plies. On a large board, ruling out a later one is more work than the result.
const FARTHEST_FOR_RESULT: i32 = 12;
/// Up to this score, going outwards from a draw is the shorter way.
const CLOSE_SCORE: i32 = 6;
/// How many moves further each look for a quick win goes.
const QUICK_STEP: i32 = 2;

/// The adviser guesses who wins once a position has taken so many nodes, or before a question with a far horizon. It takes
/// this lead, in hundredths of the log-odds.
const GUESS_FROM_NODES: u64 = 100;
const CLEAR_LEAD: i32 = 60;

/// The score above which a win is looked for on its own, before the result is asked for.
pub(super) fn quick_score(empty: i32, question: Question) -> i32 {
    let wants_result = question.lower >= Question::WDL.lower && question.upper <= Question::WDL.upper;
    let quick = ((empty - QUICK_PLIES) / 2).clamp(CLOSE_SCORE, QUICK_SCORE);
    if wants_result { (quick + SOONER_FOR_RESULT).max((empty - FARTHEST_FOR_RESULT) / 2) } else { quick }
}

/// The next target, when the score is within `known` and only its place in `question` matters. `favourite` is the sign
/// that the score is guessed to have.
fn next_target(known: Bounds, question: Question, empty: i32, favourite: i32) -> i32 {
    // If the favourite wins, nothing need be asked about the other side.
    let known = match favourite {
        1 if known.upper > 0 => Bounds { lower: known.lower.max(0), ..known },
        -1 if known.lower < 0 => Bounds { upper: known.upper.min(0), ..known },
        _ => known,
    };
    let Bounds { lower, upper } = known;
    let open = question.within(known);
    let quick = quick_score(empty, question);
    let may_win_quickly = upper > quick;
    let may_lose_quickly = lower < -quick;
    // The side that might win sooner goes first, unless the question leaves no loss open.
    let is_movers_turn = upper >= -lower || open.lower >= 0;
    if may_win_quickly && is_movers_turn {
        (upper - QUICK_STEP).max(quick).max(open.lower) + 1
    } else if may_lose_quickly {
        (lower + QUICK_STEP).min(-quick).min(open.upper)
    } else {
        known.next_target(question, empty)
    }
}

impl<G: Geometry, C: Cpu> Search<'_, G, C> {
    /// Narrows the score of `position` until it answers `question`, or the budget is spent.
    pub fn narrow(&mut self, position: &Position, question: Question) -> Bounds {
        self.limit = self.team.share.capped_by(self.team.share.per_position, self.nodes);
        self.started_at = self.nodes;
        let known = self.probe_by_books(position, question);
        known.unwrap_or_else(|| self.probe(position, question))
    }

    /// Just above a ply that the books have, only the moves that they lack are searched.
    fn probe_by_books(&mut self, position: &Position, question: Question) -> Option<Bounds> {
        if position.empty_cells() as i32 <= self.books_end || position.obvious_score().is_some() {
            return None;
        }
        let books = self.team.books;
        let nodes_before = self.nodes;
        let moves: Vec<_> = position.children().map(|(_, child)| (child, books.stored_score(&child))).collect();
        let best_in_books = -moves.iter().filter_map(|&(_, score)| score).min()?;
        let mut known = Bounds::from(best_in_books);
        for (child, _) in moves.iter().filter(|(_, score)| score.is_none()) {
            // A move's score matters only if it beats the best so far.
            let if_better = Question { lower: question.lower.max(known.lower), ..question };
            known = known.best(-self.probe(child, if_better.reversed()));
        }
        self.keep(Key::of(position), known, nodes_before);
        Some(known)
    }

    /// 1 if the mover seems to win, -1 if it seems to lose, and otherwise 0. `effort` is the work on the node so far. A
    /// run that goes on from a checkpoint has done none, so the expected work counts too.
    fn favourite(&self, node: &Node<G::Bits>, effort: u64) -> i32 {
        let expected = self.adviser(node, Aim::Win).opinion().expected_nodes();
        let value = self.adviser(node, Aim::Points).value(effort.max(expected), &self.limit);
        if value.abs() < CLEAR_LEAD { 0 } else { value.signum() }
    }

    /// Asks one null-window question after another, each of which narrows the bounds.
    fn probe(&mut self, position: &Position, question: Question) -> Bounds {
        if let Some(score) = position.obvious_score() {
            return score.into();
        }
        let node = Node::new(self.geometry, position);
        let at = LinedNode::new(self.geometry, self.lines, node);
        let key = Key::of(position);
        let heights = self.lemmas.after_all(self.geometry, HeightsHash::OF_EMPTY_BOARD, node.filled);

        let mut known = Bounds { lower: node.worst(), upper: node.best() };
        let nodes_before = self.nodes;
        // A book also gives a bound one ply past its last.
        if node.empty + 1 >= self.books_end {
            known = known.intersect(self.team.books.bounds(position));
        }
        if !known.answers(question) {
            known = known.intersect(self.narrow_by_strategy(position, question.within(known)));
        }
        loop {
            let may_go_on = self.poll().is_some();
            // Other threads, earlier calls and a checkpoint may know more.
            known = known.intersect(self.positions.load(key)).intersect(self.team.borrowed.load(key));
            debug_assert!(known.lower <= known.upper, "the bounds of {position} cross: {known:?}");
            if known.answers(question) || !may_go_on {
                self.keep(key, known, nodes_before);
                return known;
            }
            let target_if = |favourite| next_target(known, question, node.empty, favourite);
            let open = question.within(known);
            let effort = self.nodes - nodes_before;
            let is_hard = effort >= GUESS_FROM_NODES || self.is_far(&at, target_if(0));
            let is_worth_a_guess = is_hard && open.lower < 0 && open.upper > 0;
            let target = target_if(if is_worth_a_guess { self.favourite(&node, effort) } else { 0 });
            match self.visit(&at, heights, target, Work::OF_CALLER) {
                Some(score) => known = known.intersect(Bounds::from_answer(score, target)),
                None => return known,
            }
        }
    }
}
