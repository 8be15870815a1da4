//! Counts of move sequences, to compare the rules with other programs'. A won game is not continued.

use super::{Notation, State};
use crate::board::{Bits, Geometry, Lanes, with_geometry};
use crate::game::StopToken;

/// A line for each legal move with the sequences of `depth` plies that begin with it, then their total. `None` if stopped.
pub(crate) fn perft_report(state: &State, depth: u32, notation: Notation, stop: &StopToken) -> Option<String> {
    let (mut report, mut total) = (String::new(), u64::from(depth == 0));
    for (choice, child) in state.children().filter(|_| depth > 0) {
        let count = perft(&child, depth - 1, stop);
        report += &format!("{} {count}\n", state.write_move(choice, notation));
        total += count;
    }
    (!stop.is_stopped()).then(|| format!("{report}nodes {total}"))
}

pub(super) fn perft(state: &State, depth: u32, stop: &StopToken) -> u64 {
    match state {
        _ if depth == 0 => 1,
        _ if depth > state.empty_cells() || state.outcome().is_some() => 0,
        State::TicTacToe(_) => state.children().map(|(_, child)| perft(&child, depth - 1, stop)).sum(),
        State::ConnectFour(position) => {
            with_geometry!(position.size(), |geometry| count_drops(geometry, position.bits(), depth, stop))
        }
    }
}

fn count_drops<G: Geometry>(geometry: G, (mover, filled): (G::Bits, G::Bits), depth: u32, stop: &StopToken) -> u64 {
    let playable = geometry.playable(filled);
    if depth == 1 || !playable.any() || stop.is_stopped() {
        return playable.count().into();
    }
    let continuing = playable & !geometry.threats(mover, filled);
    continuing.cells().map(|cell| count_drops(geometry, (mover ^ filled, filled | cell), depth - 1, stop)).sum()
}
