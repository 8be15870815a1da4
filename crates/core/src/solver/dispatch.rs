//! Chooses which copy of the search runs. There is one for each geometry and CPU tier.

/// Evaluates `$body` with `$geometry` and `$cpu` bound to the solver's fastest for a size and a tier.
macro_rules! with_geometry_and_cpu {
    ($size:expr, $tier:expr, |$geometry:ident, $cpu:ident| $body:expr) => {
        $crate::sys::with_cpu!($tier, |$cpu| match $crate::rules::LongLines::new($size) {
            Some($geometry) => $body,
            None => $crate::rules::with_geometry!($size, |$geometry| $body),
        })
    };
}
pub(super) use with_geometry_and_cpu;
