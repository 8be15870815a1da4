//! How the loss on a sample changes with each weight. The forward pass is the search's own, rounding and all.

use fourline_core::MAX_WIDTH;
use fourline_core::internals::{
    FEATURES, Features, Geometry, HIDDEN, Network, Row, UNIT_SCALE, UNITS, add_row, add_times, dot, layer,
};

use crate::sample::{Sample, Source};

/// What the move, the doubt and the cost count for, beside the value.
pub const MOVE_SHARE: f32 = 0.2;
pub const COST_SHARE: f32 = 0.05;
pub const DOUBT_SHARE: f32 = 0.01;
/// In log-odds. A search that ends further off than this has simply found the value wrong.
const LARGEST_MISS: f32 = 4.0;

/// A number for each weight of a [`Network`].
#[repr(C, align(64))]
pub struct PerWeight {
    pub features: [[f32; UNITS]; FEATURES],
    pub layers: [Row; layer::ROWS],
}

impl PerWeight {
    pub fn zeros() -> Box<PerWeight> {
        Box::new(PerWeight { features: [[0.0; UNITS]; FEATURES], layers: [[0.0; HIDDEN]; layer::ROWS] })
    }

    pub fn parts(&mut self) -> [&mut [f32]; 2] {
        [self.features.as_flattened_mut(), self.layers.as_flattened_mut()]
    }
}

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// How far a search's `guess` is from the network's `value`, which is what the doubt should foretell.
#[inline(always)]
pub fn miss(guess: i16, value: f32) -> f32 {
    let within_reason = |log_odds: f32| log_odds.clamp(-2.0 * LARGEST_MISS, 2.0 * LARGEST_MISS);
    (within_reason(f32::from(guess) / 100.0) - within_reason(value)).abs().min(LARGEST_MISS)
}

/// Adds the sample's gradient to `slopes`. Returns the squared error of the points, and the moves' cross-entropy.
#[inline(always)]
pub fn add_gradient(network: &Network, sample: &Sample, slopes: &mut PerWeight) -> [f32; 2] {
    let width = sample.problem.size.width();
    let features = sample.problem.features();
    let evaluation = network.evaluate(&features);
    let layers = &network.layers;
    let phase = evaluation.phase;
    let hidden = &evaluation.hidden;

    let query = evaluation.query();
    let mut by_rank = [0.0; MAX_WIDTH];
    let mut by_query = [0.0; HIDDEN];
    let mut on_moves = 0.0;
    let all_shares: f32 = sample.shares.iter().map(|&share| f32::from(share)).sum();
    if all_shares > 0.0 {
        let mut chances = [0.0; MAX_WIDTH];
        for column in sample.problem.safe_columns() {
            let rank = (evaluation.rank(&query, column) / 100.0).clamp(-60.0, 60.0);
            chances[column] = rank.exp();
            on_moves -= f32::from(sample.shares[column]) / all_shares * rank;
        }
        let all_chances = chances.iter().sum::<f32>();
        on_moves += all_chances.ln();
        for column in 0..width {
            by_rank[column] =
                MOVE_SHARE * (chances[column] / all_chances - f32::from(sample.shares[column]) / all_shares);
            for (slope, &unit) in by_query.iter_mut().zip(&evaluation.columns[column]) {
                *slope += by_rank[column] / UNIT_SCALE * f32::from(unit);
            }
        }
    }
    add_times(&mut slopes.layers[layer::QUERY_BIAS + phase], 1.0, &by_query);

    let value = evaluation.value() / 100.0;
    let by_value = sigmoid(value) - sample.points;
    let (other_row, share, error) = match sample.source {
        Source::Search { guess } => (layer::DOUBT, DOUBT_SHARE, evaluation.doubt() / 100.0 - miss(guess, value)),
        Source::Solver { cost } => (layer::COST, COST_SHARE, evaluation.cost() - cost),
    };
    let mut by_hidden = [0.0; HIDDEN];
    for (row, slope) in [(layer::VALUE + phase, by_value), (other_row + phase, share * error)] {
        add_times(&mut slopes.layers[row], slope, hidden);
        add_times(&mut by_hidden, slope, &layers[row]);
    }
    for unit in 0..HIDDEN {
        add_times(&mut slopes.layers[layer::QUERY + unit], hidden[unit], &by_query);
        let slope = by_hidden[unit] + dot(&by_query, &layers[layer::QUERY + unit]);
        by_hidden[unit] = if hidden[unit] > 0.0 { slope } else { 0.0 };
    }
    add_times(&mut slopes.layers[layer::MIX_BIAS + phase], 1.0, &by_hidden);
    let mut by_sum = [0.0; UNITS];
    for (unit, slope) in by_sum.iter_mut().enumerate() {
        add_times(&mut slopes.layers[layer::MIX + unit], evaluation.sum[unit], &by_hidden);
        *slope = dot(&by_hidden, &layers[layer::MIX + unit]);
    }

    for (column, by_rank) in by_rank.into_iter().enumerate().take(width) {
        let mut by_unit = by_sum;
        for (slope, wanted) in by_unit.iter_mut().zip(query) {
            *slope += by_rank * wanted;
        }
        pass_down(network, &features, column, by_unit, slopes);
    }
    [by_value.powi(2), on_moves]
}

/// Gives each unit's slope to the column's features that still count: saturation forgets what came before it.
#[inline(always)]
fn pass_down(
    network: &Network,
    features: &Features<impl Geometry>,
    column: usize,
    mut by_unit: [f32; UNITS],
    slopes: &mut PerWeight,
) {
    let mut units = [0; UNITS];
    let mut forgotten = [0_u8; UNITS];
    let mut count = 0;
    features.of_column(
        column,
        #[inline(always)]
        |feature| {
            add_row(&mut units, &network.features[feature]);
            count += 1;
            for unit in 0..UNITS {
                let is_saturated = units[unit].wrapping_add(1) <= i8::MIN + 1;
                forgotten[unit] = forgotten[unit].max(u8::from(is_saturated).wrapping_neg() & count);
            }
        },
    );
    for unit in 0..UNITS {
        by_unit[unit] = if units[unit] > 0 { by_unit[unit] } else { 0.0 };
    }
    count = 0;
    features.of_column(
        column,
        #[inline(always)]
        |feature| {
            let mut row = slopes.features[feature];
            count += 1;
            for unit in 0..UNITS {
                row[unit] += if count > forgotten[unit] { by_unit[unit] } else { 0.0 };
            }
            slopes.features[feature] = row;
        },
    );
}
