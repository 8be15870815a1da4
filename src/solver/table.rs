//! The transposition table: proven bounds under exact keys, shared between threads without locks.

use std::sync::atomic::{AtomicU64, Ordering, fence};

use crate::rules::{Bits, Geometry};
use crate::score::Bounds;
use crate::sys::prefetch;

/// The smallest table whose keys are exact: see [`NarrowSlot`].
pub(super) const MIN_BYTES: usize = 512 << 10;

/// Multiplying by an odd number is one-to-one, so it spreads keys without merging any.
const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// Later than this, mirror images hardly ever meet.
const MIRROR_PLIES: i32 = 12;

/// The place of one position in a table.
#[derive(Clone, Copy)]
pub(super) struct Slot<'table, B> {
    /// A cache line.
    line: &'table [AtomicU64; 8],
    /// The key; or in 64 bits, its tag and which of the line's four buckets it is in.
    key: B,
}

impl<'table, B: Bits> Slot<'table, B> {
    /// Also starts to load the line.
    #[inline(always)]
    pub fn of<G: Geometry<Bits = B>>(geometry: G, table: &'table [AtomicU64], mover: B, filled: B, empty: i32) -> Self {
        let mut key = geometry.key(mover, filled);
        if geometry.size().cells() as i32 - empty <= MIRROR_PLIES {
            key = key.min(geometry.mirror(key));
        }
        Slot::of_key(table, key)
    }

    #[inline(always)]
    fn of_key(table: &'table [AtomicU64], key: B) -> Self {
        let (lines, words) = (table.as_chunks().0, halves(key));
        let hash = if B::IS_WIDE { WideSlot::mix(words) } else { words[0].wrapping_mul(SPREAD) };
        let bucket = ((u128::from(hash) * u128::from(4 * lines.len() as u64)) >> 64) as usize;
        let line: &[AtomicU64; 8] = &lines[bucket / 4];
        prefetch(&line[0]);
        Slot {
            line,
            key: if B::IS_WIDE { key } else { B::narrow((hash << NarrowData::WIDTH | (bucket % 4) as u64).into()) },
        }
    }

    /// A hash of the key, for uses in which a collision costs only time.
    pub fn hash(self) -> u64 {
        if B::IS_WIDE { WideSlot::mix(halves(self.key)) } else { self.narrow().tag }
    }

    #[inline(always)]
    pub fn load(self) -> Bounds {
        if B::IS_WIDE { self.wide().load() } else { self.narrow().load() }
    }

    /// Adds to what is known. `nodes` is what the proof cost, and decides what is kept when a bucket is full.
    #[inline(always)]
    pub fn store(self, bounds: Bounds, nodes: u64) {
        if B::IS_WIDE { self.wide().store(bounds, nodes) } else { self.narrow().store(bounds, nodes) }
    }

    #[inline(always)]
    fn narrow(self) -> NarrowSlot<'table> {
        let [key, _] = halves(self.key);
        NarrowSlot { bucket: &self.line.as_chunks().0[key as usize % 4], tag: key & !3 }
    }

    #[inline(always)]
    fn wide(self) -> WideSlot<'table> {
        WideSlot { bucket: self.line, key: halves(self.key) }
    }
}

#[inline(always)]
fn halves(key: impl Bits) -> [u64; 2] {
    let key: u128 = key.into();
    [key as u64, (key >> 64) as u64]
}

/// An entry's data: 3 bits of cost, then both bounds in `BITS` bits each. All zeros means that nothing is known.
struct Data<const BITS: u32>;

impl<const BITS: u32> Data<BITS> {
    const WIDTH: u32 = 3 + 2 * BITS;
    const MASK: u64 = (1 << Self::WIDTH) - 1;
    const FIELD: u64 = (1 << BITS) - 1;
    const BIAS: i32 = 1 << (BITS - 1);

