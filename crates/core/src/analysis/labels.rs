//! The moves of many positions, with one limit for all the moves of each.

use super::Analysis;
use crate::budget::Cap;
use crate::rules::State;
use crate::score::{Bounds, Question};

/// The first pass over a batch spends at most one part in so many of each position's limit.
const FIRST_PASS_PARTS: u32 = 4;

impl Analysis<'_> {
    /// Like [`batch_moves`](Self::batch_moves), but a limit for each position covers all its moves together.
    ///
    /// `report` gets an index, the bounds of its moves, and whether that position will get no more work. So it may hear
    /// of a position twice, and out of order.
    ///
    /// ```
    /// use fourline::{Analyzer, Budget, Question, Rules, State};
    ///
    /// let states = [State::parse("9x8".parse::<Rules>()?, "151619")?];
    /// let budget = Budget::default().nodes_per_position(10_000);
    /// let mut scores = Vec::new();
    /// Analyzer::new(16)?.within(&budget).label(&states, Question::SCORE, |_, moves, _| {
    ///     scores = moves.iter().map(|bounds| Some(bounds.as_ref()?.exact()?.value())).collect();
    /// });
    /// assert_eq!((scores[0], scores[4]), (Some(33), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn label(
        &mut self,
        states: &[State],
        question: Question,
        mut report: impl FnMut(usize, &[Option<Bounds>], bool),
    ) {
        let whole = self.allowance.clone();
        let most_moves = states.iter().map(|state| state.rules().move_count()).max().unwrap_or(1) as u32;

        // Most moves are easy, and a batch shares them among the threads at little cost.
        self.allowance = whole.for_each_position(whole.per_position.share([1, FIRST_PASS_PARTS * most_moves]));
        let mut open = Vec::new();
        self.batch_moves(states, question, |index, _, moves| {
            let is_answered = moves.iter().flatten().all(|bounds| bounds.answers(question));
            report(index, moves, is_answered);
            open.extend((!is_answered).then(|| (index, moves.to_vec())));
        });

        // The moves that are still open share the rest of their position's limit.
        let rest = whole.per_position.share([FIRST_PASS_PARTS - 1, FIRST_PASS_PARTS]);
        for (index, mut moves) in open {
            if whole.is_spent(self.nodes()) {
                break;
            }
            self.allowance = whole.for_each_position(Cap::default()).capped_by(rest, self.nodes());
            for (old, new) in moves.iter_mut().zip(self.move_bounds(states[index], question)) {
                *old = old.zip(new).map(|(old, new)| old.intersect(new));
            }
            report(index, &moves, true);
        }
        self.allowance = whole;
    }
}
