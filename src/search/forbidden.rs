//! The classic player's forbidden-column table.

use bitvec::BitArr;

use crate::board::{Geometry, MAX_WIDTH, Position};

/// What dropping a disc in a column does to the cell above it, from harmless to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Free,
    /// We would win on that cell, and the opponent takes it.
    Spoils,
    /// The opponent wins on that cell.
    Loses,
}

impl Mark {
    /// The order in which the classic player gives columns up.
    pub const SACRIFICE_ORDER: [Mark; 3] = [Mark::Free, Mark::Spoils, Mark::Loses];

    pub fn word(self) -> &'static str {
        ["free", "spoils", "loses"][self as usize]
    }
}

/// A set of columns for each mark. A full column is in none.
#[derive(Default)]
pub(crate) struct ForbiddenTable([BitArr!(for MAX_WIDTH, in u16); 3]);

impl ForbiddenTable {
    pub fn new(position: &Position) -> ForbiddenTable {
        let (geometry, (mover, filled)) = (position.geometry(), position.bits::<u128>());
        let [ours, theirs] = [mover, mover ^ filled].map(|discs| geometry.threats(discs, filled));
        let mut table = ForbiddenTable::default();
        for column in 0..position.size().width() {
            let landing = geometry.playable(filled) & geometry.column(column);
            let mark = match landing << 1 {
                0 => continue,
                above if theirs & above != 0 => Mark::Loses,
                above if ours & above != 0 && ours & (above << 1) == 0 => Mark::Spoils,
                _ => Mark::Free,
            };
            table.0[mark as usize].set(column, true);
        }
        table
    }

    /// `None` for a full column.
    pub fn mark(&self, column: usize) -> Option<Mark> {
        Mark::SACRIFICE_ORDER.into_iter().find(|&mark| self.0[mark as usize][column])
    }
}
