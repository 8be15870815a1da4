//! Chance that never changes. A seed must give the same data on every machine and in every release, which `fastrand`
//! does not promise.

/// The generator SplitMix64.
pub(crate) struct Random(u64);

/// Mixes the bits of a number, one to one.
pub(crate) fn scrambled(number: u64) -> u64 {
    let number = (number ^ number >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let number = (number ^ number >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    number ^ number >> 31
}

impl Random {
    /// Each `stream` of a seed has numbers of its own.
    pub fn new(seed: u64, stream: u64) -> Random {
        Random(scrambled(scrambled(seed) ^ stream))
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        scrambled(self.0)
    }

    /// From 0 to `limit` - 1.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.next()) * limit as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
