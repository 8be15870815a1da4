//! Shares a list of positions between threads. A thread that finds none left helps with one that is under way.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::game::Bounds;

pub(super) struct Batch<F> {
    length: usize,
    next_unclaimed: AtomicUsize,
    results: Mutex<Results<F>>,
}

struct Results<F> {
    bounds: Vec<Option<Bounds>>,
    reported: usize,
    report: F,
}

impl<F: FnMut(usize, Bounds)> Batch<F> {
    /// `report` gets each result once, in order.
    pub fn new(length: usize, report: F) -> Batch<F> {
        let results = Mutex::new(Results { bounds: vec![None; length], reported: 0, report });
        Batch { length, next_unclaimed: AtomicUsize::new(0), results }
    }

    /// Runs on each thread until every position has a result.
    pub fn work(&self, mut solve: impl FnMut(usize) -> Bounds) {
        loop {
            let mut index = self.next_unclaimed.fetch_add(1, Ordering::Relaxed);
            if index >= self.length {
                index = self.results().reported;
            }
            if index == self.length {
                return;
            }
            let bounds = solve(index);
            let results = &mut *self.results();
            results.bounds[index].get_or_insert(bounds);
            while let Some(&Some(bounds)) = results.bounds.get(results.reported) {
                (results.report)(results.reported, bounds);
                results.reported += 1;
            }
        }
    }

    fn results(&self) -> MutexGuard<'_, Results<F>> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
