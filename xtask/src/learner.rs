//! The network's weights in floating point, moved by Adam and rounded after each step.

use fourline_core::internals::{LAYER_SCALE, NETWORK, Network, UNIT_SCALE, with_best_features};

use crate::gradient::{PerWeight, add_gradient};
use crate::sample::Sample;

const BATCH: usize = 2048;
const DECAY: f32 = 0.03;
/// What the weights of the features and of the layers can be stored up to.
const LARGEST: [f32; 2] = [i8::MAX as f32 / UNIT_SCALE, i16::MAX as f32 / LAYER_SCALE];

pub struct Learner {
    pub network: Box<Network>,
    weights: Box<PerWeight>,
    slopes: Box<PerWeight>,
    /// The running means of the slopes, and of their squares.
    means: Box<PerWeight>,
    squares: Box<PerWeight>,
    steps: i32,
}

impl Learner {
    pub fn new(network: &Network) -> Learner {
        let [mut weights, slopes, means, squares] = [(); 4].map(|()| PerWeight::zeros());
        for (weight, &byte) in weights.features.as_flattened_mut().iter_mut().zip(network.features.as_flattened()) {
            *weight = f32::from(byte) / UNIT_SCALE;
        }
        weights.layers = network.layers;
        Learner { network: Box::new(network.clone()), weights, slopes, means, squares, steps: 0 }
    }

    pub fn at_random(random: &mut fastrand::Rng) -> Learner {
        let mut learner = Learner::new(&NETWORK);
        for (weights, size) in learner.weights.parts().into_iter().zip([0.1, 0.3]) {
            weights.fill_with(|| size * (random.f32() - 0.5));
        }
        learner.round();
        learner
    }

    /// Returns the mean losses of [`add_gradient`].
    pub fn learn(&mut self, mut samples: impl ExactSizeIterator<Item = Sample>, rate: f32) -> [f32; 2] {
        let count = samples.len();
        let mut losses = [0.0; 2];
        while samples.len() > 0 {
            let batch: Vec<Sample> = samples.by_ref().take(BATCH).collect();
            let found = with_best_features(
                #[inline(always)]
                || self.step(&batch, rate),
            );
            losses = [0, 1].map(|kind| losses[kind] + found[kind] / count as f32);
        }
        losses
    }

    #[inline(always)]
    fn step(&mut self, batch: &[Sample], rate: f32) -> [f32; 2] {
        let mut losses = [0.0; 2];
        for sample in batch {
            let [value, choice] = add_gradient(&self.network, sample, &mut self.slopes);
            losses = [losses[0] + value, losses[1] + choice];
        }
        // The first steps are short, while the means of the squares are still too low.
        self.steps = self.steps.saturating_add(1);
        let rate = rate * (1.0 - 0.998_f32.powi(self.steps));
        for (part, largest) in LARGEST.into_iter().enumerate() {
            let [weights, slopes, means, squares] =
                [&mut self.weights, &mut self.slopes, &mut self.means, &mut self.squares]
                    .map(|all| std::mem::take(&mut all.parts()[part]));
            for (((weight, slope), mean), square) in weights.iter_mut().zip(slopes).zip(means).zip(squares) {
                // The small terms keep the means of unused features from sinking to slow, subnormal numbers.
                *mean += 0.1 * (*slope + 1e-20 - *mean);
                *square += 0.002 * (*slope * *slope + 1e-4 - *square);
                *weight =
                    (*weight - rate * (*mean / square.sqrt().max(1e-2) + DECAY * *weight)).clamp(-largest, largest);
                *weight = if weight.abs() < 1e-12 { 0.0 } else { *weight };
                *slope = 0.0;
            }
        }
        self.round();
        losses
    }

    #[inline(always)]
    fn round(&mut self) {
        for (byte, weight) in
            self.network.features.as_flattened_mut().iter_mut().zip(self.weights.features.as_flattened())
        {
            // Adding this leaves the nearest integer in the low bits, which is much quicker than a cast.
            *byte = (weight * UNIT_SCALE + 12_582_912.0).to_bits() as i8;
        }
        for (rounded, weight) in
            self.network.layers.as_flattened_mut().iter_mut().zip(self.weights.layers.as_flattened())
        {
            *rounded = (weight * LAYER_SCALE).round_ties_even() / LAYER_SCALE;
        }
    }
}
