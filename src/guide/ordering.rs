//! The order in which moves are tried. It changes how large the tree is, never the result.

use crate::rules::{Bits, BoardSize, Geometry, Lanes, line_starts};
use crate::tactics::Node;

/// What each trait of a move adds to its rank.
struct Weights {
    /// For each new threat on a row that the mover gets by following up, and on any other row.
    threat: [i32; 2],
    /// The opponent must answer a new threat at once.
    forcing: i32,
    /// The move lets the opponent take a cell that we would have won on.
    spoiling: i32,
    /// Two threats, one on top of the other.
    stacked: i32,
    /// The move closes the cell under a threat of ours to the opponent.
    closing: i32,
    /// For each open line through the cell: the mover's, then the opponent's.
    line: [i32; 2],
    /// The cell is on a row that the mover gets by following up.
    own_row: i32,
    top_row: i32,
}

/// Fitted by SPSA to the node counts of random 7x6 positions. Indexed by whether the mover is the side that must win,
/// then by whether the move leaves an even number of empty cells.
#[rustfmt::skip]
const WEIGHTS: [[Weights; 2]; 2] = [
    [
        Weights { threat: [243, 122], forcing: 401, spoiling: -281, stacked: 142, closing: 111, line: [12, 20], own_row: -7, top_row: 45 },
        Weights { threat: [272, 166], forcing: 356, spoiling: -299, stacked: 162, closing: 93, line: [7, 20], own_row: 30, top_row: 24 },
    ],
    [
        Weights { threat: [184, 199], forcing: 368, spoiling: -304, stacked: 168, closing: 142, line: [19, 5], own_row: -23, top_row: 39 },
        Weights { threat: [228, 141], forcing: 375, spoiling: -318, stacked: 114, closing: 132, line: [24, 5], own_row: 57, top_row: 27 },
    ],
];

/// The rank that a column starts with. A fixed preference makes different subtrees meet in the same positions.
pub(crate) fn column_rank(size: BoardSize, column: usize) -> i32 {
    let off_centre = size.off_centre(column);
    240 / (4 + 3 * off_centre) - 2 * off_centre
}

/// Ranks the moves of one node.
pub(crate) struct Ranker<G: Geometry> {
    geometry: G,
    weights: &'static Weights,
    own_rows: G::Bits,
    /// Cells on which a threat is not news, or cannot be reached.
    stale: G::Bits,
    old_threats: G::Bits,
    playable: G::Bits,
    /// For each sideways direction, the starts of the lines that the mover and the opponent can still complete.
    open_lines: [[G::Bits; 2]; 3],
}

impl<G: Geometry> Ranker<G> {
    #[inline(always)]
    pub fn new(geometry: G, node: &Node<G::Bits>, must_win: bool) -> Self {
        let leaves_even = node.empty % 2 == 1;
        let (for_mover, for_opponent) = (geometry.board() ^ node.filled ^ node.mover, geometry.board() ^ node.mover);
        let [across, down, up] = geometry.sideways_steps();
        Ranker {
            geometry,
            weights: &WEIGHTS[usize::from(must_win)][usize::from(leaves_even)],
            own_rows: if leaves_even { geometry.upper_rows() } else { !geometry.upper_rows() },
            stale: node.own_threats | (node.their_threats << 1),
            old_threats: node.own_threats,
            playable: geometry.playable(node.filled),
            open_lines: [
                [line_starts(for_mover, across), line_starts(for_opponent, across)],
                [line_starts(for_mover, down), line_starts(for_opponent, down)],
                [line_starts(for_mover, up), line_starts(for_opponent, up)],
            ],
        }
    }

    /// `threats` are the mover's after a disc lands on `cell`.
    #[inline(always)]
    pub fn rank(&self, cell: G::Bits, threats: G::Bits) -> i32 {
        let weights = self.weights;
        let bonus = |cells: G::Bits, weight: i32| i32::from(cells.any()) * weight;
        let fresh = threats & !self.stale;
        let next_playable = self.playable | (cell << 1);
        let lasting = fresh & !next_playable;
        let mut lines = [0, 0];
        for (step, [own, theirs]) in self.geometry.sideways_steps().into_iter().zip(self.open_lines) {
            let half = cell | (cell >> step);
            let starts = half | (half >> step >> step);
            lines = [lines[0] + (starts & own).count() as i32, lines[1] + (starts & theirs).count() as i32];
        }
        (lasting & self.own_rows).count() as i32 * weights.threat[0]
            + (lasting & !self.own_rows).count() as i32 * weights.threat[1]
            + lines[0] * weights.line[0]
            + lines[1] * weights.line[1]
            + bonus(fresh & next_playable, weights.forcing)
            + bonus((cell << 1) & self.old_threats, weights.spoiling)
            + bonus(threats & (threats >> 1) & (fresh | (fresh >> 1)), weights.stacked)
            + bonus((cell << 2) & self.old_threats, weights.closing)
            + bonus(cell & self.own_rows, weights.own_row)
            + bonus((cell << 1) & self.geometry.spare_row(), weights.top_row)
    }
}
