//! The moves of one node, and what is worked out about all of them together.
//!
//! Steps 4 and 5 of [the node](super::search) give each column a lane of a vector. Every lane holds a whole board with
//! that column's move in it, or nothing if the column has no safe move:
//!
//! ```text
//! lane      0    1    2    3    4    5    6    7
//! cell      a1   b3   -    d4   e1   -    g2   -      one *group* of eight columns; wider boards have two
//! ```
//!
//! The arithmetic is written once over [`Lanes`]. Where vectors do not pay, the same functions take one move at a time,
//! so every CPU tier searches the same tree.

use std::hint::select_unpredictable;

use super::bucket::{CacheLine, Query};
use super::lemmas::{HeightsHash, Lemmas};
use crate::guide::ordering::{Ranker, SolverWeights, column_rank};
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH, Word};
use crate::sys::{Cpu, Vector};
use crate::tactics::{Facts, FollowUp, LineNumbering, LinedNode, Node};

/// One value for each column.
type ByColumn<T> = [T; MAX_WIDTH];

/// The board as a thread sees it: what it takes to work on several columns at once.
pub(super) struct Columns<'a, G: Geometry, C> {
    geometry: G,
    cpu: C,
    lines: &'a LineNumbering<G>,
    weights: &'a SolverWeights,
    /// The cells of each column.
    masks: ByColumn<G::Bits>,
    /// How central each column is.
    column_ranks: ByColumn<u64>,
    // The rest belongs to the latest node, which needs it only until it searches a child.
    /// Each child's lemmas.
    buckets: ByColumn<&'a [CacheLine]>,
    /// What each move's disc establishes, by word.
    discs: [ByColumn<u64>; 4],
    /// The sideways words of a disc on the cell above.
    above: [ByColumn<u64>; 2],
}

#[inline(always)]
fn column_of<G: Geometry>(geometry: G, cell: G::Bits) -> usize {
    // The remainder changes nothing, but spares each use a bounds check.
    geometry.column_of(cell) % MAX_WIDTH
}

/// The mover's threats after a disc lands on `cell`, and that cell if the opponent then has no safe move.
#[cfg_attr(optimised, inline(always))]
pub(super) fn threats_after<G: Geometry, L: Lanes<Bits = G::Bits>>(
    geometry: G,
    node: &Node<G::Bits>,
    cell: L,
) -> (L, L) {
    let filled = cell.splat(node.filled) | cell;
    let threats = geometry.threats(cell.splat(node.mover) | cell, filled);
    (threats, cell & geometry.safe_moves(filled, threats).where_empty())
}

/// The follow-up proof for a mover who has put a disc on `cell`, and then has `threats`.
#[inline(always)]
pub(super) fn follow_up_after<G: Geometry, L: Lanes<Bits = G::Bits>>(
    geometry: G,
    node: &Node<G::Bits>,
    cell: L,
    threats: L,
) -> FollowUp<L> {
    FollowUp::new(geometry, cell.splat(node.mover) | cell, cell.splat(node.filled) | cell, threats, node.empty - 1)
}

/// The values of one group of columns.
#[inline(always)]
fn eight<T>(values: &ByColumn<T>, group: usize) -> &[T; 8] {
    &values.as_chunks().0[group]
}

impl<'a, G: Geometry, C: Cpu> Columns<'a, G, C> {
    const USES_VECTORS: bool = 8 * size_of::<G::Bits>() <= C::VECTOR_BITS;

    pub fn new(geometry: G, cpu: C, lines: &'a LineNumbering<G>, weights: &'a SolverWeights) -> Self {
        let size = geometry.size();
        let mask = |column| if column < size.width() { geometry.column(column) } else { G::Bits::ZERO };
        Columns {
            geometry,
            cpu,
            lines,
            weights,
            masks: std::array::from_fn(mask),
            column_ranks: std::array::from_fn(|column| column_rank(size, column) as u64),
            buckets: [&[]; MAX_WIDTH],
            discs: Default::default(),
            above: Default::default(),
        }
    }

    /// How many vectors of eight columns cover the board.
    #[inline(always)]
    fn groups(&self) -> usize {
        if self.geometry.size().width() <= 8 { 1 } else { 2 }
    }

    /// One of `cells` in each lane.
    #[inline(always)]
    fn spread(&self, cells: G::Bits, group: usize) -> Vector<C, G::Bits> {
        let masks = Vector::new(self.cpu, eight(&self.masks, group));
        masks & masks.splat(cells)
    }

