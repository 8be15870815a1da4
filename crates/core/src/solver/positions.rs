//! The table of positions: proven bounds under whole keys, for the few nodes that are high in the tree.
//!
//! A bucket is a [`seqlock`] over the data of three entries and their keys. The table is also the checkpoint, which must
//! hold every answer that was given, so a busy bucket is waited for.

use std::sync::atomic::AtomicU64;

use super::seqlock::{self, Words};
use crate::rules::{Geometry, Position};
use crate::score::Bounds;
use crate::sys::prefetch;
use crate::tactics::Node;

const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// An entry's data is its cost, then both bounds. All zeros means that nothing is known.
const BOUND_BITS: u32 = 7;
const DATA_BITS: u32 = 21;
const BIAS: i32 = 1 << (BOUND_BITS - 1);

/// A table that grows with the work has at least these 8 MB, and a bucket for so many nodes.
const FIRST_BUCKETS: u64 = 1 << 17;
const NODES_PER_BUCKET: u64 = 8;

/// The same for a position and its mirror image, and for no other position on their board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub u128);

impl Key {
    pub fn of(position: &Position) -> Key {
        Key(position.canonical_key())
    }

    pub(super) fn of_node<G: Geometry>(geometry: G, node: &Node<G::Bits>) -> Key {
        let key = geometry.key(node.mover, node.filled);
        Key(key.min(geometry.mirror(key)).into())
    }

    pub(super) fn hash(self) -> u64 {
        (self.0 as u64 ^ ((self.0 >> 64) as u64).wrapping_mul(SPREAD).rotate_left(32)).wrapping_mul(SPREAD)
    }
}

/// What is proved about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub key: Key,
    pub bounds: Bounds,
    /// The binary logarithm of the nodes that its costliest proof took.
    pub cost: u32,
}

impl Entry {
    fn unpack(key: Key, data: u64) -> Entry {
        let field = |index: u32| (data >> (index * BOUND_BITS)) as i32 & ((1 << BOUND_BITS) - 1);
        Entry { key, bounds: Bounds { lower: field(1) - BIAS, upper: BIAS - field(0) }, cost: field(2) as u32 }
    }

    fn data(self) -> u64 {
        let Bounds { lower, upper } = self.bounds;
        u64::from(self.cost << (2 * BOUND_BITS) | ((lower + BIAS) << BOUND_BITS | (BIAS - upper)) as u32)
    }
}

/// The default has no room, and knows nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Positions<'a>(&'a [[AtomicU64; 8]]);

impl<'a> Positions<'a> {
    pub(super) fn new(words: &'a [AtomicU64]) -> Self {
        Positions(words.as_chunks().0)
    }

    /// The start of the table that serves a search of `nodes`. Keys are spread evenly, so a few thousand entries in the
    /// whole of a large table would make the system provide all its pages.
    pub(super) fn part_for(self, nodes: u64) -> Self {
        let buckets = (nodes / NODES_PER_BUCKET).next_power_of_two().max(FIRST_BUCKETS);
        Positions(&self.0[..buckets.min(self.0.len() as u64) as usize])
    }

    /// Moves the entries to their buckets in a `larger` part of the same table. Other threads may miss them meanwhile.
    pub(super) fn spread_over(self, larger: Positions) {
        if larger.0.len() == self.0.len() {
            return;
        }
        // An entry only moves up, so from the top down none is moved twice.
        for bucket in self.0.iter().rev() {
            let entries = seqlock::update(bucket, |words| entries_in(&std::mem::take(words)));
            entries.into_iter().filter(|entry| entry.key.0 != 0).for_each(|entry| larger.store(entry));
        }
    }

    fn bucket(self, key: Key) -> Option<&'a [AtomicU64; 8]> {
        self.0.get(self.bucket_index(key))
    }

    fn bucket_index(self, key: Key) -> usize {
        ((u128::from(key.hash()) * self.0.len() as u128) >> 64) as usize
    }

    /// Starts to load a key's bucket.
    pub(super) fn prefetch(self, key: Key) {
        if let Some(bucket) = self.bucket(key) {
            prefetch(bucket);
        }
    }

    pub fn load(self, key: Key) -> Bounds {
        let entries = self.bucket(key).map(read);
        entries.iter().flatten().find(|entry| entry.key == key).map_or(Bounds::ANY, |entry| entry.bounds)
    }

    /// Adds to what is known. A full bucket gives up its cheapest entry, so the costly ones stay for ever.
    pub fn store(self, new: Entry) {
        let Some(bucket) = self.bucket(new.key) else { return };
        let stored = seqlock::update(bucket, |words| {
            let mut entries = entries_in(words);
            let index = (0..3).min_by_key(|&index| (entries[index].key != new.key, entries[index].data())).unwrap_or(0);
            let old = if entries[index].key == new.key { entries[index] } else { new };
            entries[index] = Entry { bounds: new.bounds.intersect(old.bounds), cost: new.cost.max(old.cost), ..new };
            words[0] = entries.iter().rfold(0, |data, entry| data << DATA_BITS | entry.data());
            words[1 + 2 * index] = new.key.0 as u64;
            words[2 + 2 * index] = (new.key.0 >> 64) as u64;
            entries[index].bounds
        });
        debug_assert!(stored.lower <= stored.upper, "{new:?} contradicts the table");
    }

    /// How many entries there is room for. Each has a numbered slot.
    pub fn slots(self) -> usize {
        3 * self.0.len()
    }

    /// A key's slot and entry.
    pub fn find(self, key: Key) -> Option<(usize, Entry)> {
        let index = self.bucket_index(key);
        (3 * index..).zip(read(self.0.get(index)?)).find(|(_, entry)| entry.key == key)
    }

    /// Each slot that is in use, and its entry.
    pub fn entries(self) -> impl Iterator<Item = (usize, Entry)> {
        self.0.iter().flat_map(read).enumerate().filter(|(_, entry)| entry.key.0 != 0)
    }
}

