use std::sync::atomic::{AtomicU64, Ordering};

use super::pages::Pages;

/// The largest table that can be asked for.
pub const MAX_MEGABYTES: usize = 1 << 20;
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
    pages: Pages,
    words: usize,
    /// The words whose pages are known to be there.
    touched: usize,
}

impl TableMemory {
    pub fn new(bytes: usize) -> Result<TableMemory, MemoryError> {
        let pages =
            Pages::new(bytes).map_err(|error| MemoryError { megabytes: bytes >> 20, cause: error.to_string() })?;
        Ok(TableMemory { pages, words: bytes / 8, touched: 0 })
    }

    pub fn words(&self) -> &[AtomicU64] {
        self.pages.words()
    }

    /// Makes the system provide the pages now, so that a timed search does not wait for them. Gives up, to go on at the
    /// next call, as soon as `is_interrupted`. Returns whether all are there.
    pub fn touch(&mut self, is_interrupted: impl Fn() -> bool) -> bool {
        if cfg!(target_family = "wasm") {
            // It has no huge pages, so no wait is long, and most searches never need most of the pages.
            self.touched = self.words;
        }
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

    /// Writes only to the pages that hold something, so that the others still cost nothing.
    pub fn clear(&mut self) {
        let is_used = |page: &&[AtomicU64]| page.iter().any(|word| word.load(Ordering::Relaxed) != 0);
        for page in self.words().chunks(WORDS_PER_PAGE).filter(is_used) {
            page.iter().for_each(|word| word.store(0, Ordering::Relaxed));
        }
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

/// The machine's memory, or a container's limit if that is less, where the system tells.
#[cfg(not(target_family = "wasm"))]
fn physical_megabytes() -> Option<usize> {
    static MEGABYTES: std::sync::LazyLock<Option<usize>> = std::sync::LazyLock::new(|| {
        use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

        let mut system = System::new().ok()?;
        let own = sysinfo::get_current_pid().ok()?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        if cfg!(target_os = "linux") {
            let name_only = ProcessRefreshKind::nothing().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, name_only);
        }
        // The limit may be on any group above this process, as under systemd or a cluster's scheduler.
        let limits = system.process(own).and_then(sysinfo::Process::cgroup_limits);
        let bytes = limits.map_or(system.total_memory(), |limits| limits.total_memory);
        usize::try_from(bytes >> 20).ok().filter(|&megabytes| megabytes > 0)
    });
    *MEGABYTES
}

/// Half of what 32-bit addresses reach.
#[cfg(target_family = "wasm")]
fn physical_megabytes() -> Option<usize> {
    Some(2047)
}

/// WebAssembly has no instruction for [`prefetch`].
pub(crate) const CAN_PREFETCH: bool = !cfg!(target_family = "wasm");

/// Starts to load the cache line at `place`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect that the program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect that the program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) place, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = place;
}

/// The same for a line that is about to be written, so that other cores give up their copies in the meantime.
#[inline(always)]
pub(crate) fn prefetch_for_writing<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect that the program can see, and a processor that lacks this one ignores it.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) place, options(readonly, nostack, preserves_flags));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect that the program can see.
    unsafe {
        std::arch::asm!("prfm pstl1keep, [{}]", in(reg) place, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = place;
}

/// Takes the place of a [`prefetch`] where there is none, and does nothing elsewhere. The processor gets only a few
/// hundred instructions past such a read, but reads that follow each other share one wait.
#[inline(always)]
pub(crate) fn read_ahead(line: &[AtomicU64; 8]) {
    if !CAN_PREFETCH && cfg!(not(target_feature = "atomics")) {
        // SAFETY: the word is valid, and WebAssembly without atomics has no other thread to write it.
        unsafe { line[0].as_ptr().read_volatile() };
    }
}
