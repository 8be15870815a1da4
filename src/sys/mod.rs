//! What depends on the machine, each piece with a portable fallback. The `unsafe` code lives here, apart from the
//! calls into vector code in `solver::tier`.

mod memory;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

pub use memory::MemoryError;
pub(crate) use memory::{TableMemory, physical_megabytes, prefetch};

/// Runs `work` compiled for AVX2 and the bit-counting instructions, if the processor has them. That reaches only the
/// code which is inlined into `work`.
#[inline(always)]
pub(crate) fn with_cpu_features<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if x86::has_avx2() {
        // SAFETY: the processor has the features.
        return unsafe { x86::run_with_avx2(work) };
    }
    work()
}
