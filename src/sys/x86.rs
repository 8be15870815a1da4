//! The x86-64 tiers: eight 64-bit lanes, in two AVX2 registers or in one of AVX-512.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::Cpu;
use crate::rules::Lanes;

macro_rules! tier {
    ($tier:ident, $words:ident, $vector_bits:literal, $($feature:tt),+) => {
        /// Only `detect` makes one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $tier(());

        impl $tier {
            pub(super) fn detect() -> Option<$tier> {
                ($(is_x86_feature_detected!($feature))&&+).then_some($tier(()))
            }

            #[inline]
            $(#[target_feature(enable = $feature)])+
            fn with_features<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
        }

        impl Cpu for $tier {
            const VECTOR_BITS: usize = $vector_bits;

            type Words = $words;

            #[inline(always)]
            fn run<T>(self, work: impl FnOnce() -> T) -> T {
                // SAFETY: `self` exists, so `detect` has found the features.
                unsafe { Self::with_features(work) }
            }

            #[inline(always)]
            fn words(self, lanes: [u64; 8]) -> $words {
                // SAFETY: both types are 64 bytes of plain integers.
                unsafe { std::mem::transmute(lanes) }
            }

            #[inline(always)]
            fn lanes(words: $words) -> [u64; 8] {
                // SAFETY: both types are 64 bytes of plain integers.
                unsafe { std::mem::transmute(words) }
            }
        }
    };
}

tier!(Avx2, Avx2Words, 64, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
// VPOPCNTDQ also leaves out the first processors with AVX-512, which lower their clock to run it.
tier!(
    Avx512,
    Avx512Words,
    128,
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt",
    "avx512f",
    "avx512dq",
    "avx512vl",
    "avx512vpopcntdq"
);

#[derive(Clone, Copy)]
pub(crate) struct Avx2Words([__m256i; 2]);

#[derive(Clone, Copy)]
pub(crate) struct Avx512Words(__m512i);

/// For use in a method of a vector.
macro_rules! intrinsics {
    ($call:expr) => {
        // SAFETY: a vector comes only from its tier's proof, and these instructions touch only their operands.
        unsafe { $call }
    };
}

macro_rules! on_halves {
    ($intrinsic:ident, $left:expr, $right:expr) => {
        Avx2Words(intrinsics!([$intrinsic($left.0[0], $right.0[0]), $intrinsic($left.0[1], $right.0[1])]))
    };
}

macro_rules! on_whole {
    ($intrinsic:ident, $left:expr, $right:expr) => {
        Avx512Words(intrinsics!($intrinsic($left.0, $right.0)))
    };
}

macro_rules! operators {
    ($lanes:ident, $apply:ident, logic $($logic:ident $logic_method:ident $logic_intrinsic:ident),+;
     shifts $($shift:ident $shift_method:ident $shift_intrinsic:ident),+) => {
        $(impl $logic for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $logic_method(self, other: Self) -> Self {
                $apply!($logic_intrinsic, self, other)
            }
        })+

        $(impl $shift<u32> for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $shift_method(self, bits: u32) -> Self {
                let bits = self.splat(bits.into());
                $apply!($shift_intrinsic, self, bits)
            }
        })+

        impl Not for $lanes {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.splat(u64::MAX)
            }
        }
    };
}

operators!(Avx2Words, on_halves,
    logic BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256;
    shifts Shl shl _mm256_sllv_epi64, Shr shr _mm256_srlv_epi64);

operators!(Avx512Words, on_whole,
    logic BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512;
    shifts Shl shl _mm512_sllv_epi64, Shr shr _mm512_srlv_epi64);

impl Lanes for Avx2Words {
    type Bits = u64;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        on_halves!(_mm256_add_epi64, self, other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        on_halves!(_mm256_sub_epi64, self, other)
    }

    #[inline(always)]
    fn splat(self, lane: u64) -> Self {
        Avx2Words([intrinsics!(_mm256_set1_epi64x(lane as i64)); 2])
    }

    #[inline(always)]
    fn where_empty(self) -> Self {
        let zero = self.splat(0);
        on_halves!(_mm256_cmpeq_epi64, self, zero)
    }

    #[inline(always)]
    fn any(self) -> bool {
        let both = intrinsics!(_mm256_or_si256(self.0[0], self.0[1]));
        intrinsics!(_mm256_testz_si256(both, both)) == 0
    }
}

impl Lanes for Avx512Words {
    type Bits = u64;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        on_whole!(_mm512_add_epi64, self, other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        on_whole!(_mm512_sub_epi64, self, other)
    }

    #[inline(always)]
    fn splat(self, lane: u64) -> Self {
        Avx512Words(intrinsics!(_mm512_set1_epi64(lane as i64)))
    }

    #[inline(always)]
    fn where_empty(self) -> Self {
        Avx512Words(intrinsics!(_mm512_movm_epi64(_mm512_testn_epi64_mask(self.0, self.0))))
    }

    #[inline(always)]
    fn any(self) -> bool {
        intrinsics!(_mm512_test_epi64_mask(self.0, self.0)) != 0
    }
}
