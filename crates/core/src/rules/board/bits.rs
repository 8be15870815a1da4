use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One or several sets of cells, worked on together. Board arithmetic is written once over this trait.
pub trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    type Bits: Bits;
    /// As many lanes, of 64 bits each.
    type Word: Word;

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
    /// How many cells each lane has.
    fn counts(self) -> Self::Word;
    /// Not zero in the lanes that have a cell.
    fn either_half(self) -> Self::Word;

    #[inline(always)]
    fn lowest(self) -> Self {
        self & self.splat(Self::Bits::ZERO).minus(self)
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.minus(self.splat(Self::Bits::ONE))
    }
}

/// One or several numbers, worked on together.
pub trait Word: Lanes<Bits = u64, Word = Self> {
    /// Multiplies by a number that fits in 32 bits, as every lane must.
    fn times(self, factor: i64) -> Self;
}

impl Word for u64 {
    #[inline(always)]
    fn times(self, factor: i64) -> u64 {
        self.wrapping_mul(factor as u64)
    }
}

/// A short array of words.
pub trait Words: Copy + Default + Send + Sync + AsRef<[u64]> + AsMut<[u64]> + 'static {
    /// An array with a word more. The longest, which no board uses, names itself.
    type OneMore: Words;
}

impl Words for [u64; 2] {
    type OneMore = [u64; 3];
}
impl Words for [u64; 3] {
    type OneMore = [u64; 4];
}
impl Words for [u64; 4] {
    type OneMore = [u64; 5];
}
impl Words for [u64; 5] {
    type OneMore = Self;
}

/// A single set of cells: `u64` or `u128`.
pub trait Bits: Lanes<Bits = Self, Word = u64> + Ord + Debug + Send + Sync + Into<u128> + 'static {
    /// Room for these cells, and two words more.
    type Words: Words;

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
            type Word = u64;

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
            #[inline(always)]
            fn counts(self) -> u64 {
                self.count_ones().into()
            }
            #[inline(always)]
            fn either_half(self) -> u64 {
                self as u64 | (u128::from(self) >> 64) as u64
            }
        }

        impl Bits for $integer {
            type Words = [u64; size_of::<Self>() / 8 + 2];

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