    #[inline(always)]
    fn bounds(data: u64) -> Bounds {
        Bounds {
            lower: (data >> BITS & Self::FIELD) as i32 - Self::BIAS,
            upper: Self::BIAS - (data & Self::FIELD) as i32,
        }
    }

    #[inline(always)]
    fn cost(data: u64) -> u64 {
        data >> (2 * BITS) & 7
    }

    #[inline(always)]
    fn merged(old: u64, bounds: Bounds, nodes: u64) -> u64 {
        let bounds = bounds.intersect(Self::bounds(old));
        debug_assert!(bounds.lower <= bounds.upper, "an answer contradicts the table: {bounds:?}");
        let cost = u64::from((nodes | 1).ilog2() / 2).min(7).max(Self::cost(old));
        cost << (2 * BITS) | ((bounds.lower + Self::BIAS) as u64) << BITS | (Self::BIAS - bounds.upper) as u64
    }
}

/// For keys of up to 64 bits. An entry is one word, so it cannot be torn: 49 bits of the spread key, then its data.
///
/// The key is exact. With 2^15 buckets or more, spread keys that share a bucket differ by less than 2^49, so their low
/// 49 bits differ. A bucket's first entry is the costlier one, and its second the latest.
#[derive(Clone, Copy)]
struct NarrowSlot<'table> {
    bucket: &'table [AtomicU64; 2],
    tag: u64,
}

type NarrowData = Data<6>;
const _: () = assert!(MIN_BYTES / size_of::<[AtomicU64; 2]>() >= 1 << NarrowData::WIDTH);

impl NarrowSlot<'_> {
    /// Both entries, changed so that the one for this key, if any, is just its data.
    #[inline(always)]
    fn untagged(self) -> [u64; 2] {
        [self.bucket[0].load(Ordering::Relaxed) ^ self.tag, self.bucket[1].load(Ordering::Relaxed) ^ self.tag]
    }

    #[inline(always)]
    fn load(self) -> Bounds {
        let [first, second] = self.untagged();
        let nearest = first.min(second);
        NarrowData::bounds(std::hint::select_unpredictable(nearest <= NarrowData::MASK, nearest, 0))
    }

    #[inline(always)]
    fn store(self, bounds: Bounds, nodes: u64) {
        let [first, second] = self.untagged();
        let nearest = first.min(second);
        let data =
            NarrowData::merged(std::hint::select_unpredictable(nearest <= NarrowData::MASK, nearest, 0), bounds, nodes);
        let goes_first = NarrowData::cost(data) >= NarrowData::cost(first);
        if first > NarrowData::MASK {
            self.bucket[1].store(self.tag ^ first, Ordering::Relaxed);
        }
        self.bucket[usize::from(!goes_first)].store(self.tag | data, Ordering::Relaxed);
    }
}

/// For keys of up to 128 bits, stored whole. A bucket is a version, the data of three entries, and their keys.
///
/// The version is odd during a write. A reader that sees it odd or changed has a miss, and a writer that finds it odd
/// drops its result, so nobody waits and nobody reads a mix of two entries.
#[derive(Clone, Copy)]
struct WideSlot<'table> {
    bucket: &'table [AtomicU64; 8],
    key: [u64; 2],
}

type WideData = Data<7>;

