//! The search is written once, and compiled for each set of CPU features. All tiers search the same tree.

use super::node::Node;
use super::search::Search;
use super::table::{NarrowSlot, Slot, WideSlot};
use crate::board::{Bits, Geometry, Lanes, MAX_WIDTH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CpuTier {
    /// Private, so that it is true only on a processor that has the features.
    avx2: bool,
}

impl CpuTier {
    pub const PORTABLE: CpuTier = CpuTier { avx2: false };

    pub fn best() -> CpuTier {
        #[cfg(target_arch = "x86_64")]
        return CpuTier { avx2: crate::sys::avx2::is_available() };
        #[cfg(not(target_arch = "x86_64"))]
        CpuTier::PORTABLE
    }

    pub fn name(self) -> &'static str {
        if self.avx2 { "avx2" } else { "portable" }
    }

    /// The entry to [`Search::search`] for this tier.
    pub(super) fn entry<G: Geometry<Bits: Key>>(self) -> Entry<G> {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            return <avx2::Avx2 as Recurse>::search;
        }
        Portable::search
    }
}

pub(super) type Entry<G> = fn(&mut Search<'_, G>, &Node<<G as Geometry>::Bits>, i32) -> Option<i32>;

/// `#[target_feature]` does not reach a callee that is not inlined, so each tier recurses through its own wrapper.
pub(super) trait Recurse {
    fn search<G: Geometry<Bits: Key>>(search: &mut Search<'_, G>, node: &Node<G::Bits>, target: i32) -> Option<i32>;
}

struct Portable;

impl Recurse for Portable {
    #[inline(never)]
    fn search<G: Geometry<Bits: Key>>(search: &mut Search<'_, G>, node: &Node<G::Bits>, target: i32) -> Option<i32> {
        search.search::<Portable, G::Bits>(node, target)
    }
}

/// A board integer, with the table slot and the vector that go with it.
pub(super) trait Key: Bits {
    type Slot<'table>: Slot<'table, Key = Self>;
    #[cfg(target_arch = "x86_64")]
    type Vector: MoveLanes<Bits = Self>;
}

impl Key for u64 {
    type Slot<'table> = NarrowSlot<'table>;
    #[cfg(target_arch = "x86_64")]
    type Vector = crate::sys::avx2::U64x8;
}

impl Key for u128 {
    type Slot<'table> = WideSlot<'table>;
    #[cfg(target_arch = "x86_64")]
    type Vector = u128;
}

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

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::*;
    use crate::sys::avx2::U64x8;

    pub struct Avx2;

    impl Recurse for Avx2 {
        #[inline(always)]
        fn search<G: Geometry<Bits: Key>>(
            search: &mut Search<'_, G>,
            node: &Node<G::Bits>,
            target: i32,
        ) -> Option<i32> {
            // SAFETY: only `CpuTier::entry` hands this tier out, once `is_available` has found these features.
            unsafe { with_features(search, node, target) }
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn with_features<G: Geometry<Bits: Key>>(
        search: &mut Search<'_, G>,
        node: &Node<G::Bits>,
        target: i32,
    ) -> Option<i32> {
        search.search::<Avx2, <G::Bits as Key>::Vector>(node, target)
    }

    impl Lanes for U64x8 {
        type Bits = u64;

        #[inline(always)]
        fn splat(bits: u64) -> U64x8 {
            U64x8::repeat(bits)
        }
        #[inline(always)]
        fn plus(self, other: U64x8) -> U64x8 {
            self.wrapping_add(other)
        }
        #[inline(always)]
        fn minus(self, other: U64x8) -> U64x8 {
            self.wrapping_sub(other)
        }
        #[inline(always)]
        fn where_empty(self) -> U64x8 {
            self.equals(U64x8::repeat(0))
        }
        #[inline(always)]
        fn any(self) -> bool {
            !self.is_zero()
        }
    }

    impl MoveLanes for U64x8 {
        #[inline(always)]
        fn take<G: Geometry<Bits = u64>>(geometry: G, columns: &ByColumn<u64>, moves: &mut u64) -> (U64x8, usize) {
            let left_eight =
                if geometry.size().width() <= 8 { u64::MAX } else { (1 << (8 * geometry.height() + 8)) - 1 };
            let (first_column, taken) = if *moves & left_eight != 0 { (0, *moves & left_eight) } else { (8, *moves) };
            *moves ^= taken;
            (U64x8::repeat(taken) & U64x8::load(columns, first_column), first_column)
        }
        #[inline(always)]
        fn load(values: &ByColumn<u64>, first_column: usize) -> U64x8 {
            U64x8::from_array(values.as_chunks().0[first_column / 8])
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
}
