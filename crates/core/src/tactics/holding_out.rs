//! The follow-up rule for a player who only has to hold out for a few moves.
//!
//! As in [that rule](super::FollowUp), the follower answers each of the leader's moves. But here the leader may have
//! lines, as long as each takes more moves than it has. A cell takes one move of the leader's for each pair of empty
//! cells below it, and one for itself. A sideways line has its cells in different columns, so their moves add up:
//!
//! ```text
//! F F F F     F  a cell that the follower is sure to get
//! 2 2 2 2     2  one that the leader gets with its second move in the column, at the soonest
//! F F F F     ?  a left-over cell, which takes one move
//! 1 1 1 1     #  a disc
//! # ? # ?
//! ```
//!
//! The answers need not last to the end of the game either. So a column with an odd number of empty cells is paired
//! from the bottom up, with nothing left over, if the leader cannot get past its top in time: because the column is
//! too high, or because the follower has a threat on the way. The other odd columns must be even in number.

use crate::rules::{Bits, Geometry, Lanes};

/// The most moves that the rule counts. Against more, it holds too seldom to repay a wider counter.
pub(crate) const MOST_HOLDING_MOVES: i32 = 3;

/// The proof for one position, or for one in each lane.
pub(crate) struct HoldingOut<L: Lanes> {
    /// Zero where the leader cannot win in time.
    pub objections: L::Word,
    /// The cells that the leader has or might get.
    pub leader_gets: L,
    /// The lowest sure threat of each column.
    pub sure_threats: L,
}

impl<L: Lanes> HoldingOut<L> {
    /// For a leader who has the discs `leader`, is to move, and has so many `moves`. `threats` are the follower's.
    #[inline(always)]
    pub fn new<G: Geometry<Bits = L::Bits>>(geometry: G, leader: L, filled: L, threats: L, moves: i32) -> Self {
        debug_assert!((1..=MOST_HOLDING_MOVES).contains(&moves));
        let open = filled.splat(geometry.board()) ^ filled;
        let unplayable = open & (open << 1);
        let upper = filled.splat(geometry.upper_rows());

        // 1. Pair the empty cells. A set of columns is that of their spare bits.
        let left_over = (open ^ unplayable) & upper;
        let low_rows = (geometry.height() as i32 + 2 - 2 * moves).max(0) as u32;
        let far_from_top = filled.splat((geometry.bottom() << low_rows).minus(geometry.bottom()));
        let odd_columns = geometry.columns_of(left_over);
        let from_bottom =
            odd_columns & geometry.columns_of((left_over & far_from_top) | (threats & unplayable & !upper));
        let answers = unplayable & (upper ^ from_bottom.minus(from_bottom >> geometry.height()));
        let unpaired = (odd_columns ^ from_bottom).counts();

        // 2. Share them out. A column ends at the first threat that the follower gets.
        let region = open & geometry.up_to(threats & answers);
        let leader_gets = leader | (region & !answers);

        // 3. Find the lines that the leader completes in time. A vertical one never takes more than two moves.
        let two_moves = unplayable & (unplayable << 1);
        let three_moves = two_moves & (two_moves << 1) & (two_moves << 2);
        let cost = [open ^ two_moves ^ three_moves, two_moves];
        let mut lines = geometry.line_starts(leader_gets, 1) & (open >> (geometry.connect() as u32 - 1));
        for step in geometry.fitting_sideways_steps() {
            lines = lines | (geometry.line_starts(leader_gets, step) & !too_slow(geometry, cost, step, moves));
        }
        let objections = lines.either_half() | (unpaired & unpaired.splat(1));
        HoldingOut { objections, leader_gets, sure_threats: threats & answers & region }
    }
}

/// The starts of the lines along `step` whose cells cost more than `moves`. A cell's cost has a bit in each of two sets.
#[inline(always)]
fn too_slow<G: Geometry, L: Lanes<Bits = G::Bits>>(geometry: G, cost: [L; 2], step: u32, moves: i32) -> L {
    let [mut cost_ones, mut cost_twos] = cost;
    // Each line has a counter of two bits, which starts so that one move too many overflows it.
    let none = cost_ones.splat(G::Bits::ZERO);
    let start = MOST_HOLDING_MOVES - moves;
    let mut ones = if start & 1 != 0 { !none } else { none };
    let mut twos = if start & 2 != 0 { !none } else { none };
    let mut overflow = none;
    for _ in 0..geometry.connect() {
        let carry = ones & cost_ones;
        overflow = overflow | (twos & cost_twos) | (carry & (twos | cost_twos));
        (ones, twos) = (ones ^ cost_ones, twos | cost_twos | carry);
        (cost_ones, cost_twos) = (cost_ones >> step, cost_twos >> step);
    }
    overflow
}
