//! The one choice of processor features. Searches are written once over [`Cpu`], and compiled for each tier.

use std::fmt;
use std::sync::atomic::AtomicU64;

use crate::rules::Word;

/// A set of processor features that the searches can use. All tiers search the same tree, at different speeds.
///
/// There is a value only for a tier that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuTier(pub(crate) CpuToken);

/// The [`Cpu`] of one tier, chosen at run time. [`with_cpu`] unwraps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CpuToken {
    /// A WebAssembly module with vectors runs nowhere without them, so it is spared this copy of the searches.
    #[cfg(not(target_feature = "simd128"))]
    Portable,
    #[cfg(pairs)]
    Pairs,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(super::x86::Avx512),
}

impl CpuTier {
    /// The tiers that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = CpuTier> {
        let tiers = [
            #[cfg(not(target_feature = "simd128"))]
            Some(CpuToken::Portable),
            #[cfg(pairs)]
            Some(CpuToken::Pairs),
            #[cfg(target_arch = "x86_64")]
            super::x86::Avx2::detect().map(CpuToken::Avx2),
            #[cfg(target_arch = "x86_64")]
            super::x86::Avx512::detect().map(CpuToken::Avx512),
        ];
        tiers.into_iter().flatten().map(CpuTier)
    }
}

/// The fastest tier that this processor has.
impl Default for CpuTier {
    fn default() -> CpuTier {
        CpuTier::available().last().expect("every target has the portable tier or that of pairs")
    }
}

/// The tier's name, such as `portable` or `avx2`.
impl fmt::Display for CpuTier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            #[cfg(not(target_feature = "simd128"))]
            CpuToken::Portable => "portable",
            #[cfg(pairs)]
            CpuToken::Pairs => super::pairs::NAME,
            #[cfg(target_arch = "x86_64")]
            CpuToken::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            CpuToken::Avx512(_) => "avx512",
        })
    }
}

/// Evaluates `$body` with `$cpu` bound to a tier's [`Cpu`]. A closure cannot be generic.
macro_rules! with_cpu {
    ($tier:expr, |$cpu:ident| $body:expr) => {
        match $tier.0 {
            #[cfg(not(target_feature = "simd128"))]
            $crate::sys::CpuToken::Portable => {
                let $cpu = $crate::sys::Portable;
                $body
            }
            #[cfg(pairs)]
            $crate::sys::CpuToken::Pairs => {
                let $cpu = $crate::sys::pairs::Pairs;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::sys::CpuToken::Avx2($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::sys::CpuToken::Avx512($cpu) => $body,
        }
    };
}
pub(crate) use with_cpu;

/// Evaluates `$work` compiled for a [`Cpu`]'s features, which reach only the code that is inlined into it.
///
/// An optimised build merges nested uses. Any other gives each its own stack frame, so wrapping a search's bulky steps
/// in this keeps them out of the frames that recurse.
macro_rules! compiled_for {
    ($cpu:expr, $work:expr) => {
        $crate::sys::Cpu::run(
            $cpu,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use compiled_for;

/// A token that exists only if the processor has a tier's features. A vector can be made only from this, or from
/// another vector.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// The widest board, in bits, on which a group of moves at a time beats one at a time.
    const VECTOR_BITS: usize;

    /// How many lanes are worth working on together: 2, 4 or 8.
    const GROUP_LANES: usize;

    /// Whether vectors also pay for work that is mostly counts and products.
    const COUNTS_IN_VECTORS: bool = true;

    /// Eight 64-bit lanes.
    type Words: Word;

    /// Use it through [`compiled_for`].
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn words(self, lanes: [u64; 8]) -> Self::Words;
    fn lanes(words: Self::Words) -> [u64; 8];
    /// Eight relaxed loads.
    fn load(self, line: &[AtomicU64; 8]) -> Self::Words;
    /// A bit for each lane that is zero.
    fn empty_lanes(words: Self::Words) -> u32;
}
