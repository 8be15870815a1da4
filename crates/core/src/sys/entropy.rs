//! Random numbers from the system, which differ even between the copies of a forked process.

#[cfg(not(target_family = "wasm"))]
pub(crate) fn entropy() -> Option<u64> {
    getrandom::u64().inspect_err(|error| log::debug!("no entropy: {error}")).ok()
}

/// Bare WebAssembly has none, so there the host gives a seed.
#[cfg(target_family = "wasm")]
pub(crate) fn entropy() -> Option<u64> {
    None
}