impl WideSlot<'_> {
    #[inline(always)]
    fn key_words(&self, entry: usize) -> [&AtomicU64; 2] {
        [&self.bucket[2 + 2 * entry], &self.bucket[3 + 2 * entry]]
    }

    #[inline(always)]
    fn is_at(self, entry: usize) -> bool {
        let [low, high] = self.key_words(entry);
        (low.load(Ordering::Relaxed) ^ self.key[0]) | (high.load(Ordering::Relaxed) ^ self.key[1]) == 0
    }

    #[inline(always)]
    fn find(self) -> Option<usize> {
        let found = u32::from(self.is_at(0)) | u32::from(self.is_at(1)) << 1 | u32::from(self.is_at(2)) << 2;
        (found != 0).then_some(found.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn data(self, entry: usize) -> u64 {
        self.bucket[1].load(Ordering::Relaxed) >> (entry as u32 * WideData::WIDTH) & WideData::MASK
    }

    #[inline(always)]
    fn mix([low, high]: [u64; 2]) -> u64 {
        (low ^ high.wrapping_mul(SPREAD).rotate_left(32)).wrapping_mul(SPREAD)
    }

    #[inline(always)]
    fn load(self) -> Bounds {
        let version = self.bucket[0].load(Ordering::Acquire);
        let data = self.find().map_or(0, |entry| self.data(entry));
        fence(Ordering::Acquire);
        let whole = version.is_multiple_of(2) && self.bucket[0].load(Ordering::Relaxed) == version;
        WideData::bounds(if whole { data } else { 0 })
    }

    #[inline(always)]
    fn store(self, bounds: Bounds, nodes: u64) {
        let version = self.bucket[0].load(Ordering::Relaxed) & !1;
        if self.bucket[0].compare_exchange(version, version + 1, Ordering::Acquire, Ordering::Relaxed).is_err() {
            return;
        }
        fence(Ordering::Release);
        let (entry, old) = match self.find() {
            Some(entry) => (entry, self.data(entry)),
            None => ((0..3).min_by_key(|&entry| self.data(entry)).unwrap_or(0), 0),
        };
        let change = (self.data(entry) ^ WideData::merged(old, bounds, nodes)) << (entry as u32 * WideData::WIDTH);
        self.bucket[1].store(self.bucket[1].load(Ordering::Relaxed) ^ change, Ordering::Relaxed);
        let [low, high] = self.key_words(entry);
        low.store(self.key[0], Ordering::Relaxed);
        high.store(self.key[1], Ordering::Relaxed);
        self.bucket[0].store(version + 2, Ordering::Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Score;
    use crate::sys::TableMemory;

    /// Two threads fight over a few buckets; whatever either reads for a key must be that key's own score.
    fn race<B: Bits>(table: &[AtomicU64], keys: &[B]) {
        std::thread::scope(|scope| {
            for seed in 0..2 {
                scope.spawn(move || {
                    let (mut random, mut hits) = (fastrand::Rng::with_seed(seed), 0);
                    for _ in 0..300_000 {
                        let index = random.usize(..keys.len());
                        let (slot, score) = (Slot::of_key(table, keys[index]), Score(index as i32 - 30));
                        let found = slot.load().exact();
                        assert!(found.is_none_or(|found| found == score));
                        hits += usize::from(found.is_some());
                        slot.store(score.into(), random.u64(..99));
                    }
                    assert!(hits > 0);
                });
            }
        });
    }

    #[test]
    fn keys_that_differ_in_one_bit_never_share_an_entry() {
        let inverse = (0..6).fold(SPREAD, |x, _| x.wrapping_mul(2u64.wrapping_sub(SPREAD.wrapping_mul(x))));
        let keys: Vec<u64> = (3..64).map(|bit| (5 ^ 1u64 << bit).wrapping_mul(inverse)).collect();
        race(TableMemory::new(MIN_BYTES).unwrap().words(), &keys);
    }

    #[cfg(debug_assertions)]
    #[test]
    #[should_panic(expected = "contradicts the table")]
    fn an_answer_that_contradicts_the_table_is_caught() {
        let memory = TableMemory::new(MIN_BYTES).unwrap();
        [1, 2].into_iter().for_each(|score| Slot::of_key(memory.words(), 5_u64).store(Score(score).into(), 1));
    }

    #[test]
    fn wide_entries_are_never_torn() {
        let keys: Vec<u128> = (1..8).flat_map(|high| (1..8).map(move |low| high << 64 | low)).collect();
        race(TableMemory::new(128).unwrap().words(), &keys);
    }
}
