//! Tunes the solver's order of moves by SPSA, from the present weights: each trial solves a random position with all weights nudged one way, and
//! again with all nudged the other way, and the weights move towards whichever took fewer nodes.

use fourline_core::internals::{
    SOLVER_WEIGHTS, SolverWeights, TRAITS, TrialSolver, available_cores, map_in_parallel, quiet_position,
};
use fourline_core::{BoardSize, MemoryError, Position, Question};

/// How far the weight of each `Trait` of `guide/ordering.rs` is nudged.
const NUDGE: [f64; TRAITS] = [35., 30., 40., 40., 40., 30., 20., 10., 12., 8., 10., 3., 3., 4., 4., 3., 3., 8.];

/// Width, height and the earliest ply of the positions, which mostly take some thousands of nodes.
const BOARDS: [(usize, usize, u32); 10] = [
    (7, 6, 8),
    (7, 6, 9),
    (7, 6, 10),
    (7, 6, 10),
    (8, 6, 15),
    (7, 8, 21),
    (9, 5, 13),
    (8, 7, 22),
    (9, 6, 21),
    (7, 7, 16),
];
const MOST_NODES: u64 = 100_000;

/// The trials between two changes of the weights. It is fixed, so that any number of cores gives the same weights.
const BATCH: usize = 50;

type Table<T> = [[T; TRAITS]; 8];

/// Gives the source of `guide/ordering_weights.rs`. `watch` is told how many trials are done.
pub fn tune_ordering(trials: u64, seed: u32, watch: impl FnMut(usize)) -> Result<String, MemoryError> {
    let rows: String = tune(trials as usize, seed, watch)?.map(|row| format!("    {row:?},\n")).concat();
    Ok(format!(
        "//! Written by `cargo xtask tune --trials {trials} --seed {seed}`.\n\n\
         #[rustfmt::skip]\n\
         pub const SOLVER_WEIGHTS: super::ordering::SolverWeights = [\n{rows}];\n"
    ))
}

fn tune(trials: usize, seed: u32, mut watch: impl FnMut(usize)) -> Result<SolverWeights, MemoryError> {
    let mut solvers = (0..available_cores()).map(|_| TrialSolver::new(2)).collect::<Result<Vec<_>, _>>()?;
    let mut weights = SOLVER_WEIGHTS.map(|row| row.map(|weight| weight as f64));
    for done in (0..trials).step_by(BATCH) {
        watch(done);
        let run =
            |solver: &mut TrialSolver, index| trial(solver, &weights, u64::from(seed) << 32 | (done + index) as u64);
        let steps = map_in_parallel(&mut solvers, BATCH.min(trials - done), run, |_| true);
        let rate = 0.03 * (1.0 - done as f64 / trials as f64);
        weights = steps.iter().flatten().fold(weights, |weights, step| moved(&weights, step, rate));
    }
    Ok(rounded(&weights))
}

/// The change of weights that one position suggests.
fn trial(solver: &mut TrialSolver, weights: &Table<f64>, seed: u64) -> Table<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let position = random_position(0, &mut random);
    let nudge = [(); 8].map(|()| NUDGE.map(|size| if random.bool() { size } else { -size }));
    let [up, down] = [1.0, -1.0].map(|sign| cost(solver, &rounded(&moved(weights, &nudge, sign)), &position));
    let gain = (2.0 * (down - up) / (down + up)).clamp(-0.7, 0.7);
    nudge.map(|row| row.map(|size| size * gain))
}

/// The nodes that a score takes, and some more, so that trivial positions count for little.
fn cost(solver: &mut TrialSolver, weights: &SolverWeights, position: &Position) -> f64 {
    solver.restart(weights);
    let (_, nodes) = solver.narrow(position, Question::SCORE, MOST_NODES);
    (nodes + MOST_NODES / 20) as f64
}

/// A position that is `earlier` plies before the usual ones.
pub fn random_position(earlier: u32, random: &mut fastrand::Rng) -> Position {
    let (width, height, earliest) = BOARDS[random.u32(..BOARDS.len() as u32) as usize];
    let size = BoardSize::new(width, height).unwrap_or_default();
    quiet_position(size, size.cells() - earliest + earlier - random.u32(..8), random)
}

fn moved(weights: &Table<f64>, step: &Table<f64>, times: f64) -> Table<f64> {
    std::array::from_fn(|kind| std::array::from_fn(|index| weights[kind][index] + times * step[kind][index]))
}

fn rounded(weights: &Table<f64>) -> SolverWeights {
    weights.map(|row| row.map(|weight| weight.round() as i64))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a player might guess that each trait is worth.
    const START: [f64; TRAITS] =
        [250., 180., 450., -300., 120., 120., 0., 0., 30., 0., 64., 12., 8., 10., 10., 0., 0., 0.];

    #[test]
    fn a_seed_fixes_the_weights() {
        let [first, again, other] = [1, 1, 2].map(|seed| tune(BATCH + 10, seed, drop).unwrap());
        assert!(first == again && first != other);
    }

    #[test]
    fn the_shipped_weights_beat_a_first_guess_on_unseen_positions() {
        let mut solver = TrialSolver::new(2).unwrap();
        let mut random = fastrand::Rng::with_seed(u64::MAX);
        let positions: Vec<Position> = (0..100).map(|_| random_position(0, &mut random)).collect();
        let [tuned, guessed] = [SOLVER_WEIGHTS, rounded(&[START; 8])]
            .map(|weights| positions.iter().map(|position| cost(&mut solver, &weights, position)).sum::<f64>());
        assert!(tuned < guessed, "{tuned} against {guessed}");
    }
}
