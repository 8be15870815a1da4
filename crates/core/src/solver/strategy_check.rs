//! Proves a book's strategy again, with no certificate. The strategy chooses the moves, and the solver does the rest.
//!
//! A step of a strategy serves many positions, and does not say which. So this works out the premises of each, by the
//! search's own rules, and goes through a step again for any position in which they are not true.

use std::collections::HashMap;

use super::Solver;
use super::bucket::Lemma;
use super::goals::Errand;
use super::search::Search;
use crate::book::BooksInUse;
use crate::book::strategy::{Goal, Link, StoredStrategy};
use crate::budget::Allowance;
use crate::rules::{Bits, Geometry, Position};
use crate::sys::Cpu;
use crate::tactics::Facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckFailure {
    Wrong,
    Interrupted,
}

impl Solver {
    /// Returns how many positions were left to the solver. `watch` is told the place of each step that has been proved.
    pub(crate) fn check_strategy(
        &mut self,
        strategy: StoredStrategy,
        allowance: &Allowance,
        watch: &mut dyn FnMut(usize),
    ) -> Result<usize, CheckFailure> {
        self.run_errand(&Position::new(strategy.size), BooksInUse::default(), allowance, Request { strategy, watch })
    }
}

struct Request<'a> {
    strategy: StoredStrategy<'a>,
    watch: &'a mut dyn FnMut(usize),
}

impl Errand for Request<'_> {
    type Outcome = Result<usize, CheckFailure>;

    fn run<G: Geometry, C: Cpu>(&mut self, search: &mut Search<G, C>) -> Self::Outcome {
        let strategy = self.strategy;
        let mut check = Check { search, strategy, watch: self.watch, proved: HashMap::new(), solved: 0 };
        for root in strategy.roots() {
            let start = Goal::on_empty_board(strategy.size, root.prover, root.floor);
            if start.is_provers_turn {
                check.reply(&start, strategy.first_move(root.step))?;
            } else {
                check.step(&start, root.step)?;
            }
        }
        Ok(check.solved)
    }
}

struct Check<'a, 'b, G: Geometry, C> {
    search: &'a mut Search<'b, G, C>,
    strategy: StoredStrategy<'a>,
    watch: &'a mut dyn FnMut(usize),
    /// By the filled cells, with the opponent to move.
    proved: HashMap<u128, Vec<Lemma<G>>>,
    solved: usize,
}

impl<G: Geometry, C: Cpu> Check<'_, '_, G, C> {
    /// With the opponent to move, in an open goal.
    fn step(&mut self, goal: &Goal, step: Link) -> Result<Lemma<G>, CheckFailure> {
        let (at, _) = self.search.node_of(goal);
        if step.is_mirrored {
            // Its premises are about the other side of the board, so all that is true must serve.
            let image = self.step(&goal.mirrored_if(true), step.mirrored_if(true))?;
            return Ok(Lemma { premises: at.everything(false), ..image });
        }
        let serves =
            |lemma: &&Lemma<G>| lemma.floor >= goal.floor && (lemma.premises & !at.everything(false)).is_empty();
        if let Some(lemma) = self.proved.get(&goal.node.filled).into_iter().flatten().rfind(serves) {
            return Ok(*lemma);
        }

        let Search { geometry, lines, .. } = *self.search;
        // A line without a bit cannot be blocked by a neutral cell.
        let retirement = self.strategy.retirement(step, goal);
        if retirement.is_some() && lines.lacks_sideways {
            return Err(CheckFailure::Wrong);
        }
        let mut lemma = if let Some((retirement, smaller, next)) = retirement {
            let retirement = retirement.narrowed();
            let Lemma { floor, premises } = self.step(&smaller, next)?;
            Lemma { floor: retirement.real_floor(floor), premises: retirement.premises(lines, &at, premises) }
        } else {
            let mut lemma = Lemma { floor: -at.node.worst(), premises: at.restraint(geometry, lines) };
            for cell in goal.safe_moves() {
                let reply = self.strategy.reply(step, goal.geometry.column_of(cell));
                let Lemma { floor, premises } = self.reply(&goal.after(cell), reply)?;
                lemma = Lemma { floor: lemma.floor.min(floor), premises: lemma.premises | premises };
            }
            lemma
        };
        // No premise can say that a line without a bit is blocked, so the lemma asks for all the prover's discs in it.
        lemma.premises = lemma.premises | Facts::holding(at.node.opponent & lines.unnumbered);
        self.proved.entry(goal.node.filled).or_default().push(lemma);
        (self.watch)(step.place);
        Ok(lemma)
    }

    /// With the prover to move. `reply` is its column and the next step, unless the move is left to the solver.
    fn reply(&mut self, goal: &Goal, reply: Option<(usize, Link)>) -> Result<Lemma<G>, CheckFailure> {
        if !goal.is_open() {
            return Err(CheckFailure::Wrong);
        }
        self.search.poll().ok_or(CheckFailure::Interrupted)?;
        let (at, heights) = self.search.node_of(goal);
        let Some((column, next)) = goal.if_needed(reply) else {
            self.solved += 1;
            let floor = self.search.search(&at, heights, goal.floor).ok_or(CheckFailure::Interrupted)?;
            return if floor >= goal.floor {
                Ok(Lemma { floor, premises: self.search.premises })
            } else {
                Err(CheckFailure::Wrong)
            };
        };
        let after = goal.after_move_in(column).ok_or(CheckFailure::Wrong)?;
        let Lemma { floor, premises } = self.step(&after, next)?;
        let cell = G::Bits::narrow(goal.landing(column));
        Ok(Lemma { floor, premises: at.before_move(self.search.geometry, self.search.lines, cell, premises) })
    }
}
