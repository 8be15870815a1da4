//! Help that gives a move away a little at a time.

use std::ops::RangeInclusive;

use super::purpose::Purpose;
use super::{Basis, Explanation, Reason, ReasonKind};
use crate::analysis::{Analysis, Estimate};
use crate::rules::State;
use crate::score::Wdl;

/// So many neighbouring moves make an area.
const AREA: usize = 3;

/// Three steps towards a move: its idea, its area and the move itself. Columns are named by their numbers from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Hint {
    /// What to look for. It names no move.
    pub idea: String,
    /// Some neighbouring moves, with the right one among them.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serde_impls::each_of"))]
    #[cfg_attr(feature = "typescript", tsify(type = "number[]"))]
    pub area: RangeInclusive<usize>,
    /// The area in words.
    pub place: String,
    /// The move.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub choice: usize,
    /// The move in words, with what it leads to.
    pub answer: String,
    /// The engine's guess at the move, if its result is not proved.
    pub guess: Option<Estimate>,
}

impl Hint {
    /// The three sentences, in the order in which to give them.
    pub fn sentences(&self) -> [&str; 3] {
        [&self.idea, &self.place, &self.answer]
    }
}

impl Analysis<'_> {
    /// A hint at a best move, or if the budget proves none, at the one that looks best. `None` if the game is over.
    pub fn hint(&mut self, state: impl Into<State>) -> Option<Hint> {
        let state = state.into();
        let proved = self.best_moves(state).first().copied();
        let choice = proved.or_else(|| Some(self.estimates(&state, None)?.best.choice))?;
        self.explain_without_plans(state, choice).ok()?.hint()
    }
}

impl Explanation {
    /// A hint at the move that is explained, for the side that is to make it. `None` if this explains a position.
    ///
    /// ```
    /// use fourline::{Analyzer, Budget, Position};
    ///
    /// let position: Position = "4455".parse()?;
    /// let hint = Analyzer::new(16)?.within(&Budget::default()).explain_move(position, 2)?.hint().unwrap();
    /// assert_eq!(hint.idea, "Threaten to win in two places at once.");
    /// assert!(hint.area.contains(&2));
    /// assert_eq!(hint.answer, "Try 3: you can win in 2.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hint(&self) -> Option<Hint> {
        let choice = self.choice?;
        let rules = self.state.rules();
        let (first, place) = if self.state.position().is_some() {
            // The move must not always be the middle one.
            let before = (self.state.canonical_key() % 251) as usize % AREA;
            let first = choice.saturating_sub(before).min(rules.move_count() - AREA);
            (first, format!("Look at columns {} to {}.", first + 1, first + AREA))
        } else {
            (choice / AREA * AREA, format!("Look at the {} row.", ["top", "middle", "bottom"][choice / AREA]))
        };
        let written = self.state.write_move(choice, crate::rules::Notation::plain(rules));
        let answer = format!("Try {written}: {}.", self.outlook());
        Some(Hint { idea: self.idea(choice), area: first..=first + AREA - 1, place, choice, answer, guess: self.guess })
    }

    fn idea(&self, choice: usize) -> String {
        let is_win = self.bounds.lower > 0;
        let is_direct = is_win && self.basis() == Basis::Proof && self.way().is_empty();
        let short_win = self.short_win().filter(|_| is_win);
        let purpose = Purpose::of(&self.state, choice);
        let idea = match self.leading_remark().or(Some(self.deciding()).filter(|_| is_direct)).map(Reason::kind) {
            Some(ReasonKind::Won) => "You can complete a line at once.",
            _ if self.state.winning_moves(self.state.side_to_move().opponent()).next().is_some() => {
                "Your opponent threatens to win at once."
            }
            Some(ReasonKind::DoubleThreat) => "Threaten to win in two places at once.",
            Some(ReasonKind::StackedThreats) => "Threaten to win on two cells, one just above the other.",
            Some(ReasonKind::NoSafeMove | ReasonKind::FollowUp | ReasonKind::OddThreat) => {
                "Find a move after which your opponent runs out of safe ones before you do."
            }
            Some(ReasonKind::OnlySafeMove) => "Look at the cell above each move: could your opponent win there?",
            Some(ReasonKind::StoppedDoubleThreat) => "Your opponent is one move from having two threats at once.",
            Some(ReasonKind::OnlyDefence) => {
                "Your opponent has an attack that wins in a few moves, unless you stop it now."
            }
            Some(ReasonKind::ThreatMade) => "Get within one disc of a line whose last cell cannot be played yet.",
            _ => purpose.hint(),
        };
        match (self.bounds.wdl(), short_win) {
            (None, _) => format!("Nothing is proved here{}. {idea}", self.chance()),
            (Some(Wdl::Loss), _) => format!("Best play beats you, so make the win as hard as you can. {idea}"),
            (_, Some(moves @ 3..)) if self.leading_remark().is_none() => {
                format!("You can win in {moves} moves. {idea}")
            }
            _ => idea.to_owned(),
        }
    }

    fn outlook(&self) -> String {
        let moves = self.bounds.exact().and_then(|score| score.moves_to_end(self.state));
        let distance = moves.map_or(String::new(), |moves| format!(" in {moves}"));
        match self.bounds.wdl() {
            Some(Wdl::Win) => format!("you can win{distance}"),
            Some(Wdl::Draw) => "you can hold a draw".to_owned(),
            Some(Wdl::Loss) => format!("against best play you lose{distance}"),
            None => format!("it looks best, but nothing is proved{}", self.chance()),
        }
    }

    fn chance(&self) -> String {
        self.guess.map_or(String::new(), |guess| format!(" (as a guess, your chance is {}%)", guess.chance))
    }
}
