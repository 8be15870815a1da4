//! The null-window search: is the score at least `target`?
//!
//! An answer at or above `target` is a lower bound on the score, and one below it is an upper bound. `None` means that
//! the search was interrupted, and then nothing is stored.
//!
//! Such a question asks whether one side can win by a certain ply. The plies left until then are the node's *horizon*,
//! which says much better than its depth how large its subtree is.

use std::sync::atomic::AtomicU64;

use super::follow_up::FollowUp;
use super::lanes::{ByColumn, MoveLanes};
use super::node::Node;
use super::ordering::{Ranker, column_rank};
use super::table::Slot;
use super::team::Team;
use super::tier::{Entry, Key, Recurse};
use crate::board::{Bits, Geometry, Lanes, MAX_WIDTH};
use crate::game::Bounds;

/// Up to this horizon, a child is cheaper to search than to look up or to rank.
const LEAF_HORIZON: i32 = 4;
/// Up to this horizon, children go in the thread's own table, which fits in its cache.
const NEAR_HORIZON: i32 = 14;
/// From this horizon on, threads share out the children.
const TEAM_HORIZON: i32 = 16;
/// Later than this, mirror images hardly ever meet.
const MIRROR_PLIES: i32 = 12;

pub(super) type SlotOf<'a, G> = <<G as Geometry>::Bits as Key>::Slot<'a>;

/// The moves of a node that are still to be tried.
pub(super) struct Moves<'a, G: Geometry<Bits: Key>> {
    cells: G::Bits,
    /// The mover's threats after each move.
    threats: ByColumn<G::Bits>,
    /// `None` where the reply is forced: that child is passed through without touching a table.
    slots: [Option<SlotOf<'a, G>>; MAX_WIDTH],
    /// A move's rank above its column, or `i32::MIN` where there is none.
    ranks: [i32; MAX_WIDTH],
}

pub(super) struct Child<'a, G: Geometry<Bits: Key>> {
    pub node: Node<G::Bits>,
    pub slot: Option<SlotOf<'a, G>>,
}

/// One thread's search.
pub(super) struct Search<'a, G: Geometry<Bits: Key>> {
    pub geometry: G,
    pub entry: Entry<G>,
    pub near_table: &'a [AtomicU64],
    pub far_table: &'a [AtomicU64],
    pub nodes: u64,
    pub team: Team<'a, G>,
    columns: ByColumn<G::Bits>,
    column_ranks: [i32; MAX_WIDTH],
}

impl<'a, G: Geometry<Bits: Key>> Search<'a, G> {
    pub fn new(geometry: G, entry: Entry<G>, near_table: &'a [AtomicU64], team: Team<'a, G>) -> Self {
        let width = geometry.size().width();
        let columns =
            std::array::from_fn(|column| if column < width { geometry.column(column) } else { G::Bits::ZERO });
        let column_ranks = std::array::from_fn(|column| column_rank(geometry.size(), column));
        Search { geometry, entry, near_table, far_table: near_table, nodes: 0, team, columns, column_ranks }
    }

