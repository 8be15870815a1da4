//! The tier for any processor: eight lanes in plain integers.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::atomic::{AtomicU64, Ordering};

use super::Cpu;
use crate::rules::{Lanes, Word};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[derive(Clone, Copy)]
pub(crate) struct PlainWords([u64; 8]);

impl Cpu for Portable {
    const VECTOR_BITS: usize = 0;
    const GROUP_LANES: usize = 4;

    type Words = PlainWords;

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline]
    fn words(self, lanes: [u64; 8]) -> PlainWords {
        PlainWords(lanes)
    }

    #[inline]
    fn lanes(words: PlainWords) -> [u64; 8] {
        words.0
    }

    #[inline]
    fn load(self, line: &[AtomicU64; 8]) -> PlainWords {
        PlainWords(std::array::from_fn(|lane| line[lane].load(Ordering::Relaxed)))
    }

    #[inline]
    fn empty_lanes(words: PlainWords) -> u32 {
        words.0.iter().rfold(0, |lanes, &word| lanes << 1 | u32::from(word == 0))
    }
}

macro_rules! by_lane {
    ($method:ident($($argument:ident: $kind:ty)?), |$lane:ident| $($operand:expr)?) => {
        #[inline]
        fn $method(self $(, $argument: $kind)?) -> Self {
            PlainWords(std::array::from_fn(|$lane| self.0[$lane].$method($($operand)?)))
        }
    };
}

macro_rules! operators {
    (|$lane:ident| $($operator:ty: $method:ident $arguments:tt $($operand:expr)?;)+) => {
        $(impl $operator for PlainWords {
            type Output = Self;

            by_lane!($method $arguments, |$lane| $($operand)?);
        })+
    };
}

operators! {
    |lane|
    BitAnd: bitand(other: Self) other.0[lane];
    BitOr: bitor(other: Self) other.0[lane];
    BitXor: bitxor(other: Self) other.0[lane];
    Shl<u32>: shl(bits: u32) bits;
    Shr<u32>: shr(bits: u32) bits;
    Not: not();
}

impl Lanes for PlainWords {
    type Bits = u64;
    type Word = Self;

    by_lane!(plus(other: Self), |lane| other.0[lane]);
    by_lane!(minus(other: Self), |lane| other.0[lane]);
    by_lane!(where_empty(), |lane|);
    by_lane!(counts(), |lane|);
    by_lane!(either_half(), |lane|);

    #[inline]
    fn splat(self, bits: u64) -> Self {
        PlainWords([bits; 8])
    }

    #[inline]
    fn any(self) -> bool {
        self.0 != [0; 8]
    }
}

impl Word for PlainWords {
    by_lane!(times(factor: i64), |lane| factor);
}
