//! The move at full strength: prove the result first, then win fast or set problems. The heuristic search orders the
//! moves for the solver, and decides when the proof does not come in time.

use std::cmp::Reverse;

use super::{Engine, Line, SearchReport, Task, Value};
use crate::analysis::Analysis;
use crate::budget::{Allowance, Cap};
use crate::clock::Instant;
use crate::heuristic::Deepening;
use crate::rules::Position;
use crate::score::{Bounds, Question, Score};
use crate::sorting::sort_short_list;

/// After each ply of the heuristic search, the solver gets this many times as many nodes.
const SOLVER_SHARE: u64 = 16;
const SMALLEST_SLICE: u64 = 16_000;
/// The solver waits until the heuristic search has had this many nodes, since work on the wrong move is mostly lost.
const HEAD_START: u64 = 300;
/// A move that the solver has not settled leaves the next one a slice this many times smaller.
const RIVALS_DISCOUNT: u64 = 16;
/// A move that may lose is preferred to a proven draw when it looks at least this good.
const WORTH_THE_RISK: i32 = 150;
/// Before a strategy is followed, each move gets so many nodes to show a win within so many moves.
const QUICK_WIN_NODES: u64 = 1_500;
const QUICK_WIN_MOVES: i32 = 5;
/// Where the distance is in reach, the heuristic search orders the moves of a lost position with so many nodes.
const ORDERING_NODES: u64 = 10_000;
/// Moves that are only shown, after the result is proved, are searched this deep if the limits allow.
const SHOWN_DEPTH: u32 = 10;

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
    /// What the books say that one of them scores at least.
    floor: i32,
    /// Whether a book's strategy has given one of them its result.
    has_strategy: bool,
    deepening: Deepening<'static>,
    solver_nodes_before: u64,
}

pub(super) fn choose(engine: &mut Engine, position: &Position, task: Task) -> Option<SearchReport> {
    let known = engine.analyzer.known_bounds(position);
    let candidate = |(column, child): (usize, Position)| {
        // Unless its score is obvious, the opponent wins no sooner than their second move.
        let unknown = Bounds { lower: 1 - Score::winning_now(child.empty_cells()).0, upper: known.upper };
        let bounds = -engine.analyzer.known_bounds(&child);
        Candidate { column, child, bounds: if bounds.exact().is_some() { bounds } else { bounds.intersect(unknown) } }
    };
    let mut candidates: Vec<_> =
        position.children().filter(|(column, _)| task.moves.contains(column)).map(candidate).collect();
    // Mirror images get mirrored moves, so that the book's deeper lines serve both.
    sort_short_list(&mut candidates, |candidate| {
        (position.size().off_centre(candidate.column), candidate.child.canonical_key())
    });
    let deepening = engine.deepening(position, &task.moves);
    let solver_nodes_before = engine.analyzer.nodes();
    let floor = if candidates.len() == position.legal_moves().count() { known.lower } else { Bounds::ANY.lower };
    let mut choice =
        Choice { engine, position, task, candidates, floor, has_strategy: false, deepening, solver_nodes_before };

    choice.credit_last_hope();
    choice.follow_strategy();
    choice.prove_result();
    choice.make_up_for_a_pause();
    choice.order_lost_moves();
    let chosen = if !choice.is_result_proved() {
        choice.most_promising()?
    } else if choice.keeps_to_strategy() {
        choice.safest()?
    } else if choice.secured() > 0 || !choice.engine.settings.sets_problems {
        choice.tell_strategys_win();
        choice.prove_distance()?
    } else {
        choice.most_troublesome()?
    };
    if choice.is_result_proved() {
        choice.value_other_moves(chosen);
    }
    Some(choice.report(chosen))
}

impl Choice<'_, '_> {
    fn nodes(&self) -> u64 {
        self.deepening.nodes + self.engine.analyzer.nodes() - self.solver_nodes_before
    }

    /// What is left of the normal allowance.
    fn allowance(&self) -> Allowance {
        self.task.allowances.normal.less(self.nodes())
    }

    /// The best result that some move is proved to reach: -1, 0 or 1.
    fn secured(&self) -> i32 {
        self.candidates.iter().map(|candidate| candidate.bounds.lower.signum()).max().unwrap_or(-1)
    }

