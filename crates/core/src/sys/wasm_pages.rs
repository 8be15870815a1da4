//! Zeroed words that start on a cache line, in WebAssembly.
//!
//! The allocator would write zeros to every page, which makes the system provide them all. Pages that are added to the
//! module's memory are zero already, and cost nothing until they are touched.

use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::spare_pages::SparePages;

#[cfg(target_os = "emscripten")]
compile_error!("Emscripten's allocator would hand out the pages of the tables again");

const PAGE_BYTES: usize = 1 << 16;
/// No table has this one, since the address of its end would be zero.
const LAST_PAGE: usize = usize::MAX / PAGE_BYTES;

/// A module's memory never shrinks, so the pages of a dropped table wait here for the next.
fn spare() -> MutexGuard<'static, SparePages> {
    static SPARE: Mutex<SparePages> = Mutex::new(SparePages::NONE);
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Pages {
    numbers: Range<usize>,
    words: usize,
}

impl Pages {
    pub fn new(bytes: usize) -> io::Result<Pages> {
        let count = bytes.div_ceil(PAGE_BYTES);
        let words = bytes / 8;
        if let Some(numbers) = spare().take(count) {
            let pages = Pages { numbers, words };
            // SAFETY: the words lie in these pages, which nothing else refers to.
            unsafe { pages.start().write_bytes(0, words) };
            return Ok(pages);
        }
        // A refusal is the highest number.
        let first = std::arch::wasm32::memory_grow::<0>(count);
        if first.saturating_add(count) > LAST_PAGE {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        Ok(Pages { numbers: first..first + count, words })
    }

    #[inline]
    fn start(&self) -> *mut AtomicU64 {
        std::ptr::with_exposed_provenance_mut(self.numbers.start * PAGE_BYTES)
    }

    #[inline]
    pub fn words(&self) -> &[AtomicU64] {
        // SAFETY: the words lie in pages of the module's memory that are this value's alone until it is dropped.
        // The first page is never among them, and any bytes are a valid `AtomicU64`.
        unsafe { std::slice::from_raw_parts(self.start(), self.words) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        spare().add(self.numbers.clone());
    }
}
