//! Working on the moves of several columns at once.

use crate::board::{Bits, Geometry, Lanes, MAX_WIDTH};

/// One set of cells for each column.
pub(super) type ByColumn<B> = [B; MAX_WIDTH];

/// Lanes that hold the moves of neighbouring columns.
pub(super) trait MoveLanes: Lanes {
    /// Takes some of `moves` into the lanes, and gives the column of the first lane. A lane may stay empty.
    fn take<G: Geometry<Bits = Self::Bits>>(
        geometry: G,
        columns: &ByColumn<G::Bits>,
        moves: &mut G::Bits,
    ) -> (Self, usize);
    fn load(values: &ByColumn<Self::Bits>, first_column: usize) -> Self;
    fn store(self, values: &mut ByColumn<Self::Bits>, first_column: usize);
    fn union(self) -> Self::Bits;
}

impl<B: Bits> MoveLanes for B {
    #[inline(always)]
    fn take<G: Geometry<Bits = B>>(geometry: G, _: &ByColumn<B>, moves: &mut B) -> (B, usize) {
        let cell = moves.lowest();
        *moves = *moves ^ cell;
        (cell, geometry.column_of(cell) % MAX_WIDTH)
    }
    #[inline(always)]
    fn load(values: &ByColumn<B>, column: usize) -> B {
        values[column]
    }
    #[inline(always)]
    fn store(self, values: &mut ByColumn<B>, column: usize) {
        values[column] = self;
    }
    #[inline(always)]
    fn union(self) -> B {
        self
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use vectors::Wide;

#[cfg(target_arch = "x86_64")]
mod vectors {
    use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

    use super::*;
    use crate::sys::x86::{Avx2Lanes, Avx512Lanes};

    /// Eight lanes of 128 bits, as a vector of their low halves and one of their high halves.
    #[derive(Clone, Copy)]
    pub struct Wide<V> {
        low: V,
        high: V,
    }

    macro_rules! logic_operator {
        ($operator:ident, $method:ident) => {
            impl<V: Lanes> $operator for Wide<V> {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    Wide { low: self.low.$method(other.low), high: self.high.$method(other.high) }
                }
            }
        };
    }

    logic_operator!(BitAnd, bitand);
    logic_operator!(BitOr, bitor);
    logic_operator!(BitXor, bitxor);

    impl<V: Lanes> Not for Wide<V> {
        type Output = Self;

        #[inline(always)]
        fn not(self) -> Self {
            Wide { low: !self.low, high: !self.high }
        }
    }

    // A vector shifted by 64 or more is zero, so of the two terms that cross between the halves, the wrong one drops out.
    impl<V: Lanes> Shl<u32> for Wide<V> {
        type Output = Self;

        #[inline(always)]
        fn shl(self, bits: u32) -> Self {
            let crossing = (self.low >> 64_u32.wrapping_sub(bits)) | (self.low << bits.wrapping_sub(64));
            Wide { low: self.low << bits, high: (self.high << bits) | crossing }
        }
    }

    impl<V: Lanes> Shr<u32> for Wide<V> {
        type Output = Self;

        #[inline(always)]
        fn shr(self, bits: u32) -> Self {
            let crossing = (self.high << 64_u32.wrapping_sub(bits)) | (self.high >> bits.wrapping_sub(64));
            Wide { low: (self.low >> bits) | crossing, high: self.high >> bits }
        }
    }

    impl<V: Lanes<Bits = u64>> Lanes for Wide<V> {
        type Bits = u128;

        #[inline(always)]
        fn splat(bits: u128) -> Self {
            Wide { low: V::splat(bits as u64), high: V::splat((bits >> 64) as u64) }
        }
        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            let low = self.low.plus(other.low);
            let carry = ((self.low & other.low) | ((self.low | other.low) & !low)) >> 63;
            Wide { low, high: self.high.plus(other.high).plus(carry) }
        }
        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            let low = self.low.minus(other.low);
            let borrow = ((!self.low & other.low) | ((!self.low | other.low) & low)) >> 63;
            Wide { low, high: self.high.minus(other.high).minus(borrow) }
        }
        #[inline(always)]
        fn where_empty(self) -> Self {
            let empty = (self.low | self.high).where_empty();
            Wide { low: empty, high: empty }
        }
        #[inline(always)]
        fn any(self) -> bool {
            (self.low | self.high).any()
        }
    }

    /// Takes the moves of the left eight columns, or if they have none, the others.
    #[inline(always)]
    fn take_eight<G: Geometry, L: MoveLanes<Bits = G::Bits>>(
        geometry: G,
        columns: &ByColumn<G::Bits>,
        moves: &mut G::Bits,
    ) -> (L, usize) {
        let left = if geometry.size().width() <= 8 { *moves } else { *moves & geometry.cell(8, 0).minus(G::Bits::ONE) };
        let (first, taken) = if geometry.size().width() <= 8 || left.any() { (0, left) } else { (8, *moves) };
        *moves = *moves ^ taken;
        (L::splat(taken) & L::load(columns, first), first)
    }

    macro_rules! vector_lanes {
        ($vector:ident) => {
            impl Lanes for $vector {
                type Bits = u64;

                #[inline(always)]
                fn splat(bits: u64) -> Self {
                    Self::repeat(bits)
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
                    self.where_zero()
                }
                #[inline(always)]
                fn any(self) -> bool {
                    !self.is_zero()
                }
            }

            impl MoveLanes for $vector {
                #[inline(always)]
                fn take<G: Geometry<Bits = u64>>(geometry: G, all: &ByColumn<u64>, moves: &mut u64) -> (Self, usize) {
                    take_eight(geometry, all, moves)
                }
                #[inline(always)]
                fn load(values: &ByColumn<u64>, first_column: usize) -> Self {
                    Self::from_array(values.as_chunks().0[first_column / 8])
                }
                #[inline(always)]
                fn store(self, values: &mut ByColumn<u64>, first_column: usize) {
                    values.as_chunks_mut().0[first_column / 8] = self.to_array();
                }
                #[inline(always)]
                fn union(self) -> u64 {
                    self.to_array().into_iter().fold(0, |union, lane| union | lane)
                }
            }

            impl MoveLanes for Wide<$vector> {
                #[inline(always)]
                fn take<G: Geometry<Bits = u128>>(
                    geometry: G,
                    all: &ByColumn<u128>,
                    moves: &mut u128,
                ) -> (Self, usize) {
                    take_eight(geometry, all, moves)
                }
                #[inline(always)]
                fn load(values: &ByColumn<u128>, first_column: usize) -> Self {
                    let [low, high] = $vector::from_halves(values.as_chunks().0[first_column / 8]);
                    Wide { low, high }
                }
                #[inline(always)]
                fn store(self, values: &mut ByColumn<u128>, first_column: usize) {
                    values.as_chunks_mut().0[first_column / 8] = $vector::join_halves(self.low, self.high);
                }
                #[inline(always)]
                fn union(self) -> u128 {
                    u128::from(self.high.union()) << 64 | u128::from(self.low.union())
                }
            }
        };
    }

    vector_lanes!(Avx2Lanes);
    vector_lanes!(Avx512Lanes);
}
