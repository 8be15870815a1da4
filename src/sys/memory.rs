use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapMut, MmapOptions, MmapRaw};

pub(crate) const MAX_MEGABYTES: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;
const WORDS_PER_PAGE: usize = 4096 / 8;

/// The system refused the memory for a table, or its size is out of range.
#[derive(Debug, thiserror::Error)]
#[error("cannot make a table of {megabytes} MB: {cause}")]
pub struct MemoryError {
    megabytes: usize,
    cause: String,
}

/// Zeroed words for a hash table, in huge pages where the system has them. Pages cost nothing until they are touched.
pub(crate) struct TableMemory {
    mapping: MmapRaw,
    offset: usize,
    words: usize,
    /// The words whose pages are known to be there.
    touched: usize,
}

impl TableMemory {
    pub fn new(bytes: usize) -> Result<TableMemory, MemoryError> {
        let slack = if bytes >= HUGE_PAGE { HUGE_PAGE } else { 0 };
        let mapping: MmapMut = MmapOptions::new()
            .len(bytes.saturating_add(slack))
            .map_anon()
            .map_err(|error| MemoryError { megabytes: bytes >> 20, cause: error.to_string() })?;
        let offset = if slack == 0 { 0 } else { mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE };
        #[cfg(target_os = "linux")]
        if let Err(error) = mapping.advise_range(memmap2::Advice::HugePage, offset, bytes) {
            log::debug!("no huge pages: {error}");
        }
        Ok(TableMemory { mapping: mapping.into(), offset, words: bytes / 8, touched: 0 })
    }

    pub fn words(&self) -> &[AtomicU64] {
        // SAFETY: the range is inside a private, writable, page-aligned mapping that lives as long as `self`. Any bytes
        // are a valid `AtomicU64`, and nothing else refers to the mapping.
        unsafe { std::slice::from_raw_parts(self.mapping.as_mut_ptr().add(self.offset).cast(), self.words) }
    }

    /// Makes the system provide the pages now, so that a timed search does not wait for them. Gives up, to go on at the
    /// next call, as soon as `is_interrupted`. Returns whether all are there.
    pub fn touch(&mut self, is_interrupted: impl Fn() -> bool) -> bool {
        while self.touched < self.words && !is_interrupted() {
            // A plain read would only map the shared zero page.
            let _ = self.words()[self.touched].compare_exchange(0, 0, Ordering::Relaxed, Ordering::Relaxed);
            self.touched += WORDS_PER_PAGE;
        }
        self.touched >= self.words
    }

    /// The words that are known to be there, and in any case the first few pages.
    #[inline(always)]
    pub fn touched_words(&self) -> &[AtomicU64] {
        &self.words()[..self.touched.max(16 * WORDS_PER_PAGE).min(self.words)]
    }

    pub fn clear(&mut self) {
        self.words().iter().for_each(|word| word.store(0, Ordering::Relaxed));
    }
}

/// The bytes in `megabytes`, if this machine can have a table of that size.
pub(crate) fn table_bytes(megabytes: usize) -> Result<usize, MemoryError> {
    // The system may promise more than it has, and kill the process when it is used.
    let most = physical_megabytes().map_or(MAX_MEGABYTES, |physical| physical.min(MAX_MEGABYTES));
    if (1..=most).contains(&megabytes) {
        Ok(megabytes.saturating_mul(1 << 20))
    } else {
        Err(MemoryError { megabytes, cause: format!("on this machine the size must be from 1 to {most}") })
    }
}

/// The machine's memory, where the system tells.
fn physical_megabytes() -> Option<usize> {
    let report = std::fs::read_to_string("/proc/meminfo").ok()?;
    Some(report.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse::<usize>().ok()? / 1024)
}

/// Starts to load the cache line at `place`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect that the program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
