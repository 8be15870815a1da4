//! What a reason says, as a clause in plain words.

use super::passage::{MarkKind, Writer, listed};
use super::{Reason, ReasonKind};
use crate::rules::Cell;

/// A list of more cells than this is marked, and not read out.
const MOST_NAMED: usize = 3;

impl Writer<'_> {
    /// What holds once the reason's moves are played.
    pub fn statement(&mut self, reason: &Reason) -> String {
        let player = self.name(reason.player);
        let opponent = self.name(reason.player.opponent());
        let is_about_own_cells = !matches!(reason.kind, ReasonKind::MissedBlock | ReasonKind::WinAbove);
        let owner = if is_about_own_cells { reason.player } else { reason.player.opponent() };
        let cells: Vec<String> = reason.cells.iter().map(|&cell| self.key(cell, owner)).collect();
        let first = listed(cells.first());
        // A cell that can be the question as well as the answer is not sure.
        for &(_, answer) in reason.answers.iter().filter(|pair| is_in_one_column(pair)) {
            self.cell(answer, reason.player, MarkKind::Answer);
        }
        let how = if reason.answers.iter().all(is_in_one_column) { "just above it" } else { "usually just above it" };
        let is_stacked = matches!(reason.cells[..], [lower, upper] if upper == Cell { row: lower.row + 1, ..lower })
            && self.state.position().is_some();

        match reason.kind {
            ReasonKind::Won => format!("{player} has completed a line"),
            ReasonKind::WinNow => format!("{player} completes a line on {first}"),
            ReasonKind::ForcedBlock => format!("{player} must block {opponent} on {first}"),
            ReasonKind::MissedWin => format!("it misses the win on {first}"),
            ReasonKind::MissedBlock => format!("it leaves {first} open, and {opponent} wins there"),
            ReasonKind::WinAbove => format!("it lets {opponent} win just above it, on {first}"),
            ReasonKind::ThreatGivenUp => format!("it lets {opponent} block {first}, where {player} would have won"),
            ReasonKind::StackedThreats | ReasonKind::ForcingSequence if is_stacked => {
                format!("{player} threatens {first}, and if {opponent} blocks it, wins just above, on {}", cells[1])
            }
            ReasonKind::DoubleThreat | ReasonKind::StackedThreats | ReasonKind::ForcingSequence => {
                format!(
                    "{player} threatens {}, and {opponent} can block only one",
                    listed(cells.iter().take(MOST_NAMED))
                )
            }
            ReasonKind::NoSafeMove => format!("any move by {opponent} lets {player} win just above it"),
            ReasonKind::FollowUp => {
                let line = self.line(&reason.cells, owner, MarkKind::Key);
                format!("{player} answers each move, {how}, and gets the line {line} or an earlier one")
            }
            ReasonKind::OddThreat => {
                format!(
                    "{player} answers each move until {opponent} must play below {first} and let {player} win there, or lose sooner"
                )
            }
            ReasonKind::HeldDraw => format!("{player} answers each move, {how}, so {opponent} gets no line"),
            ReasonKind::NoLineLeft => "neither side has room for a line".to_owned(),
            ReasonKind::OnlySearch => "the solver has checked every defence, and found no short reason".to_owned(),
            ReasonKind::Unproven => "the result could not be proved in time".to_owned(),
        }
    }
}

pub(super) fn is_in_one_column((taken, answer): &(Cell, Cell)) -> bool {
    taken.column == answer.column
}
