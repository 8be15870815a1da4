//! The solver's own bucket code, for a wide board, under loom: every weak-memory outcome of every schedule
//! with up to two preemptions.

#[allow(dead_code, reason = "the solver uses the rest")]
#[path = "../../crates/core/src/solver/bucket.rs"]
mod bucket;
mod stand_ins;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bucket::{Bucket, CacheLine, Lemma, Query, copy};
use stand_ins::{self as rules, self as sys, self as tactics, Facts, LastLane, Wide};

type BucketLines = [CacheLine; Facts::<Wide>::WORDS];

fn empty_lines() -> BucketLines {
    std::array::from_fn(|_| std::array::from_fn(sys::AtomicU64::in_lane))
}

/// Each half of the heights, each word of the premises and the floor are all `number`.
fn bucket(lines: &BucketLines, number: u64) -> Bucket<'_, Wide> {
    Bucket { lines, filled: u128::from(number) << 64 | u128::from(number), is_shared: true }
}

fn add(lines: &BucketLines, number: u64) {
    bucket(lines, number).add(Lemma { floor: number as i32, premises: Facts::from_fn(|_| number) }, 0);
}

/// Whether a lemma is found. If it is, it must be whole and for these heights.
fn finds(lines: &BucketLines, number: u64) -> bool {
    let found = bucket(lines, number).find(LastLane, Query::new(Facts::from_fn(|_| 3), 0, 0));
    found.inspect(|lemma| assert_eq!((lemma.floor, lemma.premises.0), (number as i32, [number; _]))).is_some()
}

/// Runs `work` while another thread replaces the lemma for heights 1 by one for heights 2. It must both hit and miss.
fn beside_a_writer(work: fn(&BucketLines) -> bool) {
    let outcomes = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let counted = outcomes.clone();
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(2);
    model.check(move || {
        let lines = Arc::new(empty_lines());
        add(&lines, 1);
        let shared = lines.clone();
        let other = loom::thread::spawn(move || work(&shared));
        add(&lines, 2);
        counted[usize::from(other.join().unwrap())].fetch_add(1, Relaxed);
        assert!([1, 2, 3].into_iter().any(|number| finds(&lines, number)));
    });
    assert!(outcomes.iter().all(|count| count.load(Relaxed) > 0), "{outcomes:?}");
}

#[test]
fn a_reader_of_the_old_heights_gets_their_lemma_or_none() {
    beside_a_writer(|lines| finds(lines, 1));
}

#[test]
fn a_reader_of_the_new_heights_gets_their_lemma_or_none() {
    beside_a_writer(|lines| finds(lines, 2));
}

#[test]
fn two_writers_never_mix_their_lemmas() {
    beside_a_writer(|lines| {
        add(lines, 3);
        finds(lines, 3)
    });
}

#[test]
fn a_copy_is_whole_or_empty() {
    beside_a_writer(|lines| {
        let copied = empty_lines();
        copy(lines, &copied);
        finds(&copied, 1) | finds(&copied, 2)
    });
}
