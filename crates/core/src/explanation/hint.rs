//! Help that gives a move away a little at a time.

use std::ops::RangeInclusive;

use super::{Basis, Explanation, ReasonKind};
use crate::analysis::{Analysis, Estimate};
use crate::rules::State;
use crate::score::Wdl;

/// So many neighbouring moves make an area.
const AREA: usize = 3;

/// Three steps towards a move: its idea, its area and the move itself. Columns are named by their numbers from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Hint {
    /// What to look for. It names no move.
    pub idea: String,
    /// Some neighbouring moves, with the right one among them.
    pub area: RangeInclusive<usize>,
    /// The area in words.
    pub place: String,
    /// The move.
    pub choice: usize,
    /// The move in words, with what it leads to.
    pub answer: String,
    /// The engine's guess at the move, if its result is not proved.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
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
        self.explain_move(state, choice).ok()?.hint()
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
        Some(Hint { idea: self.idea(), area: first..=first + AREA - 1, place, choice, answer, guess: self.guess })
    }

    fn idea(&self) -> String {
        let reason = self.deciding();
        let result = self.bounds.wdl();
        let is_direct = self.basis() == Basis::Proof && self.way().is_empty();
        let idea = match (result, reason.kind) {
            (Some(Wdl::Win), ReasonKind::Won) if is_direct => "You can complete a line at once.",
            _ if self.state.winning_moves(self.state.side_to_move().opponent()).next().is_some() => {
                "Your opponent threatens to win at once."
            }
            (Some(Wdl::Win), ReasonKind::DoubleThreat) if is_direct => "Threaten to win in two places at once.",
            (Some(Wdl::Win), ReasonKind::StackedThreats) if is_direct => {
                "Threaten to win on two cells, one just above the other."
            }
            (Some(Wdl::Win), _) if is_direct => "Find a quiet move after which your opponent runs out of safe ones.",
            (Some(Wdl::Win), _) if self.basis() == Basis::Proof => {
                "Leave your opponent no choice of reply, and keep going."
            }
            (Some(Wdl::Win), _) => match self.plan() {
                Some(plan) => {
                    return format!("Build towards a line that you would complete on row {}.", plan.cell.row + 1);
                }
                None => "You can win, but slowly: build lines that cross each other.",
            },
            (Some(Wdl::Draw), _) => "You cannot force a win, so look for your opponent's best line and spoil it.",
            (Some(Wdl::Loss), _) => "Best play beats you, so make the win as hard as you can.",
            (None, _) => {
                return format!(
                    "Nothing is proved here{}. Build your own lines, and watch your opponent's.",
                    self.chance()
                );
            }
        };
        idea.to_owned()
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
