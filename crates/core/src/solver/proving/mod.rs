//! Writes the steps of a certificate, for a position that has been solved. `docs/certificates.md` gives the format.
//!
//! The search records nothing, so a solve pays nothing for proofs. A second pass goes through the winner's strategy
//! alone, which is a small part of the tree:
//!
//! - `walk` answers every move of the opponent's, and writes a step for each position on its way back.
//! - `hints` gets the prover's choices from the solver's tables, and has it search again where they are lost.
//! - `library` holds the lemmas of the steps so far, so that one step serves many positions.
//! - `log` numbers the steps of all threads, and `format` turns them into bytes.
//!
//! Nothing here is trusted. A fault in it makes a certificate that the checker refuses.

mod format;
mod hints;
mod library;
mod log;
#[cfg(test)]
mod tests;
mod walk;

use std::io;
use std::sync::OnceLock;

pub(crate) use format::{CONCEDE, EVERY_MOVE, KEPT, MAGIC, header, position_of, trailer};
pub(crate) use library::KeptLemma;
pub(crate) use log::Append;

use super::Solver;
use super::batch::Event;
use super::dispatch::with_geometry_and_cpu;
use super::lemmas::LemmaTable;
use super::positions::Positions;
use super::probes::quick_score;
use super::search::Search;
use super::team::Team;
use crate::book::BooksInUse;
use crate::budget::Allowance;
use crate::rules::{Geometry, Position};
use crate::score::{Bounds, Question};
use crate::sys::{Cpu, MemoryError, with_helpers};
use crate::tactics::LineNumbering;
use format::Conclusion;
use library::Library;
use log::Log;
use walk::Walk;

/// The lemmas of a proof take this many times the memory of the table of positions, at most.
const LIBRARY_SHARES: usize = 2;

/// Why a proof was not finished. The steps that were written are sound, and a later call can go on from them.
#[derive(Debug)]
pub enum ProofError {
    /// The budget ran out, or its stop token was raised.
    Stopped,
    /// The solver's tables held something false.
    FalseResult,
    /// The steps cannot be written.
    Io(io::Error),
    /// The system refused the memory for the lemmas.
    Memory(MemoryError),
}

/// An unfinished certificate: where its next steps go, and what it has so far.
pub struct Draft<'a> {
    /// Gets whole steps only.
    pub append: Append<'a>,
    /// As in the header.
    pub window_bits: u8,
    /// How many steps it has.
    pub steps: u64,
    /// The lemmas of those that are kept, in order.
    pub kept: &'a [KeptLemma],
    /// Those lemmas and the solver's table of positions are read at least so many plies after the position.
    pub known_plies: u32,
}

/// What each side must be shown to score, at least. `None` where the claim takes nothing.
#[derive(Clone, Copy)]
struct Floors {
    mover: Option<i32>,
    other: Option<i32>,
}

impl Floors {
    /// `bounds` must answer `question`, which asks for the score or for the result.
    fn new(position: &Position, bounds: Bounds, question: Question) -> Floors {
        if question == Question::SCORE {
            return Floors { mover: Some(bounds.lower), other: Some(-bounds.upper) };
        }
        // Ask what the solver has asked: it finds a quick win as such, and any other as just a win.
        let quick = quick_score(position.empty_cells() as i32, question);
        let floor = |lower: i32| (lower >= 0).then_some(if lower > quick { lower } else { lower.signum() });
        Floors { mover: floor(bounds.lower), other: floor(-bounds.upper) }
    }
}

/// One call's work, which all its threads share.
struct Job<'a> {
    position: &'a Position,
    floors: Floors,
    table: &'a LemmaTable,
    kept: &'a [KeptLemma],
    known_plies: u32,
    log: &'a Log<'a>,
}

impl Solver {
    /// Adds the steps and the conclusion that prove `bounds`, as far as they answer `question`. `observe` is told the
    /// solver's count of nodes and the number of steps, on this thread.
    pub(crate) fn write_proof(
        &mut self,
        position: &Position,
        bounds: Bounds,
        question: Question,
        draft: Draft,
        allowance: &Allowance,
        observe: &mut dyn FnMut(u64, u64),
    ) -> Result<(), ProofError> {
        let Draft { append, window_bits, steps, kept, known_plies } = draft;
        let size = position.size();
        let log = &Log::new(append, size, window_bits, steps, kept.len() as u64);
        let table =
            &LemmaTable::new(LIBRARY_SHARES * size_of_val(self.positions.words())).map_err(ProofError::Memory)?;
        let job = Job { position, floors: Floors::new(position, bounds, question), table, kept, known_plies, log };

        let mut observe = |event: Event| {
            if let Event::Working { nodes, .. } = event {
                observe(nodes, log.steps());
            }
        };
        let tier = self.tier;
        let outcome = self.with_team(&[*position], BooksInUse::default(), allowance, &mut observe, |team, observe| {
            let (outcome, nodes) =
                with_geometry_and_cpu!(size, tier, |geometry, cpu| job.run(geometry, cpu, team, observe));
            (outcome, nodes, *team.odds)
        });
        let flushed = log.finish(outcome.as_ref().ok());
        outcome?;
        flushed.map_err(ProofError::Io)
    }
}

impl Job<'_> {
    /// Every thread walks the whole proof, and finds most of it done by the others. Also returns the nodes searched.
    fn run<G: Geometry, C: Cpu>(
        &self,
        geometry: G,
        cpu: C,
        team: &Team,
        observe: &mut dyn FnMut(Event),
    ) -> (Result<Conclusion, ProofError>, u64) {
        let lines: &LineNumbering<G> = &LineNumbering::shared(geometry);
        let kept = library::Kept::of(geometry, lines, self.kept);
        // The first thread to end, in any way, stops the others.
        let outcome = OnceLock::new();
        let work = |on_poll: &mut dyn FnMut(Positions)| {
            let search = Search::new(geometry, cpu, lines, team, on_poll);
            let library = Library::new(geometry, self.table, &kept, team.threads > 1, self.log);
            let known_down_to = self.position.empty_cells() as i32 - self.known_plies as i32;
            let mut walk = Walk { search, library, log: self.log, root: self.position, known_down_to };
            let _ = outcome.set(walk.conclude(self.floors));
            team.halt.stop();
            walk.search.nodes
        };
        let lead = || work(&mut |table| team.report(table, observe));
        let (own_nodes, helpers_nodes) = with_helpers(1..team.threads, &team.halt, |_| work(&mut |_| {}), lead);
        (outcome.into_inner().unwrap_or(Err(ProofError::Stopped)), own_nodes + helpers_nodes.iter().sum::<u64>())
    }
}
