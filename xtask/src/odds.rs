//! Finds the odds of retiring a column that a solver starts from: the average of what it learns on random positions.

use fourline_core::internals::{OddsWeights, SOLVER_WEIGHTS, TrialSolver};
use fourline_core::{MemoryError, Question};

use crate::tune::random_position;

/// The positions are this many plies earlier than those that the order of moves is tuned on, so that more is at stake.
const EARLIER: u32 = 3;
const MOST_NODES: u64 = 100_000;

/// Gives the source of `guide/odds_weights.rs`. `watch` is told how many positions are done.
pub fn learn_odds(positions: u64, seed: u32, watch: impl FnMut(usize)) -> Result<String, MemoryError> {
    let rows = |rows: [_; 4]| rows.map(|row: [i32; _]| format!("        {row:?},\n")).concat();
    let roles = learned(positions as usize, seed, watch)?.map(|role| format!("    [\n{}    ],\n", rows(role))).concat();
    Ok(format!(
        "//! Written by `cargo xtask odds --positions {positions} --seed {seed}`.\n\n\
         #[rustfmt::skip]\n\
         pub const ODDS_WEIGHTS: super::odds::OddsWeights = [\n{roles}];\n"
    ))
}

fn learned(positions: usize, seed: u32, mut watch: impl FnMut(usize)) -> Result<OddsWeights, MemoryError> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut solver = TrialSolver::new(16)?;
    let mut latest = OddsWeights::default();
    let mut sums = vec![0; latest.as_flattened().as_flattened().len()];
    // The first half only gets the weights away from zero.
    let counted = positions / 2..positions;
    for index in 0..positions {
        watch(index);
        solver.restart(&SOLVER_WEIGHTS);
        *solver.odds() = latest;
        let question = if random.bool() { Question::SCORE } else { Question::WDL };
        solver.narrow(&random_position(EARLIER, &mut random), question, MOST_NODES);
        latest = *solver.odds();
        if counted.contains(&index) {
            for (sum, &weight) in sums.iter_mut().zip(latest.as_flattened().as_flattened()) {
                *sum += i64::from(weight);
            }
        }
    }
    for (weight, sum) in latest.as_flattened_mut().as_flattened_mut().iter_mut().zip(sums) {
        // The solver counts in finer units than an average deserves.
        *weight = (sum / counted.len() as i64 / 1000 * 1000) as i32;
    }
    Ok(latest)
}

#[cfg(test)]
mod tests {
    use fourline_core::internals::ODDS_WEIGHTS;

    use super::*;

    #[test]
    fn a_seed_fixes_the_odds() {
        let [first, again, other] = [1, 1, 2].map(|seed| learned(4, seed, drop).unwrap());
        assert!(first == again && first != other);
    }

    #[test]
    fn the_shipped_odds_save_nodes_on_unseen_positions() {
        let mut solver = TrialSolver::new(2).unwrap();
        let mut random = fastrand::Rng::with_seed(u64::MAX);
        let positions: Vec<_> = (0..100).map(|_| random_position(0, &mut random)).collect();
        let [shipped, blank] = [ODDS_WEIGHTS, OddsWeights::default()].map(|odds| {
            let log_of_nodes = |position| {
                solver.restart(&SOLVER_WEIGHTS);
                *solver.odds() = odds;
                (solver.narrow(position, Question::SCORE, MOST_NODES).1 as f64).ln_1p()
            };
            positions.iter().map(log_of_nodes).sum::<f64>()
        });
        assert!(shipped < blank, "{shipped} against {blank}");
    }
}
