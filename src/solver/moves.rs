//! The moves of one node, and what is worked out about all of them together.

use std::sync::atomic::AtomicU64;

use super::table::Slot;
use crate::guide::{Ranker, column_rank};
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH};
use crate::score::Bounds;
use crate::sys::{Cpu, Vector};
use crate::tactics::{FollowUp, Node};

/// One value for each column.
pub(super) type ByColumn<T> = [T; MAX_WIDTH];

/// The board as a thread sees it: what it takes to work on several columns at once.
pub(super) struct Columns<G: Geometry, C> {
    geometry: G,
    cpu: C,
    masks: ByColumn<G::Bits>,
    ranks: ByColumn<i32>,
}

#[inline(always)]
pub(super) fn column_of<G: Geometry>(geometry: G, cell: G::Bits) -> usize {
    // The remainder changes nothing, but spares each use a bounds check.
    geometry.column_of(cell) % MAX_WIDTH
}

/// The mover's threats after a disc lands on `cell`, and that cell if the opponent then has no safe move.
#[inline(always)]
fn threats_after<G: Geometry, L: Lanes<Bits = G::Bits>>(geometry: G, node: &Node<G::Bits>, cell: L) -> (L, L) {
    let filled = cell.splat(node.filled) | cell;
    let threats = geometry.threats(cell.splat(node.mover) | cell, filled);
    (threats, cell & geometry.safe_moves(filled, threats).where_empty())
}

#[inline(always)]
fn follow_up_after<G: Geometry, L: Lanes<Bits = G::Bits>>(
    geometry: G,
    node: &Node<G::Bits>,
    cell: L,
    threats: L,
) -> FollowUp<L> {
    FollowUp::new(geometry, cell.splat(node.mover) | cell, cell.splat(node.filled) | cell, threats, node.empty - 1)
}

impl<G: Geometry, C: Cpu> Columns<G, C> {
    pub fn new(geometry: G, cpu: C) -> Self {
        let size = geometry.size();
        let mask = |column| if column < size.width() { geometry.column(column) } else { G::Bits::ZERO };
        Columns {
            geometry,
            cpu,
            masks: std::array::from_fn(mask),
            ranks: std::array::from_fn(|column| column_rank(size, column)),
        }
    }

    #[inline(always)]
    fn is_worth_vectors(&self, cells: G::Bits) -> bool {
        8 * size_of::<G::Bits>() <= C::VECTOR_BITS && cells.without_lowest().any()
    }

    /// How many vectors of eight columns cover the board.
    #[inline(always)]
    fn groups(&self) -> usize {
        if self.geometry.size().width() <= 8 { 1 } else { 2 }
    }

    #[inline(always)]
    fn load(&self, values: &ByColumn<G::Bits>, group: usize) -> Vector<C, G::Bits> {
        Vector::new(self.cpu, &values.as_chunks().0[group])
    }

    /// Works out the mover's threats after each of `cells`. Returns whether one leaves the opponent no safe move.
    #[inline(always)]
    pub fn find_threats(&self, node: &Node<G::Bits>, cells: G::Bits, out: &mut ByColumn<G::Bits>) -> bool {
        if self.is_worth_vectors(cells) {
            for group in 0..self.groups() {
                let masks = self.load(&self.masks, group);
                let (threats, winning) = threats_after(self.geometry, node, masks & masks.splat(cells));
                if winning.any() {
                    return true;
                }
                out.as_chunks_mut().0[group] = threats.to_array();
            }
        } else {
            for cell in cells.cells() {
                let (threats, winning) = threats_after(self.geometry, node, cell);
                if winning.any() {
                    return true;
                }
                out[column_of(self.geometry, cell)] = threats;
            }
        }
        false
    }