    /// The best result that is no longer worth playing for: one that is secured, or worse than the books promise.
    fn to_beat(&self) -> i32 {
        self.secured().max(self.floor.signum() - 1)
    }

    /// The moves that might do better than that.
    fn open(&self) -> Vec<usize> {
        let to_beat = self.to_beat();
        (0..self.candidates.len()).filter(|&index| self.candidates[index].bounds.upper.signum() > to_beat).collect()
    }

    fn is_result_proved(&self) -> bool {
        self.open().is_empty()
    }

    /// Returns whether the move's bounds now answer `question`.
    fn ask(&mut self, index: usize, question: Question, allowance: &Allowance) -> bool {
        let candidate = &mut self.candidates[index];
        if !candidate.bounds.answers(question) && !allowance.is_spent(0) {
            let proved = -Analysis::new(&mut self.engine.analyzer, allowance.clone())
                .bounds(candidate.child, question.within(candidate.bounds).reversed());
            candidate.bounds = candidate.bounds.intersect(proved);
            self.credit_last_hope();
        }
        self.candidates[index].bounds.answers(question)
    }

    /// If only one move can still reach the floor, it does.
    fn credit_last_hope(&mut self) {
        let mut hopes = self.candidates.iter_mut().filter(|candidate| candidate.bounds.upper >= self.floor);
        if let (Some(only), None) = (hopes.next(), hopes.next()) {
            only.bounds.lower = only.bounds.lower.max(self.floor);
        }
    }

