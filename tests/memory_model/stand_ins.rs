//! The least of the crate that a bucket needs, with loom's atomics.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::atomic::Ordering::{self, Relaxed};

pub use loom::sync::atomic::fence;

/// `None` for a lane that these tests leave empty, which keeps the number of cases small.
pub struct AtomicU64(Option<loom::sync::atomic::AtomicU64>);

impl AtomicU64 {
    pub fn in_lane(lane: usize) -> AtomicU64 {
        AtomicU64((lane == 0 || lane == 7).then(Default::default))
    }

    pub fn load(&self, order: Ordering) -> u64 {
        self.0.as_ref().map_or(0, |word| word.load(order))
    }

    pub fn store(&self, value: u64, order: Ordering) {
        match &self.0 {
            Some(word) => word.store(value, order),
            None => assert_eq!(value, 0),
        }
    }

    pub fn compare_exchange(&self, old: u64, new: u64, success: Ordering, failure: Ordering) -> Result<u64, u64> {
        self.0.as_ref().unwrap().compare_exchange(old, new, success, failure)
    }
}

pub const SPARE_BITS: u32 = 10;
/// The fewest that a wide board can have: two for the heights, and the state's.
const WORDS: usize = 3;

pub trait Bits: Copy + Into<u128> {
    const IS_WIDE: bool = true;
}

impl Bits for u128 {}

pub trait Geometry: Copy {
    type Bits: Bits;
}

#[derive(Clone, Copy)]
pub struct Wide;

impl Geometry for Wide {
    type Bits = u128;
}

#[derive(Clone, Copy)]
pub struct Facts<G>(pub [u64; WORDS], PhantomData<G>);

impl<G> Facts<G> {
    pub const WORDS: usize = WORDS;

    pub fn from_fn(word: impl FnMut(usize) -> u64) -> Self {
        Facts(std::array::from_fn(word), PhantomData)
    }

    pub fn word(self, index: usize) -> u64 {
        self.0[index]
    }
}

impl<G> BitAnd for Facts<G> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Facts::from_fn(|index| self.0[index] & other.0[index])
    }
}

impl<G> BitOr for Facts<G> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Facts::from_fn(|index| self.0[index] | other.0[index])
    }
}

impl<G> Not for Facts<G> {
    type Output = Self;

    fn not(self) -> Self {
        Facts::from_fn(|index| !self.0[index])
    }
}

pub trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn minus(self, other: Self) -> Self;
    fn splat(self, word: u64) -> Self;
}

impl Lanes for u64 {
    fn minus(self, other: u64) -> u64 {
        self.wrapping_sub(other)
    }

    fn splat(self, word: u64) -> u64 {
        word
    }
}

pub trait Cpu: Copy {
    type Words: Lanes;

    fn load(self, line: &[AtomicU64; 8]) -> Self::Words;
    fn empty_lanes(words: Self::Words) -> u32;
}

/// Reads only the lane that a bucket fills first.
#[derive(Clone, Copy)]
pub struct LastLane;

impl Cpu for LastLane {
    type Words = u64;

    fn load(self, line: &[AtomicU64; 8]) -> u64 {
        line[7].load(Relaxed)
    }

    fn empty_lanes(word: u64) -> u32 {
        u32::from(word == 0) << 7
    }
}
