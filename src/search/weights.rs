//! Written by `fourline fit --games 12000 --nodes 2000 --seed 1`.

/// What each feature adds to the opener's prospects: the opener's features, then the closer's.
#[rustfmt::skip]
pub(super) const WEIGHTS: super::evaluation::Features = [
    [71, -18, 7, 29, 50, 109, 8, -18, 8, 2, 4, 5, 11, 17, -1, 14, 7, -336, -17],
    [18, -4, -19, -65, -122, 56, -45, -18, 48, -1, -17, -1, -12, -18, 13, -1, -5, 143, -4],
];
