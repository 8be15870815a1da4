//! The time-limited search's own table, of its results and the network's opinions. It holds guesses, so a 32-bit check
//! of the key is enough.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use crate::budget::Allowance;
use crate::guide::evaluation::Opinion;
use crate::rules::BoardSize;
use crate::sys::{MemoryError, TableMemory, prefetch};

pub(super) const MAX_DEPTH: i32 = 1023;

/// A table that grows with the solver's work has at least so many words, and one for so many nodes.
const FIRST_WORDS: u64 = 1 << 15;
const NODES_PER_WORD: u64 = 4;

pub(crate) struct GuessTable {
    memory: TableMemory,
    /// How many words are in use.
    words: AtomicUsize,
    size: BoardSize,
    /// Changes every key, which empties the table at no cost.
    salt: u64,
}

impl GuessTable {
    pub fn new(bytes: usize) -> Result<GuessTable, MemoryError> {
        let memory = TableMemory::new(bytes)?;
        Ok(GuessTable { words: memory.touched_words().len().into(), memory, size: BoardSize::STANDARD, salt: 0 })
    }

    /// Gets the table's memory, as far as the budget allows. Searches use the part that is there.
    pub fn prepare(&mut self, allowance: &Allowance) {
        self.memory.touch(|| allowance.is_spent(0));
        self.words.fetch_max(self.memory.touched_words().len(), Ordering::Relaxed);
    }

    /// Uses as much of the table as suits a solve of so many `nodes`. Most notes are lost when it doubles.
    pub fn grow(&self, nodes: u64) {
        let wanted = (nodes / NODES_PER_WORD).next_power_of_two().max(FIRST_WORDS);
        let words = wanted.min(self.memory.words().len() as u64) as usize;
        if words > self.words.load(Ordering::Relaxed) {
            self.words.fetch_max(words, Ordering::Relaxed);
        }
    }

    /// Starts a search on this board. Earlier notes are dropped if `afresh`, or if they are for another board.
    pub fn begin(&mut self, size: BoardSize, afresh: bool) {
        if std::mem::replace(&mut self.size, size) != size || afresh {
            self.salt += 1;
            self.words = self.memory.touched_words().len().into();
        }
    }

    #[inline(always)]
    pub(super) fn slot(&self, key: u128) -> GuessSlot<'_> {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let hash = fold(fold(key as u64, 0x9E37_79B9_7F4A_7C15) ^ (key >> 64) as u64, 0xD6E8_FEB8_6659_FD93);
        let entries = self.memory.words()[..self.words.load(Ordering::Relaxed)].as_chunks().0;
        let words = &entries[((u128::from(hash) * entries.len() as u128) >> 64) as usize];
        prefetch(&words[0]);
        GuessSlot { words, check: (hash ^ self.salt.wrapping_mul(0x9E37_79B9)) & 0xFFFF_FFFF }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Note {
    pub value: i32,
    pub depth: i32,
    pub column: usize,
    pub is_lower_bound: bool,
    pub is_upper_bound: bool,
}

/// The words for one position. The first is a note: 32 bits of check, 16 of value, 10 of depth, 4 of column and 2 of
/// bound kinds. The second is the network's opinion, with a check of its own, and the last two have its moves. Those
/// may be another thread's, for another position, which spoils only the order of one node's moves.
#[derive(Clone, Copy)]
pub(super) struct GuessSlot<'a> {
    words: &'a [AtomicU64; 4],
    pub check: u64,
}

impl GuessSlot<'_> {
    #[inline(always)]
    pub fn load_opinion(self) -> Option<Opinion> {
        let [_, word, low, high] = self.words.each_ref().map(|word| word.load(Ordering::Relaxed));
        let lags = (u128::from(high) << 64 | u128::from(low)).to_le_bytes();
        (word >> 32 == self.check).then_some(Opinion { value: (word >> 16) as i16, doubt: word as i16, cost: 0, lags })
    }

    #[inline(always)]
    pub fn store_opinion(self, Opinion { value, doubt, lags, .. }: Opinion) {
        let lags = u128::from_le_bytes(lags);
        let word = self.check << 32 | u64::from(value as u16) << 16 | u64::from(doubt as u16);
        for (stored, word) in self.words[1..].iter().zip([word, lags as u64, (lags >> 64) as u64]) {
            stored.store(word, Ordering::Relaxed);
        }
    }

    #[inline(always)]
    pub fn load(self) -> Option<Note> {
        let word = self.words[0].load(Ordering::Relaxed);
        (word >> 32 == self.check).then_some(Note {
            value: i32::from((word >> 16) as i16),
            depth: (word >> 6) as i32 & MAX_DEPTH,
            column: (word >> 2) as usize % 16,
            is_lower_bound: word & 1 != 0,
            is_upper_bound: word & 2 != 0,
        })
    }

    #[inline(always)]
    pub fn store(self, note: Note) {
        let depth = note.depth.clamp(0, MAX_DEPTH) as u64;
        let data = u64::from(note.value as u16) << 16 | depth << 6 | (note.column as u64) << 2;
        let kinds = u64::from(note.is_lower_bound) | u64::from(note.is_upper_bound) << 1;
        self.words[0].store(self.check << 32 | data | kinds, Ordering::Relaxed);
    }
}
