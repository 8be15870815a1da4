use rustc_hash::FxHashMap as HashMap;

use super::*;
use crate::rules::naive::{all_sizes, alpha_beta, minimax, sizes_with_endings, wins_within};
use crate::rules::{Bits, Geometry};
use crate::score::quiet::quiet_position;
use crate::tactics::{FollowUp, HoldingOut, MOST_HOLDING_MOVES};

pub(super) fn solver(threads: usize, tier: CpuTier) -> Solver {
    let mut solver = Solver::new(1).unwrap();
    solver.threads = threads;
    solver.set_tier(tier);
    solver.prepare(&Allowance::default());
    solver
}

/// A solver that takes the dearer steps even in endings, and retires columns at random where it can.
pub(super) fn eager_solver(threads: usize, random: &mut fastrand::Rng) -> Solver {
    let mut solver = solver(threads, CpuTier::default());
    solver.horizons = Horizons { retiring: 3, retiring_step: 0, far: 9 };
    make_eager(&mut solver, random);
    solver
}

/// The odds learn to be careful, and a change of board resets them, so call this before each position.
pub(super) fn make_eager(solver: &mut Solver, random: &mut fastrand::Rng) {
    solver.odds.as_flattened_mut().as_flattened_mut().fill_with(|| random.i32(0..1 << 20));
}

/// The sizes that [`LongLines`] serves.
pub(super) fn long_lines() -> [BoardSize; 3] {
    [5, 6, 7].map(|length| BoardSize::STANDARD.with_connect(length).unwrap())
}

/// Checks the follow-up rule and that for holding out on every position of `known`, and counts those where the first held.
fn check_follow_up(known: &HashMap<Position, i32>) -> usize {
    let says_something = |(position, score): (&Position, &i32)| {
        let geometry = position.geometry();
        let (leader, filled) = position.bits::<u128>();
        let follower = leader ^ filled;
        let empty = position.empty_cells() as i32;
        let proof = FollowUp::new(geometry, [follower, leader], filled, geometry.threats(follower, filled), empty);
        let holds = position.outcome().is_none() && proof.holds() != 0;
        assert!(!holds || proof.floor(empty) <= -score, "{}", position.fen());
        for moves in (1..=MOST_HOLDING_MOVES).filter(|_| position.outcome().is_none()) {
            let holds_out =
                HoldingOut::new(geometry, leader, filled, geometry.threats(follower, filled), moves).objections == 0;
            let wins_in_time = *score > 0.max((empty + 1) / 2 - moves);
            assert!(!(holds_out && wins_in_time), "{} in {moves}", position.fen());
        }
        holds
    };
    known.iter().map(says_something).filter(|&holds| holds).count()
}

#[test]
fn every_position_of_the_small_boards_matches_minimax() {
    for size in ["4x4", "5x4", "4x5", "4x4c3", "5x4c3", "4x5c3", "5x4c5", "4x5c5"] {
        let mut known = HashMap::default();
        minimax(&Position::new(size.parse().unwrap()), &mut known);
        assert!(check_follow_up(&known) > 1000);
        let (positions, scores): (Vec<Position>, Vec<i32>) = known.into_iter().unzip();
        // The eager solver is slow, so it takes only the narrow boards.
        let eager = size.starts_with("4x").then(|| eager_solver(1, &mut fastrand::Rng::with_seed(1)));
        for mut solver in [solver(1, CpuTier::default())].into_iter().chain(eager) {
            let mut solved = 0;
            solver.narrow_all(
                &positions,
                Question::SCORE,
                BooksInUse::default(),
                &Allowance::default(),
                &mut |event| {
                    if let Event::Solved(bounds) = event {
                        assert_eq!(bounds.exact(), Some(Score(scores[solved])), "{}", positions[solved]);
                        solved += 1;
                    }
                },
            );
            assert_eq!(solved, positions.len());
        }
    }
}

#[test]
fn endings_of_every_size_match_minimax() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut solvers: Vec<Solver> = CpuTier::available().map(|tier| solver(1, tier)).collect();
    let mut proofs = 0;
    let standard = [(BoardSize::STANDARD, 17), (BoardSize::STANDARD, 16)].repeat(60).into_iter();
    let standard = standard.chain(long_lines().repeat(10).into_iter().flat_map(|size| [(size, 13), (size, 14)]));
    for (size, empty) in sizes_with_endings().flat_map(|size| [(size, 11), (size, 12)]).chain(standard) {
        let position = quiet_position(size, empty, &mut random);
        let mut known = HashMap::default();
        minimax(&position, &mut known);
        proofs += check_follow_up(&known);
        for position in position.children().map(|(_, child)| child).chain([position]) {
            for solver in &mut solvers {
                assert_eq!(solver.solve(&position).0, known[&position], "{}", position.fen());
            }
        }
        assert_eq!(alpha_beta(&position), known[&position], "{}", position.fen());
        let agree = solvers.iter().all(|solver| solver.nodes() == solvers[0].nodes());
        assert!(agree, "the tiers differ on {}", position.fen());
    }
    assert!(proofs > 10_000);
}

