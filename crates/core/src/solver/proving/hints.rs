//! The prover's choices, as the solver made them: which move to play, and which columns to retire.
//!
//! High in the tree, the table of positions still has them. Lower down the solver searches again, which leaves the
//! lemmas that tell its choices in the whole of that small subtree.

use super::super::bucket::Query;
use super::super::far::COSTLY_NODES;
use super::super::moves::{Move, Moves};
use super::super::search::Search;
use super::ProofError;
use super::library::Need;
use super::walk::{Goal, Walk};
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH};
use crate::sys::{Cpu, compiled_for};
use crate::tactics::{Facts, Retirement};

/// From this horizon, a column that can be retired is worth a search to find.
const SEARCH_FOR_RETIREMENT: i32 = 14;

/// Columns to retire, and what the prover then needs.
type Candidate<G> = (Retirement<<G as Geometry>::Bits>, Need<G>);

/// The same with the virtual position worked out.
type Retired<G> = (Retirement<<G as Geometry>::Bits>, Goal<G>);

impl<G: Geometry, C: Cpu> Walk<'_, G, C> {
    /// One of the prover's `moves` that meets the goal. Their threats must have been found.
    pub fn hinted_move(&mut self, goal: &Goal<G>, moves: &Moves<G::Bits>) -> Result<Move<G::Bits>, ProofError> {
        let geometry = self.search.geometry;
        if !moves.untried.without_lowest().any() {
            return Ok(moves.in_lane(geometry, 0));
        }
        if self.is_high(&goal.at, goal.floor) {
            let with_cost = |next| Some((self.known_cost(&self.after(goal, next))?, next));
            if let Some((_, cheapest)) = moves.all(geometry).filter_map(with_cost).min_by_key(|&(cost, _)| cost) {
                return Ok(cheapest);
            }
        }
        let is_met = self.is_at_least(goal, goal.floor)?;
        let best = moves.all(geometry).find(|next| next.cell == self.search.best_move);
        best.filter(|_| is_met).ok_or(ProofError::FalseResult)
    }

    /// Searches whether the mover scores at least `target`.
    #[inline(never)]
    fn is_at_least(&mut self, goal: &Goal<G>, target: i32) -> Result<bool, ProofError> {
        let score = self.search.search(&goal.at, goal.heights, target).ok_or(ProofError::Stopped)?;
        Ok(score >= target)
    }

    /// What it cost to show that a goal is met with the opponent to move, if a table of positions says that it is.
    fn known_cost(&self, goal: &Goal<G>) -> Option<u32> {
        let key = self.search.key_of(&goal.at);
        let entries =
            [self.search.positions, self.search.team.borrowed].into_iter().filter_map(|table| table.find(key));
        entries.map(|(_, entry)| entry).find(|entry| -entry.bounds.upper >= goal.floor).map(|entry| entry.cost)
    }

    /// With the opponent to move: columns without which the goal is still met, and the goal in the virtual position.
    #[inline(never)]
    pub fn hinted_retirement(&mut self, goal: &Goal<G>) -> Result<Option<Retired<G>>, ProofError> {
        let target = 1 - goal.floor;
        if !self.search.may_retire(&goal.at.node, target) {
            return Ok(None);
        }
        let cpu = self.search.cpu;
        let candidates = compiled_for!(cpu, self.candidates(goal));
        let is_high = self.is_high(&goal.at, target);
        // One that has its step already costs nothing more.
        for candidate in &candidates {
            if compiled_for!(cpu, self.library.find(cpu, &candidate.1, false)).is_some()
                && let Some(retired) = self.retired(goal, candidate)
            {
                return Ok(Some(retired));
            }
        }
        let known = self.known_to_solver(goal, &candidates, is_high);
        // The table has the solver's choice only where that took work.
        let is_in_table = || self.known_cost(goal).is_some_and(|cost| cost > COSTLY_NODES.ilog2());
        let is_settled = known.is_some() || self.is_known(&goal.at) || (is_high && is_in_table());
        if is_settled || goal.at.node.horizon(target) < SEARCH_FOR_RETIREMENT {
            return Ok(known);
        }
        if self.is_at_least(goal, target)? {
            return Err(ProofError::FalseResult);
        }
        Ok(self.known_to_solver(goal, &candidates, is_high))
    }

    /// Every way in which the solver may have retired columns. Starts to load their lemmas.
    #[inline(always)]
    fn candidates(&self, goal: &Goal<G>) -> Vec<Candidate<G>> {
        let Search { geometry, lines, ref lemmas, .. } = self.search;
        let Goal { ref at, heights, floor } = *goal;
        let mut candidates = Vec::with_capacity(MAX_WIDTH);
        Retirement::for_each(geometry, &at.node, floor, |retirement| {
            let heights = lemmas.after_all(geometry, heights, retirement.cells);
            self.library.prefetch(heights);
            lemmas.prefetch(heights);
            let threats = Facts::holding(at.node.their_threats & !retirement.cells);
            let facts = at.theirs | retirement.through_neutral(lines) | threats;
            let filled = at.node.filled | retirement.cells;
            candidates.push((retirement, Need { heights, filled, facts, floor: retirement.virtual_floor(floor) }));
        });
        candidates
    }

    /// The first of `candidates` that the solver's tables vouch for.
    #[inline(never)]
    fn known_to_solver(&self, goal: &Goal<G>, candidates: &[Candidate<G>], is_high: bool) -> Option<Retired<G>> {
        let Search { cpu, ref lemmas, .. } = self.search;
        let with_lemma = candidates.iter().filter(|(retirement, need)| {
            let empty_on_provers_turn = goal.at.node.empty - retirement.cells.count() as i32 - 1;
            let query = Query::new(need.facts, empty_on_provers_turn, need.floor);
            compiled_for!(cpu, lemmas.at(need.heights, need.filled).find(cpu, query)).is_some()
        });
        let is_in_table = |(_, smaller): &Retired<G>| {
            self.search.is_far(&smaller.at, 1 - smaller.floor) && self.known_cost(smaller).is_some()
        };
        let in_table =
            candidates.iter().take_while(|_| is_high).filter_map(|it| self.retired(goal, it)).filter(is_in_table);
        // A table of positions comes first, since all threads see the same there.
        in_table.chain(with_lemma.filter_map(|candidate| self.retired(goal, candidate))).next()
    }

    /// The virtual position of a candidate, unless the opponent wins it at once or it is too nearly over to search.
    #[inline(never)]
    fn retired(&self, goal: &Goal<G>, (retirement, need): &Candidate<G>) -> Option<Retired<G>> {
        let Search { geometry, lines, .. } = self.search;
        let node = retirement.virtual_node(geometry, &goal.at.node).filter(|node| -node.worst() >= need.floor)?;
        let at = retirement.with_lines(lines, &goal.at, node);
        Some((*retirement, Goal { at, heights: need.heights, floor: need.floor }))
    }
}