    #[inline(always)]
    pub fn slot(&self, table: &'a [AtomicU64], mover: G::Bits, filled: G::Bits, empty: i32) -> SlotOf<'a, G> {
        let mut key = self.geometry.key(mover, filled);
        if self.geometry.size().cells() as i32 - empty <= MIRROR_PLIES {
            key = key.min(self.geometry.mirror(key));
        }
        Slot::locate(table, key)
    }

    /// The body of every tier. `L` is how many moves it works on at a time.
    #[inline(always)]
    pub fn search<R: Recurse, L: MoveLanes<Bits = G::Bits>>(
        &mut self,
        node: &Node<G::Bits>,
        target: i32,
    ) -> Option<i32> {
        if node.empty <= 2 {
            return Some(0);
        }
        if node.worst() >= target {
            return Some(node.worst());
        }
        self.nodes += 1;
        let cells = self.geometry.safe_moves(node.filled, node.their_threats);
        if cells.without_lowest().any() {
            self.expand::<R, L>(node, cells, target)
        } else {
            self.expand::<R, G::Bits>(node, cells, target)
        }
    }

    #[inline(always)]
    fn expand<R: Recurse, L: MoveLanes<Bits = G::Bits>>(
        &mut self,
        node: &Node<G::Bits>,
        cells: G::Bits,
        target: i32,
    ) -> Option<i32> {
        let mut threats = [G::Bits::ZERO; MAX_WIDTH];
        if self.find_threats::<L>(node, cells, &mut threats) {
            return Some(node.best());
        }
        if node.best() - 1 < target {
            return Some(node.best() - 1);
        }
        let horizon = node.horizon(target);
        if horizon <= LEAF_HORIZON {
            return self.search_leaves::<R>(node, cells, &threats, target);
        }
        if self.nodes >= self.team.next_poll {
            self.poll()?;
        }

        let mut moves = Moves { cells, threats, slots: [None; MAX_WIDTH], ranks: [i32::MIN; MAX_WIDTH] };
        self.locate_children(node, &mut moves, if horizon <= NEAR_HORIZON { self.near_table } else { self.far_table });
        // The table's cache lines arrive while this runs.
        if let Some(floor) = self.prove_by_follow_up::<L>(node, &moves, target) {
            return Some(floor);
        }
        let mut best = self.look_up_and_rank(node, &mut moves, target);
        if best >= target {
            return Some(best);
        }
        if horizon >= TEAM_HORIZON {
            return self.search_as_team(node, &mut moves, target, best);
        }
        while let Some(child) = self.next_child(node, &mut moves) {
            let before = self.nodes;
            let score = R::search(self, &child.node, 1 - target)?;
            self.record(child.slot, score, 1 - target, before);
            if -score >= target {
                return Some(-score);
            }
            best = best.max(-score);
        }
        Some(best)
    }

    /// Works out the mover's threats after each move. Returns whether one of them leaves the opponent no safe move.
    #[inline(always)]
    fn find_threats<L: MoveLanes<Bits = G::Bits>>(
        &self,
        node: &Node<G::Bits>,
        mut cells: G::Bits,
        out: &mut ByColumn<G::Bits>,
    ) -> bool {
        while cells.any() {
            let (cell, column) = L::take(self.geometry, &self.columns, &mut cells);
            let filled = L::splat(node.filled) | cell;
            let threats = self.geometry.threats(L::splat(node.mover) | cell, filled);
            if (cell & self.geometry.safe_moves(filled, threats).where_empty()).any() {
                return true;
            }
            threats.store(out, column);
        }
        false
    }

    #[inline(always)]
    fn search_leaves<R: Recurse>(
        &mut self,
        node: &Node<G::Bits>,
        cells: G::Bits,
        threats: &ByColumn<G::Bits>,
        target: i32,
    ) -> Option<i32> {
        let mut best = node.worst();
        for cell in cells.cells() {
            best = best.max(-R::search(self, &node.child(cell, threats[self.column_of(cell)]), 1 - target)?);
            if best >= target {
                break;
            }
        }
        Some(best)
    }

    #[inline(always)]
    fn column_of(&self, cell: G::Bits) -> usize {
        self.geometry.column_of(cell) % MAX_WIDTH
    }

    #[inline(always)]
    fn locate_children(&self, node: &Node<G::Bits>, moves: &mut Moves<'a, G>, table: &'a [AtomicU64]) {
        for cell in moves.cells.cells() {
            let (column, filled) = (self.column_of(cell), node.filled | cell);
            let slot = self.slot(table, node.mover ^ node.filled, filled, node.empty - 1);
            let forces_reply = (moves.threats[column] & self.geometry.playable(filled)).any();
            moves.slots[column] = (!forces_reply).then_some(slot);
        }
    }

    /// A score of at least `target` that some move secures by the follow-up rule.
    #[inline(always)]
    fn prove_by_follow_up<L: MoveLanes<Bits = G::Bits>>(
        &self,
        node: &Node<G::Bits>,
        moves: &Moves<'a, G>,
        target: i32,
    ) -> Option<i32> {
        let (mut cells, mut proved) = (moves.cells, G::Bits::ZERO);
        while cells.any() {
            let (cell, column) = L::take(self.geometry, &self.columns, &mut cells);
            let (mover, filled) = (L::splat(node.mover) | cell, L::splat(node.filled) | cell);
            let proof = FollowUp::new(self.geometry, mover, filled, L::load(&moves.threats, column), node.empty - 1);
            let mut useful = cell & proof.holds();
            if target > 0 {
                useful = useful & !proof.follower_lines.where_empty();
            }
            if useful.any() {
                proved = proved | useful.union();
            }
        }
        for cell in proved.cells() {
            let threats = moves.threats[self.column_of(cell)];
            let proof = FollowUp::new(self.geometry, node.mover | cell, node.filled | cell, threats, node.empty - 1);
            let floor = proof.floor(node.empty - 1);
            if floor >= target {
                return Some(floor);
            }
        }
        None
    }

    /// Returns a score of at least `target` if the table has one. Otherwise it drops the moves that the table refutes,
    /// returns the most that they score, and ranks the rest.
    #[inline(always)]
    fn look_up_and_rank(&self, node: &Node<G::Bits>, moves: &mut Moves<'a, G>, target: i32) -> i32 {
        let mut best = node.worst();
        for cell in moves.cells.cells() {
            let known = -moves.slots[self.column_of(cell)].map_or(Bounds::ANY, Slot::load);
            if known.lower >= target {
                return known.lower;
            }
            let refuted = known.upper < target;
            best = std::hint::select_unpredictable(refuted, best.max(known.upper), best);
            moves.cells = std::hint::select_unpredictable(refuted, moves.cells ^ cell, moves.cells);
        }
        if moves.cells.without_lowest().any() {
            let ranker = Ranker::new(self.geometry, node, target > 0);
            for cell in moves.cells.cells() {
                let column = self.column_of(cell);
                let rank = self.column_ranks[column] + ranker.rank(cell, moves.threats[column]);
                moves.ranks[column] = rank * MAX_WIDTH as i32 + column as i32;
            }
        }
        best
    }

    /// Takes the best-ranked move that is left.
    #[inline(always)]
    pub fn next_child(&self, node: &Node<G::Bits>, moves: &mut Moves<'a, G>) -> Option<Child<'a, G>> {
        let column = if moves.cells.without_lowest().any() {
            let ranks = &moves.ranks[..self.geometry.size().width().min(MAX_WIDTH)];
            ranks.iter().fold(i32::MIN, |best, &rank| best.max(rank)) as usize % MAX_WIDTH
        } else if moves.cells.any() {
            self.column_of(moves.cells)
        } else {
            return None;
        };
        let cell = moves.cells & self.columns[column];
        moves.cells = moves.cells ^ cell;
        moves.ranks[column] = i32::MIN;
        Some(Child { node: node.child(cell, moves.threats[column]), slot: moves.slots[column] })
    }

    /// Stores the answer to a question that was asked when the node count stood at `nodes_before`.
    #[inline(always)]
    pub fn record(&self, slot: Option<SlotOf<'a, G>>, score: i32, target: i32, nodes_before: u64) {
        if let Some(slot) = slot {
            slot.store(Bounds::from_answer(score, target), self.nodes - nodes_before);
        }
    }
}