/// Two discs of `position` change colour, if that is a position too.
pub(super) fn recoloured(position: &Position, random: &mut fastrand::Rng) -> Option<Position> {
    let (mover, filled) = position.bits::<u128>();
    let [own, theirs] = [mover, mover ^ filled].map(|discs| random.choice(discs.cells().collect::<Vec<_>>()));
    let changed = Position::from_key(position.size(), position.key() ^ own? ^ theirs?)?;
    changed.obvious_score().is_none().then_some(changed)
}

/// A lemma is tried on every position with its heights, and these differ by little: a missing premise would show.
#[test]
fn lemmas_hold_for_neighbours_with_the_same_heights() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut solver = solver(1, CpuTier::default());
    let mut solved = 0;
    let mut recalled = 0;
    for size in sizes_with_endings().chain([BoardSize::STANDARD; 100]).chain(long_lines().repeat(20)) {
        let mut position = quiet_position(size, random.u32(8..11), &mut random);
        for _ in 0..150 {
            let Some(neighbour) = recoloured(&position, &mut random) else { continue };
            let before = solver.nodes();
            let score = solver.solve(&neighbour).0;
            assert_eq!(score, alpha_beta(&neighbour), "{}", neighbour.fen());
            position = neighbour;
            solved += 1;
            recalled += u32::from(solver.nodes() == before);
        }
    }
    assert!(solved > 5000 && recalled > 1000, "{recalled} of {solved}");
}

/// The same chains with columns retired, where the premises must also cover what the conceded cells would complete.
#[test]
fn lemmas_of_retired_columns_hold_for_neighbours() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut solver = eager_solver(1, &mut random);
    let narrow = ["4x6", "4x7", "5x6", "5x7", "6x5", "6x6", "7x6", "7x7", "5x12", "4x6c3", "6x7c5"].repeat(12);
    for size in sizes_with_endings().chain(narrow.iter().map(|size| size.parse().unwrap())) {
        let mut position = quiet_position(size, random.u32(10..15).min(size.cells() - 4), &mut random);
        solver.use_board(size);
        for _ in 0..40 {
            let Some(neighbour) = recoloured(&position, &mut random) else { continue };
            make_eager(&mut solver, &mut random);
            assert_eq!(solver.solve(&neighbour).0, alpha_beta(&neighbour), "{}", neighbour.fen());
            position = neighbour;
        }
    }
}

/// Solves `position` with the shipped and with eager settings, alone and in a team. Returns the first one's nodes.
fn check_every_way(position: &Position, score: i32, random: &mut fastrand::Rng) -> u64 {
    let mut solvers = [
        solver(1, CpuTier::default()),
        solver(2, CpuTier::default()),
        eager_solver(1, random),
        eager_solver(2, random),
    ];
    for solver in &mut solvers {
        assert_eq!(solver.solve(position).0, score, "{}", position.fen());
    }
    solvers[0].nodes()
}

#[test]
fn long_endings_match_plain_alpha_beta() {
    let mut random = fastrand::Rng::with_seed(8);
    for size in ["7x6", "6x7", "7x5", "6x6", "5x8", "5x7"].repeat(2) {
        let position = quiet_position(size.parse().unwrap(), 24 + random.u32(..2), &mut random);
        check_every_way(&position, alpha_beta(&position), &mut random);
    }
}

/// These are too deep for a plain search, and take long enough for the adviser to be heard.
#[test]
fn middle_games_match_the_solver_without_its_dearer_steps() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut plain = solver(1, CpuTier::default());
    plain.horizons = Horizons { retiring: i32::MAX, retiring_step: 0, far: i32::MAX };
    let mut costly = 0;
    for size in ["7x6", "6x7", "7x5", "6x9", "5x12", "9x4", "7x7", "9x7", "6x6c5", "12x9"].repeat(8) {
        let position = quiet_position(size.parse().unwrap(), random.u32(28..33), &mut random);
        let nodes = check_every_way(&position, plain.solve(&position).0, &mut random);
        costly += usize::from(nodes > 10 * advice::FIRST_LOOK);
    }
    assert!(costly >= 15, "{costly}");
}

