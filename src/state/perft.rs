//! Counts of move sequences, to compare the rules with other programs'. A won game is not continued.

use super::State;
use crate::board::{Bits, Geometry, Lanes, with_geometry};
use crate::game::StopToken;

/// For each legal move, the sequences of `depth` plies that begin with it, and their total. `None` if stopped.
pub(crate) fn perft_by_move(state: &State, depth: u32, stop: &StopToken) -> Option<(Vec<(usize, u64)>, u64)> {
    if depth == 0 {
        return Some((Vec::new(), 1));
    }
    let counts: Vec<_> = state.children().map(|(choice, child)| (choice, perft(&child, depth - 1, stop))).collect();
    let total = counts.iter().map(|&(_, count)| count).sum();
    (!stop.is_stopped()).then_some((counts, total))
}

fn perft(state: &State, depth: u32, stop: &StopToken) -> u64 {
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