    /// A score of at least `target` that some move secures by the follow-up rule.
    #[inline(always)]
    pub fn prove_by_follow_up(&self, node: &Node<G::Bits>, moves: &Moves<G::Bits>, target: i32) -> Option<i32> {
        let mut hopeful = moves.cells;
        if self.is_worth_vectors(moves.cells) {
            hopeful = G::Bits::ZERO;
            for group in 0..self.groups() {
                let masks = self.load(&self.masks, group);
                let cell = masks & masks.splat(moves.cells);
                let proof = follow_up_after(self.geometry, node, cell, self.load(&moves.threats, group));
                let mut useful = cell & proof.holds();
                if target > 0 {
                    useful = useful & !proof.follower_lines.where_empty();
                }
                if useful.any() {
                    hopeful = useful.to_array().into_iter().fold(hopeful, |cells, cell| cells | cell);
                }
            }
        }
        for cell in hopeful.cells() {
            let proof = follow_up_after(self.geometry, node, cell, moves.threats[column_of(self.geometry, cell)]);
            if proof.holds().any()
                && let floor = proof.floor(node.empty - 1)
                && floor >= target
            {
                return Some(floor);
            }
        }
        None
    }

    /// Puts the moves in order, if there is a choice.
    #[inline(always)]
    pub fn rank(&self, node: &Node<G::Bits>, moves: &mut Moves<G::Bits>, target: i32) {
        if moves.cells.without_lowest().any() {
            let ranker = Ranker::new(self.geometry, node, target > 0);
            for cell in moves.cells.cells() {
                let column = column_of(self.geometry, cell);
                let rank = self.ranks[column] + ranker.rank(cell, moves.threats[column]);
                moves.ranks[column] = rank * MAX_WIDTH as i32 + column as i32;
            }
        }
    }
}

/// The moves of a node that are still to be tried.
pub(super) struct Moves<'a, B> {
    cells: B,
    /// The mover's threats after each move.
    threats: ByColumn<B>,
    /// `None` where the reply is forced: that child is passed through without touching a table.
    slots: ByColumn<Option<Slot<'a, B>>>,
    /// A move's rank above its column, or `i32::MIN` where there is none.
    ranks: ByColumn<i32>,
}

pub(super) struct Child<'a, B> {
    pub node: Node<B>,
    pub slot: Option<Slot<'a, B>>,
}

impl<'a, B: Bits> Moves<'a, B> {
    #[inline(always)]
    pub fn new(cells: B, threats: ByColumn<B>) -> Self {
        Moves { cells, threats, slots: [None; MAX_WIDTH], ranks: [i32::MIN; MAX_WIDTH] }
    }

    /// Finds each child's place in `table`, and starts to load it.
    #[inline(always)]
    pub fn locate<G: Geometry<Bits = B>>(&mut self, geometry: G, node: &Node<B>, table: &'a [AtomicU64]) {
        for cell in self.cells.cells() {
            let (column, filled) = (column_of(geometry, cell), node.filled | cell);
            let slot = Slot::of(geometry, table, node.mover ^ node.filled, filled, node.empty - 1);
            let forces_reply = (self.threats[column] & geometry.playable(filled)).any();
            self.slots[column] = (!forces_reply).then_some(slot);
        }
    }

    /// Returns a score of at least `target` if the table has one. Otherwise it drops the moves that the table refutes,
    /// and returns the most that they score.
    #[inline(always)]
    pub fn look_up<G: Geometry<Bits = B>>(&mut self, geometry: G, node: &Node<B>, target: i32) -> i32 {
        let mut best = node.worst();
        for cell in self.cells.cells() {
            let known = -self.slots[column_of(geometry, cell)].map_or(Bounds::ANY, Slot::load);
            if known.lower >= target {
                return known.lower;
            }
            let refuted = known.upper < target;
            best = std::hint::select_unpredictable(refuted, best.max(known.upper), best);
            self.cells = std::hint::select_unpredictable(refuted, self.cells ^ cell, self.cells);
        }
        best
    }

    /// Takes the best-ranked move that is left.
    #[inline(always)]
    pub fn take_best<G: Geometry<Bits = B>>(&mut self, geometry: G, node: &Node<B>) -> Option<Child<'a, B>> {
        let column = if self.cells.without_lowest().any() {
            let ranks = &self.ranks[..geometry.size().width().min(MAX_WIDTH)];
            ranks.iter().fold(i32::MIN, |best, &rank| best.max(rank)) as usize % MAX_WIDTH
        } else if self.cells.any() {
            column_of(geometry, self.cells)
        } else {
            return None;
        };
        let cell = self.cells & geometry.column(column);
        self.cells = self.cells ^ cell;
        self.ranks[column] = i32::MIN;
        Some(Child { node: node.child(cell, self.threats[column]), slot: self.slots[column] })
    }
}