    /// Finds each child's lemmas and starts to load them.
    #[cfg_attr(optimised, inline(always))]
    pub fn prefetch_lemmas(&mut self, heights: HeightsHash, cells: G::Bits, lemmas: &Lemmas<'a, G>) {
        // Every column is visited, so that the loop's end is predictable. A column without a move gets the node's
        // own bucket, which is in the cache.
        for column in 0..self.width() {
            let has_move = self.cell_in(cells, column).any();
            let child_heights = select_unpredictable(has_move, lemmas.after(heights, column), heights);
            self.buckets[column] = lemmas.prefetch(child_heights);
        }
    }

    /// Looks up what each move's disc establishes.
    #[cfg_attr(optimised, inline(always))]
    pub fn look_up_discs(&mut self, node: &Node<G::Bits>) {
        // The lowest free bit of each column. In a full column that is the spare bit, which establishes nothing.
        let mut tops = node.filled.plus(self.geometry.bottom());
        for column in 0..self.width() {
            let [disc, above] = self.lines.of_disc_and_above(tops);
            for word in 0..Facts::<G>::WORDS {
                self.discs[word][column] = disc.word(word);
            }
            for word in 0..Facts::<G>::SIDEWAYS_WORDS {
                self.above[word][column] = above.sideways_word(word);
            }
            tops = tops.without_lowest();
        }
    }

    #[inline(always)]
    fn width(&self) -> usize {
        self.geometry.size().width().min(MAX_WIDTH)
    }

    /// Tests the prefetched lemmas of every child, for both players. This has no branch, and ignores whose heights a
    /// bucket holds and who may be writing to it, so a [look-up](super::bucket::Bucket::find) has the last word.
    #[cfg_attr(optimised, inline(always))]
    pub fn screen(&self, at: &LinedNode<G>, moves: &Moves<G::Bits>, target: i32) -> Screened {
        let cpu = self.cpu;
        let for_mover = Query::new(at.own, at.node.empty, target);
        let for_opponent = Query::new(at.everything(false), at.node.empty - 1, 1 - target);
        // Here a lane is a lemma. It gets bit `column` if it serves the mover in that column's bucket, and bit
        // `MAX_WIDTH + column` if it serves the opponent.
        let mut found = cpu.words([0; 8]);
        for column in 0..self.width() {
            let disc = Facts::from_fn(
                #[inline(always)]
                |word| self.discs[word][column],
            );
            let for_mover = for_mover.given(disc | Facts::holding(moves.threats[column]));
            let bucket = self.buckets[column];
            let serves_mover = for_mover.objections(cpu, bucket).where_empty();
            found = found | (serves_mover & found.splat(1 << column));
            let serves_opponent = for_opponent.objections(cpu, bucket).where_empty();
            found = found | (serves_opponent & found.splat(1 << (MAX_WIDTH + column)));
        }
        // Lane 0 is a bucket's header.
        let found = C::lanes(found)[1..].iter().fold(0, |all, &lane| all | lane) as u32;
        Screened { may_succeed: found & moves.columns, may_fail: found >> MAX_WIDTH }
    }

    /// Works out the mover's threats after each move. Returns a move that leaves the opponent no safe one, if any does.
    #[cfg_attr(optimised, inline(always))]
    pub fn find_threats(&self, node: &Node<G::Bits>, moves: &mut Moves<G::Bits>) -> G::Bits {
        if Self::USES_VECTORS {
            for group in 0..self.groups() {
                let (threats, winning) = threats_after(self.geometry, node, self.spread(moves.cells, group));
                if winning.any() {
                    let column = 8 * group + winning.occupied_lanes().trailing_zeros() as usize;
                    return moves.cells & self.masks[column % MAX_WIDTH];
                }
                moves.threats.as_chunks_mut().0[group] = threats.to_array();
            }
        } else {
            for cell in moves.cells.cells() {
                let (threats, winning) = threats_after(self.geometry, node, cell);
                if winning.any() {
                    return winning;
                }
                moves.threats[column_of(self.geometry, cell)] = threats;
            }
        }
        G::Bits::ZERO
    }

