//! The null-window search: is the score at least `target`?
//!
//! An answer at or above `target` is a lower bound on the score, and one below it is an upper bound. `None` means that
//! the search was interrupted, and then nothing is stored.
//!
//! Such a question asks whether one side can win by a certain ply. The plies left until then are the node's *horizon*,
//! which says much better than its depth how large its subtree is.
//!
//! Either answer is a proof for one of the players, and leaves its premises in [`Search::premises`].

use super::bucket::{Lemma, Query};
use super::lemmas::{HeightsHash, Lemmas};
use super::moves::{Columns, Moves, follow_up_after, threats_after};
use super::positions::{Key, Positions};
use super::team::Team;
use crate::book::Book;
use crate::budget::Allowance;
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH};
use crate::sys::{Cpu, compiled_for};
use crate::tactics::{Facts, LineNumbering, LinedNode};

/// Up to this horizon, the children are cheaper to search than to look up.
const LEAF_HORIZON: i32 = 4;
/// From this horizon on, children are looked up in the books and the table of positions, and threads share them out.
const TEAM_HORIZON: i32 = 24;

/// One thread's search.
pub(super) struct Search<'a, G: Geometry, C> {
    pub geometry: G,
    pub cpu: C,
    pub columns: Columns<'a, G, C>,
    pub lines: &'a LineNumbering<G>,
    pub lemmas: Lemmas<'a, G>,
    pub positions: Positions<'a>,
    /// No position in the books has fewer empty cells.
    pub books_end: i32,
    /// What the latest answer rests on.
    pub premises: Facts<G>,
    pub nodes: u64,
    pub team: &'a Team<'a>,
    /// Where the work on the present position must end.
    pub limit: Allowance,
    /// The count of nodes when the work on that position began.
    pub started_at: u64,
    pub last_poll: u64,
    pub next_poll: u64,
    /// Is given the table of positions at each poll.
    pub on_poll: &'a mut dyn FnMut(Positions),
    /// The open questions above the current node, from the root down.
    pub path: Vec<(Key, i32)>,
    /// An index into `path` that another thread has answered, and its answer.
    pub answered: Option<(usize, i32)>,
}

