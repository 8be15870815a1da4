//! The move at full strength: prove the result first, then win fast or set problems. The heuristic search orders the
//! moves for the solver, and decides when the proof does not come in time.

use std::cmp::Reverse;
use std::time::Instant;

use super::depth_limited::guessed_lines;
use super::{Engine, Line, Report, Task, Value};
use crate::board::Position;
use crate::game::{Bounds, Budget, Score};
use crate::search::{Deepening, Guess};

/// After each ply of the heuristic search, the solver gets this many times as many nodes.
const SOLVER_SHARE: u64 = 4;
const SMALLEST_SLICE: u64 = 1_000;
/// A move that may lose is preferred to a proven draw when it looks at least this good.
const WORTH_THE_RISK: i32 = 150;

#[derive(Clone, Copy)]
struct Candidate {
    column: usize,
    child: Position,
    /// For us.
    bounds: Bounds,
}

struct Choice<'a, 'b> {
    engine: &'a mut Engine,
    position: &'a Position,
    task: Task<'b>,
    /// In the heuristic search's order.
    candidates: Vec<Candidate>,
    deepening: Deepening,
    solver_nodes_before: u64,
}

pub(super) fn choose(engine: &mut Engine, position: &Position, task: Task) -> Option<usize> {
    let ceiling = engine.oracle.look_up(position).map_or(Bounds::ANY.upper, |score| score.0);
    let candidate = |(column, child): (usize, Position)| {
        // Unless its score is obvious, the opponent wins no sooner than their second move.
        let unknown = Bounds { lower: 1 - Score::winning_now(child.empty_cells()).0, upper: ceiling };
        Candidate {
            column,
            child,
            bounds: engine.oracle.look_up(&child).map_or(unknown, |score| Bounds::exactly(-score)),
        }
    };
    let mut candidates: Vec<_> =
        position.children().filter(|(column, _)| task.moves.contains(column)).map(candidate).collect();
    // Mirror images get mirrored moves, so that the book's deeper lines serve both.
    candidates.sort_by_cached_key(|candidate| {
        (position.size().off_centre(candidate.column), candidate.child.canonical_key())
    });
    let mut deepening = Deepening::new(position, &task.moves);
    (deepening.exact_lines, deepening.threads) = (engine.settings.lines, engine.oracle.solver.threads());
    let solver_nodes_before = engine.oracle.solver.nodes();
    let mut choice = Choice { engine, position, task, candidates, deepening, solver_nodes_before };

    choice.prove_result();
    let chosen = if !choice.is_result_proved() {
        choice.most_promising()?
    } else if choice.secured() > 0 || !choice.engine.settings.sets_problems {
        choice.prove_distance()?
    } else {
        choice.most_troublesome()?
    };
    choice.report_choice(chosen);
    Some(choice.candidates[chosen].column)
}

impl Choice<'_, '_> {
    fn nodes(&self) -> u64 {
        self.deepening.nodes + self.engine.oracle.solver.nodes() - self.solver_nodes_before
    }

    /// What is left of the normal budget.
    fn budget(&self) -> Budget {
        self.task.plan.normal.less(self.nodes())
    }

    /// The best result that some move is proved to reach: -1, 0 or 1.
    fn secured(&self) -> i32 {
        self.candidates.iter().map(|candidate| candidate.bounds.lower.signum()).max().unwrap_or(-1)
    }

    /// The moves that might do better than that.
    fn open(&self) -> Vec<usize> {
        let secured = self.secured();
        (0..self.candidates.len()).filter(|&index| self.candidates[index].bounds.upper.signum() > secured).collect()
    }

    fn is_result_proved(&self) -> bool {
        self.open().is_empty()
    }

    /// Returns whether the move's bounds now answer `question`.
    fn ask(&mut self, index: usize, question: Bounds, budget: &Budget) -> bool {
        let candidate = &mut self.candidates[index];
        if !candidate.bounds.answers(question) && !budget.is_spent(0) {
            let proved = -self.engine.oracle.narrow(&candidate.child, -question.intersect(candidate.bounds), budget);
            candidate.bounds = candidate.bounds.intersect(proved);
        }
        candidate.bounds.answers(question)
    }

