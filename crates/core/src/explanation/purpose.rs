//! What a move does on the board, for a move that has no nearer reason. It is always true, and claims no cause.

use super::lines::{discs_in, open_lines};
use super::passage::{MarkKind, Writer};
use super::patterns::open_threats;
use crate::rules::{Cell, Player, State};

pub(super) enum Purpose {
    /// The mover could then win on the cell.
    Threatens(Cell),
    /// It takes a cell of a line that was open for the opponent, who has a disc in it.
    Spoils(Vec<Cell>),
    Centre,
    /// It adds to a line that is open for the mover.
    Builds(Vec<Cell>),
    /// It begins such a line.
    Starts(Vec<Cell>),
    /// It helps no line of the mover's.
    Waits,
}

impl Purpose {
    /// The most striking thing that a legal move does.
    pub fn of(state: &State, choice: usize) -> Purpose {
        let mover = state.side_to_move();
        let cell = state.cell_of(choice);
        let fullest = |player: Player| {
            let lines = open_lines(state, cell, player).into_iter().rev();
            lines.map(|line| (discs_in(state, &line), line)).max_by_key(|&(discs, _)| discs)
        };
        let threat = state.play(choice).ok().and_then(|after| open_threats(&after, mover).first().copied());
        let (width, _) = state.rules().shape();
        let is_central = state.position().is_some() && 2 * cell.column + 1 == width;
        match (threat, fullest(mover.opponent()), fullest(mover)) {
            (Some(threat), ..) => Purpose::Threatens(threat),
            (_, Some((2.., line)), _) => Purpose::Spoils(line),
            _ if is_central => Purpose::Centre,
            (.., Some((1.., line))) => Purpose::Builds(line),
            (_, Some((1.., line)), _) => Purpose::Spoils(line),
            (.., Some((_, line))) => Purpose::Starts(line),
            _ => Purpose::Waits,
        }
    }

    /// What follows the name of `mover`'s move in a sentence.
    pub fn words(&self, mover: Player, writer: &mut Writer) -> String {
        let (player, opponent) = (writer.name(mover), writer.name(mover.opponent()));
        match self {
            Purpose::Threatens(cell) => format!("threatens to win on {}", writer.key(*cell, mover)),
            Purpose::Spoils(line) => {
                format!(
                    "spoils a line that {opponent} had begun, {}",
                    writer.line(line, mover.opponent(), MarkKind::Line)
                )
            }
            Purpose::Centre => "takes a cell in the centre, where most lines pass".to_owned(),
            Purpose::Builds(line) => {
                format!("adds to a line that {player} has begun, {}", writer.line(line, mover, MarkKind::Line))
            }
            Purpose::Starts(line) => format!("starts a line {}", writer.line(line, mover, MarkKind::Line)),
            Purpose::Waits => "only waits".to_owned(),
        }
    }

    /// The same as a hint, which names no cell.
    pub fn hint(&self) -> &'static str {
        match self {
            Purpose::Threatens(_) => "Make a threat that your opponent must block.",
            Purpose::Spoils(_) => "Look for a line that your opponent has begun, and spoil it.",
            Purpose::Centre => "Most lines pass through the centre.",
            Purpose::Builds(_) => "Look for a line that you have begun and your opponent has not blocked.",
            Purpose::Starts(_) => "Start a line where your opponent has no disc in the way.",
            Purpose::Waits => "Look for a move that only waits, and gives nothing away.",
        }
    }
}
