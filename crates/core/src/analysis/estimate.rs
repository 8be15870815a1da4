//! What the engine guesses where nothing is proved.

use super::Analysis;
use crate::budget::Allowance;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::{Position, State};
use crate::score::{Bounds, Question, Wdl};

/// What each search gets. It is not taken from the budget, which the attempt at a proof has spent.
const NODES: u64 = 30_000;
const TABLE_BYTES: usize = 1 << 20;

/// The engine's guess at what a move is worth. It is never a proof, and is given only for what is not proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Estimate {
    /// The move.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub choice: usize,
    /// The chance in percent of the side that makes it, from 1 to 99. A draw counts half, so 50 is even.
    pub chance: u8,
}

/// The move that looks best in a position, and one that was asked about.
#[derive(Clone, Copy)]
pub(crate) struct Estimates {
    pub best: Estimate,
    pub asked: Estimate,
}

/// The chance that a proved result stands for, on the scale of the guesses.
pub(super) fn chance_of(result: Wdl) -> u8 {
    (50 + 49 * result.value()) as u8
}

impl Analysis<'_> {
    /// Guesses at the best move and at `asked`, which is legal, or else at the best alone. `None` if there is no move.
    pub(crate) fn estimates(&mut self, state: &State, asked: Option<usize>) -> Option<Estimates> {
        let position = state.position()?;
        let mut guesses = GuessTable::new(TABLE_BYTES).ok()?;
        guesses.prepare(&Allowance::default());

        let known: Vec<(usize, Bounds)> =
            state.children().map(|(choice, child)| (choice, -self.known(&child))).collect();
        let secured = known.iter().map(|(_, bounds)| bounds.lower().wdl()).max()?;
        let hoped = known.iter().map(|(_, bounds)| bounds.upper().wdl()).max()?;
        // No guess may overrule a proof. A proved draw stays beside the moves that might yet win.
        let is_candidate = |bounds: Bounds| match bounds.upper().wdl() {
            most if most > secured => true,
            _ => bounds.lower().wdl() == secured && (secured == hoped || secured == Wdl::Draw),
        };
        let candidates: Vec<usize> =
            known.iter().filter(|&&(_, bounds)| is_candidate(bounds)).map(|&(choice, _)| choice).collect();

        let within_proofs = |Estimate { choice, chance }| {
            let bounds = known.iter().find(|(other, _)| *other == choice).map_or(Bounds::ANY, |&(_, bounds)| bounds);
            let [lowest, highest] = [bounds.lower(), bounds.upper()].map(|score| chance_of(score.wdl()));
            Estimate { choice, chance: chance.clamp(lowest, highest) }
        };
        let (best, depth) = self.guess_among(&position, &candidates, u32::MAX, &guesses)?;
        let best = within_proofs(best);
        let Some(asked) = asked.filter(|&asked| asked != best.choice) else {
            return Some(Estimates { best, asked: best });
        };
        // Values swing from one depth to the next, so only those of one depth compare.
        let asked = within_proofs(self.guess_among(&position, &[asked], depth, &guesses)?.0);
        Some(Estimates { best: if asked.chance > best.chance { asked } else { best }, asked })
    }

    /// What the books and the table have, with no search.
    pub(crate) fn known(&mut self, state: &State) -> Bounds {
        self.prove(state, Question::WDL, 0)
    }

    /// The best of `moves`, and the depth that was reached.
    fn guess_among(
        &self,
        position: &Position,
        moves: &[usize],
        depth: u32,
        guesses: &GuessTable,
    ) -> Option<(Estimate, u32)> {
        let mut search = Deepening::new(self.cpu_tier(), position, moves);
        search.deepen_to(depth, guesses, &Allowance::until(&self.allowance.stop).capped(NODES));
        let root = search.moves.first()?;
        let chance = (100.5 - 100.0 * root.guess.chance_of_losing()) as u8;
        Some((Estimate { choice: root.column, chance }, search.depth))
    }
}
