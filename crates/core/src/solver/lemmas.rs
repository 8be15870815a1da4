//! The table of lemmas: which [bucket](super::bucket) serves which heights.
//!
//! The table starts small and grows with the work, by linear hashing, because memory that is not needed only costs page
//! faults and cache misses. Each new bucket starts as a copy of the one whose hashes it shares out. With six buckets in
//! use, the low three bits of a hash choose:
//!
//! ```text
//! low bits   0  1  2  3  4  5  6  7
//! bucket     0  1  2  3  4  5  2  3      bucket 6 will start as a copy of 2, and 7 as a copy of 3
//! ```

use std::marker::PhantomData;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::bucket::{self, Bucket, CacheLine};
use crate::rules::{Bits, Geometry, MAX_WIDTH};
use crate::sys::{MemoryError, TableMemory, prefetch, prefetch_for_writing};
use crate::tactics::Facts;

/// The buckets of an empty table. They fit in the smallest, and in the [first pages](TableMemory::touched_words).
const FIRST_BUCKETS: u32 = 256;
/// The buckets that one poll may add.
const GROWTH_STEP: u64 = 1024;

/// A short search has a bucket for so many nodes, and a long one so many for the square root of its nodes.
const NODES_PER_BUCKET: u64 = 2;
const BUCKETS_PER_ROOT: u64 = 160;

/// The buckets that serve a search of so many nodes best.
fn buckets_for(nodes: u64) -> u64 {
    (nodes / NODES_PER_BUCKET).min(BUCKETS_PER_ROOT * nodes.isqrt())
}

pub(super) struct LemmaTable {
    pub memory: TableMemory,
    /// How many are in use.
    buckets: AtomicU32,
    growing: Mutex<()>,
}

impl LemmaTable {
    pub fn new(bytes: usize) -> Result<LemmaTable, MemoryError> {
        Ok(LemmaTable { memory: TableMemory::new(bytes)?, buckets: FIRST_BUCKETS.into(), growing: Mutex::default() })
    }

    pub fn clear(&mut self) {
        let words = FIRST_BUCKETS as usize * 8 * Facts::<crate::rules::Runtime<u128>>::WORDS;
        self.memory.words()[..words].iter().for_each(|word| word.store(0, Relaxed));
        self.buckets = FIRST_BUCKETS.into();
    }
}

/// A hash of the columns' heights: the sum of each height times its column's stride, so a move updates it with one addition.
#[derive(Clone, Copy)]
pub(super) struct HeightsHash(u32);

impl HeightsHash {
    pub const OF_EMPTY_BOARD: HeightsHash = HeightsHash(0);
}

/// One thread's view of the table. It may lag behind the table's growth, which only loses lemmas.
pub(super) struct Lemmas<'a, G> {
    table: &'a LemmaTable,
    cache_lines: &'a [CacheLine],
    buckets: u32,
    /// The next power of two, less one.
    mask: u32,
    /// What a disc in each column adds to a hash.
    strides: [u32; MAX_WIDTH],
    is_shared: bool,
    geometry: PhantomData<G>,
}

impl<'a, G: Geometry> Lemmas<'a, G> {
    pub fn new(geometry: G, table: &'a LemmaTable, is_shared: bool) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut strides: [u32; MAX_WIDTH] = std::array::from_fn(|_| random.u32(..));
        // Three columns count like the digits of a number, so that their heights share a few pages.
        let radix = (geometry.height() + 1) | 1;
        strides[0] = 1;
        strides[geometry.size().width() - 1] = radix;
        strides[1] = radix * radix;
        let cache_lines = table.memory.words().as_chunks().0;
        let mut lemmas = Lemmas { table, cache_lines, buckets: 0, mask: 0, strides, is_shared, geometry: PhantomData };
        lemmas.grow(0, false);
        lemmas
    }

    /// Takes a step towards the size that suits a search of `nodes`. Unless it `may_wait`, it grows only into pages that are
    /// there already.
    pub fn grow(&mut self, nodes: u64, may_wait: bool) {
        let words = if may_wait { self.table.memory.words() } else { self.table.memory.touched_words() }.len();
        let room = (words / 8 / Facts::<G>::WORDS).min(1 << 31) as u64;
        let wanted = buckets_for(nodes).min(room).min(u64::from(self.buckets) + GROWTH_STEP) as u32;
        if wanted > self.buckets
            && let Ok(_only_grower) = self.table.growing.try_lock()
        {
            for new in self.table.buckets.load(Acquire)..wanted {
                let without_top_bit = new - (1 << new.ilog2());
                bucket::copy(self.bucket_lines(without_top_bit), self.bucket_lines(new));
            }
            self.table.buckets.fetch_max(wanted, Release);
        }
        self.buckets = self.table.buckets.load(Acquire);
        self.mask = self.buckets.next_power_of_two() - 1;
    }

    /// The hash after discs on all of `cells`.
    #[inline(always)]
    pub fn after_all(&self, geometry: G, mut heights: HeightsHash, cells: G::Bits) -> HeightsHash {
        for cell in cells.cells() {
            heights = self.after(heights, geometry.column_of(cell));
        }
        heights
    }

    /// The hash after a disc in `column`.
    #[cfg_attr(optimised, inline(always))]
    pub fn after(&self, heights: HeightsHash, column: usize) -> HeightsHash {
        HeightsHash(heights.0.wrapping_add(self.strides[column % MAX_WIDTH]))
    }

    #[inline(always)]
    fn bucket_lines(&self, bucket: u32) -> &'a [CacheLine] {
        let start = bucket as usize * Facts::<G>::WORDS;
        &self.cache_lines[start..start + Facts::<G>::WORDS]
    }

    #[inline(always)]
    fn lines_for(&self, heights: HeightsHash) -> &'a [CacheLine] {
        let bucket = heights.0 & self.mask;
        let without_top_bit = bucket & (self.mask >> 1);
        self.bucket_lines(std::hint::select_unpredictable(bucket < self.buckets, bucket, without_top_bit))
    }

    /// The bucket for the positions whose discs are on `filled`, which has the hash `heights`.
    #[cfg_attr(optimised, inline(always))]
    pub fn at(&self, heights: HeightsHash, filled: G::Bits) -> Bucket<'a, G> {
        Bucket { lines: self.lines_for(heights), filled, is_shared: self.is_shared }
    }

    /// Starts to take a bucket from the other threads' caches. The lock of a later write would wait for that.
    #[cfg_attr(optimised, inline(always))]
    pub fn prepare_to_write(&self, heights: HeightsHash) {
        if self.is_shared {
            self.lines_for(heights).iter().for_each(|line| prefetch_for_writing(line));
        }
    }

    /// Starts to load a bucket.
    #[cfg_attr(optimised, inline(always))]
    pub fn prefetch(&self, heights: HeightsHash) -> &'a [CacheLine] {
        let lines = self.lines_for(heights);
        for line in lines {
            prefetch(line);
        }
        lines
    }
}
