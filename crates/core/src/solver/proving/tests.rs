use std::collections::BTreeSet;

use rustc_hash::FxHashMap as HashMap;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use fourline_verify::{Claim, Error, HEADER_BYTES, verify};

use super::super::assumptions_tests::reckless_solver;
use super::super::tests::{eager_solver, long_lines, make_eager, recoloured, solver};
use super::*;
use crate::rules::naive::{all_sizes, alpha_beta, minimax, sizes_with_endings};
use crate::rules::{BoardSize, Runtime};
use crate::score::Score;
use crate::score::quiet::quiet_position;
use crate::sys::{CpuTier, available_cores};

const WINDOW_BITS: u8 = 22;

fn certificate(
    solver: &mut Solver,
    position: &Position,
    question: Question,
    window_bits: u8,
) -> Result<Vec<u8>, ProofError> {
    let bounds = solver.narrow(position, question, &Allowance::default());
    let bytes = Mutex::new(header(position, window_bits));
    let append = |steps: &[u8]| bytes.lock().map(|mut bytes| bytes.extend(steps)).map_err(|_| unreachable!());
    let draft = Draft { append: &append, window_bits, steps: 0, kept: &[], known_plies: 0 };
    solver.write_proof(position, bounds, question, draft, &Allowance::default(), &mut |_, _| {})?;
    let mut bytes = bytes.into_inner().unwrap();
    let is_exact = question == Question::SCORE;
    bytes.extend(trailer(&bytes[..], is_exact, if is_exact { bounds.lower } else { bounds.lower.signum() }).unwrap());
    Ok(bytes)
}

/// Also gives the first byte of each step, which is its rule.
fn checked(bytes: &[u8]) -> Result<(Claim, Vec<u8>), Error> {
    let mut rules = Vec::new();
    let mut start = HEADER_BYTES;
    let claim = verify(Cursor::new(bytes), |checker| {
        rules.push(bytes[std::mem::replace(&mut start, checker.offset()) as usize]);
    })?;
    Ok((claim, rules))
}

/// Proves and checks the result, and then the score. Returns the rule of each step.
fn check_both(solver: &mut Solver, position: &Position, score: i32, window_bits: u8) -> Vec<u8> {
    let check = |(question, score)| {
        let bytes = certificate(solver, position, question, window_bits).unwrap();
        let (claim, rules) = checked(&bytes).unwrap_or_else(|error| panic!("{}: {error}", position.fen()));
        assert_eq!((claim.header.to_string(), claim.score), (position.fen(), score));
        rules
    };
    [(Question::WDL, score.signum()), (Question::SCORE, score)].into_iter().flat_map(check).collect()
}

#[test]
fn the_checker_accepts_what_is_proved_with_random_assumptions() {
    let mut random = fastrand::Rng::with_seed(11);
    for (size, threads) in ["7x6", "6x7", "5x12", "9x4", "8x8"].repeat(8).iter().zip([1, 1, 2, 6].repeat(10)) {
        let position = quiet_position(size.parse().unwrap(), random.u32(17..22), &mut random);
        check_both(&mut reckless_solver(threads, &mut random), &position, alpha_beta(&position), WINDOW_BITS);
    }
}

#[test]
fn positions_of_the_small_boards_are_proved_from_the_first_move_to_the_last() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solver = solver(1, CpuTier::default());
    let mut finished = 0;
    for size in ["4x4", "5x4", "4x5", "4x4c3", "5x4c3", "5x4c5", "4x5c5"] {
        let mut known = HashMap::default();
        for _ in 0..25 {
            let mut next = Some(Position::new(size.parse().unwrap()));
            while let Some(position) = next {
                check_both(&mut solver, &position, minimax(&position, &mut known), WINDOW_BITS);
                finished += usize::from(position.outcome().is_some());
                next = random.choice(position.children().collect::<Vec<_>>()).map(|(_, child)| child);
            }
        }
    }
    assert_eq!(finished, 7 * 25);
}

#[test]
fn endings_of_every_size_are_proved_with_columns_retired_at_random() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut solver = eager_solver(1, &mut random);
    let mut rules = BTreeSet::new();
    let narrow = ["4x6", "4x7", "5x6", "5x7", "6x6", "7x6", "7x7", "5x12", "4x6c3", "6x7c5"].repeat(20);
    for size in sizes_with_endings().chain(long_lines()).chain(narrow.iter().map(|size| size.parse().unwrap())) {
        let position = quiet_position(size, random.u32(10..15).min(size.cells() - 4), &mut random);
        solver.use_board(size);
        make_eager(&mut solver, &mut random);
        rules.extend(check_both(&mut solver, &position, alpha_beta(&position), WINDOW_BITS));
    }
    assert_eq!(Vec::from_iter(rules), [1, 2, 3, 129, 130, 131]);
}

