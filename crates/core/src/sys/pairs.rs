//! The tier for 128-bit vectors, NEON and WebAssembly's simd128: eight lanes in four pairs. A build for such a target
//! always has the instructions, so nothing is detected.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::atomic::AtomicU64;

use super::Cpu;
use crate::rules::{Lanes, Word};
pub(super) use pair::NAME;

#[cfg(target_arch = "aarch64")]
mod pair {
    use std::arch::aarch64::*;
    use std::sync::atomic::AtomicU64;

    pub const NAME: &str = "neon";
    pub const GROUP_LANES: usize = 4;
    pub const COUNTS_IN_VECTORS: bool = true;
    pub type Pair = uint64x2_t;

    macro_rules! functions {
        ($($name:ident $arguments:tt -> $result:ty = $body:expr;)+) => {$(
            #[inline(always)]
            pub fn $name $arguments -> $result {
                // SAFETY: every 64-bit Arm target has NEON, and these instructions touch only their operands.
                unsafe { $body }
            }
        )+};
    }

    functions! {
        splat(bits: u64) -> Pair = vdupq_n_u64(bits);
        and(a: Pair, b: Pair) -> Pair = vandq_u64(a, b);
        or(a: Pair, b: Pair) -> Pair = vorrq_u64(a, b);
        xor(a: Pair, b: Pair) -> Pair = veorq_u64(a, b);
        add(a: Pair, b: Pair) -> Pair = vaddq_u64(a, b);
        subtract(a: Pair, b: Pair) -> Pair = vsubq_u64(a, b);
        left(a: Pair, bits: u32) -> Pair = vshlq_u64(a, vdupq_n_s64(bits.into()));
        right(a: Pair, bits: u32) -> Pair = vshlq_u64(a, vdupq_n_s64(-i64::from(bits)));
        where_empty(a: Pair) -> Pair = vceqzq_u64(a);
        any(a: Pair) -> bool = vmaxvq_u32(vreinterpretq_u32_u64(a)) != 0;
        counts(a: Pair) -> Pair = vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(a)))));
        full_lanes(masks: [Pair; 4]) -> u32 = {
            let [a, b, c, d] = masks;
            let halves = |low, high| vreinterpretq_u16_u32(vuzp1q_u32(vreinterpretq_u32_u64(low), vreinterpretq_u32_u64(high)));
            let bits = vld1q_u16([1, 2, 4, 8, 16, 32, 64, 128].as_ptr());
            vaddvq_u16(vandq_u16(vuzp1q_u16(halves(a, b), halves(c, d)), bits)).into()
        };
    }

    /// The compiler widens the intrinsic to a 64-bit product, which NEON lacks, and then works one lane at a time.
    #[inline(always)]
    pub fn times(a: Pair, factor: i32) -> Pair {
        let product;
        // SAFETY: these instructions touch only their operands.
        unsafe {
            std::arch::asm!("smull {:v}.2d, {:v}.2s, {:v}.s[0]", lateout(vreg) product, in(vreg) vmovn_u64(a),
                in(vreg) factor, options(pure, nomem, nostack, preserves_flags));
        }
        product
    }

    /// Rust has no atomic vector load, and a plain one would race with another thread's stores. Assembly does not.
    #[inline(always)]
    pub fn load(line: &[AtomicU64; 8]) -> [Pair; 4] {
        let (a, b, c, d);
        // SAFETY: this only reads the 64 bytes of `line`.
        unsafe {
            std::arch::asm!("ldp {0:q}, {1:q}, [{4}]", "ldp {2:q}, {3:q}, [{4}, #32]", out(vreg) a, out(vreg) b, out(vreg) c,
                out(vreg) d, in(reg) line, options(pure, readonly, nostack, preserves_flags));
        }
        [a, b, c, d]
    }
}

#[cfg(target_arch = "wasm32")]
mod pair {
    use std::arch::wasm32::*;
    pub use std::arch::wasm32::{
        u64x2_add as add, u64x2_shl as left, u64x2_shr as right, u64x2_splat as splat, u64x2_sub as subtract,
        v128 as Pair, v128_and as and, v128_any_true as any, v128_or as or, v128_xor as xor,
    };
    use std::sync::atomic::AtomicU64;

    pub const NAME: &str = "simd128";
    /// On x86-64, two pairs at a time run out of registers.
    pub const GROUP_LANES: usize = 2;
    /// Its counts and products take many instructions.
    pub const COUNTS_IN_VECTORS: bool = false;

    #[inline(always)]
    pub fn where_empty(a: Pair) -> Pair {
        u64x2_eq(a, splat(0))
    }

