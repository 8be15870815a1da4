//! The functions of `fourline.h`, which documents them.
//!
//! A pointer that may be null is an `Option` of a reference, or of a `Box` where it is freed, so that most of this is safe
//! code. It relies on the header's rules for ownership and threads. Each name begins with `fourline_`, which is why
//! `no_mangle` is sound.

mod arguments;
mod engine;
mod position;
mod queue;
mod session;
mod status;

use std::ffi::c_char;

#[unsafe(no_mangle)]
extern "C" fn fourline_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
