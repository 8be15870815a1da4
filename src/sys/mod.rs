//! What depends on the machine, each piece with a portable fallback. The `unsafe` code lives here, apart from the one
//! call into AVX2 code in `solver::tier`.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
mod memory;

pub use memory::MemoryError;
pub(crate) use memory::{TableMemory, physical_megabytes, prefetch};

/// Runs `work` compiled for AVX2 and the bit-counting instructions, if the processor has them. That reaches only the
/// code which is inlined into `work`.
#[inline(always)]
pub(crate) fn with_cpu_features<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_available() {
        // SAFETY: the processor has the features.
        return unsafe { avx2::run(work) };
    }
    work()
}
