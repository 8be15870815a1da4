//! What a team's threads are searching just now. A thread puts off a move that another has marked, so that they share a
//! node's moves and do not repeat each other. A mark that is lost or mistaken changes only the order of moves.

use std::sync::atomic::{AtomicU64, Ordering};

const SLOT_BITS: u32 = 12;

/// Holds names, each of which is any number that stands for a piece of work.
pub(crate) struct BusyMarks(Box<[AtomicU64; 1 << SLOT_BITS]>);

/// Ends when it is dropped.
pub(crate) struct Mark<'a>(&'a AtomicU64);

impl BusyMarks {
    pub fn new() -> BusyMarks {
        BusyMarks(Box::new([const { AtomicU64::new(0) }; _]))
    }

    #[inline(always)]
    fn slot(&self, name: u64) -> &AtomicU64 {
        &self.0[(name.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize]
    }

    #[inline(always)]
    pub fn is_marked(&self, name: u64) -> bool {
        self.slot(name).load(Ordering::Relaxed) == name
    }

    #[inline(always)]
    pub fn mark(&self, name: u64) -> Mark<'_> {
        let slot = self.slot(name);
        slot.store(name, Ordering::Relaxed);
        Mark(slot)
    }
}

impl Drop for Mark<'_> {
    fn drop(&mut self) {
        self.0.store(0, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_lasts_until_it_is_dropped() {
        let marks = BusyMarks::new();
        let first = marks.mark(1);
        let _second = marks.mark(2);
        assert_eq!([1, 2, 3].map(|name| marks.is_marked(name)), [true, true, false]);
        drop(first);
        assert_eq!([1, 2, 3].map(|name| marks.is_marked(name)), [false, true, false]);
    }
}
