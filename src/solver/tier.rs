//! The search is written once, and compiled for each set of CPU features. All tiers search the same tree.

#[cfg(target_arch = "x86_64")]
use super::lanes::MoveLanes;
use super::node::Node;
use super::search::Search;
use super::table::{NarrowSlot, Slot, WideSlot};
use crate::board::{Bits, Geometry};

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
    type Avx512 = super::lanes::WideLanes;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::*;

    macro_rules! vector_tier {
        ($tier:ident, $features:literal) => {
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
        };
    }

    vector_tier!(Avx2, "avx2,bmi1,bmi2,lzcnt,popcnt");
    vector_tier!(Avx512, "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512dq,avx512vl,avx512vpopcntdq");
}
