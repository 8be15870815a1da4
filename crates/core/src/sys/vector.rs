//! Eight sets of cells, of either width, in a tier's registers.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::Cpu;
use crate::rules::{Bits, Lanes};

/// The low and the high halves of eight `B`. For a 64-bit `B` nothing reads `high`, and the compiler drops it.
#[derive(Clone, Copy)]
pub(crate) struct Vector<C: Cpu, B> {
    low: C::Words,
    high: C::Words,
    bits: PhantomData<B>,
}

impl<C: Cpu, B: Bits> Vector<C, B> {
    #[inline(always)]
    fn of(low: C::Words, high: C::Words) -> Self {
        Vector { low, high, bits: PhantomData }
    }

    #[inline(always)]
    pub fn new(cpu: C, sets: &[B; 8]) -> Self {
        let mut low = [0; 8];
        let mut high = [0; 8];
        for lane in 0..8 {
            let set: u128 = sets[lane].into();
            low[lane] = set as u64;
            high[lane] = (set >> 64) as u64;
        }
        Vector::of(cpu.words(low), cpu.words(high))
    }

    #[inline(always)]
    pub fn to_array(self) -> [B; 8] {
        let low = C::lanes(self.low);
        let high = C::lanes(self.high);
        let mut sets = [B::ZERO; 8];
        for lane in 0..8 {
            sets[lane] = B::narrow(u128::from(high[lane]) << 64 | u128::from(low[lane]));
        }
        sets
    }

    /// A bit for each lane that has a cell.
    #[inline(always)]
    pub fn occupied_lanes(self) -> u32 {
        C::empty_lanes(self.either_half()) ^ 0xFF
    }
}

macro_rules! logic_operator {
    ($operator:ident, $method:ident) => {
        impl<C: Cpu, B: Bits> $operator for Vector<C, B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Vector::of(self.low.$method(other.low), self.high.$method(other.high))
            }
        }
    };
}

logic_operator!(BitAnd, bitand);
logic_operator!(BitOr, bitor);
logic_operator!(BitXor, bitxor);

impl<C: Cpu, B: Bits> Not for Vector<C, B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Vector::of(!self.low, !self.high)
    }
}

// Board arithmetic shifts by 1 to 33 bits at a time.
impl<C: Cpu, B: Bits> Shl<u32> for Vector<C, B> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Vector::of(self.low << bits, (self.high << bits) | (self.low >> (64 - bits)))
    }
}

impl<C: Cpu, B: Bits> Shr<u32> for Vector<C, B> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        let low = if B::IS_WIDE { (self.low >> bits) | (self.high << (64 - bits)) } else { self.low >> bits };
        Vector::of(low, self.high >> bits)
    }
}

impl<C: Cpu, B: Bits> Lanes for Vector<C, B> {
    type Bits = B;
    type Word = C::Words;

    #[inline(always)]
    fn splat(self, bits: B) -> Self {
        let bits: u128 = bits.into();
        Vector::of(self.low.splat(bits as u64), self.low.splat((bits >> 64) as u64))
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let low = self.low.plus(other.low);
        let carry = ((self.low & other.low) | ((self.low | other.low) & !low)) >> 63;
        Vector::of(low, self.high.plus(other.high).plus(carry))
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        let low = self.low.minus(other.low);
        let borrow = ((!self.low & other.low) | ((!self.low | other.low) & low)) >> 63;
        Vector::of(low, self.high.minus(other.high).minus(borrow))
    }
    #[inline(always)]
    fn where_empty(self) -> Self {
        let empty = self.either_half().where_empty();
        Vector::of(empty, empty)
    }
    #[inline(always)]
    fn any(self) -> bool {
        self.either_half().any()
    }
    #[inline(always)]
    fn counts(self) -> C::Words {
        if B::IS_WIDE { self.low.counts().plus(self.high.counts()) } else { self.low.counts() }
    }
    #[inline(always)]
    fn either_half(self) -> C::Words {
        if B::IS_WIDE { self.low | self.high } else { self.low }
    }
}
