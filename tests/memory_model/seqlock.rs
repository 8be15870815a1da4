//! The lock on each bucket of the table of positions, under loom.

#[path = "../../crates/core/src/solver/seqlock.rs"]
mod seqlock;

mod sys {
    pub use loom::sync::atomic::{AtomicU64, fence};
    pub use loom::thread::yield_now;
}

use std::sync::Arc;

type CacheLine = [sys::AtomicU64; 8];

fn count_up(line: &CacheLine) {
    seqlock::update(line, |words| *words = words.map(|word| word + 1));
}

/// Runs `work` while another thread counts up, and then expects `total` in each word.
fn beside_a_writer(work: fn(&CacheLine), total: u64) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(2);
    model.check(move || {
        let line = Arc::new(CacheLine::default());
        let shared = line.clone();
        let other = loom::thread::spawn(move || work(&shared));
        count_up(&line);
        other.join().unwrap();
        assert_eq!(seqlock::read(&line), [total; 7]);
    });
}

#[test]
fn a_read_is_all_old_or_all_new() {
    beside_a_writer(|line| assert!([[0; 7], [1; 7]].contains(&seqlock::read(line))), 1);
}

#[test]
fn no_write_is_lost() {
    beside_a_writer(count_up, 2);
}