    /// Whether a proof has a fair chance. Its cost grows about 1.6 times with each empty cell, and varies widely.
    fn is_proof_in_reach(&self) -> bool {
        const NODES_PER_SECOND: f64 = 1e7;
        let allowance = &self.task.allowances.for_proof;
        let seconds =
            allowance.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64());
        let by_time = seconds.map_or(1e8, |seconds| seconds * NODES_PER_SECOND) + 20.0 * self.nodes() as f64;
        let nodes = by_time.min(allowance.nodes.unwrap_or(u64::MAX) as f64);
        // A book that comes near the position also answers much of what lies below it.
        let reach = if self.engine.analyzer.books_come_near(self.position) { 3000.0 } else { 30.0 };
        1.6_f64.powi(self.position.empty_cells() as i32) <= reach * nodes
    }

    /// Credits the move of a book's strategy, if the position is one that it leads to and there is no quick win.
    fn follow_strategy(&mut self) {
        if !self.engine.analyzer.has_strategy_for(self.position.size()) || self.finds_quick_win() {
            return;
        }
        // If the prover has left its strategy, the other searches still need some time.
        let allowance = self.task.allowances.for_proof.less(self.nodes()).share(Instant::now(), [3, 4]);
        let Some((column, floor)) = self.engine.analyzer.follow_strategy(self.position, &allowance) else { return };
        if let Some(candidate) = self.candidates.iter_mut().find(|candidate| candidate.column == column) {
            candidate.bounds.lower = candidate.bounds.lower.max(floor);
            self.has_strategy = true;
        }
    }

    /// The search for the distance may go on for long, and would show nothing until it ends.
    fn tell_strategys_win(&mut self) {
        if let Some(index) = self.safest().filter(|_| self.has_strategy && self.secured() > 0) {
            self.report(index);
        }
    }

    /// A strategy is in no hurry, and would pass over such a win.
    fn finds_quick_win(&mut self) -> bool {
        let quick = Score((Score::winning_now(self.position.empty_cells()).0 + 1 - QUICK_WIN_MOVES).max(1));
        (0..self.candidates.len()).any(|index| {
            self.ask(index, Question::at_least(quick), &self.allowance().capped(QUICK_WIN_NODES));
            self.candidates[index].bounds.lower >= quick.0
        })
    }

    /// Whether to look for no better move than the strategy's. Early in a game the distance is out of reach, and a proof
    /// that only just comes in time might not come again on the next move.
    fn keeps_to_strategy(&self) -> bool {
        self.has_strategy && self.task.allowances.normal.is_limited() && !self.is_proof_in_reach()
    }

    /// A strategy can show a loss with no search, but not how to resist. That is left to the heuristic search.
    fn order_lost_moves(&mut self) {
        let is_lost = self.is_result_proved() && self.secured() < 0;
        if !is_lost || self.candidates.len() < 2 || !self.engine.analyzer.has_strategy_for(self.position.size()) {
            return;
        }
        let solver_nodes = self.nodes() - self.deepening.nodes;
        let allowance = self.task.allowances.normal.less(solver_nodes);
        let allowance = if self.is_proof_in_reach() { allowance.capped(ORDERING_NODES) } else { allowance };
        let nodes_so_far = self.deepening.nodes;
        self.deepening = self.engine.deepening(self.position, &self.task.moves);
        self.deepening.nodes = nodes_so_far;
        self.deepening.deepen_to(u32::MAX, &self.engine.guesses, &allowance);
        self.sort_by_guesses();
    }

    fn prove_result(&mut self) {
        let is_forced = self.open().len() == 1 && self.secured() < 0;
        let mut slice = SMALLEST_SLICE;
        while !self.is_result_proved() {
            let in_reach = self.is_proof_in_reach();
            let allowance = if in_reach && !is_forced {
                self.task.allowances.for_proof.clone()
            } else {
                self.task.allowances.normal.clone()
            };
            let before = self.deepening.nodes;
            let deepened = self.deepen(&allowance.less(self.nodes()));
            if (is_forced && self.task.allowances.is_on_clock) || allowance.is_spent(self.nodes()) {
                return;
            }
            slice = if deepened {
                (SOLVER_SHARE * (self.deepening.nodes - before)).max(SMALLEST_SLICE)
            } else {
                slice.saturating_mul(2)
            };
            if (in_reach && self.deepening.nodes >= HEAD_START) || !deepened {
                // The likeliest move gets most of the slice, but a hard proof must not hide an easy one.
                let mut share = slice;
                for index in self.open() {
                    let question = Question { lower: self.to_beat(), upper: 1 };
                    if !self.ask(index, question, &allowance.less(self.nodes()).capped(share)) {
                        share /= RIVALS_DISCOUNT;
                    }
                }
            }
            if !in_reach && !deepened {
                return;
            }
        }
    }

    /// A busy machine can take a short move's whole time away, and an easy proof should not be lost to that.
    fn make_up_for_a_pause(&mut self) {
        let allowances = &mut self.task.allowances;
        allowances.for_proof = allowances.after_a_pause.clone();
        if !self.task.allowances.for_proof.is_spent(self.nodes()) && self.is_proof_in_reach() {
            self.prove_result();
        }
    }

    /// Takes the heuristic search one ply deeper, over the moves that still matter. Returns false if it is finished.
    fn deepen(&mut self, allowance: &Allowance) -> bool {
        if self.engine.settings.lines == 1 {
            let open: Vec<usize> = self.open().into_iter().map(|index| self.candidates[index].column).collect();
            self.deepening.moves.retain(|root| open.contains(&root.column));
        }
        if self.deepening.is_finished() {
            return false;
        }
        if self.deepening.deepen(&self.engine.guesses, allowance) {
            self.task.tell(self.engine.report_guesses(&self.deepening, self.nodes()));
        }
        self.sort_by_guesses();
        true
    }

    fn sort_by_guesses(&mut self) {
        let rank = |column| self.deepening.moves.iter().position(|root| root.column == column).unwrap_or(usize::MAX);
        sort_short_list(&mut self.candidates, |candidate| rank(candidate.column));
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
        let risks_nothing = bounds.lower.signum() == self.secured() || self.secured() < self.floor.signum();
        if risks_nothing || (looks_good && !self.has_strategy) { Some(best) } else { self.safest() }
    }

    /// The fastest win or the slowest loss, as far as time allows.
    fn prove_distance(&mut self) -> Option<usize> {
        let first = self.safest()?;
        for index in std::iter::once(first).chain(0..self.candidates.len()) {
            let lower = self.candidates[self.safest()?].bounds.lower;
            self.ask(index, Question { lower, ..Question::SCORE }, &self.allowance());
        }
        self.safest()
    }

    /// Of the moves that keep a draw, or of all moves in a lost position, the likeliest to draw a mistake.
    fn most_troublesome(&mut self) -> Option<usize> {
        /// What one more move of resistance is worth, in points.
        const DELAY: f64 = 0.02;
        let fallback = self.prove_distance()?;
        let result = self.secured();
        let keeps_result = |choice: &Self, index: usize| choice.candidates[index].bounds.upper.signum() == result;
        let others: Vec<usize> =
            (0..self.candidates.len()).filter(|&index| index != fallback && keeps_result(self, index)).collect();
        if others.is_empty() {
            return Some(fallback);
        }
        let mut best = (fallback, f64::MIN);
        for index in std::iter::once(fallback).chain(others) {
            let question = if result == 0 { Question::at_least(Score(0)) } else { Question::SCORE };
            // With the budget spent, the moves that still have an answer are those that lose soonest.
            if !self.ask(index, question, &self.allowance()) {
                break;
            }
            if !keeps_result(self, index) {
                continue;
            }
            let Candidate { child, bounds, .. } = self.candidates[index];
            let allowance = self.allowance();
            let Engine { model, analyzer, .. } = self.engine;
            let Some(gain) = model.expected_gain(analyzer, &child, result, &allowance) else { break };
            let merit = gain + DELAY * f64::from(bounds.lower);
            if merit > best.1 {
                best = (index, merit);
            }
        }
        Some(best.0)
    }

    /// The moves that are shown beside the `chosen` one, if any are.
    fn others(&self, chosen: usize) -> Vec<usize> {
        (0..self.candidates.len()).filter(|&index| index != chosen && self.engine.settings.lines > 1).collect()
    }

    /// Reports guesses for the other moves whose result is in doubt. A quick proof leaves them unsearched.
    fn guess_unproved(&mut self, chosen: usize) {
        let others = self.others(chosen).into_iter().map(|index| self.candidates[index]);
        let unproved: Vec<usize> =
            others.filter(|other| other.bounds.wdl().is_none()).map(|other| other.column).collect();
        if unproved.is_empty() {
            return;
        }
        self.deepening.moves.retain(|root| unproved.contains(&root.column));
        let solver_nodes = self.nodes() - self.deepening.nodes;
        self.deepening.deepen_to(SHOWN_DEPTH, &self.engine.guesses, &self.task.allowances.normal.less(solver_nodes));
        self.report(chosen);
    }

    fn value_other_moves(&mut self, chosen: usize) {
        // The guesses come first, since any one proof may take all the time.
        self.guess_unproved(chosen);
        for index in self.others(chosen) {
            self.ask(index, Question::SCORE, &self.allowance());
        }
    }

    fn report(&mut self, chosen: usize) -> SearchReport {
        let count = self.engine.settings.lines;
        let mut order = self.others(chosen);
        // Moves whose result is in doubt go by their guesses, between the wins and the draws.
        let merit = |Candidate { column, bounds, .. }| match bounds.wdl() {
            Some(_) => (2 * if bounds.upper < 0 { bounds.upper } else { bounds.lower }, None),
            None => (1, self.deepening.estimate(column, &self.engine.guesses).map(|(guess, _)| guess)),
        };
        sort_short_list(&mut order, |&index| Reverse(merit(self.candidates[index])));
        let lines: Vec<Line> =
            std::iter::once(chosen).chain(order).take(count).map(|index| self.line(index, index == chosen)).collect();
        let is_proven = lines.first().is_some_and(|line| matches!(line.value, Value::Proven(_)));
        let depth = if is_proven { self.position.empty_cells() } else { self.deepening.depth };
        self.task.tell(SearchReport { state: self.position.into(), depth, nodes: self.nodes(), lines })
    }

    fn line(&mut self, index: usize, is_first: bool) -> Line {
        /// On a clock, the line is not worth more than finding again what the tables have proved.
        const NODES_PER_STEP: u64 = 2000;
        let Candidate { column, child, bounds } = self.candidates[index];
        if bounds.wdl().is_none() {
            return match self.deepening.estimate(column, &self.engine.guesses) {
                Some((guess, moves)) => Line { value: Value::of_guess(guess), moves },
                None => Line { value: Value::Unknown, moves: vec![column] },
            };
        }
        // This move draws, but that is not the position's result while another may still win.
        if is_first && !self.is_result_proved() {
            return Line { value: Value::Guess(0), moves: vec![column] };
        }
        let nodes = self.task.allowances.is_on_clock.then_some(NODES_PER_STEP);
        let allowance = Allowance { per_position: Cap { time: None, nodes }, ..self.allowance() };
        let mut moves = vec![column];
        if let Some(score) = bounds.exact() {
            moves.extend(Analysis::new(&mut self.engine.analyzer, allowance).line_that_scores(&child.into(), -score));
        }
        Line { value: Value::Proven(bounds), moves }
    }
}
