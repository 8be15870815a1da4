//! Eight 64-bit lanes, in two AVX2 registers or in one of AVX-512.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

#[inline]
pub(crate) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

/// VPOPCNTDQ also leaves out the first processors with AVX-512, which lower their clock to run it.
pub(crate) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vpopcntdq")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run_with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Use this type only in code that runs after [`has_avx2`] has returned true.
#[derive(Clone, Copy)]
pub(crate) struct Avx2Lanes([__m256i; 2]);

/// Use this type only in code that runs after [`has_avx512`] has returned true.
#[derive(Clone, Copy)]
pub(crate) struct Avx512Lanes(__m512i);

macro_rules! intrinsics {
    ($call:expr) => {
        // SAFETY: each type is used only where its instructions are available, and these touch only their operands.
        unsafe { $call }
    };
}

macro_rules! on_halves {
    ($intrinsic:ident, $left:expr, $right:expr) => {
        Avx2Lanes(intrinsics!([$intrinsic($left.0[0], $right.0[0]), $intrinsic($left.0[1], $right.0[1])]))
    };
}

macro_rules! on_whole {
    ($intrinsic:ident, $left:expr, $right:expr) => {
        Avx512Lanes(intrinsics!($intrinsic($left.0, $right.0)))
    };
}

macro_rules! operators {
    ($lanes:ident, $apply:ident, logic $($logic:ident $logic_method:ident $logic_intrinsic:ident),+;
     shifts $($shift:ident $shift_method:ident $shift_intrinsic:ident),+;
     sums $($sum_method:ident $sum_intrinsic:ident),+) => {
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
                let bits = Self::repeat(bits.into());
                $apply!($shift_intrinsic, self, bits)
            }
        })+

        impl Not for $lanes {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::repeat(u64::MAX)
            }
        }

        impl $lanes {
            $(#[inline(always)]
            pub fn $sum_method(self, other: Self) -> Self {
                $apply!($sum_intrinsic, self, other)
            })+

            #[inline(always)]
            pub fn from_array(lanes: [u64; 8]) -> Self {
                // SAFETY: both types are 64 bytes of plain integers.
                unsafe { std::mem::transmute(lanes) }
            }

            #[inline(always)]
            pub fn to_array(self) -> [u64; 8] {
                // SAFETY: both types are 64 bytes of plain integers.
                unsafe { std::mem::transmute(self) }
            }
        }
    };
}

operators!(Avx2Lanes, on_halves,
    logic BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256;
    shifts Shl shl _mm256_sllv_epi64, Shr shr _mm256_srlv_epi64;
    sums wrapping_add _mm256_add_epi64, wrapping_sub _mm256_sub_epi64);

operators!(Avx512Lanes, on_whole,
    logic BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512;
    shifts Shl shl _mm512_sllv_epi64, Shr shr _mm512_srlv_epi64;
    sums wrapping_add _mm512_add_epi64, wrapping_sub _mm512_sub_epi64);

impl Avx2Lanes {
    #[inline(always)]
    pub fn repeat(lane: u64) -> Self {
        Avx2Lanes([intrinsics!(_mm256_set1_epi64x(lane as i64)); 2])
    }

    /// All ones in the lanes that are zero.
    #[inline(always)]
    pub fn where_zero(self) -> Self {
        let zero = Self::repeat(0);
        on_halves!(_mm256_cmpeq_epi64, self, zero)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        let both = intrinsics!(_mm256_or_si256(self.0[0], self.0[1]));
        intrinsics!(_mm256_testz_si256(both, both)) != 0
    }
}

impl Avx512Lanes {
    #[inline(always)]
    pub fn repeat(lane: u64) -> Self {
        Avx512Lanes(intrinsics!(_mm512_set1_epi64(lane as i64)))
    }

    /// All ones in the lanes that are zero.
    #[inline(always)]
    pub fn where_zero(self) -> Self {
        Avx512Lanes(intrinsics!(_mm512_movm_epi64(_mm512_testn_epi64_mask(self.0, self.0))))
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        intrinsics!(_mm512_test_epi64_mask(self.0, self.0)) == 0
    }
}
