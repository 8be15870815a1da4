//! The moves of one node, and what is worked out about all of them together.
//!
//! The safe moves are numbered from left to right, and steps 4 and 5 of [the node](super::search) give each a lane of a
//! vector. Every lane holds a whole board with its move in it. A *group* is as many lanes as the processor works on at
//! once, and only the groups that have a move are worked on:
//!
//! ```text
//! lane      0    1    2    3  |  4    5    6    7
//! cell      a1   b3   d4   e1 |  g2   -    -    -       two groups of four
//! ```
//!
//! The arithmetic is written once over [`Lanes`]. Where vectors do not pay, the same functions take one move at a time,
//! so every CPU tier searches the same tree.

use super::bucket::{CacheLine, Query};
use super::lemmas::{HeightsHash, Lemmas};
use crate::guide::ordering::{Ranker, SolverWeights, column_rank};
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH, Word};
use crate::sys::{AtomicU64, Cpu, Vector, read_ahead};
use crate::tactics::{Facts, FollowUp, HoldingOut, LineNumbering, LinedNode, Node};

/// One value for each column, or for each move.
type ByColumn<T> = [T; MAX_WIDTH];
type ByLane<T> = [T; MAX_WIDTH];

/// Stands in for a child's lemmas until they have been looked up.
static NO_LEMMAS: CacheLine = [const { AtomicU64::new(0) }; 8];