impl<'a, G: Geometry, C: Cpu> Search<'a, G, C> {
    pub fn new(
        geometry: G,
        cpu: C,
        lines: &'a LineNumbering<G>,
        team: &'a Team,
        on_poll: &'a mut dyn FnMut(Positions),
    ) -> Self {
        let last_ply = team.books.books_for(geometry.size()).map(Book::last_ply).max();
        Search {
            geometry,
            cpu,
            columns: Columns::new(geometry, cpu, lines, team.weights),
            lines,
            lemmas: Lemmas::new(geometry, team.lemmas, team.marks.is_some(), !team.share.is_timed()),
            positions: Positions::default(),
            books_end: last_ply.map_or(i32::MAX, |ply| (geometry.size().cells() - ply) as i32),
            premises: Facts::none(),
            nodes: 0,
            team,
            limit: team.share.clone(),
            started_at: 0,
            last_poll: 0,
            next_poll: 0,
            on_poll,
            path: Vec::new(),
            answered: None,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn recall(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let query = Query::new(at.everything(true), at.node.empty, target);
        let lemma = self.lemmas.at(heights, at.node.filled).find(self.cpu, query)?;
        self.proved(lemma.floor, lemma.premises)
    }

    #[inline(always)]
    pub fn search(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let node = &at.node;
        debug_assert!(node.is_sound(self.geometry), "an illegal node: {node:?}");
        let score = compiled_for!(self.cpu, self.search_and_learn(at, heights, target))?;
        debug_assert!((node.worst()..=node.best()).contains(&score), "{node:?} cannot score {score}");
        debug_assert!((self.premises & !at.everything(score >= target)).count() == 0, "a false premise at {node:?}");
        Some(score)
    }

    #[inline(always)]
    fn search_and_learn(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let node = &at.node;
        self.nodes += 1;
        if node.empty <= 2 {
            return self.proved(0, self.lines.all & if target <= 0 { at.own } else { at.theirs });
        }
        if node.worst() >= target {
            return self.proved(node.worst(), at.survival(self.geometry, self.lines));
        }
        let cells = self.geometry.safe_moves(node.filled, node.their_threats);
        let score = if cells.without_lowest().any() {
            self.choose(at, heights, cells, target)
        } else {
            self.play_only_move(at, heights, cells, target)
        }?;
        if node.horizon(target) >= LEAF_HORIZON {
            self.learn(at, heights, score, target);
        }
        Some(score)
    }

    #[cfg_attr(optimised, inline(always))]
    fn learn(&self, at: &LinedNode<G>, heights: HeightsHash, score: i32, target: i32) {
        let node = &at.node;
        let is_movers = score >= target;
        let mut lemma = Lemma { floor: if is_movers { score } else { -score }, premises: self.premises };
        if G::Bits::IS_WIDE || !G::IS_FOUR {
            let discs = if is_movers { node.mover } else { node.mover ^ node.filled };
            lemma.premises = lemma.premises | Facts::holding(discs & self.lines.unnumbered);
        }
        self.lemmas.at(heights, node.filled).add(lemma, node.empty - i32::from(!is_movers));
    }

    #[inline(always)]
    fn proved(&mut self, score: i32, premises: Facts<G>) -> Option<i32> {
        self.premises = premises;
        Some(score)
    }

    /// A node with several safe moves.
    #[cfg_attr(optimised, inline(always))]
    fn choose(&mut self, at: &LinedNode<G>, heights: HeightsHash, cells: G::Bits, target: i32) -> Option<i32> {
        let geometry = self.geometry;
        let lines = self.lines;
        let node = &at.node;
        let is_last_chance = node.best() - 1 < target;
        let looks_up = node.horizon(target) > LEAF_HORIZON;
        if looks_up {
            self.columns.locate(heights, cells, &self.lemmas);
        }
        if !is_last_chance {
            self.columns.look_up_discs(node);
        }
        let mut moves = Moves::new(cells);
        let winning = self.columns.find_threats(node, &mut moves);
        if winning.any() {
            return self.proved(node.best(), at.quick_win(geometry, lines, winning));
        }
        if is_last_chance {
            return self.proved(node.best() - 1, at.no_quick_win(geometry, lines, cells));
        }
        let mut hopeful = self.columns.rank(at, &mut moves, target);
        while hopeful != 0 {
            let column = hopeful.trailing_zeros() as usize % MAX_WIDTH;
            if let Some(floor) = self.follow_up(at, self.columns.cell_in(cells, column), moves.threats[column], target)
            {
                return Some(floor);
            }
            hopeful &= hopeful - 1;
        }
        let [mut proved, refuted] = if looks_up { self.columns.screen(at, &moves, target) } else { [0, 0] };
        while proved != 0 {
            let column = proved.trailing_zeros() as usize % MAX_WIDTH;
            let cell = self.columns.cell_in(cells, column);
            let query =
                Query::new(at.own | lines.of_disc(cell) | Facts::holding(moves.threats[column]), node.empty, target);
            if let Some(lemma) =
                self.lemmas.at(self.lemmas.after(heights, column), node.filled | cell).find(self.cpu, query)
            {
                return self.proved(lemma.floor, at.before_move(geometry, lines, cell, lemma.premises));
            }
            proved &= proved - 1;
        }
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        if node.horizon(target) >= TEAM_HORIZON {
            return self.search_as_team(at, heights, &mut moves, target);
        }
        let mut best = node.worst();
        let mut premises = Facts::none();
        while let Some((column, cell, threats)) = self.columns.take_best(&mut moves) {
            let child = at.child(lines, cell, threats);
            let heights = self.lemmas.after(heights, column);
            let recalled = if refuted >> column & 1 == 1 { self.recall(&child, heights, 1 - target) } else { None };
            let score = -match recalled {
                Some(score) => score,
                None => self.search(&child, heights, 1 - target)?,
            };
            if score >= target {
                return self.proved(score, at.before_move(geometry, lines, cell, self.premises));
            }
            best = best.max(score);
            premises = premises | self.premises;
        }
        self.proved(best, premises | at.restraint(geometry, lines))
    }

    /// The same steps, for a node with one safe move.
    #[cfg_attr(optimised, inline(always))]
    fn play_only_move(&mut self, at: &LinedNode<G>, heights: HeightsHash, cell: G::Bits, target: i32) -> Option<i32> {
        let geometry = self.geometry;
        let lines = self.lines;
        let node = &at.node;
        let heights = self.lemmas.after(heights, geometry.column_of(cell));
        self.lemmas.prefetch(heights);
        let (threats, winning) = threats_after(geometry, node, cell);
        if winning.any() {
            return self.proved(node.best(), at.quick_win(geometry, lines, cell));
        }
        if node.best() - 1 < target {
            return self.proved(node.best() - 1, at.no_quick_win(geometry, lines, cell));
        }
        if let Some(floor) = self.follow_up(at, cell, threats, target) {
            return Some(floor);
        }
        let child = at.child(lines, cell, threats);
        let query = Query::new(child.everything(false), node.empty, target);
        let score = match self.lemmas.at(heights, node.filled | cell).find(self.cpu, query) {
            Some(lemma) => self.proved(lemma.floor, lemma.premises)?,
            None => -match self.recall(&child, heights, 1 - target) {
                Some(score) => score,
                None => self.search(&child, heights, 1 - target)?,
            },
        };
        if score >= target {
            self.proved(score, at.before_move(geometry, lines, cell, self.premises))
        } else {
            self.proved(score, self.premises | at.restraint(geometry, lines))
        }
    }

    /// A score of at least `target` that a move secures by the follow-up rule.
    #[cfg_attr(optimised, inline(always))]
    fn follow_up(&mut self, at: &LinedNode<G>, cell: G::Bits, threats: G::Bits, target: i32) -> Option<i32> {
        let proof = follow_up_after(self.geometry, &at.node, cell, threats);
        if !proof.holds().any() {
            return None;
        }
        // A draw needs fewer premises than a win with no threat.
        let floor = if target <= 0 && !proof.sure_threats.any() { 0 } else { proof.floor(at.node.empty - 1) };
        if floor < target {
            return None;
        }
        self.proved(floor, at.following_up(self.geometry, self.lines, cell, &proof, target > 0))
    }
}
