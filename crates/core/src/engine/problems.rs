//! How much a fallible opponent is likely to give away.
//!
//! The model opponent searches a few plies, and is likelier to play a move the better it looks. A good problem is a
//! position in which the moves that look best are wrong.

use crate::analysis::{Analysis, Analyzer};
use crate::budget::Allowance;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::Position;
use crate::score::Question;
use crate::sys::{CpuTier, MemoryError};

const DEPTH: u32 = 5;
/// A move that looks this much worse is e times less likely.
const BLUR: f64 = 35.0;
/// Less likely moves are not worth a proof.
const UNLIKELY: f64 = 0.02;
/// The weight of the mistakes that may follow a right move, against one that is made now.
const LATER: f64 = 0.6;

pub(super) struct ModelOpponent {
    /// Its own, so that it knows nothing that the engine has found out.
    guesses: GuessTable,
}

struct Reply {
    position: Position,
    chance: f64,
    /// How the position looks for us, from 0 to 1.
    outlook: f64,
}

impl ModelOpponent {
    pub fn new() -> Result<ModelOpponent, MemoryError> {
        Ok(ModelOpponent { guesses: GuessTable::new(1 << 16)? })
    }

    /// The node limit does not apply, so that a move from the book is the same under any limit.
    fn replies(&mut self, tier: CpuTier, position: &Position, allowance: &Allowance) -> Option<Vec<Reply>> {
        let mut search = Deepening::of_all_moves(tier, position);
        let allowance = Allowance { nodes: None, ..allowance.clone() };
        search.exact_lines = search.moves.len();
        self.guesses.begin(position.size(), true);
        while search.depth < DEPTH && !search.is_finished() {
            if allowance.is_spent(0) || !search.deepen(&self.guesses, &allowance) {
                return None;
            }
        }
        let liking = |guess: i32| (f64::from(guess - search.moves[0].guess.0) / BLUR).exp();
        let total: f64 = search.moves.iter().map(|root| liking(root.guess.0)).sum();
        let replies = search.moves.iter().map(|root| Reply {
            position: root.child,
            chance: liking(root.guess.0) / total,
            outlook: root.guess.chance_of_losing(),
        });
        Some(replies.filter(|reply| reply.chance >= UNLIKELY).collect())
    }

    /// The points that we can expect beyond `result`, which is ours with best play, when the opponent is to move.
    /// `None` if the budget does not allow an answer.
    pub fn expected_gain(
        &mut self,
        analyzer: &mut Analyzer,
        position: &Position,
        result: i32,
        allowance: &Allowance,
    ) -> Option<f64> {
        let replies = self.replies(analyzer.cpu_tier(), position, allowance)?;
        let question = Question { lower: result, upper: 1 };
        let mut analysis = Analysis::new(analyzer, allowance.clone());
        let gain = |reply: Reply| {
            let bounds = analysis.bounds(reply.position, question);
            let reached = bounds.answers(question).then_some(bounds.lower.signum().max(result))?;
            Some(reply.chance * (f64::from(reached - result) + LATER * reply.outlook * f64::from(1 - reached)) / 2.0)
        };
        replies.into_iter().map(gain).sum()
    }
}
