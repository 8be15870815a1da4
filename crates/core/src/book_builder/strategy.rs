//! Cuts a certificate down to a book's [strategy](crate::book::strategy): the replies that the solver would be slow to find.

use std::collections::HashMap;
use std::io::Read;

use super::BuildError;
use crate::analysis::Analysis;
use crate::book::Book;
use crate::book::strategy::{Action, Entry, Goal, Link, StrategyWriter};
use crate::budget::Allowance;
use crate::long_solves::{CertificateSteps, Choices, Cited, Reply};
use crate::rules::{Geometry, Player};
use crate::score::Wdl;
use crate::solver::{Solver, Verdict};

/// The tables of the solver that tries the replies. It searches for milliseconds at a time.
const TRIAL_MEGABYTES: usize = 16;
/// The solver takes about ten nodes for each step of a small proof. A trial gives it this many for each that is allowed.
const NODES_PER_STEP: u64 = 200;

impl Book {
    /// A book with the strategy of a `certificate` of an empty board, which is checked first.
    ///
    /// It keeps each reply whose proof has more than `most_steps`, and any other that the solver is slow to find.
    /// `analysis` is only watched and stopped: the trials have their own solver, so the book is the same on any machine.
    pub fn from_certificate(
        certificate: impl Read,
        most_steps: u32,
        analysis: &mut Analysis,
    ) -> Result<Book, BuildError> {
        let refuse = |cause: &dyn std::fmt::Display| BuildError::Refused(cause.to_string());
        let steps = CertificateSteps::check(certificate, |done, total| analysis.count_if_due(done, total));
        let steps = steps.map_err(|error| refuse(&error))?;
        let position = steps.certificate.position();
        let result = steps.certificate.bounds().wdl().filter(|_| position.plies() == 0);
        let result = result.ok_or_else(|| refuse(&"it is not the proof of an empty board"))?;

        let mut cut = Cut {
            steps: &steps,
            most_steps: most_steps.into(),
            analysis,
            solver: Solver::new(TRIAL_MEGABYTES)?,
            writer: StrategyWriter::new(),
            written: HashMap::new(),
            reached_in: vec![0; steps.len()],
            counts: 0,
            done: 0,
        };
        let start = |prover, result: Wdl| Goal::on_empty_board(position.size(), prover, result.value());
        let (first_move, seconds_step) = steps.conclusion();
        let mut first_steps = [Link::LEAF; 2];
        if result != Wdl::Loss {
            let entry = cut.reply(&start(Player::First, result), first_move.column, first_move)?;
            first_steps[0] = cut.writer.add(&[entry]);
        }
        if result != Wdl::Win {
            first_steps[1] = cut.cited(&start(Player::Second, -result), seconds_step)?;
        }
        Ok(Book::empty(position.size()).with_strategy(&cut.writer.finish(result, first_steps)))
    }
}

struct Cut<'a, 'b> {
    steps: &'a CertificateSteps,
    most_steps: u64,
    analysis: &'a mut Analysis<'b>,
    solver: Solver,
    writer: StrategyWriter,
    /// By the certificate's step.
    written: HashMap<usize, Link>,
    /// For each step, the latest of the `counts` that has reached it.
    reached_in: Vec<u32>,
    counts: u32,
    /// The latest step that has been written. Those below it come before it in the certificate, as in this walk.
    done: usize,
}

impl Cut<'_, '_> {
    /// Writes the step that is cited for `goal`, and all that is kept below it.
    fn cited(&mut self, goal: &Goal, cited: Option<Cited>) -> Result<Link, BuildError> {
        let Some(Cited { step, is_mirrored }) = cited else { return Ok(Link::LEAF) };
        if !self.written.contains_key(&step) {
            // A step serves many positions. The first that leads to it stands for them all.
            let entries = self.entries(&goal.mirrored_if(is_mirrored), step)?;
            self.written.insert(step, self.writer.add(&entries));
            self.done = self.done.max(step);
            self.analysis.count_if_due(self.done, self.steps.len());
        }
        Ok(self.written[&step].mirrored_if(is_mirrored))
    }

    fn entries(&mut self, goal: &Goal, step: usize) -> Result<Vec<Entry>, BuildError> {
        if self.analysis.is_spent() {
            return Err(BuildError::Interrupted);
        }
        match self.steps.choices(step) {
            Choices::Retire { columns: bits, is_all_conceded, ground } => {
                // The solver makes no other kind of step, and would have to find its own way past one.
                let ends = bits.checked_ilog2().map(|last| [bits.trailing_zeros() as usize, last as usize]);
                let Some(columns) = ends.filter(|_| bits.count_ones() <= 2) else { return Ok(Vec::new()) };
                let Some((_, smaller)) = goal.retiring(columns, is_all_conceded) else { return Ok(Vec::new()) };
                Ok(vec![(Action::Retire { columns, is_all_conceded }, self.cited(&smaller, ground)?)])
            }
            Choices::EveryMove(replies) => {
                let mut entries = Vec::new();
                for (cell, reply) in replies {
                    let after = goal.after(cell);
                    let leaves_work = after.is_open() && after.after_move_in(reply.column).is_some();
                    if leaves_work && reply.ground.is_some_and(|cited| self.is_costly(&after, cited.step)) {
                        entries.push(self.reply(&after, goal.geometry.column_of(cell), reply)?);
                    }
                }
                Ok(entries)
            }
        }
    }

    /// The entry for a `reply` in `goal`, where the opponent has just played in column `to`.
    fn reply(&mut self, goal: &Goal, to: usize, reply: Reply) -> Result<Entry, BuildError> {
        let next = self.cited(&goal.after(goal.landing(reply.column)), reply.ground)?;
        Ok((Action::Reply([to, reply.column]), next))
    }

    /// Whether the solver may be slow to meet `goal`, which the certificate does with `step`.
    ///
    /// The size of the proof speaks for all the positions that the step serves. But now and then the solver is slow to
    /// find a small one, so it is tried too.
    fn is_costly(&mut self, goal: &Goal, step: usize) -> bool {
        self.has_large_proof(step) || {
            self.solver.clear();
            self.solver.judge(goal, &Allowance::default().capped(NODES_PER_STEP * self.most_steps)) == Verdict::Unknown
        }
    }

    fn has_large_proof(&mut self, step: usize) -> bool {
        self.counts += 1;
        let mut size = 1;
        let mut unread = vec![step];
        while let Some(step) = unread.pop().filter(|_| size <= self.most_steps) {
            for cited in self.steps.cited_by(step) {
                if std::mem::replace(&mut self.reached_in[cited], self.counts) != self.counts {
                    size += 1;
                    unread.push(cited);
                }
            }
        }
        size > self.most_steps
    }
}