/// Early positions have the high columns that are paired from the bottom, which endings lack.
#[test]
fn holding_out_matches_a_plain_search_early_in_the_game() {
    let mut random = fastrand::Rng::with_seed(10);
    let mut solver = solver(1, CpuTier::default());
    let mut wins = [0, 0];
    for size in ["7x6", "6x7", "5x9", "4x16", "8x8", "7x6c5", "5x7c3"].repeat(12) {
        let size: BoardSize = size.parse().unwrap();
        let discs = if size.connect() == 3 { random.u32(3..7) } else { random.u32(8..22) };
        let mut position = quiet_position(size, size.cells() - discs, &mut random);
        for _ in 0..12 {
            position = recoloured(&position, &mut random).unwrap_or(position);
            for plies in [5, 7] {
                let target = Score::winning_now(position.empty_cells() + 1 - plies);
                let is_won =
                    solver.narrow(&position, Question::at_least(target), &Allowance::default()).lower() >= target;
                assert_eq!(is_won, wins_within(&position, plies), "{}", position.fen());
                wins[usize::from(is_won)] += 1;
            }
        }
    }
    assert!(wins[0] > 300 && wins[1] > 100, "{wins:?}");
}

/// These boards have more lines than a set of premises has bits, and no endings to check.
#[test]
fn quick_wins_with_lines_of_three_match_a_plain_search() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut solver = solver(1, CpuTier::default());
    let mut wins = [0, 0];
    for size in all_sizes().filter(|size| size.connect() == 3).chain(["8x7c3".parse().unwrap()]) {
        let mut position = quiet_position(size, size.cells() - random.u32(4..9), &mut random);
        for _ in 0..20 {
            position = recoloured(&position, &mut random).unwrap_or(position);
            let target = Score::winning_now(position.empty_cells() - 4);
            let is_won = solver.narrow(&position, Question::at_least(target), &Allowance::default()).lower() >= target;
            assert_eq!(is_won, wins_within(&position, 5), "{position}");
            wins[usize::from(is_won)] += 1;
        }
    }
    assert!(wins[0] > 100 && wins[1] > 100, "{wins:?}");
}

#[test]
fn one_table_never_mixes_two_lengths() {
    let mut solver = solver(1, CpuTier::default());
    for (size, score) in [("5x4", 0), ("5x4c3", 6), ("5x4c5", 0), ("5x4c3", 6), ("5x4", 0)] {
        assert_eq!(solver.solve(&Position::new(size.parse().unwrap())).0, score, "{size}");
    }
}

#[test]
fn threads_questions_and_interruptions_agree() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut alone = solver(1, CpuTier::default());
    // With more threads than cores, the system stops a thread at any point of its work.
    for (size, threads) in ["7x6", "9x5", "8x8"].into_iter().flat_map(|size| [(size, 2), (size, 3 * available_cores())])
    {
        let mut team = solver(threads, CpuTier::default());
        for _ in 0..40 {
            let position = quiet_position(size.parse().unwrap(), 26, &mut random);
            let score = alone.solve(&position).0;
            let partial = team.narrow(&position, Question::SCORE, &Allowance::default().capped(random.u64(..6000)));
            assert!((partial.lower..=partial.upper).contains(&score));
            let target = score + random.i32(-2..3);
            let answer = team.narrow(&position, Question::at_least(Score(target)), &Allowance::default());
            assert_eq!(answer.answer(target).map(|bound| bound >= target), Some(score >= target));
            assert_eq!(team.narrow(&position, Question::WDL, &Allowance::default()).wdl(), Some(Score(score).wdl()));
            assert_eq!(team.solve(&position).0, score, "{}", position.fen());
        }
    }
}

#[test]
fn small_empty_boards_have_their_known_outcomes() {
    let mut solver = Solver::new(64).unwrap();
    let draws = ["4x4", "5x4", "7x4", "4x5", "5x5", "6x5", "7x5", "4x6", "5x6", "4x7", "5x7"].map(|size| (size, None));
    for (size, last_ply) in draws.into_iter().chain([("6x4", Some(24)), ("8x4", Some(32)), ("6x6", Some(36))]) {
        let position = Position::new(size.parse().unwrap());
        assert_eq!(solver.solve(&position).plies_to_win(position.empty_cells()), last_ply, "{size}");
    }
}

#[test]
fn a_stopped_solve_gives_no_score() {
    let stop = StopToken::default();
    stop.stop();
    assert_eq!(
        solver(2, CpuTier::default()).narrow(&Position::default(), Question::SCORE, &Allowance::until(&stop)).exact(),
        None
    );
}
