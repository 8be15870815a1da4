//! A cache line that threads share: a version, which is odd during a write, and seven words.
//!
//! Whoever meets a write waits for it, so no read is mixed or missed, and no write is dropped.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::sys::{AtomicU64, fence, yield_now};

pub(super) type Words = [u64; 7];

pub(super) fn read([version, words @ ..]: &[AtomicU64; 8]) -> Words {
    loop {
        let before = version.load(Acquire);
        let seen = words.each_ref().map(|word| word.load(Relaxed));
        fence(Acquire);
        if before.is_multiple_of(2) && version.load(Relaxed) == before {
            return seen;
        }
        yield_now();
    }
}

/// `change` must not panic, or the other threads would wait for ever.
pub(super) fn update<T>([version, words @ ..]: &[AtomicU64; 8], change: impl FnOnce(&mut Words) -> T) -> T {
    let before = loop {
        let even = version.load(Relaxed) & !1;
        match version.compare_exchange(even, even + 1, Acquire, Relaxed) {
            Ok(before) => break before,
            Err(_) => yield_now(),
        }
    };
    fence(Release);
    let mut values = words.each_ref().map(|word| word.load(Relaxed));
    let result = change(&mut values);
    words.iter().zip(values).for_each(|(word, value)| word.store(value, Relaxed));
    version.store(before + 2, Release);
    result
}
