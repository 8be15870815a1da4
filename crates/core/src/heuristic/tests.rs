use super::classic::{ForbiddenTable, pattern_score};
use super::*;
use crate::budget::Allowance;
use crate::rules::naive::{NaiveBoard, all_sizes, minimax};
use crate::rules::{BoardSize, Position};
use crate::score::Question;
use crate::score::quiet::quiet_position;
use crate::sys::CpuTier;

fn naive_patterns(position: &Position) -> i32 {
    let line_score = |line: Vec<Option<_>>| {
        let count = |player| line.iter().filter(|&&cell| cell == Some(player)).count();
        let ours = count(position.side_to_move());
        let theirs = count(position.side_to_move().opponent());
        let score = |discs: usize| [10000, 100, 1].get(line.len() - discs).unwrap_or(&0);
        if ours > 0 && theirs > 0 { 0 } else { score(ours) - score(theirs) }
    };
    NaiveBoard::of(position).lines().map(Vec::from_iter).map(line_score).sum()
}

fn naive_search(position: &Position, depth: u32) -> i32 {
    match position.final_score() {
        Some(score) => Guess::of_ending(score).0,
        None if depth == 0 => naive_patterns(position),
        None => position.children().map(|(_, child)| -naive_search(&child, depth - 1)).max().unwrap(),
    }
}

fn marks(fen: &str) -> String {
    let table = ForbiddenTable::new(&fen.parse().unwrap());
    (0..7)
        .map(|column| table.mark(column).map_or("full".to_owned(), |mark| mark.to_string()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn pattern_scores_match_a_count_of_lines() {
    let mut random = fastrand::Rng::with_seed(5);
    for size in all_sizes() {
        let mut position = Position::new(size);
        while let Some((_, child)) = random.choice(position.children().collect::<Vec<_>>()) {
            position = child;
            assert_eq!(pattern_score(&position), naive_patterns(&position), "{}", position.fen());
        }
    }
}

#[test]
fn the_classic_search_matches_plain_minimax() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..60 {
        let position = quiet_position(BoardSize::STANDARD, random.u32(4..40), &mut random);
        let columns: Vec<_> = position.legal_moves().collect();
        let depth = 1 + round % 4;
        let (column, guess) =
            classic::search(CpuTier::default(), &position, &columns, depth, &Allowance::default(), &mut 0).unwrap();
        assert_eq!(guess.0, naive_search(&position, depth));
        assert_eq!(guess.0, -naive_search(&position.play(column).unwrap(), depth - 1));
    }
}

#[test]
fn columns_are_marked_by_the_cell_above() {
    assert_eq!(marks("7/7/7/7/1rrr3/1yry1yy"), "spoils free free free spoils free free");
    assert_eq!(marks("7/7/7/7/1yyy3/1ryr1rr r"), "loses free free free loses free free");
    assert_eq!(marks("7/7/7/rrr3y/rrr2yy/yyr2yy"), "free free free free free free free", "stacked threats");
    assert_eq!(marks("7/7/7/7/rrr1yyy/yry1rry r"), "free free free loses free free free");
    assert_eq!(marks("111111"), "full free free free free free free");
}

#[test]
fn the_shortlist_goes_win_block_free_spoils_loses() {
    let shortlist = |moves: &str, allowed: &[usize]| classic::shortlist(&moves.parse().unwrap(), allowed);
    let all = [0, 1, 2, 3, 4, 5, 6];
    assert_eq!(shortlist("121212", &all), [0]);
    assert_eq!(shortlist("12121", &all), [0]);
    let one_of_each = "12/12/rrr6yyy/yry6ryr";
    assert_eq!(shortlist(one_of_each, &[3, 5, 8]), [5]);
    assert_eq!(shortlist(one_of_each, &[3, 8]), [3]);
    assert_eq!(shortlist(one_of_each, &[8]), [8]);
}

#[test]
fn a_search_to_the_end_finds_the_exact_score() {
    let mut random = fastrand::Rng::with_seed(7);
    for size in ["7x6", "5x5", "8x7", "9x7", "12x4", "5x4c3", "7x6c5", "9x7c5", "8x8c8"] {
        for threads in [1, 2, 1, 3 * crate::sys::available_cores()].repeat(4) {
            let position = quiet_position(size.parse().unwrap(), 13, &mut random);
            let mut deepening = Deepening::of_all_moves(CpuTier::default(), &position);
            deepening.is_plain = true;
            deepening.threads = threads;
            let guesses = GuessTable::new(1 << 16).unwrap();
            while !deepening.is_finished() {
                deepening.deepen(&guesses, &Allowance::default());
            }
            let exact = Score(minimax(&position, &mut Default::default()));
            assert_eq!(deepening.moves[0].guess, Guess::of_ending(exact), "{}", position.fen());
        }
    }
}

#[test]
fn a_selective_search_reports_only_true_endings() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut endings = 0;
    let mut solver = crate::Solver::new(1).unwrap();
    for size in ["7x6", "9x7", "8x8", "6x5c3", "9x7c5"].repeat(40) {
        let position = quiet_position(size.parse().unwrap(), random.u32(10..24), &mut random);
        let mut deepening = Deepening::of_all_moves(CpuTier::default(), &position);
        deepening.exact_lines = random.usize(1..4);
        deepening.deepen_to(random.u32(1..20), &GuessTable::new(1 << 16).unwrap(), &Allowance::default());
        for root in deepening.moves.iter().take(deepening.exact_lines) {
            let Some(claim) = root.guess.ending() else { continue };
            // A faster win may have been passed over.
            let exact = -solver.narrow(&root.child, Question::SCORE, &Allowance::default()).lower;
            assert!(exact * claim.0.signum() >= claim.0.abs(), "{} {claim:?} {exact}", root.child.fen());
            endings += 1;
        }
    }
    assert!(endings > 100, "{endings}");
}

#[test]
fn every_tier_guesses_the_same() {
    for size in ["7x6", "8x7", "9x7", "6x5c3", "9x7c5"] {
        let position = Position::new(size.parse().unwrap());
        let search = |tier| {
            let mut deepening = Deepening::of_all_moves(tier, &position);
            deepening.deepen_to(8, &GuessTable::new(1 << 16).unwrap(), &Allowance::default());
            (
                deepening.nodes,
                deepening.moves[0].guess,
                classic::search(tier, &position, &[2, 3], 5, &Allowance::default(), &mut 0),
            )
        };
        assert!(CpuTier::available().all(|tier| search(tier) == search(CpuTier::default())), "{size}");
    }
}
