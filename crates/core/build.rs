//! Names two conditions.
//!
//! - `optimised`. Without optimisation, inlined functions share no stack slots, and a search's frame would take
//!   hundreds of kilobytes. So the steps of the solver's node are inlined only under this.
//! - `pairs`. The target always has 128-bit vectors that `sys/pairs.rs` knows.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised, pairs)");
    let setting = |name| std::env::var(name).unwrap_or_default();
    if setting("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
    let has_simd128 = setting("CARGO_CFG_TARGET_FEATURE").split(',').any(|feature| feature == "simd128");
    if setting("CARGO_CFG_TARGET_ARCH") == "aarch64" || has_simd128 {
        println!("cargo::rustc-cfg=pairs");
    }
}
