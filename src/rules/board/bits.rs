use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One or several sets of cells, worked on together. Board arithmetic is written once over this trait.
pub(crate) trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    type Bits: Bits;

    /// `bits` in every lane. It takes `self` because a vector is the proof that the processor has vectors.
    fn splat(self, bits: Self::Bits) -> Self;
    /// Wrapping addition.
    fn plus(self, other: Self) -> Self;
    /// Wrapping subtraction.
    fn minus(self, other: Self) -> Self;
    /// All ones in the lanes that are empty, zero in the others.
    fn where_empty(self) -> Self;
    /// Whether any lane has a cell.
    fn any(self) -> bool;

    #[inline(always)]
    fn lowest(self) -> Self {
        self & self.splat(Self::Bits::ZERO).minus(self)
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.minus(self.splat(Self::Bits::ONE))
    }
}

/// A single set of cells: `u64` or `u128`.
pub(crate) trait Bits: Lanes<Bits = Self> + Ord + Debug + Send + Sync + Into<u128> {
    const ZERO: Self;
    const ONE: Self;
    /// Whether it takes two machine words.
    const IS_WIDE: bool = size_of::<Self>() > 8;

    /// The low bits of `wide`.
    fn narrow(wide: u128) -> Self;
    fn count(self) -> u32;
    fn lowest_index(self) -> u32;

    /// Each cell as a set of its own, lowest bit first.
    #[inline(always)]
    fn cells(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = self.lowest();
            self = self ^ cell;
            cell.any().then_some(cell)
        })
    }
}

macro_rules! integer_bits {
    ($integer:ty) => {
        impl Lanes for $integer {
            type Bits = $integer;

            #[inline(always)]
            fn splat(self, bits: Self) -> Self {
                bits
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn where_empty(self) -> Self {
                Self::from(self == 0).wrapping_neg()
            }
            #[inline(always)]
            fn any(self) -> bool {
                self != 0
            }
        }

        impl Bits for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn narrow(wide: u128) -> Self {
                wide as Self
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn lowest_index(self) -> u32 {
                self.trailing_zeros()
            }
        }
    };
}

integer_bits!(u64);
integer_bits!(u128);
