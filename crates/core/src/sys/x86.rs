//! The x86-64 tiers: eight 64-bit lanes, in two AVX2 registers or in one of AVX-512.

use std::arch::asm;
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::atomic::AtomicU64;

use super::Cpu;
use crate::rules::{Lanes, Word};

macro_rules! tier {
    ($tier:ident, $words:ident, $vector_bits:literal, $group_lanes:literal, $($feature:tt),+) => {
        /// Only `detect` makes one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $tier(());

        impl $tier {
            pub(super) fn detect() -> Option<$tier> {
                ($(is_x86_feature_detected!($feature))&&+).then_some($tier(()))
            }

            // With `inline`, every unit of code generation that calls a search would compile its own copy.
            $(#[target_feature(enable = $feature)])+
            fn with_features<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
        }

        impl Cpu for $tier {
            const VECTOR_BITS: usize = $vector_bits;
            const GROUP_LANES: usize = $group_lanes;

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

            #[inline(always)]
            fn load(self, line: &[AtomicU64; 8]) -> $words {
                // SAFETY: `self` exists, so `detect` has found the features.
                unsafe { $words::load(line) }
            }

            #[inline(always)]
            fn empty_lanes(words: $words) -> u32 {
                words.empty_lanes()
            }
        }
    };
}

tier!(Avx2, Avx2Words, 128, 4, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
// VPOPCNTDQ also leaves out the first processors with AVX-512, which lower their clock to run it.
tier!(
    Avx512,
    Avx512Words,
    128,
    8,
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt",
    "avx512f",
    "avx512bw",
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

// Rust has no atomic vector load, and a plain one would race with another thread's stores. Assembly does not.
impl Avx2Words {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn load(line: &[AtomicU64; 8]) -> Self {
        let (low, high);
        // SAFETY: this only reads the 64 bytes of `line`.
        unsafe {
            asm!("vmovdqu {0}, [{2}]", "vmovdqu {1}, [{2} + 32]", out(ymm_reg) low, out(ymm_reg) high, in(reg) line,
                options(pure, readonly, nostack, preserves_flags));
        }
        Avx2Words([low, high])
    }

    #[inline(always)]
    fn empty_lanes(self) -> u32 {
        let [low, high] = self.where_empty().0;
        intrinsics!(_mm256_movemask_pd(_mm256_castsi256_pd(low)) | _mm256_movemask_pd(_mm256_castsi256_pd(high)) << 4)
            as u32
    }
}

impl Avx512Words {
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn load(line: &[AtomicU64; 8]) -> Self {
        let words;
        // SAFETY: this only reads the 64 bytes of `line`.
        unsafe {
            asm!("vmovdqu64 {}, [{}]", out(zmm_reg) words, in(reg) line, options(pure, readonly, nostack, preserves_flags));
        }
        Avx512Words(words)
    }

    #[inline(always)]
    fn empty_lanes(self) -> u32 {
        intrinsics!(_mm512_testn_epi64_mask(self.0, self.0)).into()
    }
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
    type Word = Self;

    #[inline(always)]
    fn either_half(self) -> Self {
        self
    }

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

    /// Looks up each half of each byte, and adds a lane's bytes.
    #[inline(always)]
    fn counts(self) -> Self {
        const LOW: i64 = 0x0302_0201_0201_0100;
        const HIGH: i64 = LOW + 0x0101_0101_0101_0101;
        let table = Avx2Words([intrinsics!(_mm256_set_epi64x(HIGH, LOW, HIGH, LOW)); 2]);
        let nibbles = self.splat(0x0F0F_0F0F_0F0F_0F0F);
        let zero = self.splat(0);
        let low = self & nibbles;
        let high = (self >> 4) & nibbles;
        let bytes = on_halves!(_mm256_shuffle_epi8, table, low).plus(on_halves!(_mm256_shuffle_epi8, table, high));
        on_halves!(_mm256_sad_epu8, bytes, zero)
    }
}

impl Word for Avx2Words {
    #[inline(always)]
    fn times(self, factor: i64) -> Self {
        let factor = self.splat(factor as u64);
        on_halves!(_mm256_mul_epi32, self, factor)
    }
}

impl Lanes for Avx512Words {
    type Bits = u64;
    type Word = Self;

    #[inline(always)]
    fn either_half(self) -> Self {
        self
    }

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

    #[inline(always)]
    fn counts(self) -> Self {
        Avx512Words(intrinsics!(_mm512_popcnt_epi64(self.0)))
    }
}

impl Word for Avx512Words {
    #[inline(always)]
    fn times(self, factor: i64) -> Self {
        let factor = self.splat(factor as u64);
        on_whole!(_mm512_mul_epi32, self, factor)
    }
}
