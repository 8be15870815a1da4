use super::evaluation::NETWORK;
use crate::rules::naive::all_sizes;
use crate::rules::{Geometry, Position};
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
        let node = Node::new(position.geometry(), &position);
        NETWORK.opinion(geometry, &node, geometry.safe_moves(node.filled, node.their_threats))
    };
    for position in quiet_positions() {
        let left = opinion(position);
        let mut right = opinion(position.mirrored());
        let width = position.size().width();
        right.lags[..width].reverse();
        assert_eq!((left.value, left.doubt, left.lags), (right.value, right.doubt, right.lags), "{}", position.fen());
    }
}
