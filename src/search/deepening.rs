//! The root of the time-limited search, taken one ply deeper at a time so that the caller can do other work between.

use std::cmp::Reverse;

use super::alpha_beta::AlphaBeta;
use super::{Guess, Memo};
use crate::board::{Geometry, Position, with_geometry};
use crate::game::Budget;

/// Shallower searches are over before a thread has started.
const HELPERS_FROM_DEPTH: u32 = 7;

#[derive(Clone, Copy)]
pub(crate) struct RootMove {
    pub column: usize,
    /// Past the first `exact_lines` moves, only an upper bound.
    pub guess: Guess,
    pub child: Position,
}

#[derive(Clone)]
pub(crate) struct Deepening {
    /// Best first.
    pub moves: Vec<RootMove>,
    /// The last depth that was finished.
    pub depth: u32,
    pub nodes: u64,
    pub exact_lines: usize,
    pub threads: usize,
    /// Whether every move is searched to the full depth.
    pub is_plain: bool,
    position: Position,
}

impl Deepening {
    pub fn new(position: &Position, columns: &[usize]) -> Deepening {
        let allowed = position.children().filter(|(column, _)| columns.contains(column));
        let moves = allowed.map(|(column, child)| RootMove { column, guess: Guess(0), child }).collect();
        Deepening { moves, depth: 0, nodes: 0, exact_lines: 1, threads: 1, is_plain: false, position: *position }
    }

    pub fn of_all_moves(position: &Position) -> Deepening {
        Deepening::new(position, &position.legal_moves().collect::<Vec<_>>())
    }

    /// Whether deeper searches cannot change the best lines.
    pub fn is_finished(&self) -> bool {
        let empty = self.position.empty_cells();
        self.moves.iter().take(self.exact_lines).all(|root| root.guess.is_final(self.depth, empty))
    }

    /// Goes on to `depth`, unless the search finishes first or its nodes in all use up `budget`.
    pub fn deepen_to(&mut self, depth: u32, memo: &Memo, budget: &Budget) {
        while self.depth < depth && !self.is_finished() && self.deepen(memo, &budget.less(self.nodes)) {}
    }

    /// Searches one ply deeper, and returns whether it finished. If not, what it did finish still counts. The first
    /// ply ignores the budget, so that there is always a sensible move.
    pub fn deepen(&mut self, memo: &Memo, budget: &Budget) -> bool {
        let budget = if self.depth == 0 { &Budget::default() } else { budget };
        let helper_budget = Budget::default();
        let helpers = if self.depth >= HELPERS_FROM_DEPTH { self.threads - 1 } else { 0 };
        let reduces = !self.is_plain;
        with_geometry!(self.position.size(), |geometry| std::thread::scope(|scope| {
            // Helpers only fill the table. Each starts from another move, and goes on until it is stopped.
            let spawn = |index: usize| {
                let mut copy = self.clone();
                let mut search = AlphaBeta { geometry, memo, budget: &helper_budget, nodes: 0, reduces };
                let help = move || {
                    let first = index % copy.moves.len().max(1);
                    copy.moves.rotate_left(first);
                    while !copy.is_finished() && copy.search_moves(&mut search).is_some() {}
                    search.nodes
                };
                std::thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..=helpers).filter_map(spawn).collect();
            let mut search = AlphaBeta { geometry, memo, budget, nodes: 0, reduces };
            let finished = self.search_moves(&mut search).is_some();
            helper_budget.stop.stop();
            self.nodes += search.nodes + helpers.into_iter().filter_map(|helper| helper.join().ok()).sum::<u64>();
            finished
        }))
    }

    fn search_moves<G: Geometry>(&mut self, search: &mut AlphaBeta<'_, G>) -> Option<()> {
        let depth = self.depth as i32;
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
            self.moves[..=index].sort_by_key(|root| Reverse(root.guess));
        }
        self.depth += 1;
        Some(())
    }

    /// The line that the search expects after `root`, as far as the table remembers it.
    pub fn line(&self, root: &RootMove, memo: &Memo) -> Vec<usize> {
        let (mut line, mut position) = (vec![root.column], root.child);
        while line.len() < self.depth as usize
            && let Some(note) = memo.place(position.key()).load()
            && let Ok(next) = position.play(note.column)
        {
            line.push(note.column);
            position = next;
        }
        line
    }
}