/// These boards have more lines than a set of premises has bits.
#[test]
fn lines_of_three_are_proved_on_the_largest_boards() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut solver = solver(1, CpuTier::default());
    let mut steps = 0;
    for size in all_sizes().filter(|size| size.connect() == 3 && size.width() > 4) {
        let position = quiet_position(size, size.cells() - random.u32(2..8), &mut random);
        if let Some(score) = solver.narrow(&position, Question::SCORE, &Allowance::default().capped(20_000)).exact() {
            steps += check_both(&mut solver, &position, score.0, WINDOW_BITS).len();
        }
    }
    assert!(steps > 200, "{steps}");
}

#[test]
fn middle_games_are_proved_with_any_threads_tier_and_window() {
    let mut random = fastrand::Rng::with_seed(4);
    let tiers: Vec<CpuTier> = CpuTier::available().collect();
    let mut longer_than_window = 0;
    for size in ["7x6", "6x7", "7x5", "6x9", "5x12", "9x4", "7x7", "9x7", "6x6c5", "12x9"].repeat(6) {
        let position = quiet_position(size.parse().unwrap(), random.u32(24..29), &mut random);
        let score = solver(1, CpuTier::default()).solve(&position).0;
        // With more threads than cores, the system stops a thread at any point of its work.
        for threads in [1, 2, 3 * available_cores()] {
            let window_bits = random.choice([6, 8, WINDOW_BITS]).unwrap();
            let mut solver = solver(threads, *random.choice(&tiers).unwrap());
            let steps = check_both(&mut solver, &position, score, window_bits).len();
            longer_than_window += usize::from(steps > 4 << window_bits);
        }
    }
    assert!(longer_than_window > 20, "{longer_than_window}");
}

#[test]
fn the_right_half_of_a_symmetric_position_takes_no_steps() {
    let size: BoardSize = "7x5".parse().unwrap();
    let steps = |far| {
        let mut solver = Solver::new(16).unwrap();
        solver.horizons.far = far;
        check_both(&mut solver, &Position::new(size), 0, WINDOW_BITS).len()
    };
    assert!(4 * steps(24) < 3 * steps(i32::MAX));
}

/// The positions differ by little, so a lemma that lacks a premise is soon used where it is false. Either the second
/// pass then finds no proof, or it makes the same mistake and the checker refuses the step.
#[test]
fn a_bug_in_the_premises_gives_wrong_scores_and_no_certificate_of_one() {
    let mut random = fastrand::Rng::with_seed(5);
    let size: BoardSize = "6x5".parse().unwrap();
    let mut wrong_scores = 0;
    let mut refused_by_checker = 0;
    for _ in 0..60 {
        LineNumbering::sabotage(Runtime::<u64, true>::new(size), random.u64(..) & random.u64(..));
        let mut position = quiet_position(size, random.u32(10..16), &mut random);
        let mut solver = Solver::new(1).unwrap();
        for _ in 0..60 {
            position = recoloured(&position, &mut random).unwrap_or(position);
            let truth = Score(alpha_beta(&position)).wdl();
            let answer = || {
                let result = solver.narrow(&position, Question::WDL, &Allowance::default()).wdl();
                (result != Some(truth), certificate(&mut solver, &position, Question::WDL, WINDOW_BITS))
            };
            // In a test build, the solver's own assertions catch some of these faults first.
            let Ok((is_wrong, written)) = catch_unwind(AssertUnwindSafe(answer)) else { break };
            wrong_scores += usize::from(is_wrong);
            match written.map(|bytes| checked(&bytes)) {
                Ok(Ok((claim, _))) => assert_eq!(claim.score, truth.value(), "{}", position.fen()),
                Ok(Err(_)) => refused_by_checker += 1,
                Err(error) => assert!(matches!(error, ProofError::FalseResult), "{error:?}"),
            }
        }
    }
    assert!(wrong_scores > 20 && refused_by_checker > 5, "{wrong_scores} wrong, {refused_by_checker} refused");
}
