//! Zeroed words that start on a cache line.

use std::io;
use std::sync::atomic::AtomicU64;

/// In huge pages where the system has them.
#[cfg(not(target_family = "wasm"))]
pub(super) struct Pages {
    mapping: memmap2::MmapRaw,
    offset: usize,
    words: usize,
}

#[cfg(not(target_family = "wasm"))]
impl Pages {
    pub fn new(bytes: usize) -> io::Result<Pages> {
        const HUGE_PAGE: usize = 2 << 20;
        let slack = if bytes >= HUGE_PAGE { HUGE_PAGE } else { 0 };
        let mapping = memmap2::MmapOptions::new().len(bytes.saturating_add(slack)).map_anon()?;
        let offset = if slack == 0 { 0 } else { mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE };
        #[cfg(target_os = "linux")]
        if let Err(error) = mapping.advise_range(memmap2::Advice::HugePage, offset, bytes) {
            log::debug!("no huge pages: {error}");
        }
        Ok(Pages { mapping: mapping.into(), offset, words: bytes / 8 })
    }

    #[inline]
    pub fn words(&self) -> &[AtomicU64] {
        // SAFETY: the range is inside a private, writable, page-aligned mapping that lives as long as `self`. Any bytes
        // are a valid `AtomicU64`, and nothing else refers to the mapping.
        unsafe { std::slice::from_raw_parts(self.mapping.as_mut_ptr().add(self.offset).cast(), self.words) }
    }
}

#[cfg(target_family = "wasm")]
pub(super) struct Pages(Vec<AtomicU64>);

#[cfg(target_family = "wasm")]
impl Pages {
    const LINE_WORDS: usize = 8;

    pub fn new(bytes: usize) -> io::Result<Pages> {
        let mut words = Vec::new();
        let count = bytes / 8 + Pages::LINE_WORDS;
        words.try_reserve_exact(count)?;
        words.resize_with(count, AtomicU64::default);
        Ok(Pages(words))
    }

    #[inline]
    pub fn words(&self) -> &[AtomicU64] {
        &self.0[self.0.as_ptr().addr().wrapping_neg() / 8 % Pages::LINE_WORDS..][..self.0.len() - Pages::LINE_WORDS]
    }
}