    #[inline(always)]
    pub fn counts(a: Pair) -> Pair {
        let halves = u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(u8x16_popcnt(a)));
        and(add(halves, right(halves, 32)), splat(u32::MAX.into()))
    }

    #[inline(always)]
    pub fn times(a: Pair, factor: i32) -> Pair {
        i64x2_extmul_low_i32x4(i32x4_shuffle::<0, 2, 0, 2>(a, a), i32x4_splat(factor))
    }

    /// Pair by pair, so that the compiler drops the work on those that nothing reads.
    #[inline(always)]
    pub fn full_lanes([a, b, c, d]: [Pair; 4]) -> u32 {
        let bits = |pair, first_lane| u32::from(i64x2_bitmask(pair)) << first_lane;
        bits(a, 0) | bits(b, 2) | bits(c, 4) | bits(d, 6)
    }

    #[cfg(not(target_feature = "atomics"))]
    #[inline(always)]
    pub fn load(line: &[AtomicU64; 8]) -> [Pair; 4] {
        // SAFETY: `line` is 64 bytes of plain integers, and without atomics there is no other thread to write them.
        unsafe { line.as_ptr().cast::<[Pair; 4]>().read_unaligned() }
    }

    #[cfg(target_feature = "atomics")]
    #[inline(always)]
    pub fn load(line: &[AtomicU64; 8]) -> [Pair; 4] {
        let word = |lane: usize| line[lane].load(std::sync::atomic::Ordering::Relaxed);
        std::array::from_fn(|index| u64x2(word(2 * index), word(2 * index + 1)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pairs;

#[derive(Clone, Copy)]
pub(crate) struct PairedWords([pair::Pair; 4]);

impl Cpu for Pairs {
    const VECTOR_BITS: usize = 64;
    const GROUP_LANES: usize = pair::GROUP_LANES;
    const COUNTS_IN_VECTORS: bool = pair::COUNTS_IN_VECTORS;

    type Words = PairedWords;

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn words(self, lanes: [u64; 8]) -> PairedWords {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { std::mem::transmute(lanes) }
    }

    #[inline(always)]
    fn lanes(words: PairedWords) -> [u64; 8] {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { std::mem::transmute(words) }
    }

    #[inline(always)]
    fn load(self, line: &[AtomicU64; 8]) -> PairedWords {
        PairedWords(pair::load(line))
    }

    #[inline(always)]
    fn empty_lanes(words: PairedWords) -> u32 {
        pair::full_lanes(words.where_empty().0)
    }
}

/// A method that does the same to each pair, with the same pair of `other` or with one `argument`.
macro_rules! by_pair {
    ($method:ident(other) = $function:ident) => {
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let [a, b, c, d] = self.0;
            let [e, f, g, h] = other.0;
            PairedWords([pair::$function(a, e), pair::$function(b, f), pair::$function(c, g), pair::$function(d, h)])
        }
    };
    ($method:ident($($argument:ident: $kind:ty)?) = $function:ident) => {
        #[inline(always)]
        fn $method(self $(, $argument: $kind)?) -> Self {
            let [a, b, c, d] = self.0;
            PairedWords([
                pair::$function(a $(, $argument as _)?),
                pair::$function(b $(, $argument as _)?),
                pair::$function(c $(, $argument as _)?),
                pair::$function(d $(, $argument as _)?),
            ])
        }
    };
}

macro_rules! operators {
    ($($operator:ty: $method:ident $arguments:tt = $function:ident;)+) => {
        $(impl $operator for PairedWords {
            type Output = Self;

            by_pair!($method $arguments = $function);
        })+
    };
}

operators! {
    BitAnd: bitand(other) = and;
    BitOr: bitor(other) = or;
    BitXor: bitxor(other) = xor;
    Shl<u32>: shl(bits: u32) = left;
    Shr<u32>: shr(bits: u32) = right;
}

impl Not for PairedWords {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.splat(!0)
    }
}

impl Lanes for PairedWords {
    type Bits = u64;
    type Word = Self;

    by_pair!(plus(other) = add);
    by_pair!(minus(other) = subtract);
    by_pair!(where_empty() = where_empty);
    by_pair!(counts() = counts);

    #[inline(always)]
    fn splat(self, bits: u64) -> Self {
        PairedWords([pair::splat(bits); 4])
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [a, b, c, d] = self.0;
        pair::any(pair::or(pair::or(a, b), pair::or(c, d)))
    }

    #[inline(always)]
    fn either_half(self) -> Self {
        self
    }
}

impl Word for PairedWords {
    by_pair!(times(factor: i64) = times);
}
