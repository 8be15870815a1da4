//! What depends on the machine, each piece with a portable fallback. All `unsafe` code lives here.

mod cpu;
mod entropy;
mod marks;
mod memory;
#[cfg_attr(target_family = "wasm", path = "wasm_pages.rs")]
mod pages;
#[cfg(pairs)]
pub(crate) mod pairs;
#[cfg(not(target_feature = "simd128"))]
mod portable;
#[cfg(any(target_family = "wasm", test))]
mod spare_pages;
mod threads;
mod vector;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

pub use cpu::CpuTier;
pub(crate) use cpu::{Cpu, CpuToken, compiled_for, with_cpu};
pub(crate) use entropy::entropy;
pub(crate) use marks::BusyMarks;
pub(crate) use memory::{CAN_PREFETCH, TableMemory, prefetch, prefetch_for_writing, read_ahead, table_bytes};
pub use memory::{MAX_MEGABYTES, MemoryError};
#[cfg(not(target_feature = "simd128"))]
pub(crate) use portable::Portable;
pub(crate) use threads::with_helpers;
pub use threads::{available_cores, map_in_parallel};
pub(crate) use vector::Vector;

/// What the solver's buckets are made of. `tests/memory_model` puts a model checker's in their place.
pub(crate) use std::{
    sync::atomic::{AtomicU64, fence},
    thread::yield_now,
};
