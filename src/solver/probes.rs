//! Finds a score by asking null-window questions in a cheap order.

use super::positions::Key;
use super::search::Search;
use crate::rules::{Geometry, Position};
use crate::score::{Bounds, Question};
use crate::sys::Cpu;
use crate::tactics::{LinedNode, Node};

/// Wins that score more than this come soon enough to look for first, at little cost if there is none.
const QUICK_WIN: i32 = 12;
/// How many moves further each look for a quick win goes.
const QUICK_STEP: i32 = 3;

/// The next target, when the score is within `known` and only its place in `question` matters.
fn next_target(known: Bounds, question: Question, empty: i32) -> i32 {
    let Bounds { lower, upper } = known;
    let open = question.within(known);
    if upper > QUICK_WIN && (upper >= -lower || open.lower >= 0) {
        (upper - QUICK_STEP).max(QUICK_WIN).max(open.lower) + 1
    } else if lower < -QUICK_WIN {
        (lower + QUICK_STEP).min(-QUICK_WIN).min(open.upper)
    } else {
        known.next_target(question, empty)
    }
}

impl<G: Geometry, C: Cpu> Search<'_, G, C> {
    /// Narrows the score of `position` until it answers `question`, or the budget is spent.
    pub fn narrow(&mut self, position: &Position, question: Question) -> Bounds {
        if let Some(score) = position.obvious_score() {
            return score.into();
        }
        self.limit = self.team.share.capped_by(self.team.share.per_position, self.nodes);
        let node = Node::new(self.geometry, position);
        let at = LinedNode::new(self.geometry, self.lines, node);
        let (key, place) = (Key::of_node(self.geometry, &node), self.lemmas.place(self.geometry, node.filled));
        let (mut known, nodes_before) = (Bounds { lower: node.worst(), upper: node.best() }, self.nodes);
        loop {
            let may_go_on = self.poll().is_some();
            known = known.intersect(self.positions.load(key));
            debug_assert!(known.lower <= known.upper, "the bounds of {position} cross: {known:?}");
            if known.answers(question) || !may_go_on {
                self.keep(key, known, nodes_before);
                return known;
            }
            let target = next_target(known, question, node.empty);
            match self.visit(&at, place, target) {
                Some(score) => known = known.intersect(Bounds::from_answer(score, target)),
                None => return known,
            }
        }
    }
}