fn read(bucket: &[AtomicU64; 8]) -> [Entry; 3] {
    entries_in(&seqlock::read(bucket))
}

fn entries_in(words: &Words) -> [Entry; 3] {
    std::array::from_fn(|index| {
        let [low, high] = [1, 2].map(|word| u128::from(words[word + 2 * index]));
        Entry::unpack(Key(high << 64 | low), words[0] >> (index as u32 * DATA_BITS))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Score;

    fn entry(key: u128, score: i32, cost: u32) -> Entry {
        Entry { key: Key(key), bounds: Score(score).into(), cost }
    }

    /// Two threads fight over two buckets; whatever either reads for a key must be that key's own score.
    #[test]
    fn entries_are_never_torn() {
        let words: [AtomicU64; 16] = Default::default();
        let keys: Vec<u128> = (1..8).flat_map(|high| (1..8).map(move |low| high << 64 | low)).collect();
        let race = |seed| {
            let table = Positions::new(&words);
            let mut random = fastrand::Rng::with_seed(seed);
            let mut hits = 0;
            for _ in 0..300_000 {
                let index = random.usize(..keys.len());
                let found = table.load(Key(keys[index])).exact();
                assert!(found.is_none_or(|found| found.0 == index as i32 - 30));
                hits += usize::from(found.is_some());
                table.store(entry(keys[index], index as i32 - 30, random.u32(..9)));
            }
            assert!(hits > 0);
        };
        std::thread::scope(|scope| (0..2).for_each(|seed| _ = scope.spawn(move || race(seed))));
    }

    /// A checkpoint promises to hold every answer that was given, whatever the other threads were doing.
    #[test]
    fn a_busy_bucket_loses_no_write_and_hides_no_entry() {
        let words: [AtomicU64; 8] = Default::default();
        let race = |key: u128| {
            let table = Positions::new(&words);
            for cost in 0..64 {
                for _ in 0..2000 {
                    table.store(entry(key, 5, cost));
                    assert_eq!(table.load(Key(key)).exact(), Some(Score(5)));
                    assert!(table.entries().any(|(_, stored)| stored == entry(key, 5, cost)));
                }
            }
        };
        std::thread::scope(|scope| (1..=3).for_each(|key| _ = scope.spawn(move || race(key))));
    }

    #[test]
    fn costly_entries_outlast_any_number_of_slightly_cheaper_ones() {
        let words: [AtomicU64; 8] = Default::default();
        let table = Positions::new(&words);
        let costly = [entry(1, 63, 40), entry(2, -63, 63)];
        costly.into_iter().chain((3..9999).map(|key| entry(key, 0, 39))).for_each(|entry| table.store(entry));
        assert_eq!(table.entries().map(|(_, entry)| entry).filter(|entry| entry.cost > 39).collect::<Vec<_>>(), costly);
    }

    #[test]
    fn a_table_grows_with_the_nodes_and_keeps_each_entry_once() {
        let memory = crate::sys::TableMemory::new(20 << 20).unwrap();
        let table = Positions::new(memory.words());
        let parts = [0, 2_000_000, u64::MAX].map(|nodes| table.part_for(nodes));
        assert_eq!(parts.map(|part| size_of_val(part.0) >> 20), [8, 16, 20]);
        (1..=50_000).for_each(|key| parts[0].store(entry(key, key as i32 % 20, 1)));
        let known = |part: Positions| (1..=50_000).map(|key| part.load(Key(key))).collect::<Vec<_>>();
        let known_at_first = known(parts[0]);
        let count = table.entries().count();
        assert!(count > 49_000);
        for step in parts.windows(2) {
            step[0].spread_over(step[1]);
            assert!(known(step[1]) == known_at_first);
            assert_eq!(table.entries().count(), count);
        }
    }

    #[cfg(debug_assertions)]
    #[test]
    #[should_panic(expected = "contradicts the table")]
    fn an_answer_that_contradicts_the_table_is_caught() {
        let words: [AtomicU64; 8] = Default::default();
        [1, 2].into_iter().for_each(|score| Positions::new(&words).store(entry(5, score, 1)));
    }
}
