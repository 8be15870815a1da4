//! The chances that the engine takes.

/// A generator that repeats only if it was given a seed.
pub(super) struct Chance {
    pub random: fastrand::Rng,
    is_seeded: bool,
}

impl Chance {
    pub fn unseeded() -> Chance {
        Chance { random: fastrand::Rng::new(), is_seeded: false }
    }

    pub fn seeded(seed: u64) -> Chance {
        Chance { random: fastrand::Rng::with_seed(seed), is_seeded: true }
    }

    /// Call it before each move. A fork copies every generator, so one that has no seed starts anew from the system's.
    pub fn refresh(&mut self) {
        if !self.is_seeded
            && let Some(seed) = crate::sys::entropy()
        {
            self.random.seed(seed);
        }
    }
}
