//! The moves that a team's threads are searching just now. A thread puts off a move that another has claimed, so that they
//! share a node's moves and do not repeat each other. A claim that is lost or mistaken costs only time.

use std::sync::atomic::{AtomicU64, Ordering};

const SLOTS: usize = 1024;

pub(super) struct Claims([AtomicU64; SLOTS]);

/// Ends when it is dropped.
pub(super) struct Claim<'a>(&'a AtomicU64);

impl Claims {
    pub fn new() -> Box<Claims> {
        Box::new(Claims([const { AtomicU64::new(0) }; SLOTS]))
    }

    /// `None` if the move is claimed already. `hash` stands for the position.
    #[inline(always)]
    pub fn claim(&self, hash: u64, column: usize) -> Option<Claim<'_>> {
        let name = hash + column as u64 + 1;
        let slot = &self.0[name as usize % SLOTS];
        (slot.load(Ordering::Relaxed) != name).then(|| {
            slot.store(name, Ordering::Relaxed);
            Claim(slot)
        })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_has_one_claim_at_a_time() {
        let claims = Claims::new();
        let first = claims.claim(0, 0);
        assert!(first.is_some() && claims.claim(0, 0).is_none() && claims.claim(0, 1).is_some());
        drop(first);
        assert!(claims.claim(0, 0).is_some());
    }
}
