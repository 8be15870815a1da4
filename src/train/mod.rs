//! Whatever makes the weights in `guide`. `fourline fit` and `fourline tune` run it.

mod network;
mod ordering;
mod self_play;

use crate::guide::evaluation::{FEATURES, HIDDEN_SCALE};
use crate::sys::MemoryError;

/// A quiet position's features, and the points that the opener can expect from it.
type Sample = ([f32; FEATURES], f32);

/// Plays games with the present evaluation, fits a new one to them, and gives the source of `guide/weights.rs`.
/// `watch` is told how many games have been started.
pub(crate) fn fit_evaluation(
    games: u64,
    nodes: u64,
    seed: u32,
    watch: impl FnMut(usize),
) -> Result<String, MemoryError> {
    let samples = self_play::samples(games as usize, nodes, seed, watch)?;
    log::warn!("{} positions", samples.len());
    let network = network::train(samples, seed);
    let scaled = |weights: &[f32], scale: i32| {
        weights.iter().map(|weight| (weight * scale as f32).round() as i32).collect::<Vec<_>>()
    };
    let hidden: String =
        network.hidden.iter().map(|weights| format!("    {:?},\n", scaled(weights, HIDDEN_SCALE))).collect();
    Ok(format!(
        "//! Written by `fourline fit --games {games} --nodes {nodes} --seed {seed}`.\n\n\
         use super::evaluation::{{FEATURES, HIDDEN_UNITS}};\n\n\
         #[rustfmt::skip]\n\
         pub(super) const HIDDEN_WEIGHTS: [[i32; HIDDEN_UNITS]; FEATURES] = [\n{hidden}];\n\n\
         #[rustfmt::skip]\n\
         pub(super) const OUTPUT_WEIGHTS: [i32; HIDDEN_UNITS] =\n    {:?};",
        scaled(&network.output, 100)
    ))
}

/// Tunes the solver's order of moves, and gives the source of `guide/ordering_weights.rs`. `watch` is told how many
/// trials are done.
pub(crate) fn tune_ordering(trials: u64, seed: u32, watch: impl FnMut(usize)) -> Result<String, MemoryError> {
    let rows: String = ordering::tune(trials as usize, seed, watch)?.map(|row| format!("    {row:?},\n")).concat();
    Ok(format!(
        "//! Written by `fourline tune --trials {trials} --seed {seed}`.\n\n\
         #[rustfmt::skip]\n\
         pub(crate) const SOLVER_WEIGHTS: super::ordering::SolverWeights = [\n{rows}];"
    ))
}

#[cfg(test)]
mod tests {
    use super::network::sigmoid;
    use super::*;

    /// The numbers of the source, used as `guide::evaluation` uses them, on games that the fit has not seen.
    #[test]
    fn the_written_weights_predict_other_games() {
        let source = fit_evaluation(500, 200, 1, drop).unwrap();
        let words = source.split_once("= [").unwrap().1.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let numbers: Vec<f32> = words.filter_map(|word| word.parse().ok()).collect();
        let (rows, []) = numbers.as_chunks::<{ crate::guide::evaluation::HIDDEN_UNITS }>() else { panic!("{source}") };
        let (output, hidden) = rows.split_last().unwrap();
        assert_eq!(hidden.len(), FEATURES);
        let predict = |features: &[f32; FEATURES]| {
            let unit = |unit: usize| {
                features.iter().zip(hidden).map(|(feature, row)| feature * row[unit]).sum::<f32>().max(0.0)
            };
            sigmoid(
                (0..output.len()).map(|index| unit(index) * output[index]).sum::<f32>() / HIDDEN_SCALE as f32 / 100.0,
            )
        };
        let unseen = self_play::samples(200, 200, 2, drop).unwrap();
        let error = |predict: &dyn Fn(&[f32; FEATURES]) -> f32| {
            unseen.iter().map(|(features, points)| (predict(features) - points).powi(2)).sum::<f32>()
        };
        let (fitted, blind) = (error(&predict), error(&|_| 0.5));
        assert!(fitted < 0.5 * blind, "{fitted} against {blind}");
    }
}
