//! The positions that have been used, in a fixed amount of memory.

use crate::random::scrambled;

/// 32 MB. With 80 million positions in it, about one new position in five seems to be there too.
const WORDS: usize = 1 << 22;

/// A Bloom filter. It never forgets a position, but may take a new one for an old one, which is then just passed over.
pub(crate) struct Seen(Vec<u64>);

impl Seen {
    pub fn new() -> Seen {
        Seen(vec![0; WORDS])
    }

    pub fn contains(&self, fingerprint: u64) -> bool {
        let (word, bits) = place_of(fingerprint);
        self.0[word] & bits == bits
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, fingerprint: u64) -> bool {
        let is_new = !self.contains(fingerprint);
        let (word, bits) = place_of(fingerprint);
        self.0[word] |= bits;
        is_new
    }
}

/// Three bits of one word, so that a look takes one read of memory.
fn place_of(fingerprint: u64) -> (usize, u64) {
    let hash = scrambled(fingerprint);
    let bits = [0, 6, 12].into_iter().fold(0, |bits, shift| bits | 1 << (hash >> shift & 63));
    ((hash >> 32) as usize % WORDS, bits)
}
