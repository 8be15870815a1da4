//! The evaluation's network in floating point, trained by Adam on cross-entropy.

use super::Sample;
use crate::guide::evaluation::{FEATURES, HIDDEN_UNITS};

const EPOCHS: usize = 16;
const BATCH: usize = 256;

type Row = [f32; HIDDEN_UNITS];
/// A row of hidden weights for each feature, then the output weights.
type Parameters = [Row; FEATURES + 1];

pub(super) struct Network {
    pub hidden: [Row; FEATURES],
    pub output: Row,
}

pub(super) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

fn add_gradient(parameters: &Parameters, (features, points): &Sample, gradient: &mut Parameters) {
    let mut hidden: Row = [0.0; HIDDEN_UNITS];
    for (feature, weights) in features.iter().zip(parameters) {
        hidden = std::array::from_fn(|unit| hidden[unit] + feature * weights[unit]);
    }
    let (hidden, output) = (hidden.map(|unit| unit.max(0.0)), &parameters[FEATURES]);
    let error = sigmoid(hidden.iter().zip(output).map(|(unit, weight)| unit * weight).sum()) - points;
    let unit_errors: Row = std::array::from_fn(|unit| if hidden[unit] > 0.0 { error * output[unit] } else { 0.0 });
    for (feature, row) in features.iter().zip(gradient.iter_mut()) {
        *row = std::array::from_fn(|unit| row[unit] + feature * unit_errors[unit]);
    }
    gradient[FEATURES] = std::array::from_fn(|unit| gradient[FEATURES][unit] + error * hidden[unit]);
}

pub(super) fn train(mut samples: Vec<Sample>, seed: u32) -> Network {
    // One learning rate suits all features once they are of one size.
    let mean_square = |index: usize| {
        samples.iter().map(|(features, _)| f64::from(features[index]).powi(2)).sum::<f64>() / samples.len() as f64
    };
    let sizes: [f32; FEATURES] = std::array::from_fn(|index| (mean_square(index).sqrt() as f32).max(0.5));
    samples
        .iter_mut()
        .for_each(|(features, _)| *features = std::array::from_fn(|index| features[index] / sizes[index]));

    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut parameters: Parameters = std::array::from_fn(|_| std::array::from_fn(|_| 0.4 * (random.f32() - 0.5)));
    let mut moments = [(0.0_f32, 0.0_f32); (FEATURES + 1) * HIDDEN_UNITS];
    for epoch in 0..EPOCHS {
        let rate = 0.004 * (1.0 - epoch as f32 / EPOCHS as f32);
        random.shuffle(&mut samples);
        for batch in samples.chunks(BATCH) {
            let mut gradient = [[0.0; HIDDEN_UNITS]; FEATURES + 1];
            batch.iter().for_each(|sample| add_gradient(&parameters, sample, &mut gradient));
            for ((weight, slope), (mean, square)) in
                parameters.as_flattened_mut().iter_mut().zip(gradient.as_flattened()).zip(&mut moments)
            {
                *mean += 0.1 * (slope - *mean);
                *square += 0.01 * (slope * slope - *square);
                *weight -= rate * (*mean / (square.sqrt() + 1e-6) + 0.01 * *weight);
            }
        }
    }
    Network {
        hidden: std::array::from_fn(|index| parameters[index].map(|weight| weight / sizes[index])),
        output: parameters[FEATURES],
    }
}