/// The board as a thread sees it: what it takes to work on several moves at once.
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
    /// Each child's lemmas, by word. Slices would need a bounds check for each use.
    buckets: [ByLane<&'a CacheLine>; 4],
    /// How central each move is.
    centralities: ByLane<u64>,
    /// What each move's disc establishes, by word.
    discs: [ByLane<u64>; 4],
    /// The sideways words of a disc on the cell above.
    above: [ByLane<u64>; 2],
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

/// The follow-up rule for a mover who has put a disc on `cell`, and then has `threats`.
#[inline(always)]
pub(super) fn follow_up_after<G: Geometry, L: Lanes<Bits = G::Bits>>(
    geometry: G,
    node: &Node<G::Bits>,
    cell: L,
    threats: L,
) -> FollowUp<L> {
    let discs = [cell.splat(node.mover) | cell, cell.splat(node.opponent)];
    FollowUp::new(geometry, discs, cell.splat(node.filled) | cell, threats, node.empty - 1)
}

/// The rule for holding out so many `moves`, for the same mover.
#[inline(always)]
pub(super) fn holding_out_after<G: Geometry, L: Lanes<Bits = G::Bits>>(
    geometry: G,
    node: &Node<G::Bits>,
    cell: L,
    threats: L,
    moves: i32,
) -> HoldingOut<L> {
    HoldingOut::new(geometry, cell.splat(node.opponent), cell.splat(node.filled) | cell, threats, moves)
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
            buckets: [[&NO_LEMMAS; MAX_WIDTH]; 4],
            centralities: Default::default(),
            discs: Default::default(),
            above: Default::default(),
        }
    }

    /// How many groups have a move. Where one always holds them all, the compiler keeps it in registers.
    #[inline(always)]
    fn groups(&self, moves: &Moves<G::Bits>) -> usize {
        if self.geometry.size().width() <= C::GROUP_LANES { 1 } else { moves.count.div_ceil(C::GROUP_LANES) }
    }

    /// The first lane of a group.
    #[inline(always)]
    fn first_lane(group: usize) -> usize {
        // The remainder changes nothing, but spares each use a bounds check.
        group * C::GROUP_LANES % MAX_WIDTH
    }

    /// The values of one group. Nothing reads the lanes past it, so the compiler drops the work on them.
    #[inline(always)]
    fn of_group<T: Copy>(values: &ByLane<T>, group: usize) -> [T; 8] {
        let mut lanes = [values[Self::first_lane(group)]; 8];
        lanes[..C::GROUP_LANES].copy_from_slice(&values[Self::first_lane(group)..][..C::GROUP_LANES]);
        lanes
    }

    /// A bit for each lane of a group's `vector` that has a cell.
    #[inline(always)]
    fn occupied_lanes(vector: Vector<C, G::Bits>, group: usize) -> u32 {
        (vector.occupied_lanes() & ((1 << C::GROUP_LANES) - 1)) << Self::first_lane(group)
    }

    /// Looks up what each move's disc establishes, and starts to load its child's lemmas.
    #[cfg_attr(optimised, inline(always))]
    pub fn look_up(&mut self, moves: &Moves<G::Bits>, heights: HeightsHash, lemmas: Option<&Lemmas<'a, G>>) {
        for lane in 0..moves.count.min(MAX_WIDTH) {
            let cell = moves.cell[lane];
            let column = column_of(self.geometry, cell);
            if let Some(lemmas) = lemmas {
                let bucket = lemmas.prefetch(lemmas.after(heights, column));
                for (lines, line) in self.buckets.iter_mut().zip(bucket) {
                    lines[lane] = line;
                }
            }
            self.centralities[lane] = self.column_ranks[column];
            let [disc, above] = self.lines.of_disc_and_above(cell);
            for word in 0..Facts::<G>::WORDS {
                self.discs[word][lane] = disc.word(word);
            }
            for word in 0..Facts::<G>::SIDEWAYS_WORDS {
                self.above[word][lane] = above.sideways_word(word);
            }
        }
    }

    /// Where [`look_up`](Self::look_up) could not start to load the children's lemmas, reads them all at once.
    #[cfg_attr(optimised, inline(always))]
    pub fn read_ahead(&self, moves: &Moves<G::Bits>) {
        for lane in 0..moves.count.min(MAX_WIDTH) {
            for lines in &self.buckets[..Facts::<G>::WORDS] {
                read_ahead(lines[lane]);
            }
        }
    }

    /// Tests the prefetched lemmas of every child, for both players. This ignores whose heights a bucket holds and who
    /// may be writing to it, so a [look-up](super::bucket::Bucket::find) has the last word.
    #[cfg_attr(optimised, inline(always))]
    pub fn screen(&self, at: &LinedNode<G>, moves: &Moves<G::Bits>, target: i32) -> Screened {
        let cpu = self.cpu;
        let for_mover = Query::new(at.own, at.node.empty, target);
        let for_opponent = Query::new(at.everything(false), at.node.empty - 1, 1 - target);
        let count = moves.count.min(MAX_WIDTH);
        // Here a lane of the vector is a lemma, and the first is a bucket's header. A move gets its bit if a lemma in its
        // bucket serves the mover, and the bit `MAX_WIDTH` higher if one serves the opponent.
        let mut by_lemma = cpu.words([0; 8]);
        let mut found = 0;
        for lane in 0..count {
            let disc = Facts::from_fn(
                #[inline(always)]
                |word| self.discs[word][lane],
            );
            let for_mover = for_mover.given(disc | Facts::holding(moves.threats[lane]));
            let bucket = |word: usize| self.buckets[word][lane];
            let against_mover = for_mover.objections(cpu, bucket);
            let against_opponent = for_opponent.objections(cpu, bucket);
            if cfg!(target_family = "wasm") {
                // Its registers have no room for `by_lemma`.
                let lemmas = cpu.words([0, !0, !0, !0, !0, !0, !0, !0]);
                found |= u32::from((against_mover.where_empty() & lemmas).any()) << lane;
                found |= u32::from((against_opponent.where_empty() & lemmas).any()) << (MAX_WIDTH + lane);
            } else {
                by_lemma = by_lemma | (against_mover.where_empty() & by_lemma.splat(1 << lane));
                by_lemma = by_lemma | (against_opponent.where_empty() & by_lemma.splat(1 << (MAX_WIDTH + lane)));
            }
        }
        let found = C::lanes(by_lemma)[1..].iter().fold(found, |all, &lemma| all | lemma as u32);
        Screened { may_succeed: found % (1 << MAX_WIDTH), may_fail: found >> MAX_WIDTH }
    }

    /// Works out the mover's threats after each move. Returns a move that leaves the opponent no safe one, if any does.
    #[cfg_attr(optimised, inline(always))]
    pub fn find_threats(&self, node: &Node<G::Bits>, moves: &mut Moves<G::Bits>) -> G::Bits {
        if Self::USES_VECTORS {
            for group in 0..self.groups(moves) {
                let cell = Vector::new(self.cpu, &Self::of_group(&moves.cell, group));
                let (threats, winning) = threats_after(self.geometry, node, cell);
                let winning = Self::occupied_lanes(winning, group);
                if winning != 0 {
                    return moves.cell[lowest_lane(winning)];
                }
                moves.threats[Self::first_lane(group)..][..C::GROUP_LANES]
                    .copy_from_slice(&threats.to_array()[..C::GROUP_LANES]);
            }
        } else {
            for lane in 0..moves.count.min(MAX_WIDTH) {
                let (threats, winning) = threats_after(self.geometry, node, moves.cell[lane]);
                if winning.any() {
                    return winning;
                }
                moves.threats[lane] = threats;
            }
        }
        G::Bits::ZERO
    }

    /// A bit for each move after which the follow-up rule may reach `target`. The threats must have been found.
    #[cfg_attr(optimised, inline(always))]
    pub fn find_follow_ups(&self, node: &Node<G::Bits>, moves: &Moves<G::Bits>, target: i32) -> u32 {
        let mut hopeful = 0;
        if Self::USES_VECTORS {
            for group in 0..self.groups(moves) {
                let cell = Vector::new(self.cpu, &Self::of_group(&moves.cell, group));
                let threats = Vector::new(self.cpu, &Self::of_group(&moves.threats, group));
                let follow_up = follow_up_after(self.geometry, node, cell, threats);
                hopeful |= Self::occupied_lanes(cell & follow_up.may_reach(target), group);
            }
        } else {
            for lane in 0..moves.count.min(MAX_WIDTH) {
                let follow_up = follow_up_after(self.geometry, node, moves.cell[lane], moves.threats[lane]);
                hopeful |= u32::from(follow_up.may_reach(target).any()) << lane;
            }
        }
        hopeful
    }

    /// A bit for each move after which the opponent cannot win in so many of `its_moves`, by the rule for holding out.
    /// The threats must have been found.
    #[cfg_attr(optimised, inline(always))]
    pub fn find_holds(&self, node: &Node<G::Bits>, moves: &Moves<G::Bits>, its_moves: i32) -> u32 {
        let mut holds = 0;
        if Self::USES_VECTORS {
            for group in 0..self.groups(moves) {
                let cell = Vector::new(self.cpu, &Self::of_group(&moves.cell, group));
                let threats = Vector::new(self.cpu, &Self::of_group(&moves.threats, group));
                let objections = holding_out_after(self.geometry, node, cell, threats, its_moves).objections;
                holds |= (C::empty_lanes(objections) & ((1 << C::GROUP_LANES) - 1)) << Self::first_lane(group);
            }
        } else {
            for lane in 0..moves.count.min(MAX_WIDTH) {
                let proof = holding_out_after(self.geometry, node, moves.cell[lane], moves.threats[lane], its_moves);
                holds |= u32::from(proof.objections == 0) << lane;
            }
        }
        holds & ((1 << moves.count) - 1)
    }

    /// Ranks the moves, whose discs have been looked up and whose threats have been found. None may have been tried.
    #[cfg_attr(optimised, inline(always))]
    pub fn rank(&self, at: &LinedNode<G>, moves: &mut Moves<G::Bits>, target: i32) {
        let geometry = self.geometry;
        let cpu = self.cpu;
        let ranker = Ranker::new(geometry, self.weights, self.lines, at, target);
        let first_sideways = Facts::<G>::WORDS - Facts::<G>::SIDEWAYS_WORDS;
        let here = &self.discs[first_sideways..];
        let above = &self.above;
        if Self::USES_VECTORS && C::COUNTS_IN_VECTORS {
            for group in 0..self.groups(moves) {
                let cell = Vector::new(cpu, &Self::of_group(&moves.cell, group));
                let threats = Vector::new(cpu, &Self::of_group(&moves.threats, group));

                // A rank counts the sideways lines through the cell and through the one above.
                let here = [cpu.words(Self::of_group(&here[0], group)), cpu.words(Self::of_group(&here[1], group))];
                let above = [cpu.words(Self::of_group(&above[0], group)), cpu.words(Self::of_group(&above[1], group))];
                let centrality = cpu.words(Self::of_group(&self.centralities, group));
                let rank = ranker.rank(cell, threats, centrality, [here, above]);

                // A lane without a move gets zero, which is below every rank.
                let lanes = cpu.words([0, 1, 2, 3, 4, 5, 6, 7]).plus(rank.splat(Self::first_lane(group) as u64));
                let ranks = C::lanes(sortable(rank, lanes) & !cell.either_half().where_empty());
                for (slot, rank) in moves.ranks[Self::first_lane(group)..][..C::GROUP_LANES].iter_mut().zip(ranks) {
                    *slot = rank as u32;
                }
            }
        } else {
            // The compiler would make slow vectors of a loop over the lanes.
            for (index, cell) in moves.untried.cells().enumerate() {
                let lane = index % MAX_WIDTH;
                let threats = moves.threats[lane];
                let here = [here[0][lane], here[1][lane]];
                let above = [above[0][lane], above[1][lane]];
                let rank = ranker.rank(cell, threats, self.centralities[lane], [here, above]);
                moves.ranks[lane] = sortable(rank, lane as u64) as u32;
            }
        }
    }

    /// Those of `cells` that are in `column`.
    #[cfg_attr(optimised, inline(always))]
    pub fn cells_in(&self, cells: G::Bits, column: usize) -> G::Bits {
        cells & self.masks[column % MAX_WIDTH]
    }

    /// Takes the best-ranked move that is left. Most nodes take only one, so the moves are never sorted.
    #[cfg_attr(optimised, inline(always))]
    pub fn take_best(&self, moves: &mut Moves<G::Bits>) -> Option<Move<G::Bits>> {
        if !moves.untried.any() {
            return None;
        }
        let lanes = if self.geometry.size().width() <= 8 { &moves.ranks[..8] } else { &moves.ranks[..] };
        let best = lanes.iter().fold(0, |best, &rank| best.max(rank));
        let next = moves.in_lane(self.geometry, best as usize % MAX_WIDTH);
        moves.untried = moves.untried ^ next.cell;
        moves.ranks[next.lane] = 0;
        Some(next)
    }
}