    /// Whether a proof has a fair chance. Its cost grows about 1.6 times with each empty cell, and varies widely.
    fn is_proof_in_reach(&self) -> bool {
        const NODES_PER_SECOND: f64 = 1e7;
        let budget = &self.task.plan.for_proof;
        let seconds = budget.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64());
        let by_time = seconds.map_or(1e8, |seconds| seconds * NODES_PER_SECOND) + 20.0 * self.nodes() as f64;
        let nodes = by_time.min(budget.nodes.unwrap_or(u64::MAX) as f64);
        1.6_f64.powi(self.position.empty_cells() as i32) <= 30.0 * nodes
    }

    fn prove_result(&mut self) {
        let is_forced = self.open().len() == 1 && self.secured() < 0;
        let mut slice = SMALLEST_SLICE;
        while !self.is_result_proved() {
            let in_reach = self.is_proof_in_reach();
            let budget =
                if in_reach && !is_forced { self.task.plan.for_proof.clone() } else { self.task.plan.normal.clone() };
            let before = self.deepening.nodes;
            let deepened = self.deepen(&budget.less(self.nodes()));
            if (is_forced && self.task.plan.is_on_clock) || budget.is_spent(self.nodes()) {
                return;
            }
            slice = if deepened {
                (SOLVER_SHARE * (self.deepening.nodes - before)).max(SMALLEST_SLICE)
            } else {
                slice.saturating_mul(2)
            };
            if in_reach || !deepened {
                // The likeliest move gets most of the slice, but a hard proof must not hide an easy one.
                let mut share = slice;
                for index in self.open() {
                    let question = Bounds { lower: self.secured(), upper: 1 };
                    if !self.ask(index, question, &budget.less(self.nodes()).capped(share)) {
                        share /= 4;
                    }
                }
            }
            if !in_reach && !deepened {
                return;
            }
        }
    }

    /// Takes the heuristic search one ply deeper, over the moves that still matter. Returns false if it is finished.
    fn deepen(&mut self, budget: &Budget) -> bool {
        if self.engine.settings.lines == 1 {
            let open: Vec<usize> = self.open().into_iter().map(|index| self.candidates[index].column).collect();
            self.deepening.moves.retain(|root| open.contains(&root.column));
        }
        if self.deepening.is_finished() {
            return false;
        }
        if self.deepening.deepen(&self.engine.memo, budget) {
            let lines = guessed_lines(&self.deepening, &self.engine.memo, self.engine.settings.lines);
            let report = Report { depth: self.deepening.depth, nodes: self.nodes(), lines };
            (self.task.report)(report);
        }
        let rank = |column| self.deepening.moves.iter().position(|root| root.column == column).unwrap_or(usize::MAX);
        self.candidates.sort_by_key(|candidate| rank(candidate.column));
        true
    }

    /// The move with the best proven score, or in a lost position the best hope. The heuristic order breaks ties.
    fn safest(&self) -> Option<usize> {
        let is_lost = self.secured() < 0;
        let merit = |bounds: Bounds| (if is_lost { bounds.upper } else { 0 }, bounds.lower);
        (0..self.candidates.len()).min_by_key(|&index| Reverse(merit(self.candidates[index].bounds)))
    }

    fn most_promising(&self) -> Option<usize> {
        let best = *self.open().first()?;
        let Candidate { column, bounds, .. } = self.candidates[best];
        let looks_good =
            self.deepening.moves.iter().any(|root| root.column == column && root.guess.0 >= WORTH_THE_RISK);
        if bounds.lower.signum() == self.secured() || looks_good { Some(best) } else { self.safest() }
    }

    /// The fastest win or the slowest loss, as far as time allows.
    fn prove_distance(&mut self) -> Option<usize> {
        let first = self.safest()?;
        for index in std::iter::once(first).chain(0..self.candidates.len()) {
            let lower = self.candidates[self.safest()?].bounds.lower;
            self.ask(index, Bounds { lower, ..Bounds::ANY }, &self.budget());
        }
        self.safest()
    }

    /// Of the moves that keep a draw, or of all moves in a lost position, the likeliest to draw a mistake.
    fn most_troublesome(&mut self) -> Option<usize> {
        /// What one more move of resistance is worth, in points.
        const DELAY: f64 = 0.02;
        let (fallback, result) = (self.prove_distance()?, self.secured());
        let keeps_result = |choice: &Self, index: usize| choice.candidates[index].bounds.upper.signum() == result;
        let others: Vec<usize> =
            (0..self.candidates.len()).filter(|&index| index != fallback && keeps_result(self, index)).collect();
        if others.is_empty() {
            return Some(fallback);
        }
        let mut best = (fallback, f64::MIN);
        for index in std::iter::once(fallback).chain(others) {
            let question = if result == 0 { Bounds::threshold(0) } else { Bounds::ANY };
            if !self.ask(index, question, &self.budget()) || !keeps_result(self, index) {
                continue;
            }
            let (Candidate { child, bounds, .. }, budget) = (self.candidates[index], self.budget());
            let Engine { model, oracle, .. } = self.engine;
            let Some(gain) = model.expected_gain(oracle, &child, result, &budget) else { break };
            let merit = gain + DELAY * f64::from(bounds.lower);
            if merit > best.1 {
                best = (index, merit);
            }
        }
        Some(best.0)
    }

    fn report_choice(&mut self, chosen: usize) {
        let count = self.engine.settings.lines;
        let mut order: Vec<usize> = (0..self.candidates.len()).filter(|&index| index != chosen && count > 1).collect();
        if self.is_result_proved() {
            order.iter().for_each(|&index| _ = self.ask(index, Bounds::ANY, &self.budget()));
        }
        // Moves whose result is in doubt stay in the heuristic order, between the wins and the draws.
        let rank = |bounds: Bounds| {
            bounds.result().map_or(1, |_| 2 * if bounds.upper < 0 { bounds.upper } else { bounds.lower })
        };
        order.sort_by_key(|&index| Reverse(rank(self.candidates[index].bounds)));
        let lines: Vec<Line> =
            std::iter::once(chosen).chain(order).take(count).map(|index| self.line(index, index == chosen)).collect();
        let is_proven = lines.first().is_some_and(|line| matches!(line.value, Value::Proven(_)));
        let depth = if is_proven { self.position.empty_cells() } else { self.deepening.depth };
        let report = Report { depth, nodes: self.nodes(), lines };
        (self.task.report)(report);
    }

    fn line(&mut self, index: usize, is_first: bool) -> Line {
        /// Enough to find a move again that the tables have proved.
        const NODES_PER_STEP: u64 = 100;
        let Candidate { column, child, bounds } = self.candidates[index];
        // A proven draw is not the position's result while another move may still win.
        if bounds.result().is_none() || (is_first && !self.is_result_proved()) {
            let Some(root) =
                self.deepening.moves.iter().find(|root| root.column == column && bounds.result().is_none())
            else {
                return Line { value: Value::Guess(Guess(0)), moves: vec![column] };
            };
            return Line { value: Value::Guess(root.guess), moves: self.deepening.line(root, &self.engine.memo) };
        }
        let (mut moves, mut next) = (vec![column], bounds.exact().map(|score| (child, -score.0)));
        while let Some((position, score)) = next.take() {
            for (column, child) in position.children() {
                let budget = self.budget().capped(NODES_PER_STEP);
                if next.is_none()
                    && self.engine.oracle.narrow(&child, Bounds::threshold(1 - score), &budget).upper <= -score
                {
                    moves.push(column);
                    next = Some((child, -score));
                }
            }
        }
        Line { value: Value::Proven(bounds), moves }
    }
}
