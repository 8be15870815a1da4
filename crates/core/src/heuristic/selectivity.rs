//! Where the time-limited search saves its effort. The numbers were tuned together by SPSA, in games against itself.

use crate::guide::evaluation::{LAG_UNIT, Opinion};

/// Depth is counted in parts of a ply.
pub(super) const PLY: i32 = 8;

/// How far from the network's value a search may still end: a fixed part, and a percentage of the doubt. Each is a start
/// and a growth with each ply.
struct Margin {
    fixed: [i32; 2],
    percent: [i32; 2],
}

const DOWNWARDS: Margin = Margin { fixed: [23, 14], percent: [65, 9] };
/// Wider, because the mover has the chance to find something.
const UPWARDS: Margin = Margin { fixed: [6, 22], percent: [179, 19] };

/// Whether a search of `depth` is unlikely to end on the other side of the `bar` from the network's `value`.
#[inline(always)]
pub(super) fn is_clear(bar: i32, value: i32, opinion: &Opinion, depth: i32) -> bool {
    let grown = |[start, growth]: [i32; 2]| start + growth * depth / PLY;
    let width =
        |margin: Margin| grown(margin.fixed) + grown(margin.percent) * i32::from(opinion.doubt).clamp(0, 500) / 100;
    value - width(DOWNWARDS) > bar || value + width(UPWARDS) <= bar
}

/// A position that no earlier search has left a note on is new to the tree, and starts less deep.
#[inline(always)]
pub(super) fn depth_when_new(depth: i32) -> i32 {
    if depth > 3 * PLY { depth - PLY } else { depth }
}

/// A move that is not tried first.
pub(super) struct LateMove {
    /// How many were tried before it.
    pub index: i32,
    pub lag: u8,
    /// How far the position's value is below the best so far.
    pub shortfall: i32,
    pub is_on_main_line: bool,
}

impl LateMove {
    /// The depth that it loses, at a node of `depth`.
    #[inline(always)]
    pub fn reduction(&self, depth: i32) -> i32 {
        // In hundredths of a ply.
        const LATE: i32 = 63;
        const PER_MOVE: i32 = 38;
        const PER_LAG: i32 = 75;
        const PER_SHORTFALL: i32 = 117;
        // In thousandths of that.
        const MORE_PER_PLY: i32 = 76;
        const ON_MAIN_LINE: i32 = 700;
        let by_odds = PER_LAG * LAG_UNIT * i32::from(self.lag) + PER_SHORTFALL * self.shortfall.clamp(-200, 200);
        let reduction =
            (LATE + PER_MOVE * self.index + by_odds / 100).max(0) * (1000 + MORE_PER_PLY * depth / PLY) / 1000;
        (if self.is_on_main_line { reduction * ON_MAIN_LINE / 1000 } else { reduction }) * PLY / 100
    }
}

/// Whether a move that is left with `depth` is not worth even a look: it has lost over two plies more than it had.
#[inline(always)]
pub(super) fn is_beyond_hope(depth: i32) -> bool {
    depth < -21
}
