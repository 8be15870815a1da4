//! What depends on the machine, each piece with a portable fallback. The `unsafe` code lives here, apart from the one
//! call into AVX2 code in `solver::tier`.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
mod memory;

pub use memory::MemoryError;
pub(crate) use memory::{TableMemory, prefetch};
