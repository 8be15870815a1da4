//! Which pages of a WebAssembly module's memory have belonged to a table, and are free for another.

use std::ops::Range;

/// Runs of page numbers, of which no two touch.
pub(super) struct SparePages(Vec<Range<usize>>);

impl SparePages {
    pub const NONE: SparePages = SparePages(Vec::new());

    pub fn add(&mut self, mut pages: Range<usize>) {
        while let Some(index) = self.0.iter().position(|run| run.end == pages.start || run.start == pages.end) {
            let neighbour = self.0.swap_remove(index);
            pages = pages.start.min(neighbour.start)..pages.end.max(neighbour.end);
        }
        self.0.push(pages);
    }

    /// Takes from the shortest run that will do, which keeps the long ones for large tables.
    pub fn take(&mut self, count: usize) -> Option<Range<usize>> {
        let run = self.0.iter_mut().filter(|run| run.len() >= count).min_by_key(|run| run.len())?;
        let taken = run.start..run.start + count;
        run.start = taken.end;
        self.0.retain(|run| !run.is_empty());
        Some(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_page_is_given_twice_and_all_come_together_again() {
        const PAGES: usize = 100;
        let mut random = fastrand::Rng::with_seed(1);
        let mut spare = SparePages::NONE;
        spare.add(0..PAGES);
        let mut is_taken = [false; PAGES];
        let mut tables = Vec::new();
        for _ in 0..1000 {
            let count = random.usize(1..20);
            if let Some(pages) = spare.take(count) {
                assert_eq!(is_taken[pages.clone()], vec![false; count]);
                is_taken[pages.clone()].fill(true);
                tables.push(pages);
            } else {
                assert!(is_taken.windows(count).all(|run| run.contains(&true)));
                let pages = tables.swap_remove(random.usize(..tables.len()));
                is_taken[pages.clone()].fill(false);
                spare.add(pages);
            }
        }
        tables.into_iter().for_each(|pages| spare.add(pages));
        assert_eq!(spare.take(PAGES), Some(0..PAGES));
        assert_eq!(spare.take(1), None);
    }
}