    /// Ranks the moves, whose discs have been looked up and whose threats have been found. Returns a bit for each column
    /// after which the follow-up rule may reach `target`.
    #[cfg_attr(optimised, inline(always))]
    pub fn rank(&self, at: &LinedNode<G>, moves: &mut Moves<G::Bits>, target: i32) -> u32 {
        let geometry = self.geometry;
        let cpu = self.cpu;
        let ranker = Ranker::new(geometry, self.weights, self.lines, at, target);
        let first_sideways = Facts::<G>::WORDS - Facts::<G>::SIDEWAYS_WORDS;
        let here = &self.discs[first_sideways..];
        let above = &self.above;
        let mut hopeful = 0;
        if Self::USES_VECTORS {
            for group in 0..self.groups() {
                let cell = self.spread(moves.cells, group);
                let threats = Vector::new(cpu, eight(&moves.threats, group));
                let follow_up = follow_up_after(geometry, &at.node, cell, threats);
                hopeful |= (cell & follow_up.may_reach(target)).occupied_lanes() << (8 * group);
                moves.columns |= cell.occupied_lanes() << (8 * group);

                // A rank counts the sideways lines through the cell and through the one above.
                let here = [cpu.words(*eight(&here[0], group)), cpu.words(*eight(&here[1], group))];
                let above = [cpu.words(*eight(&above[0], group)), cpu.words(*eight(&above[1], group))];
                let rank = ranker.rank(cell, threats, cpu.words(*eight(&self.column_ranks, group)), [here, above]);

                // A column without a move gets zero, which is below every rank.
                let columns = cpu.words([0, 1, 2, 3, 4, 5, 6, 7]).plus(rank.splat(8 * group as u64));
                let ranks = C::lanes(sortable(rank, columns) & !cell.either_half().where_empty());
                for (slot, rank) in moves.ranks.as_chunks_mut::<8>().0[group].iter_mut().zip(ranks) {
                    *slot = rank as u32;
                }
            }
        } else {
            for cell in moves.cells.cells() {
                let column = column_of(geometry, cell);
                let threats = moves.threats[column];
                let follow_up = follow_up_after(geometry, &at.node, cell, threats);
                hopeful |= u32::from(follow_up.may_reach(target).any()) << column;
                moves.columns |= 1 << column;
                let here = [here[0][column], here[1][column]];
                let above = [above[0][column], above[1][column]];
                let rank = ranker.rank(cell, threats, self.column_ranks[column], [here, above]);
                moves.ranks[column] = sortable(rank, column as u64) as u32;
            }
        }
        hopeful
    }

    /// The one of `cells` that is in `column`, if any is.
    #[cfg_attr(optimised, inline(always))]
    pub fn cell_in(&self, cells: G::Bits, column: usize) -> G::Bits {
        cells & self.masks[column % MAX_WIDTH]
    }

    /// Takes the best-ranked move that is left. Most nodes take only one, so the moves are never sorted.
    #[cfg_attr(optimised, inline(always))]
    pub fn take_best(&self, moves: &mut Moves<G::Bits>) -> Option<Move<G::Bits>> {
        if !moves.cells.any() {
            return None;
        }
        let mut best = 0;
        for group in 0..self.groups() {
            best = eight(&moves.ranks, group).iter().fold(best, |best, &rank| best.max(rank));
        }
        let column = best as usize % MAX_WIDTH;
        let cell = self.cell_in(moves.cells, column);
        moves.remove(column, cell);
        Some(Move { column, cell, threats: moves.threats[column] })
    }
}

/// Packs a rank and its column into a positive number, so that the largest such number names the best move.
///
/// ```text
/// bit  31             4 3      0
///     [  rank + 2^24   | column ]
/// ```
#[inline(always)]
fn sortable<W: Word>(rank: W, column: W) -> W {
    (rank.plus(rank.splat(1 << 24)) << MAX_WIDTH.ilog2()) | column
}

/// A safe move.
#[derive(Clone, Copy)]
pub(super) struct Move<B> {
    pub column: usize,
    pub cell: B,
    /// The mover's threats after it.
    pub threats: B,
}

/// The moves that a lemma may decide, with a bit for each column.
#[derive(Clone, Copy)]
pub(super) struct Screened {
    /// A lemma for the mover seems to show that the move reaches the target.
    pub may_succeed: u32,
    /// A lemma for the opponent seems to show that it does not.
    pub may_fail: u32,
}

impl Screened {
    pub const NONE: Screened = Screened { may_succeed: 0, may_fail: 0 };
}

/// The moves of a node that are still to be tried.
pub(super) struct Moves<B> {
    pub cells: B,
    /// A bit for each move, tried or not.
    columns: u32,
    /// The mover's threats after each move.
    pub threats: ByColumn<B>,
    /// [`sortable`] ranks, and zero where there is no move.
    ranks: ByColumn<u32>,
}

impl<B: Bits> Moves<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(cells: B) -> Self {
        Moves { cells, columns: 0, threats: [B::ZERO; MAX_WIDTH], ranks: [0; MAX_WIDTH] }
    }

    #[inline(always)]
    pub fn remove(&mut self, column: usize, cell: B) {
        self.cells = self.cells ^ cell;
        self.ranks[column % MAX_WIDTH] = 0;
    }
}
