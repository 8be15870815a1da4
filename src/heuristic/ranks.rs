//! The order of moves in a search that does not keep track of lines.

use crate::guide::ordering::{Ranker, Trait, Weights, column_rank};
use crate::rules::{Geometry, Lanes};
use crate::tactics::Node;

/// By whether the move leaves an even number of empty cells.
const WEIGHTS: [Weights; 2] = [
    [184, 199, 368, -304, 168, 142, 0, -23, 39, 0, 64, 19, 5, 0, 0, 0, 0, 0],
    [228, 141, 375, -318, 114, 132, 0, 57, 27, 0, 64, 24, 5, 0, 0, 0, 0, 0],
];

/// `threats` are the mover's after a disc lands on `cell`.
#[inline(always)]
pub(super) fn rank<G: Geometry>(geometry: G, node: &Node<G::Bits>, cell: G::Bits, threats: G::Bits) -> i32 {
    let ranker = Ranker::new(geometry, &WEIGHTS[(node.empty & 1) as usize], node);
    let (for_mover, for_opponent) = (geometry.board() ^ node.filled ^ node.mover, geometry.board() ^ node.mover);
    let (mut own, mut theirs) = (0, 0);
    for step in geometry.sideways_steps() {
        let starts = geometry.starts_through(cell, step);
        own += (starts & geometry.line_starts(for_mover, step)).counts();
        theirs += (starts & geometry.line_starts(for_opponent, step)).counts();
    }
    let by_shape = ranker.by_shape(cell, threats, column_rank(geometry.size(), geometry.column_of(cell)) as u64);
    by_shape.plus(ranker.each(Trait::OwnLine, own)).plus(ranker.each(Trait::TheirLine, theirs)) as i32
}
