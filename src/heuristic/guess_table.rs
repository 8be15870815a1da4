//! The time-limited search's own table. It holds guesses, so a 32-bit check of the key is enough.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::budget::Allowance;
use crate::rules::BoardSize;
use crate::sys::{MemoryError, TableMemory, prefetch};

pub(crate) struct GuessTable {
    memory: TableMemory,
    size: BoardSize,
    /// Changes every key, which empties the table at no cost.
    salt: u64,
}

impl GuessTable {
    pub fn new(bytes: usize) -> Result<GuessTable, MemoryError> {
        Ok(GuessTable { memory: TableMemory::new(bytes)?, size: BoardSize::STANDARD, salt: 0 })
    }

    /// Gets the table's memory, as far as the budget allows. Searches use the part that is there.
    pub fn prepare(&mut self, allowance: &Allowance) {
        self.memory.touch(|| allowance.is_spent(0));
    }

    /// Starts a search on this board. Earlier notes are dropped if `afresh`, or if they are for another board.
    pub fn begin(&mut self, size: BoardSize, afresh: bool) {
        if std::mem::replace(&mut self.size, size) != size || afresh {
            self.salt += 1;
        }
    }

    #[inline(always)]
    pub(super) fn place(&self, key: u128) -> Place<'_> {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let hash = fold(fold(key as u64, 0x9E37_79B9_7F4A_7C15) ^ (key >> 64) as u64, 0xD6E8_FEB8_6659_FD93);
        let words = self.memory.touched_words();
        let word = &words[((u128::from(hash) * words.len() as u128) >> 64) as usize];
        prefetch(word);
        Place { word, check: (hash ^ self.salt.wrapping_mul(0x9E37_79B9)) & 0xFFFF_FFFF }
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

/// The word for one position: 32 bits of check, 16 of value, 8 of depth, 4 of column and 2 of bound kinds.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    word: &'a AtomicU64,
    check: u64,
}

impl Place<'_> {
    #[inline(always)]
    pub fn load(self) -> Option<Note> {
        let word = self.word.load(Ordering::Relaxed);
        (word >> 32 == self.check).then_some(Note {
            value: i32::from((word >> 16) as i16),
            depth: i32::from((word >> 8) as u8),
            column: (word >> 4) as usize % 16,
            is_lower_bound: word & 1 != 0,
            is_upper_bound: word & 2 != 0,
        })
    }

    #[inline(always)]
    pub fn store(self, note: Note) {
        let data = u64::from(note.value as u16) << 16 | u64::from(note.depth as u8) << 8 | (note.column as u64) << 4;
        let kinds = u64::from(note.is_lower_bound) | u64::from(note.is_upper_bound) << 1;
        self.word.store(self.check << 32 | data | kinds, Ordering::Relaxed);
    }
}
