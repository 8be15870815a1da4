//! Shares a list of positions between threads. A thread that finds none left helps with one that is under way.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::positions::Positions;
use super::search::Search;
use super::team::Team;
use crate::guide::odds::OddsWeights;
use crate::rules::{Geometry, Position};
use crate::score::{Bounds, Question};
use crate::sys::{Cpu, with_helpers};
use crate::tactics::LineNumbering;

/// What the caller of a batch is told.
pub(crate) enum Event<'a> {
    /// The result of the next position.
    Solved(Bounds),
    /// Comes every few hundred nodes.
    Working {
        /// The solver's count so far.
        nodes: u64,
        /// What the table holds about a position on the same board.
        known: &'a dyn Fn(&Position) -> Bounds,
    },
}

/// Positions on one board.
pub(super) struct Batch<'a> {
    positions: &'a [Position],
    question: Question,
    results: Vec<OnceLock<Bounds>>,
    next_unclaimed: AtomicUsize,
}

impl<'a> Batch<'a> {
    pub fn new(positions: &'a [Position], question: Question) -> Batch<'a> {
        let results = vec![OnceLock::new(); positions.len()];
        Batch { positions, question, results, next_unclaimed: AtomicUsize::new(0) }
    }

    /// Returns the number of nodes searched, and the odds that the calling thread has learned.
    pub fn run<G: Geometry, C: Cpu>(
        &self,
        geometry: G,
        cpu: C,
        team: &Team,
        observe: &mut dyn FnMut(Event),
    ) -> (u64, OddsWeights) {
        let lines: &LineNumbering<G> = &LineNumbering::shared(geometry);
        let mut reported = 0;
        let mut report = |observe: &mut dyn FnMut(Event)| {
            while let Some(&bounds) = self.results.get(reported).and_then(OnceLock::get) {
                observe(Event::Solved(bounds));
                reported += 1;
            }
        };
        let mut on_poll = |table: Positions| {
            report(observe);
            team.report(table, observe);
        };
        let help = |_| self.work(Search::new(geometry, cpu, lines, team, &mut |_| {})).0;
        let lead = || self.work(Search::new(geometry, cpu, lines, team, &mut on_poll));
        let ((own_nodes, odds), helpers_nodes) = with_helpers(1..team.threads, &team.halt, help, lead);
        report(observe);
        (own_nodes + helpers_nodes.iter().sum::<u64>(), odds)
    }

    /// Runs on each thread until every position has a result.
    fn work<G: Geometry, C: Cpu>(&self, mut search: Search<'_, G, C>) -> (u64, OddsWeights) {
        let unclaimed = std::iter::repeat_with(|| self.next_unclaimed.fetch_add(1, Ordering::Relaxed));
        let unfinished = (0..self.results.len()).filter(|&index| self.results[index].get().is_none());
        for index in unclaimed.take_while(|&index| index < self.results.len()).chain(unfinished) {
            let bounds = search.narrow(&self.positions[index], self.question);
            if search.team.halt.is_stopped() {
                break;
            }
            self.results[index].get_or_init(|| bounds);
        }
        (search.nodes, search.odds.weights)
    }
}
