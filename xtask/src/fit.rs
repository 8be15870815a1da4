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

    use fourline_core::internals::{HIDDEN, UNIT_SCALE, features_of, layer};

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

    /// The loss whose slopes [`add_gradient`] finds. What the doubt should be is fixed by the shipped network.
    fn whole_loss(network: &Network, sample: &Sample) -> f32 {
        let features = features_of(&sample.position);
        let evaluation = network.evaluate(&features);
        let value = evaluation.value() / 100.0;
        let on_value = value.max(0.0) + (-value.abs()).exp().ln_1p() - sample.points * value;
        let on_move = add_gradient(network, sample, &mut PerWeight::zeros())[1];
        let miss = gradient::miss(sample, NETWORK.evaluate(&features).value() / 100.0);
        let on_doubt = (evaluation.doubt() / 100.0 - miss).powi(2) / 2.0;
        on_value + gradient::MOVE_SHARE * on_move + gradient::DOUBT_SHARE * on_doubt
    }

    /// How far the slopes of some weights are from what small changes show, as a share of their size. `pick` lists the
    /// slopes, and `change` moves the weight with that index a step up or down and returns the length of the step.
    fn error_of_slopes(pick: impl Fn(&PerWeight) -> &[f32], change: impl Fn(&mut Network, usize, i8) -> f32) -> f32 {
        let mut random = fastrand::Rng::with_seed(1);
        let mut error = 0.0;
        let mut size = 0.0;
        for sample in UNSEEN.iter().step_by(10) {
            let mut slopes = PerWeight::zeros();
            add_gradient(&NETWORK, sample, &mut slopes);
            let slopes = pick(&slopes);
            let felt: Vec<usize> = (0..slopes.len()).filter(|&index| slopes[index] != 0.0).collect();
            // A weight at random would show a slope that is wrongly zero.
            for index in random.choice(felt).into_iter().chain([random.usize(..slopes.len())]) {
                let [(less, step), (more, _)] = [-1, 1].map(|sign| {
                    let mut network = NETWORK.clone();
                    let step = change(&mut network, index, sign);
                    (whole_loss(&network, sample), step)
                });
                error += ((more - less) / (2.0 * step) - slopes[index]).abs();
                size += slopes[index].abs();
            }
        }
        error / size
    }

    #[test]
    fn slopes_match_small_changes_in_every_layer() {
        use layer::*;
        for rows in [MIX, QUERY, MIX_BIAS, QUERY_BIAS, VALUE, DOUBT, ROWS].windows(2).map(|pair| pair[0]..pair[1]) {
            let error = error_of_slopes(
                |slopes| slopes.layers[rows.clone()].as_flattened(),
                |network, index, sign| {
                    network.layers[rows.clone()].as_flattened_mut()[index] += 0.01 * f32::from(sign);
                    0.01
                },
            );
            assert!(error < 0.05, "rows {rows:?}: {error}");
        }
    }

    /// These are bytes, so the steps are coarse, and some cross the point where a unit turns off.
    #[test]
    fn slopes_match_small_changes_of_the_features() {
        let error = error_of_slopes(
            |slopes| slopes.features.as_flattened(),
            |network, index, sign| {
                let weight = &mut network.features.as_flattened_mut()[index];
                *weight = weight.saturating_add(sign);
                1.0 / UNIT_SCALE
            },
        );
        assert!(error < 0.1, "{error}");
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
