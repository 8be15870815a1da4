//! No assumption may reach an answer or the table of positions, which checkpoints and books are made from.

use std::sync::Arc;

use rustc_hash::FxHashMap as HashMap;

use super::tests::{eager_solver, recoloured, solver};
use super::*;
use crate::guide::weights::NETWORK;
use crate::rules::naive::{alpha_beta, minimax};
use crate::score::quiet::quiet_position;

/// An eager solver whose network is noise. It trusts, skips and expects work at random, so many of its guesses are wrong.
pub(super) fn reckless_solver(threads: usize, random: &mut fastrand::Rng) -> Solver {
    let mut network = NETWORK.clone();
    network.features.as_flattened_mut().fill_with(|| random.i8(-20..=20));
    network.layers.as_flattened_mut().fill_with(|| 2.0 * random.f32() - 1.0);
    let mut solver = eager_solver(threads, random);
    solver.network = Some(Arc::new(network));
    solver
}

/// Asks for the result, and checks all that the table of positions then says about real positions that are `known`.
fn check_result_and_table(solver: &mut Solver, position: &Position, known: &HashMap<Position, i32>) -> usize {
    let result = solver.narrow(position, Question::WDL, &Allowance::default()).wdl();
    assert_eq!(result, Some(Score(known[position]).wdl()), "{}", position.fen());
    let size = position.size();
    let entries = Positions::new(solver.positions.words()).entries().filter(|(_, entry)| !entry.key.is_virtual(size));
    let check = |(_, Entry { key, bounds, .. }): (usize, Entry)| {
        let stored = Position::from_key(size, key.0).unwrap();
        let score = known.get(&stored).unwrap_or_else(|| &known[&stored.mirrored()]);
        assert!((bounds.lower..=bounds.upper).contains(score), "{} {bounds:?}", stored.fen());
    };
    entries.map(check).count()
}

#[test]
fn random_assumptions_leave_answers_and_the_table_true_to_minimax() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut entries = 0;
    for size in ["5x4", "4x5", "5x4c3"] {
        let size: BoardSize = size.parse().unwrap();
        let mut known = HashMap::default();
        minimax(&Position::new(size), &mut known);
        for threads in [1, 1, 2, 3 * available_cores()].repeat(4) {
            let mut solver = reckless_solver(threads, &mut random);
            for _ in 0..8 {
                let position = quiet_position(size, size.cells() - random.u32(..4), &mut random);
                entries += check_result_and_table(&mut solver, &position, &known);
            }
        }
    }
    assert!(entries > 10_000, "{entries}");
}

/// Neighbours share their lemmas, so one that has lost its assumption would show.
#[test]
fn random_assumptions_leave_the_results_of_neighbours_true() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut results = [0; 3];
    for (size, threads) in
        ["7x6", "6x7", "6x6", "5x12", "9x4", "8x8", "7x6c5"].repeat(6).iter().zip([1, 1, 2, 6].repeat(99))
    {
        let mut solver = reckless_solver(threads, &mut random);
        let mut position = quiet_position(size.parse().unwrap(), random.u32(16..20), &mut random);
        for _ in 0..15 {
            position = recoloured(&position, &mut random).unwrap_or(position);
            let result = Score(alpha_beta(&position)).wdl();
            assert_eq!(
                solver.narrow(&position, Question::WDL, &Allowance::default()).wdl(),
                Some(result),
                "{}",
                position.fen()
            );
            results[(result.value() + 1) as usize] += 1;
        }
    }
    assert!(results.iter().all(|&count| count > 30), "{results:?}");
}

/// Without this, the tests above would pass if nothing were ever assumed.
#[test]
fn assumptions_change_the_work() {
    let random = fastrand::Rng::with_seed(3);
    let nodes = |mut solver: Solver, size: &str, may_assume| {
        solver.may_assume = may_assume;
        solver.narrow(&Position::new(size.parse().unwrap()), Question::WDL, &Allowance::default());
        solver.nodes()
    };
    let reckless = |may_assume| nodes(reckless_solver(1, &mut random.clone()), "6x4", may_assume);
    assert_ne!(reckless(true), reckless(false));
    let shipped = |may_assume| nodes(solver(1, CpuTier::default()), "6x6", may_assume);
    assert_ne!(shipped(true), shipped(false));
}
