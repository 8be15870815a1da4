//! The search is written once, and compiled for each set of CPU features. All tiers search the same tree.

use super::node::Node;
use super::search::Search;
use super::table::{NarrowSlot, Slot, WideSlot};
use crate::board::{Bits, Geometry, Lanes, MAX_WIDTH};

/// The field is private, so that there is a tier only on a processor that has its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CpuTier(Features);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Features {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl CpuTier {
    /// The tiers that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = CpuTier> {
        let tiers = [
            (Features::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Features::Avx2, crate::sys::x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Features::Avx512, crate::sys::x86::has_avx512()),
        ];
        tiers.into_iter().filter_map(|(features, is_there)| is_there.then_some(CpuTier(features)))
    }

    pub fn best() -> CpuTier {
        CpuTier::available().last().unwrap_or(CpuTier(Features::Portable))
    }

    pub fn name(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }

    /// The entry to [`Search::search`] for this tier.
    pub(super) fn entry<G: Geometry<Bits: Key>>(self) -> Entry<G> {
        match self.0 {
            Features::Portable => Portable::search,
            #[cfg(target_arch = "x86_64")]
            Features::Avx2 => x86::Avx2::search,
            #[cfg(target_arch = "x86_64")]
            Features::Avx512 => x86::Avx512::search,
        }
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

/// A board integer, with the table slot and the vectors that go with it.
pub(super) trait Key: Bits {
    type Slot<'table>: Slot<'table, Key = Self>;
    #[cfg(target_arch = "x86_64")]
    type Avx2: MoveLanes<Bits = Self>;
    #[cfg(target_arch = "x86_64")]
    type Avx512: MoveLanes<Bits = Self>;
}

impl Key for u64 {
    type Slot<'table> = NarrowSlot<'table>;
    #[cfg(target_arch = "x86_64")]
    type Avx2 = crate::sys::x86::Avx2Lanes;
    #[cfg(target_arch = "x86_64")]
    type Avx512 = crate::sys::x86::Avx512Lanes;
}

impl Key for u128 {
    type Slot<'table> = WideSlot<'table>;
    #[cfg(target_arch = "x86_64")]
    type Avx2 = u128;
    #[cfg(target_arch = "x86_64")]
    type Avx512 = u128;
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
mod x86 {
    use super::*;
    use crate::sys::x86::{Avx2Lanes, Avx512Lanes};

    macro_rules! vector_tier {
        ($tier:ident, $lanes:ident, $features:literal) => {
            pub struct $tier;

            impl $tier {
                #[target_feature(enable = $features)]
                fn with_features<G: Geometry<Bits: Key>>(
                    search: &mut Search<'_, G>,
                    node: &Node<G::Bits>,
                    target: i32,
                ) -> Option<i32> {
                    search.search::<$tier, <G::Bits as Key>::$tier>(node, target)
                }
            }

            impl Recurse for $tier {
                #[inline(always)]
                fn search<G: Geometry<Bits: Key>>(
                    search: &mut Search<'_, G>,
                    node: &Node<G::Bits>,
                    target: i32,
                ) -> Option<i32> {
                    // SAFETY: only `CpuTier::entry` hands this tier out, once `available` has found these features.
                    unsafe { Self::with_features(search, node, target) }
                }
            }

            impl Lanes for $lanes {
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

            impl MoveLanes for $lanes {
                #[inline(always)]
                fn take<G: Geometry<Bits = u64>>(
                    geometry: G,
                    columns: &ByColumn<u64>,
                    moves: &mut u64,
                ) -> (Self, usize) {
                    let left_eight =
                        if geometry.size().width() <= 8 { u64::MAX } else { (1 << (8 * geometry.height() + 8)) - 1 };
                    let (first, taken) = if *moves & left_eight != 0 { (0, *moves & left_eight) } else { (8, *moves) };
                    *moves ^= taken;
                    (Self::repeat(taken) & Self::load(columns, first), first)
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

    vector_tier!(Avx2, Avx2Lanes, "avx2,bmi1,bmi2,lzcnt,popcnt");
    vector_tier!(Avx512, Avx512Lanes, "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512dq,avx512vl,avx512vpopcntdq");
}
