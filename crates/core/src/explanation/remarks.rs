//! The reasons that are about one move: what it misses, gives away, stops or makes. They take no solver.

use super::patterns::{forced, open_threats, threat_above, trap};
use super::{Reason, ReasonKind};
use crate::rules::{Cell, State};

/// A legal move that does not end the game.
pub(super) struct Move {
    pub before: State,
    pub choice: usize,
    pub after: State,
}

impl Move {
    pub fn reason(&self, kind: ReasonKind, cells: impl Into<Vec<Cell>>) -> Reason {
        Reason { line: vec![self.choice], ..Reason::new(kind, self.before.side_to_move(), cells) }
    }

    fn cell(&self) -> Cell {
        self.before.cell_of(self.choice)
    }

    pub fn missed_win(&self) -> Option<Reason> {
        let wins = open_threats(&self.before, self.before.side_to_move());
        wins.first().map(|&win| self.reason(ReasonKind::MissedWin, [win]))
    }

    /// Why the opponent now wins at once.
    pub fn immediate_loss(&self) -> Option<Reason> {
        let opponent = self.after.side_to_move();
        let missed = open_threats(&self.before, opponent).into_iter().find(|&threat| threat != self.cell());
        let above = || Some(self.reason(ReasonKind::WinAbove, [threat_above(&self.before, self.cell(), opponent)?]));
        missed.map(|threat| self.reason(ReasonKind::MissedBlock, [threat])).or_else(above)
    }

    pub fn threat_given_up(&self) -> Option<Reason> {
        let threat = threat_above(&self.before, self.cell(), self.before.side_to_move())?;
        Some(self.reason(ReasonKind::ThreatGivenUp, [threat]))
    }

    /// The nearest danger that it meets, given that it does not lose at once.
    pub fn defence(&self) -> Option<Reason> {
        let opponent = self.after.side_to_move();
        if !open_threats(&self.before, opponent).is_empty() {
            return Some(self.reason(ReasonKind::ForcedBlock, [self.cell()]));
        }
        let above = |(other, _): (usize, State)| threat_above(&self.before, self.before.cell_of(other), opponent);
        let threats = self.others().map(above).collect::<Option<Vec<Cell>>>().filter(|cells| !cells.is_empty());
        threats.map(|cells| self.reason(ReasonKind::OnlySafeMove, cells)).or_else(|| self.stopped_double_threat())
    }

    /// The other legal moves, each with the position after it.
    pub fn others(&self) -> impl Iterator<Item = (usize, State)> {
        self.before.children().filter(|&(other, _)| other != self.choice)
    }

    fn stopped_double_threat(&self) -> Option<Reason> {
        let two_threats = |state: &State| trap(state).filter(|reason| reason.kind != ReasonKind::NoSafeMove);
        let attack_after = |(other, child): (usize, State)| {
            let attack = forced(&child, 1, &two_threats)?;
            let cells = [&[child.cell_of(attack.moves[0])], &attack.cells[..2]].concat();
            // An attack that the other move itself makes room for was no danger yet.
            let is_helped = self.before.position().is_some() && cells.iter().any(|cell| cell.column == other);
            (!is_helped && cells.contains(&self.cell())).then_some(cells)
        };
        let cells = self.others().find_map(attack_after)?;
        forced(&self.after, 1, &trap).is_none().then(|| self.reason(ReasonKind::StoppedDoubleThreat, cells))
    }

    pub fn threat_made(&self) -> Option<Reason> {
        lasting_threat(&self.before, &self.after).map(|threat| self.reason(ReasonKind::ThreatMade, [threat]))
    }

    /// The opponent's `reply` makes a threat that no move could make after the better one, which leads to `instead`.
    pub fn threat_allowed(&self, reply: usize, instead: &State) -> Option<Reason> {
        let opponent = self.after.side_to_move();
        let threat = lasting_threat(&self.after, &self.after.play(reply).ok()?)?;
        let is_ruled_out = instead.children().all(|(_, child)| !child.threats(opponent).contains(&threat));
        is_ruled_out
            .then(|| Reason { line: vec![self.choice, reply], ..self.reason(ReasonKind::ThreatAllowed, [threat]) })
    }
}

/// A threat that the move between the two positions makes, and that cannot be blocked yet.
fn lasting_threat(before: &State, after: &State) -> Option<Cell> {
    let player = before.side_to_move();
    let (old, open) = (before.threats(player), open_threats(after, player));
    let is_lasting = |threat: &Cell| !old.contains(threat) && !open.contains(threat);
    after.threats(player).into_iter().filter(is_lasting).min_by_key(|threat| threat.row)
}
