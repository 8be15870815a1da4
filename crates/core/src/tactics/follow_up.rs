//! A proof without search: the player who has just moved answers every move in a fixed way.
//!
//! Call that player the follower and the other the leader. The empty cells of each column are paired from the top down,
//! and when the leader takes the lower cell of a pair, the follower takes the upper one. A column with an odd number of
//! empty cells has its playable cell left over. If the number of empty cells is even, so is the number of left-over
//! cells, and the follower answers one with another. The follower then always has an answer, and is sure to get every
//! upper cell. The leader gets, at most, the rest:
//!
//! ```text
//! F F F F     F  an upper cell, which the follower is sure to get
//! l l l l     l  a lower cell
//! F F F F     ?  a left-over cell, which either may get
//! l l l l     #  a disc
//! F ? # ?
//! l # # #
//! ```
//!
//! If the number of empty cells is odd, the follower needs a threat on a lower cell. That column is paired from the
//! threat down instead, which leaves out an odd number of cells above it, and the count is even again.
//!
//! The game cannot go past a threat on one of the follower's sure cells, so the cells above it belong to nobody. Nor
//! can the leader finish a line that lies just above one of the follower's, because the lower line fills first. If the
//! leader has no other line, the follower cannot lose; with a line of their own as well, the follower wins.

use crate::rules::{Bits, Geometry, Lanes};
use crate::score::Score;

/// The proof for one position, or for one in each lane. A condition is a mask: all ones where it is true.
pub(crate) struct FollowUp<L> {
    /// All ones where the follower has an answer to every move.
    pub applies: L,
    /// The starts of the lines that the leader might still get.
    pub leader_lines: L,
    /// The starts of the lines that the follower gets if the game lasts.
    pub follower_lines: L,
    /// The empty cells that the game can reach.
    pub region: L,
    /// The lowest sure threat of each column.
    pub sure_threats: L,
    /// The cells that the leader has or might get.
    pub leader_gets: L,
    /// The cells that the follower has or is sure to get.
    pub follower_gets: L,
}

impl<L: Lanes> FollowUp<L> {
    /// `threats` are the follower's, and `empty` counts the cells that are not `filled`.
    #[inline(always)]
    pub fn new<G: Geometry<Bits = L::Bits>>(
        geometry: G,
        [follower, leader]: [L; 2],
        filled: L,
        threats: L,
        empty: i32,
    ) -> Self {
        let open = filled.splat(geometry.board()) ^ filled;
        let unplayable = open & !geometry.playable(filled);

        // 1. Pair the empty cells from the top down.
        let mut upper = filled.splat(geometry.upper_rows());
        let mut applies = !filled.splat(L::Bits::ZERO);
        if empty % 2 == 1 {
            // The pivot is a threat on a lower cell. Its column's pairs shift by a row, which makes it an upper cell.
            let pivot = (threats & unplayable & !upper).lowest();
            let column_top = filled.splat(geometry.spare_row()) & !geometry.up_to(pivot);
            let pivot_column = column_top.minus(column_top >> geometry.height());
            upper = upper ^ pivot_column;
            applies = !pivot.where_empty();
        }

        // 2. Share them out. A column ends at the follower's first threat on an upper cell. An upper cell that is
        // playable is a left-over one, and not sure.
        let region = open & geometry.up_to(threats & unplayable & upper);
        let sure = region & unplayable & upper;
        let leader_gets = leader | (region ^ sure);
        let follower_gets = follower | sure;

        // 3. Find each player's lines. The follower is sure of no vertical one, since each sure cell is on top of a
        // lower cell. The leader's count only if they are not yet whole, as they may be in a retired column.
        let mut leader_lines = geometry.line_starts(leader_gets, 1) & (open >> (geometry.connect() as u32 - 1));
        let mut follower_lines = filled.splat(L::Bits::ZERO);
        for step in geometry.fitting_sideways_steps() {
            let own = geometry.line_starts(follower_gets, step);
            let too_late = own << 1;
            leader_lines = leader_lines | (geometry.line_starts(leader_gets, step) & !too_late);
            follower_lines = follower_lines | own;
        }
        FollowUp {
            applies,
            leader_lines,
            follower_lines,
            region,
            sure_threats: threats & sure,
            leader_gets,
            follower_gets,
        }
    }

    /// All ones where the follower cannot lose.
    #[inline(always)]
    pub fn holds(&self) -> L {
        self.applies & self.leader_lines.where_empty()
    }

    /// All ones where the follower cannot lose, and has a line to win with if `target` takes a win.
    #[inline(always)]
    pub fn may_reach(&self, target: i32) -> L {
        let no_line = self.follower_lines.where_empty();
        let must_win = no_line.splat(if target > 0 { !L::Bits::ZERO } else { L::Bits::ZERO });
        self.holds() & !(no_line & must_win)
    }
}

impl<B: Bits> FollowUp<B> {
    /// The follower's discs and threats that the proof rests on: the sure threats, the lines that lie under the
    /// leader's, and if the follower `must_win` and has neither, one other line.
    #[inline(always)]
    pub fn cells_needed<G: Geometry<Bits = B>>(&self, geometry: G, must_win: bool) -> B {
        let mut needed = self.sure_threats;
        let mut one_line = B::ZERO;
        for step in geometry.fitting_sideways_steps() {
            let own = geometry.line_starts(self.follower_gets, step);
            let under_leaders = own & (geometry.line_starts(self.leader_gets, step) >> 1);
            needed = needed | geometry.line_cells(under_leaders, step);
            // The first line that is found is kept.
            one_line = one_line | (geometry.line_cells(own.lowest(), step) & one_line.where_empty());
        }
        let cells = if must_win { needed | (one_line & needed.where_empty()) } else { needed };
        // The empty cells of those lines come with the pairing, and need no premise.
        (cells & !self.region) | self.sure_threats
    }

    /// The least that the follower scores, given that the proof [`holds`](Self::holds).
    #[inline(always)]
    pub fn floor(&self, empty: i32) -> i32 {
        match self.sure_threats.count() as i32 {
            // A line wins at the latest with the last disc of the game.
            0 => i32::from(self.follower_lines.any()),
            // The leader delays by filling the whole region, apart from the pair at each threat but one.
            threats => {
                let plies = self.region.count() as i32 - 2 * (threats - 1);
                Score::winning_now((empty - plies + 1) as u32).0
            }
        }
    }
}
