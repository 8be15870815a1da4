use std::collections::HashSet;

use rustc_hash::FxHashMap as HashMap;

use super::assemble::{assemble, check_consistency, for_each_leaf};
use super::shipped::EMBEDDED_LAST_PLY;
use super::*;
use crate::budget::Allowance;
use crate::rules::Geometry;
use crate::rules::naive::{minimax, sizes_with_endings};
use crate::score::Question;
use crate::score::quiet::quiet_position;
use crate::solver::Solver;

fn small_book(plies: u32) -> (Book, HashMap<Position, i32>) {
    let size = BoardSize::new(4, 4).unwrap();
    let mut known = HashMap::default();
    minimax(&Position::new(size), &mut known);
    (assemble(size, plies, &|position| Some(Score(known[position]))).unwrap(), known)
}

#[test]
fn a_book_has_every_position_through_its_depth_and_no_other() {
    for plies in [0, 5, 16] {
        let (book, known) = small_book(plies);
        for (position, &score) in &known {
            let is_held = position.plies() <= plies || position.obvious_score().is_some();
            assert_eq!(book.score(position), is_held.then_some(Score(score)), "{}", position.fen());
        }
        assert_eq!(book.score(&Position::default()), None);
    }
}

#[test]
fn ranks_lead_back_to_their_positions() {
    let mut random = fastrand::Rng::with_seed(7);
    for size in sizes_with_endings() {
        let ranking = ranking::Ranking::new(size);
        for _ in 0..10 {
            let position = quiet_position(size, random.u32(size.cells() / 4..=size.cells()), &mut random);
            let ply = position.plies();
            let rank = ranking.rank(&position);
            assert!(rank < ranking.count(ply));
            assert_eq!(ranking.position(ply, rank).map(|found| found.key()), Some(position.canonical_key()));
        }
    }
}

#[test]
fn a_book_finds_its_deeper_entries_and_no_others() {
    let (book, known) = small_book(3);
    for one_in in [1, 3, 100, 5000] {
        let is_stored =
            |position: &Position| crc32fast::hash(&position.canonical_key().to_le_bytes()).is_multiple_of(one_in);
        let stored = known.iter().filter(|(position, _)| is_stored(position));
        let book =
            Book::from_bytes(book.with_deeper(stored.map(|(position, &score)| (*position, Score(score)))).as_bytes())
                .unwrap();
        let mut deeper = HashSet::new();
        for (position, &score) in &known {
            let is_known = position.plies() <= 3 || position.obvious_score().is_some();
            assert_eq!(book.score(position), (is_known || is_stored(position)).then_some(Score(score)));
            deeper.extend((!is_known && is_stored(position)).then(|| (position.canonical_key(), Score(score))));
        }
        let listed =
            book.deeper_positions().map(|entry| entry.map(|(position, score)| (position.key(), score)).unwrap());
        assert!(listed.len() == deeper.len() && listed.collect::<HashSet<_>>() == deeper);
    }
}

#[test]
fn results_stand_beside_scores_and_give_way_to_them() {
    let (book, known) = small_book(3);
    let one_in = |count: u32, position: &Position| {
        crc32fast::hash(&position.canonical_key().to_le_bytes()).is_multiple_of(count)
    };
    let entries = |count: u32| {
        known
            .iter()
            .filter(move |(position, _)| one_in(count, position))
            .map(|(&position, &score)| (position, Score(score)))
    };
    let with_results = book.with_results(entries(2).map(|(position, score)| (position, score.wdl())));
    let both = Book::from_bytes(with_results.with_more(entries(3)).as_bytes()).unwrap();
    check_consistency(&both).unwrap();
    for (position, &score) in &known {
        let has_score = position.plies() <= 3 || position.obvious_score().is_some() || one_in(3, position);
        assert_eq!(both.score(position), has_score.then_some(Score(score)));
        assert_eq!(both.wdl(position), (has_score || one_in(2, position)).then_some(Score(score).wdl()));
        let bounds = BooksInUse { own: Some(&both), has_embedded: false }.bounds(position);
        assert!((bounds.lower..=bounds.upper).contains(&score), "{}", position.fen());
    }
    assert_eq!([both.version(), both.with_results([]).version()], [3, 2]);
    assert_eq!(with_results.union(&book.with_more(entries(3))).unwrap().as_bytes(), both.as_bytes());

    let (position, result) = with_results.deeper_results().flatten().find(|(_, result)| *result != Wdl::Draw).unwrap();
    let wrong = book.with_results([(position, -result)]);
    assert!(wrong.union(&with_results).is_err_and(|error| error.to_string().contains("conflict")));
    let mut analyzer = crate::Analyzer::new(1).unwrap();
    let verdict = wrong.verify(usize::MAX, &mut analyzer.within(&crate::Budget::default()));
    assert!(verdict.is_err_and(|error| error.to_string().contains("the result")));
}

