//! A bucket of lemmas. A lemma says that a player scores at least so much, in every position that has certain column
//! heights and in which certain [premises](crate::tactics::LinedNode) are true.
//!
//! A bucket holds the lemmas of both players for one set of heights. It is a cache line for each word of a set of
//! premises, so that lane `n` of its lines is one lemma, and all are tested at once. Lane 0 is the header: the filled
//! cells, and in the last line the bucket's state. On 7x6, where a set of premises has two words:
//!
//! ```text
//!                 lane 0         lane 1 (one lemma)       ...   lane 7
//! cache line 0    filled cells   premises                 ...   premises
//! cache line 1    state          premises, player, floor  ...   premises, player, floor
//! ```

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::rules::{Bits, Geometry, Lanes};
use crate::sys::{AtomicU64, Cpu, fence};
use crate::tactics::{Facts, SPARE_BITS};

/// The spare bits of a lemma: its player, then its floor. The top bit stays clear.
const PLAYER_SHIFT: u32 = 64 - SPARE_BITS;
const FLOOR_SHIFT: u32 = PLAYER_SHIFT + 1;
const FLOOR_MASK: u64 = (1 << 63) - (1 << FLOOR_SHIFT);
/// Makes every floor positive, so that an empty lane proves nothing.
const FLOOR_BIAS: i32 = 64;

/// A bucket's state: the lane to replace next, and above it a version that is odd during a write.
const VERSION_UNIT: u64 = 8;

/// Eight lanes: one word of the header, and one of each of seven lemmas.
pub(super) type CacheLine = [AtomicU64; 8];

#[derive(Clone, Copy)]
pub(super) struct Lemma<G: Geometry> {
    /// The least that the lemma's player scores.
    pub floor: i32,
    pub premises: Facts<G>,
}

/// Asks for a lemma that gives a player at least some score.
#[derive(Clone, Copy)]
pub(super) struct Query<G: Geometry> {
    /// What is not true of the player, and the spare bits that are not the floor's.
    untrue: Facts<G>,
    /// The spare bits of a lemma that would just do.
    least: u64,
}

/// The spare bits that give `floor` to the player who moves when `empty` cells are left.
#[inline(always)]
fn spare_bits(empty: i32, floor: i32) -> u64 {
    ((floor + FLOOR_BIAS) as u64) << FLOOR_SHIFT | ((empty & 1) as u64) << PLAYER_SHIFT
}

#[inline(always)]
fn in_last_word<G: Geometry>(bits: u64) -> Facts<G> {
    Facts::from_fn(
        #[inline(always)]
        |index| if index == Facts::<G>::WORDS - 1 { bits } else { 0 },
    )
}

impl<G: Geometry> Query<G> {
    /// For the player who moves when `empty` cells are left, and of whom `facts` are true.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(facts: Facts<G>, empty: i32, floor: i32) -> Self {
        Query { untrue: !(facts | in_last_word(FLOOR_MASK)), least: spare_bits(empty, floor) }
    }

    /// The same query, where `more` is true as well.
    #[inline(always)]
    pub fn given(self, more: Facts<G>) -> Self {
        Query { untrue: self.untrue & !more, ..self }
    }

    /// Zero in the lanes whose lemma answers this.
    #[inline(always)]
    pub fn objections<'a, C: Cpu>(self, cpu: C, line: impl Fn(usize) -> &'a CacheLine) -> C::Words {
        let last = cpu.load(line(Facts::<G>::WORDS - 1));
        // The other player leaves a difference in the player's bit, and a floor that is too low borrows from the top bit.
        let mut objections = last.minus(last.splat(self.least)) & last.splat(self.untrue.word(Facts::<G>::WORDS - 1));
        for index in 0..Facts::<G>::WORDS - 1 {
            objections = objections | (cpu.load(line(index)) & last.splat(self.untrue.word(index)));
        }
        objections
    }
}

