use super::aim::Aim;
use super::weights::NETWORK;
use crate::rules::naive::all_sizes;
use crate::rules::{Geometry, Position};
use crate::sys::{CpuTier, with_cpu};
use crate::tactics::Node;

/// Each position of a random game on each board, as long as nobody wins by force at once.
pub(super) fn quiet_positions() -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(8);
    let mut positions = Vec::new();
    for size in all_sizes() {
        let mut next = Some(Position::new(size));
        while let Some(position) = next {
            positions.push(position);
            let quiet = position.children().map(|(_, child)| child).filter(|child| child.obvious_score().is_none());
            next = random.choice(quiet.collect::<Vec<_>>());
        }
    }
    positions
}

#[test]
fn a_mirror_image_gets_the_mirrored_opinion() {
    let opinion = |position: Position| {
        let geometry = position.geometry();
        let node = Node::new(geometry, &position);
        let moves = geometry.safe_moves(node.filled, node.their_threats);
        with_cpu!(CpuTier::default(), |cpu| NETWORK.opinion(geometry, cpu, &node, Aim::Win, moves))
    };
    for position in quiet_positions() {
        let left = opinion(position);
        let mut right = opinion(position.mirrored());
        let width = position.size().width();
        right.lags[..width].reverse();
        assert_eq!(left, right, "{}", position.fen());
    }
}
