//! What a reason says, as a clause in plain words.

use super::lines::lines_completed_by;
use super::passage::{MarkKind, Writer, listed};
use super::purpose::Purpose;
use super::{Reason, ReasonKind, SHORT_WIN};
use crate::rules::{Cell, Player};

/// A list of more cells than this is marked, and not read out.
const MOST_NAMED: usize = 3;

impl Writer<'_> {
    /// What holds once the reason's moves are played.
    pub(super) fn statement(&mut self, reason: &Reason) -> String {
        let player = self.name(reason.player);
        let opponent = self.name(reason.player.opponent());
        let is_stacked = matches!(reason.cells[..], [lower, upper] if upper == Cell { row: lower.row + 1, ..lower })
            && self.state.position().is_some();
        match reason.kind {
            ReasonKind::Won => {
                self.line(&reason.cells, reason.player, MarkKind::Line);
                format!("{player} has completed a line")
            }
            ReasonKind::WinNow => {
                format!("{player} completes a line on {}", self.threat(reason.cells[0], reason.player))
            }
            ReasonKind::ForcedBlock => {
                format!("{player} must block {opponent} on {}", self.threat(reason.cells[0], reason.player.opponent()))
            }
            ReasonKind::StackedThreats | ReasonKind::ForcingSequence if is_stacked => {
                let cells = self.keys(&reason.cells, reason.player);
                format!(
                    "{player} threatens {}, and if {opponent} blocks it, {player} wins just above, on {}",
                    cells[0], cells[1]
                )
            }
            ReasonKind::DoubleThreat | ReasonKind::StackedThreats | ReasonKind::ForcingSequence => {
                let cells = self.keys(&reason.cells, reason.player);
                format!(
                    "{player} threatens {}, and {opponent} can block only one",
                    listed(cells.iter().take(MOST_NAMED))
                )
            }
            ReasonKind::NoSafeMove => {
                self.keys(&reason.cells, reason.player);
                format!("any move by {opponent} lets {player} win just above it")
            }
            ReasonKind::FollowUp => {
                let line = self.line(&reason.cells, reason.player, MarkKind::Line);
                format!("{}, and gets the line {line} or wins sooner", self.replies(reason))
            }
            ReasonKind::OddThreat => {
                let threat = self.key(reason.cells[0], reason.player);
                self.line(&reason.cells, reason.player, MarkKind::Line);
                format!("{}, until {opponent} must play below {threat} or has lost", self.replies(reason))
            }
            ReasonKind::HeldDraw => format!("{}, so {opponent} gets no line", self.replies(reason)),
            ReasonKind::NoLineLeft => "neither side has room for a line".to_owned(),
            ReasonKind::OnlySearch => "there is no short way to show it".to_owned(),
            ReasonKind::Unproven => "the result could not be proved in time".to_owned(),
            _ => format!("it {}", self.deed(reason)),
        }
    }

    /// What a move that has been named does, by a reason that is about that move. It follows the name in a sentence.
    pub(super) fn deed(&mut self, reason: &Reason) -> String {
        let (mover, other) = (reason.player, reason.player.opponent());
        let (player, opponent) = (self.name(mover), self.name(other));
        let cells = &reason.cells;
        match reason.kind {
            ReasonKind::MissedWin => {
                format!("misses a win: {player} could complete a line on {}", self.threat(cells[0], mover))
            }
            ReasonKind::MissedBlock => {
                format!("leaves {} open, and {opponent} wins there", self.threat(cells[0], other))
            }
            ReasonKind::WinAbove => format!("lets {opponent} win just above it, on {}", self.threat(cells[0], other)),
            ReasonKind::ThreatGivenUp => {
                format!("lets {opponent} block {}, where {player} would have won", self.threat(cells[0], mover))
            }
            ReasonKind::ThreatAllowed => {
                let reply = self.play(reason.line[1]);
                format!("lets {opponent} play {reply}, and then need only {} for a line", self.threat(cells[0], other))
            }
            ReasonKind::CellGivenAway => {
                let purpose = Purpose::of(&self.state, reason.line[1]);
                let is_above = self.start().position().is_some() && reason.line[0] == reason.line[1];
                let reply = self.play(reason.line[1]);
                let place = if is_above { format!("just above it, on {reply}") } else { reply };
                format!("lets {opponent} play {place}, which {}", purpose.words(other, self))
            }
            ReasonKind::ThreatMade => {
                format!("leaves {player} needing only {} for a line", self.threat(cells[0], mover))
            }
            ReasonKind::ForcedBlock => {
                self.threat(cells[0], other);
                format!("blocks {opponent}, who would have completed a line there")
            }
            ReasonKind::OnlySafeMove => {
                self.keys(cells, other);
                format!("is the only safe move, as any other lets {opponent} win just above it")
            }
            ReasonKind::StoppedDoubleThreat => {
                let [attack, one, another] = [0, 1, 2].map(|index| self.cell(cells[index], other, MarkKind::Line));
                let how = if cells[0] == self.start().cell_of(reason.line[0]) { "that cell" } else { &attack };
                format!("stops a double threat (with {how}, {opponent} would have threatened both {one} and {another})")
            }
            ReasonKind::OnlyDefence => {
                format!("is the only defence, as any other move lets {opponent} win within {SHORT_WIN} moves")
            }
            _ => format!("decides it: {}", self.statement(reason)),
        }
    }

    /// Names a cell on which `player` would win, and marks the discs that make it so.
    pub fn threat(&mut self, cell: Cell, player: Player) -> String {
        let name = self.key(cell, player);
        self.discs_behind(cell, player);
        name
    }

    /// Marks the discs of a line that `player` would complete on `cell`, and not the cell itself.
    pub(super) fn discs_behind(&mut self, cell: Cell, player: Player) {
        // The move that is named may have filled the cell, or made the threat.
        let lines = [self.start(), self.state].into_iter().flat_map(|state| lines_completed_by(&state, cell, player));
        for disc in lines.take(1).flatten().filter(|&disc| disc != cell).collect::<Vec<Cell>>() {
            self.cell(disc, player, MarkKind::Line);
        }
    }

    fn keys(&mut self, cells: &[Cell], player: Player) -> Vec<String> {
        cells.iter().map(|&cell| self.key(cell, player)).collect()
    }

    fn replies(&mut self, reason: &Reason) -> String {
        // A cell that can be the question as well as the answer is not sure.
        for &(_, answer) in reason.answers.iter().filter(|pair| is_in_one_column(pair)) {
            self.cell(answer, reason.player, MarkKind::Answer);
        }
        let (player, opponent) = (self.name(reason.player), self.name(reason.player.opponent()));
        match reason.answers.iter().all(is_in_one_column) {
            true => format!("{player} plays on top of each new disc of {opponent}'s"),
            false => format!("{player} has a reply to each move, mostly on top of it"),
        }
    }
}

pub(super) fn is_in_one_column((taken, answer): &(Cell, Cell)) -> bool {
    taken.column == answer.column
}
