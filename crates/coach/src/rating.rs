//! How hard an exercise is, estimated from how often each of the engine's levels solves it.

use fourline_core::{Engine, Limits, MemoryError, State, StopToken};

use crate::{Attempt, Exercise, Response};

/// Levels 1 to 9 on the Elo scale. The gaps are from their matches in `docs/performance.md`; the first is a convention.
const LEVEL_RATINGS: [f64; 9] = [600.0, 780.0, 960.0, 1090.0, 1220.0, 1390.0, 1540.0, 1670.0, 1890.0];
const TRIES_PER_LEVEL: u32 = 4;

pub(crate) const EASIEST: u32 = 400;
pub(crate) const HARDEST: u32 = 2400;

/// The chance that a player solves a puzzle, by Elo's formula.
pub(crate) fn chance_of_solving(player: f64, puzzle: f64) -> f64 {
    1.0 / (1.0 + 10.0_f64.powf((puzzle - player) / 400.0))
}

/// The engine below full strength, where its move depends only on the position and the seed.
#[derive(Debug)]
pub(crate) struct Levels(Engine);

impl Levels {
    pub fn new() -> Result<Levels, MemoryError> {
        Engine::new(1).map(Levels)
    }

    pub fn seed(&mut self, seed: u64) {
        self.0.set_seed(seed);
    }

    pub fn choose(&mut self, level: u8, state: &State) -> Option<usize> {
        self.0.set_level(level);
        let report = self.0.search(state, &Limits::default().infinite(), &StopToken::default(), |_| {});
        report.map(|report| report.best_move())
    }

    /// The rating at which the levels would be expected to solve it as often as they do.
    pub fn rate(&mut self, exercise: &Exercise) -> u32 {
        self.seed(exercise.game.state().canonical_key() as u64);
        let tries = (1..=LEVEL_RATINGS.len() as u8).flat_map(|level| [level; TRIES_PER_LEVEL as usize]);
        let solved = tries.filter(|&level| self.solves(level, exercise)).count() as f64;
        let expected = |rating: u32| {
            let chances = LEVEL_RATINGS.map(|level| chance_of_solving(level, rating.into()));
            f64::from(TRIES_PER_LEVEL) * chances.iter().sum::<f64>()
        };
        (EASIEST..HARDEST).step_by(10).find(|&rating| expected(rating) <= solved).unwrap_or(HARDEST)
    }

    fn solves(&mut self, level: u8, exercise: &Exercise) -> bool {
        let mut attempt = Attempt::new(exercise);
        loop {
            match self.choose(level, attempt.game().state()).map(|choice| attempt.play(choice)) {
                Some(Ok(Response::Reply(_))) => {}
                response => return response == Some(Ok(Response::Finished)),
            }
        }
    }
}
