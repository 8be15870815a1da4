//! Zeroed words that start on a cache line.

use std::io;
use std::sync::atomic::AtomicU64;

/// In huge pages where the system has them.
pub(super) struct Pages {
    mapping: memmap2::MmapRaw,
    offset: usize,
    words: usize,
}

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
