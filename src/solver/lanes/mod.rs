//! Working on the moves of several columns at once.

#[cfg(target_arch = "x86_64")]
mod vector;
#[cfg(target_arch = "x86_64")]
mod wide;

#[cfg(target_arch = "x86_64")]
pub(super) use wide::WideLanes;

use crate::board::{Bits, Geometry, Lanes, MAX_WIDTH};

/// One set of cells for each column.
pub(super) type ByColumn<B> = [B; MAX_WIDTH];

/// Lanes that hold the moves of neighbouring columns.
pub(super) trait MoveLanes: Lanes {
    /// Takes some of `moves` into the lanes, and gives the column of the first lane. A lane may stay empty.
    fn take<G: Geometry<Bits = Self::Bits>>(
        geometry: G,
        columns: &ByColumn<G::Bits>,
        moves: &mut G::Bits,
    ) -> (Self, usize);
    fn load(values: &ByColumn<Self::Bits>, first_column: usize) -> Self;
    fn store(self, values: &mut ByColumn<Self::Bits>, first_column: usize);
    fn union(self) -> Self::Bits;
}

impl<B: Bits> MoveLanes for B {
    #[inline(always)]
    fn take<G: Geometry<Bits = B>>(geometry: G, _: &ByColumn<B>, moves: &mut B) -> (B, usize) {
        let cell = moves.lowest();
        *moves = *moves ^ cell;
        (cell, geometry.column_of(cell) % MAX_WIDTH)
    }
    #[inline(always)]
    fn load(values: &ByColumn<B>, column: usize) -> B {
        values[column]
    }
    #[inline(always)]
    fn store(self, values: &mut ByColumn<B>, column: usize) {
        values[column] = self;
    }
    #[inline(always)]
    fn union(self) -> B {
        self
    }
}
