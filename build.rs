//! Without optimisation, inlined functions share no stack slots, and a search's frame would take hundreds of kilobytes.
//! So the steps of the solver's node are inlined only under `cfg(optimised)`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
