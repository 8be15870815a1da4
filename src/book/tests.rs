use std::collections::HashMap;

use super::assemble::{assemble, check_consistency, for_each_leaf};
use super::*;
use crate::rules::Geometry;
use crate::rules::naive::minimax;
use crate::score::quiet::quiet_position;
use crate::solver::Solver;

fn small_book(plies: u32) -> (Book, HashMap<Position, i32>) {
    let (size, mut known) = (BoardSize::new(4, 4).unwrap(), HashMap::new());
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
fn deeper_entries_are_found_and_their_keys_decode() {
    let (book, known) = small_book(3);
    let deep: Vec<_> = known.iter().filter(|(position, _)| position.plies() == 6).collect();
    let book = book
        .with_deep_entries(deep.iter().map(|(position, score)| (position.canonical_key(), Score(**score))).collect());
    let book = Book::from_bytes(book.as_bytes().to_vec()).unwrap();
    for (position, score) in deep {
        assert_eq!(book.score(position), Some(Score(*score)));
        assert_eq!(Position::from_key(book.size(), position.key()), Some(*position));
    }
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
    let book = Book::from_bytes(EMBEDDED.to_vec()).unwrap();
    assert!(book.plies() == 10 && EMBEDDED.len() <= 4_000_000);
    check_consistency(&book).unwrap();

    let (mut random, mut solver) = (fastrand::Rng::with_seed(8), Solver::new(16).unwrap());
    let deep: Vec<_> = book.deep_entries().map(|(key, _)| Position::from_key(book.size(), key).unwrap()).collect();
    for _ in 0..25 {
        for position in [quiet_position(book.size(), 32, &mut random), *random.choice(&deep).unwrap()] {
            assert_eq!(book.score(&position), Some(solver.solve(&position)), "{}", position.fen());
        }
    }
}

#[test]
fn the_embedded_book_has_tromps_counts_at_ply_8() {
    let (book, mut counts) = (Book::embedded(), [0; 3]);
    let count = |_: &[usize], position: Position| {
        let (geometry, (mover, filled)) = (position.geometry(), position.bits::<u128>());
        if geometry.threats(mover ^ filled, filled) & geometry.playable(filled) == 0 {
            counts[(book.score(&position).unwrap().0.signum() + 1) as usize] += 1;
        }
    };
    for_each_leaf(book.size(), 8, count).unwrap();
    assert_eq!(counts, [16635, 6449, 44473]);
}
