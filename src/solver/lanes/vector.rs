//! Eight columns of a board that fits in 64 bits.

use super::{ByColumn, MoveLanes};
use crate::board::{Bits, Geometry, Lanes};
use crate::sys::x86::{Avx2Lanes, Avx512Lanes};

/// Takes the moves of the left eight columns, or if they have none, the others.
#[inline(always)]
pub(super) fn take_eight<G: Geometry, L: MoveLanes<Bits = G::Bits>>(
    geometry: G,
    columns: &ByColumn<G::Bits>,
    moves: &mut G::Bits,
) -> (L, usize) {
    let left = if geometry.size().width() <= 8 { *moves } else { *moves & geometry.cell(8, 0).minus(G::Bits::ONE) };
    let (first, taken) = if geometry.size().width() <= 8 || left.any() { (0, left) } else { (8, *moves) };
    *moves = *moves ^ taken;
    (L::splat(taken) & L::load(columns, first), first)
}

macro_rules! vector_lanes {
    ($vector:ident) => {
        impl Lanes for $vector {
            type Bits = u64;

            #[inline(always)]
            fn splat(bits: u64) -> Self {
                Self::repeat(bits)
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn where_empty(self) -> Self {
                self.where_zero()
            }
            #[inline(always)]
            fn any(self) -> bool {
                !self.is_zero()
            }
        }

        impl MoveLanes for $vector {
            #[inline(always)]
            fn take<G: Geometry<Bits = u64>>(geometry: G, all: &ByColumn<u64>, moves: &mut u64) -> (Self, usize) {
                take_eight(geometry, all, moves)
            }
            #[inline(always)]
            fn load(values: &ByColumn<u64>, first_column: usize) -> Self {
                Self::from_array(values.as_chunks().0[first_column / 8])
            }
            #[inline(always)]
            fn store(self, values: &mut ByColumn<u64>, first_column: usize) {
                values.as_chunks_mut().0[first_column / 8] = self.to_array();
            }
            #[inline(always)]
            fn union(self) -> u64 {
                self.to_array().into_iter().fold(0, |union, lane| union | lane)
            }
        }
    };
}

vector_lanes!(Avx2Lanes);
vector_lanes!(Avx512Lanes);
