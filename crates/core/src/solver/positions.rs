//! The table of positions: proven bounds under whole keys, for the few nodes that are high in the tree.
//!
//! A bucket is a [`seqlock`] over the data of three entries and their keys. The table is also the checkpoint, which must
//! hold every answer that was given, so a busy bucket is waited for.

use std::sync::atomic::AtomicU64;

use super::seqlock::{self, Words};
use crate::rules::{Bits, BoardSize, Geometry, Position};
use crate::score::Bounds;
use crate::tactics::Node;

const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// The bit that marks the key of a virtual position.
const VIRTUAL: u128 = 1 << 127;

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

    /// The key of a [virtual](crate::tactics::Retirement) position, on a board that has room for one.
    ///
    /// It is the key of the discs below each column's lowest neutral cell, then each column's number of neutral cells,
    /// and the top bit. That is all of the position: from there up, neutral cells alternate with those of the owner of
    /// the cell below, until only neutral ones are left.
    pub(super) fn of_virtual<G: Geometry>(geometry: G, node: &Node<G::Bits>) -> Key {
        let size = geometry.size();
        let below = node.filled & geometry.up_to(node.neutral()) & !node.neutral();
        let discs = geometry.key(node.mover & below, below);
        let mut counts = [0; 2];
        for column in 0..size.width() {
            let count = u128::from((node.neutral() & geometry.column(column)).count());
            counts[0] |= count << (column as u32 * count_bits(size));
            counts[1] = counts[1] << count_bits(size) | count;
        }
        let plain = discs.into() | counts[0] << size.bits();
        let mirrored = geometry.mirror(discs).into() | counts[1] << size.bits();
        Key(plain.min(mirrored) | VIRTUAL)
    }

    pub(super) fn has_room_for_virtual(size: BoardSize) -> bool {
        size.bits() + size.width() as u32 * count_bits(size) < 128
    }

    pub(super) fn is_virtual(self, size: BoardSize) -> bool {
        Key::has_room_for_virtual(size) && self.0 & VIRTUAL != 0
    }

    pub(super) fn hash(self) -> u64 {
        (self.0 as u64 ^ ((self.0 >> 64) as u64).wrapping_mul(SPREAD).rotate_left(32)).wrapping_mul(SPREAD)
    }
}

/// The bits of a column's number of neutral cells, which is below the height.
fn count_bits(size: BoardSize) -> u32 {
    (size.height() - 1).ilog2() + 1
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
    use crate::score::quiet::quiet_position;
    use crate::tactics::Retirement;

    fn entry(key: u128, score: i32, cost: u32) -> Entry {
        Entry { key: Key(key), bounds: Score(score).into(), cost }
    }

    /// Retires columns and plays moves at random, on narrow boards where many ways lead to like positions.
    #[test]
    fn a_virtual_key_is_shared_only_with_the_mirror_image() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in ["4x6", "4x7", "4x16"].map(|size| size.parse::<BoardSize>().unwrap()) {
            assert!(Key::has_room_for_virtual(size));
            let mut seen = std::collections::HashMap::new();
            for _ in 0..5000 {
                let position = quiet_position(size, size.cells() - random.u32(..14), &mut random);
                let geometry = position.geometry();
                let node = Node::new(geometry, &position);
                let cells = geometry.column(random.usize(..4)) & !node.filled;
                let whole = (cells.count().is_multiple_of(2))
                    .then(|| Retirement::whole(geometry, &node, cells, random.i32(0..2)));
                let retirement = Retirement::up_to_threat(geometry, &node, cells).or(whole);
                let Some(retired) = retirement.and_then(|it| it.virtual_node(geometry, &node)) else { continue };
                let discs = [retired.mover, retired.opponent, retired.filled];
                let mirrored = discs.map(|cells| geometry.mirror(cells));
                let [mover, opponent, filled] = mirrored;
                let key = Key::of_virtual(geometry, &retired);
                assert_eq!(key, Key::of_virtual(geometry, &Node { mover, opponent, filled, ..retired }));
                assert_eq!(*seen.entry(key).or_insert(discs.min(mirrored)), discs.min(mirrored));
                assert!(key.is_virtual(size) && !Key::of(&position).is_virtual(size));
            }
            assert!(seen.len() > 1000);
        }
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
