//! Eight 64-bit lanes in two AVX2 registers.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

#[inline]
pub(crate) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(crate) fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Use this type only in code that runs after [`is_available`] has returned true.
#[derive(Clone, Copy)]
pub(crate) struct U64x8([__m256i; 2]);

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: `U64x8` is used only where AVX2 is available, and these operations touch only their operands.
        unsafe { $intrinsics }
    };
}

macro_rules! lane_wise {
    ($intrinsic:ident, $left:expr, $right:expr) => {
        U64x8(avx2!([$intrinsic($left.0[0], $right.0[0]), $intrinsic($left.0[1], $right.0[1])]))
    };
}

macro_rules! logic_operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for U64x8 {
            type Output = U64x8;

            #[inline(always)]
            fn $method(self, other: U64x8) -> U64x8 {
                lane_wise!($intrinsic, self, other)
            }
        }
    };
}

macro_rules! shift_operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator<u32> for U64x8 {
            type Output = U64x8;

            #[inline(always)]
            fn $method(self, bits: u32) -> U64x8 {
                let bits = U64x8::repeat(bits.into());
                lane_wise!($intrinsic, self, bits)
            }
        }
    };
}

logic_operator!(BitAnd, bitand, _mm256_and_si256);
logic_operator!(BitOr, bitor, _mm256_or_si256);
logic_operator!(BitXor, bitxor, _mm256_xor_si256);
shift_operator!(Shl, shl, _mm256_sllv_epi64);
shift_operator!(Shr, shr, _mm256_srlv_epi64);

impl Not for U64x8 {
    type Output = U64x8;

    #[inline(always)]
    fn not(self) -> U64x8 {
        self ^ U64x8::repeat(u64::MAX)
    }
}

impl U64x8 {
    #[inline(always)]
    pub fn from_array(lanes: [u64; 8]) -> U64x8 {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { std::mem::transmute(lanes) }
    }

    #[inline(always)]
    pub fn to_array(self) -> [u64; 8] {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { std::mem::transmute(self) }
    }

    #[inline(always)]
    pub fn repeat(lane: u64) -> U64x8 {
        U64x8([avx2!(_mm256_set1_epi64x(lane as i64)); 2])
    }

    #[inline(always)]
    pub fn wrapping_add(self, other: U64x8) -> U64x8 {
        lane_wise!(_mm256_add_epi64, self, other)
    }

    #[inline(always)]
    pub fn wrapping_sub(self, other: U64x8) -> U64x8 {
        lane_wise!(_mm256_sub_epi64, self, other)
    }

    /// All ones in the lanes that are equal.
    #[inline(always)]
    pub fn equals(self, other: U64x8) -> U64x8 {
        lane_wise!(_mm256_cmpeq_epi64, self, other)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        let both = avx2!(_mm256_or_si256(self.0[0], self.0[1]));
        avx2!(_mm256_testz_si256(both, both)) != 0
    }
}
