//! The library as WebAssembly. The package's TypeScript types are made from the types here, with their comments.
//!
//! It is built as three modules, one for each feature, so that a page loads only what it uses.

#![cfg(target_family = "wasm")]
// Each module uses only a part of what they share.
#![cfg_attr(not(all(feature = "files", feature = "rules", feature = "search")), allow(dead_code))]

mod common;
mod failure;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "rules")]
mod pgn;
#[cfg(feature = "rules")]
mod practice;
#[cfg(feature = "rules")]
mod rules;
#[cfg(feature = "search")]
mod search;
mod standing;