/// The first of `lanes`, which has a bit for each. The remainder changes nothing, but spares a bounds check.
#[inline(always)]
pub(super) fn lowest_lane(lanes: u32) -> usize {
    lanes.trailing_zeros() as usize % MAX_WIDTH
}

/// Packs a rank and its lane into a positive number, so that the largest such number names the best move.
///
/// ```text
/// bit  31             4 3      0
///     [  rank + 2^24   |  lane  ]
/// ```
#[inline(always)]
fn sortable<W: Word>(rank: W, lane: W) -> W {
    (rank.plus(rank.splat(1 << 24)) << MAX_WIDTH.ilog2()) | lane
}

/// A safe move.
#[derive(Clone, Copy)]
pub(super) struct Move<B> {
    pub lane: usize,
    pub column: usize,
    pub cell: B,
    /// The mover's threats after it.
    pub threats: B,
}

/// The moves that a lemma may decide, with a bit for each lane.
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

/// The safe moves of a node.
#[derive(Clone, Copy)]
pub(super) struct Moves<B> {
    pub untried: B,
    count: usize,
    cell: ByLane<B>,
    /// The mover's threats after each move.
    threats: ByLane<B>,
    /// [`sortable`] ranks, and zero where there is no untried move.
    ranks: ByLane<u32>,
}

