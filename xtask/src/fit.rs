//! Trains the network that guides the heuristic search, on games that it plays against itself.

use std::collections::VecDeque;

use fourline_core::internals::{LAYER_SCALE, NETWORK, Network};
use fourline_core::{MemoryError, Position};

use crate::learner::Learner;
use crate::self_play;

/// The games between two changes of the network that plays them.
const ROUND: u64 = 2000;
/// The later half of the samples is kept, up to this many.
const WINDOW: usize = 8_000_000;
/// How often a sample is used, on average.
const REUSE: usize = 16;
/// Adam's first rate, which falls evenly to nothing.
const RATE: f32 = 0.005;

/// A position with a choice of moves, and what was found out about it.
#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position,
    /// What the mover can expect, from 0 to 1.
    pub points: f32,
    /// The search's value and move.
    pub guess: i16,
    pub column: u8,
}

/// How to train the network.
#[derive(Clone, Copy)]
pub struct Course {
    pub games: u64,
    pub nodes: u64,
    pub seed: u32,
    /// Whether to start from random weights, and not from the present ones.
    pub is_afresh: bool,
}

/// Trains the network on its own games, and gives the bytes of `guide/weights.bin`. `watch` is told how many games
/// have been started.
pub fn fit_evaluation(course: Course, watch: impl FnMut(usize)) -> Result<Vec<u8>, MemoryError> {
    Ok(weights_file(&*trained(course, watch)?))
}

fn trained(course: Course, mut watch: impl FnMut(usize)) -> Result<Box<Network>, MemoryError> {
    let mut random = fastrand::Rng::with_seed(course.seed.into());
    let mut learner = if course.is_afresh { Learner::at_random(&mut random) } else { Learner::new(&NETWORK) };
    let mut window = VecDeque::<Sample>::new();
    let mut fresh = Vec::new();
    // The last round has no games, and only learns from the one before.
    for round in 0..=course.games.div_ceil(ROUND) {
        let games = course.games.min(round * ROUND)..course.games.min((round + 1) * ROUND);
        let network = learner.network.clone();
        let first = games.start as usize;
        let mut lessons = REUSE * fresh.len();
        let rate = RATE * (1.0 - round.saturating_sub(1) as f32 * ROUND as f32 / course.games as f32);
        // This thread learns while the others start on the games.
        fresh = self_play::samples(&network, games, course, |started| {
            if lessons > 0 {
                let draws = (0..std::mem::take(&mut lessons)).map(|_| window[random.usize(..window.len())]);
                let [value, choice] = learner.learn(draws, rate);
                log::info!("{} positions; loss {value:.5} on values and {choice:.4} on moves", window.len());
            }
            watch(first + started);
        })?;
        let stale = (fresh.len() / 2).max((window.len() + fresh.len()).saturating_sub(WINDOW));
        window.drain(..stale.min(window.len()));
        window.extend(&fresh);
    }
    Ok(learner.network)
}

/// The bytes that `guide/weights.rs` reads. Nothing is lost, since the learner rounds to these units at each step.
fn weights_file(network: &Network) -> Vec<u8> {
    let features = network.features.as_flattened().iter().flat_map(|weight| weight.to_le_bytes());
    let layers = network.layers.as_flattened().iter().flat_map(|weight| ((weight * LAYER_SCALE) as i16).to_le_bytes());
    features.chain(layers).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use fourline_core::internals::{HIDDEN, layer};

    use super::*;
    use crate::gradient::{self, PerWeight, add_gradient};

    const COURSE: Course = Course { games: 1000, nodes: 30, seed: 1, is_afresh: true };

    static UNSEEN: LazyLock<Vec<Sample>> =
        LazyLock::new(|| self_play::samples(&NETWORK, 0..64, Course { seed: 2, ..COURSE }, drop).unwrap());

    /// On values, and on moves.
    fn losses(network: &Network) -> [f32; 2] {
        let mut slopes = PerWeight::zeros();
        let each: Vec<_> = UNSEEN.iter().map(|sample| add_gradient(network, sample, &mut slopes)).collect();
        [0, 1].map(|kind| each.iter().map(|losses| losses[kind]).sum())
    }

    #[test]
    fn training_from_nothing_predicts_the_values_of_other_games() {
        let [blind, fitted] = [0, COURSE.games].map(|games| trained(Course { games, ..COURSE }, drop).unwrap());
        let [shipped, fitted, blind] = [&NETWORK, &fitted, &blind].map(|network| losses(network)[0]);
        assert!(shipped < fitted && fitted < 0.7 * blind, "{shipped} {fitted} {blind}");
    }

    #[test]
    fn a_forgotten_ranking_of_moves_is_learned_again() {
        let lessons = self_play::samples(&NETWORK, 0..300, COURSE, drop).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut network = Box::new(NETWORK.clone());
        network.layers[layer::QUERY..layer::MIX_BIAS].fill([0.0; HIDDEN]);
        network.layers[layer::QUERY_BIAS..layer::VALUE].fill([0.0; HIDDEN]);
        let mut learner = Learner::new(&network);
        let blind = losses(&learner.network)[1];
        learner.learn((0..300_000).map(|_| lessons[random.usize(..lessons.len())]), RATE);
        let fitted = losses(&learner.network)[1];
        assert!(fitted < 0.95 * blind, "{fitted} {blind}");
    }

    /// The move's loss alone depends on the query's weights, and smoothly.
    #[test]
    fn slopes_match_small_changes_of_the_weights() {
        for (index, sample) in UNSEEN.iter().enumerate().step_by(50) {
            let row = layer::QUERY + index / 50 % HIDDEN;
            let unit = index % HIDDEN;
            let mut slopes = PerWeight::zeros();
            add_gradient(&NETWORK, sample, &mut slopes);
            let [less, more] = [-0.01, 0.01].map(|change| {
                let mut network = NETWORK.clone();
                network.layers[row][unit] += change;
                add_gradient(&network, sample, &mut PerWeight::zeros())[1]
            });
            assert!((gradient::MOVE_SHARE * (more - less) / 0.02 - slopes.layers[row][unit]).abs() < 1e-4);
        }
    }

    #[test]
    fn a_seed_fixes_the_weights() {
        let fit = |seed| fit_evaluation(Course { games: 100, nodes: 20, seed, is_afresh: false }, drop).unwrap();
        assert!(fit(1) == fit(1) && fit(1) != fit(2));
    }

    #[test]
    fn the_present_weights_are_written_back_unchanged() {
        let written = fit_evaluation(Course { games: 0, is_afresh: false, ..COURSE }, drop).unwrap();
        assert!(written == include_bytes!("../../crates/core/src/guide/weights.bin"));
    }
}
