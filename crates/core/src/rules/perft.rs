//! Counts of move sequences, to compare the rules with other programs'. A won game is not continued.

use super::{Bits, Geometry, Lanes, State, with_geometry};
use crate::budget::StopToken;
use crate::clock::give_way;

impl State {
    /// The number of move sequences of exactly `depth` plies, or `None` if `stop` was raised.
    pub fn perft(&self, depth: u32, stop: &StopToken) -> Option<u64> {
        let count = match self.position() {
            _ if depth == 0 => 1,
            _ if depth > self.empty_cells() || self.outcome().is_some() => 0,
            Some(position) => {
                with_geometry!(position.size(), |geometry| count_drops(geometry, position.bits(), depth, stop))
            }
            None => self.children().map(|(_, child)| child.perft(depth - 1, stop)).sum::<Option<u64>>()?,
        };
        (!stop.is_stopped()).then_some(count)
    }
}

fn count_drops<G: Geometry>(geometry: G, (mover, filled): (G::Bits, G::Bits), depth: u32, stop: &StopToken) -> u64 {
    let playable = geometry.playable(filled);
    if depth == 6 {
        give_way();
    }
    if depth == 1 || !playable.any() || stop.is_stopped() {
        return playable.count().into();
    }
    let continuing = playable & !geometry.threats(mover, filled);
    continuing.cells().map(|cell| count_drops(geometry, (mover ^ filled, filled | cell), depth - 1, stop)).sum()
}
