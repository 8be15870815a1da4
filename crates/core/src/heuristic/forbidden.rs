//! The classic player's forbidden-column table.

use std::fmt;

use bitvec::BitArr;

use crate::rules::{Geometry, MAX_WIDTH, Position};

/// What dropping a disc in a column does to the cell above it, from harmless to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// Nobody wins on that cell, or we also win on the next one up.
    Free,
    /// We would win on that cell, and the opponent takes it.
    Spoils,
    /// The opponent wins on that cell.
    Loses,
}

impl Mark {
    /// The order in which the classic player gives columns up.
    pub(super) const SACRIFICE_ORDER: [Mark; 3] = [Mark::Free, Mark::Spoils, Mark::Loses];
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["free", "spoils", "loses"][*self as usize])
    }
}

/// A set of columns for each mark. A full column is in none.
#[derive(Clone, Debug)]
pub struct ForbiddenTable([BitArr!(for MAX_WIDTH, in u16); 3]);

impl ForbiddenTable {
    /// Marks each column for the side to move.
    pub fn new(position: &Position) -> ForbiddenTable {
        let geometry = position.geometry();
        let (mover, filled) = position.bits::<u128>();
        let [ours, theirs] = [mover, mover ^ filled].map(|discs| geometry.threats(discs, filled));
        let mut table = ForbiddenTable(Default::default());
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

    /// `None` for a column that is full or off the board.
    pub fn mark(&self, column: usize) -> Option<Mark> {
        Mark::SACRIFICE_ORDER.into_iter().find(|&mark| self.0[mark as usize].get(column).is_some_and(|bit| *bit))
    }
}