/// Where the lemmas for some heights are, if there are any.
#[derive(Clone, Copy)]
pub(super) struct Bucket<'a, G: Geometry> {
    pub lines: &'a [CacheLine],
    pub filled: G::Bits,
    /// Whether another thread may write to it.
    pub is_shared: bool,
}

impl<G: Geometry> Bucket<'_, G> {
    #[inline(always)]
    fn state(&self) -> &AtomicU64 {
        &self.lines[Facts::<G>::WORDS - 1][0]
    }

    #[inline(always)]
    fn is_ours(self) -> bool {
        let high = if G::Bits::IS_WIDE { self.lines[1][0].load(Relaxed) } else { 0 };
        u128::from(high) << 64 | u128::from(self.lines[0][0].load(Relaxed)) == self.filled.into()
    }

    /// A reader that sees the version odd or changed has a miss, so nobody waits and nobody reads half a lemma.
    #[cfg_attr(optimised, inline(always))]
    pub fn find<C: Cpu>(self, cpu: C, query: Query<G>) -> Option<Lemma<G>> {
        let state = self.state().load(Acquire);
        let answers = C::empty_lanes(query.objections(cpu, |index| &self.lines[index]));
        let answers = answers & (u32::from(self.is_ours()) * 0xFE);
        if answers == 0 {
            return None;
        }
        let lane = answers.trailing_zeros() as usize % 8;
        let words = Facts::<G>::from_fn(
            #[inline(always)]
            |index| self.lines[index][lane].load(Relaxed),
        );
        fence(Acquire);
        (state & VERSION_UNIT == 0 && self.state().load(Relaxed) == state).then(
            #[inline(always)]
            || Lemma {
                floor: (words.word(Facts::<G>::WORDS - 1) >> FLOOR_SHIFT) as i32 - FLOOR_BIAS,
                premises: words & !in_last_word(!0 << PLAYER_SHIFT),
            },
        )
    }

    /// Adds a lemma for the player who moves when `empty` cells are left. It replaces the oldest, or all those
    /// for other heights.
    #[inline(always)]
    pub fn add(self, lemma: Lemma<G>, empty: i32) {
        let state = self.state().load(Relaxed) & !VERSION_UNIT;
        if self.is_shared {
            if self.state().compare_exchange(state, state + VERSION_UNIT, Acquire, Relaxed).is_err() {
                return;
            }
            fence(Release);
        }
        let version = (state & !(VERSION_UNIT - 1)).wrapping_add(2 * VERSION_UNIT);
        // The lemmas of other heights are wiped by a mask, because a branch would often be mispredicted.
        let kept = u64::from(self.is_ours()).wrapping_neg();
        let cursor = (state % VERSION_UNIT) & kept;
        for word in &self.lines[Facts::<G>::WORDS - 1][1..] {
            word.store(word.load(Relaxed) & kept, Relaxed);
        }
        let filled: u128 = self.filled.into();
        self.lines[0][0].store(filled as u64, Relaxed);
        if G::Bits::IS_WIDE {
            self.lines[1][0].store((filled >> 64) as u64, Relaxed);
        }
        let words = lemma.premises | in_last_word(spare_bits(empty, lemma.floor));
        let lane = 7 - cursor as usize;
        for index in 0..Facts::<G>::WORDS {
            self.lines[index][lane].store(words.word(index), Relaxed);
        }
        let cursor = if cursor == 6 { 0 } else { cursor + 1 };
        self.state().store(version | cursor, Release);
    }
}

/// Copies a bucket to lines that no thread uses. If it is being written, the copy is empty.
pub(super) fn copy(from: &[CacheLine], to: &[CacheLine]) {
    let Some([state, ..]) = from.last() else { return };
    let before = state.load(Acquire);
    from.iter().flatten().zip(to.iter().flatten()).for_each(|(from, to)| to.store(from.load(Relaxed), Relaxed));
    fence(Acquire);
    if before & VERSION_UNIT != 0 || state.load(Relaxed) != before {
        to.iter().flatten().for_each(|word| word.store(0, Relaxed));
    }
}
