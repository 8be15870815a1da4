//! The root of the time-limited search, taken one ply deeper at a time so that the caller can do other work between.

use std::cmp::Reverse;

use super::alpha_beta::{AlphaBeta, on_turn};
use super::selectivity::PLY;
use super::{Guess, GuessTable};
use crate::budget::Allowance;
use crate::guide::aim::Aim;
use crate::guide::evaluation::Network;
use crate::rules::{Geometry, Position, with_geometry};
use crate::sorting::sort_short_list;
use crate::sys::{BusyMarks, Cpu, CpuTier, with_cpu, with_helpers};

/// Shallower searches are over before a thread has started.
const HELPERS_FROM_DEPTH: u32 = 7;

#[derive(Clone, Copy)]
pub(crate) struct RootMove {
    pub column: usize,
    pub guess: Guess,
    /// Whether the guess is the move's value. It is not before the first search, and past the first `exact_lines` moves
    /// it is mostly an upper bound.
    pub is_exact: bool,
    pub child: Position,
}

#[derive(Clone)]
pub(crate) struct Deepening<'a> {
    /// Best first.
    pub moves: Vec<RootMove>,
    /// The last depth that was finished.
    pub depth: u32,
    pub nodes: u64,
    pub exact_lines: usize,
    pub threads: usize,
    /// Whether every move is searched to the full depth.
    pub is_plain: bool,
    pub network: &'a Network,
    /// The mover's.
    pub aim: Aim,
    position: Position,
    tier: CpuTier,
}

impl Deepening<'_> {
    pub fn new(tier: CpuTier, position: &Position, columns: &[usize]) -> Self {
        let allowed = position.children().filter(|(column, _)| columns.contains(column));
        let moves =
            allowed.map(|(column, child)| RootMove { column, guess: Guess(0), is_exact: false, child }).collect();
        let network = Network::for_board(position.size());
        let position = *position;
        Deepening {
            moves,
            depth: 0,
            nodes: 0,
            exact_lines: 1,
            threads: 1,
            is_plain: false,
            network,
            aim: Aim::Points,
            position,
            tier,
        }
    }

    pub fn of_all_moves(tier: CpuTier, position: &Position) -> Self {
        Deepening::new(tier, position, &position.legal_moves().collect::<Vec<_>>())
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether deeper searches cannot change the best lines.
    pub fn is_finished(&self) -> bool {
        let empty = self.position.empty_cells();
        self.moves.iter().take(self.exact_lines).all(|root| root.guess.is_final(self.depth, empty))
    }

    /// Goes on to `depth`, unless the search finishes first or its nodes in all use up `allowance`.
    pub fn deepen_to(&mut self, depth: u32, guesses: &GuessTable, allowance: &Allowance) {
        while self.depth < depth && !self.is_finished() && self.deepen(guesses, &allowance.less(self.nodes)) {}
    }

    /// Searches one ply deeper, and returns whether it finished. If not, what it did finish still counts. The first
    /// ply ignores the allowance, so that there is always a sensible move.
    pub fn deepen(&mut self, guesses: &GuessTable, allowance: &Allowance) -> bool {
        let allowance = if self.depth == 0 { &Allowance::default() } else { allowance };
        let marks = (self.threads > 1 && self.depth >= HELPERS_FROM_DEPTH).then(BusyMarks::new);
        let marks = marks.as_ref();
        let network = self.network;
        let is_selective = !self.is_plain;
        let openers_aim = on_turn(self.aim, self.position.empty_cells() as i32);
        with_geometry!(self.position.size(), |geometry| with_cpu!(self.tier, |cpu| {
            self.search_as_team(AlphaBeta {
                geometry,
                cpu,
                network,
                guesses,
                marks,
                allowance,
                nodes: 0,
                is_selective,
                openers_aim,
            })
        }))
    }

    fn search_as_team<G: Geometry, C: Cpu>(&mut self, mut search: AlphaBeta<'_, G, C>) -> bool {
        let fresh = search;
        let until_halted = Allowance::default();
        let helpers = if search.marks.is_some() { self.threads - 1 } else { 0 };
        let copies: Vec<_> = (0..helpers).map(|_| self.clone()).collect();
        // Helpers only fill the table, until they are stopped.
        let help = |mut copy: Deepening| {
            let mut search = AlphaBeta { allowance: &until_halted, ..fresh };
            while !copy.is_finished() && copy.search_moves(&mut search).is_some() {}
            search.nodes
        };
        let (finished, helpers_nodes) =
            with_helpers(copies, &until_halted.stop, help, || self.search_moves(&mut search));
        self.nodes += search.nodes + helpers_nodes.iter().sum::<u64>();
        finished.is_some()
    }

    fn search_moves<G: Geometry, C: Cpu>(&mut self, search: &mut AlphaBeta<'_, G, C>) -> Option<()> {
        let depth = self.depth as i32 * PLY;
        for index in 0..self.moves.len() {
            let child = self.moves[index].child;
            let alpha =
                if index < self.exact_lines { -Guess::INFINITE } else { self.moves[self.exact_lines - 1].guess.0 };
            let mut value = alpha + 1;
            if index >= self.exact_lines {
                value = -search.value(&child, depth, -alpha - 1, -alpha)?;
            }
            if value > alpha {
                value = -search.value(&child, depth, -Guess::INFINITE, -alpha)?;
            }
            self.moves[index].guess = Guess(value);
            self.moves[index].is_exact = value > alpha;
            sort_short_list(&mut self.moves[..=index], |root| Reverse(root.guess));
        }
        self.depth += 1;
        Some(())
    }

    /// A value for any legal move, and the line that goes with it. A move that has none yet gets a search of one ply.
    pub fn estimate(&self, column: usize, guesses: &GuessTable) -> Option<(Guess, Vec<usize>)> {
        let searched = self.moves.iter().find(|root| root.column == column && self.depth > 0);
        if let Some(root) = searched.filter(|root| root.is_exact) {
            return Some((root.guess, self.line(root, guesses)));
        }
        let mut glance = Deepening::new(self.tier, &self.position, &[column]);
        glance.deepen(guesses, &Allowance::default());
        let upper_bound = searched.map_or(Guess(Guess::INFINITE), |root| root.guess);
        Some((glance.moves.first()?.guess.min(upper_bound), vec![column]))
    }

    /// The line that the search expects after `root`, as far as the table remembers it.
    pub fn line(&self, root: &RootMove, guesses: &GuessTable) -> Vec<usize> {
        let mut line = vec![root.column];
        let mut position = root.child;
        while line.len() < self.depth as usize
            && let Some(note) = guesses.slot(position.key()).load()
            && let Ok(next) = position.play(note.column)
        {
            line.push(note.column);
            position = next;
        }
        line
    }
}