#[test]
fn deeper_entries_work_on_the_largest_boards() {
    let mut random = fastrand::Rng::with_seed(9);
    for size in ["16x7", "4x31"].map(|size| size.parse().unwrap()) {
        let entries: Vec<_> =
            (40..60).map(|empty| (quiet_position(size, empty, &mut random), Score(empty as i32 - 50))).collect();
        let book = assemble(size, 0, &|_| Some(Score(0))).unwrap().with_deeper(entries.clone());
        assert!(entries.iter().all(|(position, score)| book.score(&position.mirrored()) == Some(*score)));
    }
}

/// A checksum can be right by design.
#[test]
fn no_bytes_in_the_layers_cause_a_panic() {
    let (book, known) = small_book(1);
    let entries: Vec<_> = known
        .iter()
        .filter(|(position, _)| position.plies() < 7)
        .map(|(&position, &score)| (position, Score(score)))
        .collect();
    let results = entries.iter().map(|(position, score)| (*position, score.wdl()));
    let bytes = book.with_deeper(entries.iter().copied().step_by(2)).with_results(results).as_bytes().to_vec();
    let mut random = fastrand::Rng::with_seed(2);
    let mut opened = 0;
    for _ in 0..300 {
        let mut changed = bytes[..bytes.len() - 4].to_vec();
        let place = HEADER_BYTES + (random.usize(..changed.len() - HEADER_BYTES) >> random.u32(..4));
        changed[place] = random.u8(..);
        changed.extend(crc32fast::hash(&changed).to_le_bytes());
        if let Ok(book) = Book::from_bytes(changed) {
            opened += usize::from(
                entries.iter().filter_map(|(position, _)| book.wdl(position)).count()
                    > book.deeper_positions().flatten().count() + book.deeper_results().flatten().count(),
            );
        }
    }
    assert!(opened > 100);
}

#[test]
fn any_cut_or_changed_byte_is_refused() {
    let bytes = small_book(3).0.as_bytes().to_vec();
    for index in 1..bytes.len() {
        assert!(matches!(Book::from_bytes(bytes[..index].to_vec()), Err(BookError::Truncated)));
        for change in [1, 0x80] {
            let mut damaged = bytes.clone();
            damaged[index] ^= change;
            assert!(Book::from_bytes(damaged).is_err());
        }
    }
}

#[test]
fn a_missing_score_is_never_taken_for_a_draw() {
    assert!(
        assemble(BoardSize::STANDARD, 1, &|_| None).is_err_and(|error| error.contains("4 positions have no score"))
    );
}

#[test]
fn the_embedded_book_is_whole_and_agrees_with_the_solver() {
    let book = Book::from_bytes(Book::embedded().as_bytes()).unwrap();
    assert!(book.plies() == 10 && book.as_bytes().len() <= 8_000_000);
    check_consistency(&book).unwrap();

    let mut random = fastrand::Rng::with_seed(8);
    let mut solver = Solver::new(16).unwrap();
    for empty in [32, 30] {
        let positions = std::iter::repeat_with(|| quiet_position(book.size(), empty, &mut random));
        for position in positions.take(30) {
            let score = solver.solve(&position);
            let is_quick = score.0 != 0 && score.plies_to_end(position) <= Some(8);
            assert!(book.score(&position).map_or(is_quick && empty < 32, |stored| stored == score), "{position}");
        }
    }
    for (position, result) in book.deeper_results().step_by(5000).map(Result::unwrap) {
        assert_eq!(solver.narrow(&position, Question::WDL, &Allowance::default()).wdl(), Some(result), "{position}");
    }
}

#[test]
fn the_embedded_book_has_tromps_counts_at_ply_8() {
    let book = Book::embedded();
    let mut counts = [0; 3];
    let count = |_: &[usize], position: Position| {
        let geometry = position.geometry();
        let (mover, filled) = position.bits::<u128>();
        if geometry.threats(mover ^ filled, filled) & geometry.playable(filled) == 0 {
            counts[(book.score(&position).unwrap().0.signum() + 1) as usize] += 1;
        }
    };
    for_each_leaf(book.size(), 8, count).unwrap();
    assert_eq!(counts, [16635, 6449, 44473]);
}

#[test]
#[cfg(feature = "book")]
fn a_build_without_the_embedded_book_knows_its_reach() {
    assert_eq!(Book::embedded().last_ply(), EMBEDDED_LAST_PLY);
}