impl<B: Bits> Moves<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new<G: Geometry<Bits = B>>(geometry: G, cells: B) -> Self {
        // WebAssembly calls its host to write more than 64 bytes of zeros. So on 7x6 the loop fills half of `cell`, and
        // `threats`, which are written before they are read, start with another value.
        let mut cell = [B::ZERO; MAX_WIDTH];
        // The steps depend only on the board, so that the loop's end is predictable.
        let mut rest = cells;
        for lane in &mut cell[..geometry.size().width().next_multiple_of(2).min(MAX_WIDTH)] {
            *lane = rest.lowest();
            rest = rest.without_lowest();
        }
        Moves {
            untried: cells,
            count: cells.count() as usize,
            cell,
            threats: [cells; MAX_WIDTH],
            ranks: [0; MAX_WIDTH],
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn in_lane<G: Geometry<Bits = B>>(&self, geometry: G, lane: usize) -> Move<B> {
        let cell = self.cell[lane];
        Move { lane, column: column_of(geometry, cell), cell, threats: self.threats[lane] }
    }

    /// Every move, tried or not, from left to right.
    #[inline(always)]
    pub fn all<G: Geometry<Bits = B>>(&self, geometry: G) -> impl Iterator<Item = Move<B>> {
        (0..self.count).map(move |lane| self.in_lane(geometry, lane))
    }

    /// The untried moves that no lemma seems to refute.
    #[cfg_attr(optimised, inline(always))]
    pub fn open(&self, screened: Screened) -> B {
        let mut open = self.untried;
        let mut refuted = screened.may_fail;
        while refuted != 0 {
            open = open & !self.cell[lowest_lane(refuted)];
            refuted &= refuted - 1;
        }
        open
    }

    /// The rank of the move on `cell`, if that is an untried one.
    fn rank_of(&mut self, cell: B) -> Option<&mut u32> {
        let lane = self.cell.iter().position(|&listed| listed == cell)?;
        (self.untried & cell).any().then_some(&mut self.ranks[lane])
    }

    pub fn remove(&mut self, cell: B) {
        if let Some(rank) = self.rank_of(cell) {
            *rank = 0;
            self.untried = self.untried ^ cell;
        }
    }

    pub fn add_to_rank(&mut self, cell: B, change: i32) {
        if let Some(rank) = self.rank_of(cell) {
            *rank = rank.wrapping_add_signed(change << MAX_WIDTH.ilog2());
        }
    }

    /// Takes what `by_column` gives from the rank of each move. None may have been tried.
    pub fn lower_ranks<G: Geometry<Bits = B>>(&mut self, geometry: G, by_column: impl Fn(usize) -> i32) {
        for (rank, &cell) in self.ranks.iter_mut().zip(&self.cell).take(self.count) {
            *rank = rank.wrapping_add_signed(-by_column(column_of(geometry, cell)) << MAX_WIDTH.ilog2());
        }
    }

    /// Makes a move that was taken the next again.
    pub fn put_back(&mut self, taken: &Move<B>) {
        self.untried = self.untried | taken.cell;
        self.ranks[taken.lane] = taken.lane as u32;
        self.put_first(taken.cell);
    }

    pub fn put_first(&mut self, cell: B) {
        let above_all = (self.ranks.into_iter().max().unwrap_or(0) | (MAX_WIDTH as u32 - 1)) + 1;
        if let Some(rank) = self.rank_of(cell) {
            *rank = above_all | (*rank % MAX_WIDTH as u32);
        }
    }
}
