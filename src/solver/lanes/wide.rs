//! Eight columns of a board past 64 bits. With AVX2 this would be no faster than one column at a time.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::vector::take_eight;
use super::{ByColumn, MoveLanes};
use crate::board::{Geometry, Lanes};
use crate::sys::x86::Avx512Lanes;

/// The low and the high halves of eight 128-bit lanes.
#[derive(Clone, Copy)]
pub(crate) struct WideLanes {
    low: Avx512Lanes,
    high: Avx512Lanes,
}

macro_rules! logic_operator {
    ($operator:ident, $method:ident) => {
        impl $operator for WideLanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                WideLanes { low: self.low.$method(other.low), high: self.high.$method(other.high) }
            }
        }
    };
}

logic_operator!(BitAnd, bitand);
logic_operator!(BitOr, bitor);
logic_operator!(BitXor, bitxor);

impl Not for WideLanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        WideLanes { low: !self.low, high: !self.high }
    }
}

// Board arithmetic shifts by 1 to 33 bits at a time.
impl Shl<u32> for WideLanes {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        WideLanes { low: self.low << bits, high: (self.high << bits) | (self.low >> (64 - bits)) }
    }
}

impl Shr<u32> for WideLanes {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        WideLanes { low: (self.low >> bits) | (self.high << (64 - bits)), high: self.high >> bits }
    }
}

impl Lanes for WideLanes {
    type Bits = u128;

    #[inline(always)]
    fn splat(bits: u128) -> Self {
        WideLanes { low: Avx512Lanes::splat(bits as u64), high: Avx512Lanes::splat((bits >> 64) as u64) }
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let low = self.low.plus(other.low);
        let carry = ((self.low & other.low) | ((self.low | other.low) & !low)) >> 63;
        WideLanes { low, high: self.high.plus(other.high).plus(carry) }
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        let low = self.low.minus(other.low);
        let borrow = ((!self.low & other.low) | ((!self.low | other.low) & low)) >> 63;
        WideLanes { low, high: self.high.minus(other.high).minus(borrow) }
    }
    #[inline(always)]
    fn where_empty(self) -> Self {
        let empty = (self.low | self.high).where_empty();
        WideLanes { low: empty, high: empty }
    }
    #[inline(always)]
    fn any(self) -> bool {
        (self.low | self.high).any()
    }
}

impl MoveLanes for WideLanes {
    #[inline(always)]
    fn take<G: Geometry<Bits = u128>>(geometry: G, columns: &ByColumn<u128>, moves: &mut u128) -> (Self, usize) {
        take_eight(geometry, columns, moves)
    }
    #[inline(always)]
    fn load(values: &ByColumn<u128>, first_column: usize) -> Self {
        let (mut low, mut high) = ([0; 8], [0; 8]);
        for (lane, value) in values.as_chunks::<8>().0[first_column / 8].iter().enumerate() {
            (low[lane], high[lane]) = (*value as u64, (value >> 64) as u64);
        }
        WideLanes { low: Avx512Lanes::from_array(low), high: Avx512Lanes::from_array(high) }
    }
    #[inline(always)]
    fn store(self, values: &mut ByColumn<u128>, first_column: usize) {
        let (low, high) = (self.low.to_array(), self.high.to_array());
        for (lane, value) in values.as_chunks_mut::<8>().0[first_column / 8].iter_mut().enumerate() {
            *value = u128::from(high[lane]) << 64 | u128::from(low[lane]);
        }
    }
    #[inline(always)]
    fn union(self) -> u128 {
        u128::from(self.high.union()) << 64 | u128::from(self.low.union())
    }
}
