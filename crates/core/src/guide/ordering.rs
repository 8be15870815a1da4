//! The order in which moves are tried. It changes how large the tree is, never the result.

use crate::rules::{BoardSize, Geometry, Lanes, Word};
use crate::tactics::{Facts, LineNumbering, LinedNode};

/// What a move's rank is made of. Lines are the sideways ones that a player can still complete.
#[derive(Clone, Copy)]
pub(crate) enum Trait {
    /// For each new threat on a row that the mover gets by following up, and on any other row.
    ThreatOnOwnRow,
    ThreatOnOtherRow,
    /// The opponent must answer a new threat at once.
    Forcing,
    /// The move lets the opponent take a cell that we would have won on.
    Spoiling,
    /// Two threats, one on top of the other.
    Stacked,
    /// The move closes the cell under a threat of ours to the opponent, or the cell under one of theirs to us.
    Closing,
    Closed,
    /// The cell is on a row that the mover gets by following up.
    OwnRow,
    TopRow,
    OnOwnDisc,
    /// For each 64 of [`column_rank`].
    Centre,
    /// For each line through the cell.
    OwnLine,
    TheirLine,
    /// For each of those that has a disc already.
    OwnStartedLine,
    TheirStartedLine,
    /// For each line through the cell above.
    OwnLineAbove,
    TheirLineAbove,
    /// For each of those that lacks at most two discs.
    TheirPairAbove,
}

pub const TRAITS: usize = Trait::TheirPairAbove as usize + 1;

/// What each [`Trait`] adds to a rank.
pub(crate) type Weights = [i64; TRAITS];

/// A set of weights for each kind of node. The index adds 4 for a far horizon, 2 if the mover is the side that must
/// win, and 1 if the move leaves an even number of empty cells.
pub type SolverWeights = [Weights; 8];

pub use super::ordering_weights::SOLVER_WEIGHTS;

const NEAR_HORIZON: i32 = 12;

/// How central a column is. A fixed preference makes different subtrees meet in the same positions.
pub(crate) fn column_rank(size: BoardSize, column: usize) -> i32 {
    let off_centre = size.off_centre(column);
    240 / (4 + 3 * off_centre) - 2 * off_centre
}

/// Ranks the moves of one node, one at a time or one in each lane. A rank is a signed number in a `u64`.
#[derive(Clone, Copy)]
pub(crate) struct Ranker<'a, G: Geometry> {
    geometry: G,
    weights: &'a Weights,
    lines: &'a LineNumbering<G>,
    at: &'a LinedNode<G>,
}

impl<'a, G: Geometry> Ranker<'a, G> {
    #[inline(always)]
    pub fn new(
        geometry: G,
        weights: &'a SolverWeights,
        lines: &'a LineNumbering<G>,
        at: &'a LinedNode<G>,
        target: i32,
    ) -> Self {
        let node = &at.node;
        let kind = 4 * usize::from(node.horizon(target) > NEAR_HORIZON) + 2 * usize::from(target > 0);
        Ranker { geometry, weights: &weights[kind + (node.empty & 1) as usize], lines, at }
    }

    /// `threats` are the mover's after a disc lands on `cell`. `here` and `above` are the
    /// [sideways words](Facts::sideways_word) of that disc and of one above it.
    #[inline(always)]
    pub fn rank<L: Lanes<Bits = G::Bits>>(
        self,
        cell: L,
        threats: L,
        column_rank: L::Word,
        [here, above]: [[L::Word; 2]; 2],
    ) -> L::Word {
        let rank = self.by_shape(cell, threats, column_rank).plus(self.by_lines(0, here[0], above[0]));
        if self.lines.has_two_sideways_words() { rank.plus(self.by_lines(1, here[1], above[1])) } else { rank }
    }

    #[inline(always)]
    fn each<W: Word>(self, name: Trait, count: W) -> W {
        count.times(self.weights[name as usize])
    }

    #[inline(always)]
    fn if_any<L: Lanes>(self, name: Trait, cells: L) -> L::Word {
        let cells = cells.either_half();
        !cells.where_empty() & cells.splat(self.weights[name as usize] as u64)
    }

    /// The traits up to [`Trait::Centre`].
    #[inline(always)]
    fn by_shape<L: Lanes<Bits = G::Bits>>(self, cell: L, threats: L, column_rank: L::Word) -> L::Word {
        let geometry = self.geometry;
        let node = &self.at.node;
        let own_rows = cell.splat(if node.empty & 1 == 1 { geometry.upper_rows() } else { !geometry.upper_rows() });
        // A threat just above one of the opponent's cannot be reached.
        let fresh = threats & cell.splat(!(node.own_threats | (node.their_threats << 1)));
        let next_playable = cell.splat(geometry.playable(node.filled)) | (cell << 1);
        let lasting = fresh & !next_playable;
        self.each(Trait::ThreatOnOwnRow, (lasting & own_rows).counts())
            .plus(self.each(Trait::ThreatOnOtherRow, (lasting & !own_rows).counts()))
            .plus(self.if_any(Trait::Forcing, fresh & next_playable))
            .plus(self.if_any(Trait::Spoiling, cell & cell.splat(node.own_threats >> 1)))
            .plus(self.if_any(Trait::Stacked, threats & (threats >> 1) & (fresh | (fresh >> 1))))
            .plus(self.if_any(Trait::Closing, cell & cell.splat(node.own_threats >> 2)))
            .plus(self.if_any(Trait::Closed, cell & cell.splat(node.their_threats >> 2)))
            .plus(self.if_any(Trait::OwnRow, cell & own_rows))
            .plus(self.if_any(Trait::TopRow, cell & cell.splat(geometry.spare_row() >> 1)))
            .plus(self.if_any(Trait::OnOwnDisc, cell & cell.splat(node.mover << 1)))
            // The shift spoils only the high half of a negative number, which no rank uses.
            .plus(self.each(Trait::Centre, column_rank) >> 6)
    }

    /// The other traits, for the lines in one sideways `word`.
    #[inline(always)]
    fn by_lines<W: Word>(self, word: usize, here: W, above: W) -> W {
        let Ranker { lines, at, .. } = self;
        let own = lines.sideways & !at.theirs;
        let theirs = lines.sideways & !at.own;
        self.each(Trait::OwnLine, count_among(here, word, own))
            .plus(self.each(Trait::TheirLine, count_among(here, word, theirs)))
            .plus(self.each(Trait::OwnStartedLine, count_among(here, word, own & at.own)))
            .plus(self.each(Trait::TheirStartedLine, count_among(here, word, theirs & at.theirs)))
            .plus(self.each(Trait::OwnLineAbove, count_among(above, word, own)))
            .plus(self.each(Trait::TheirLineAbove, count_among(above, word, theirs)))
            .plus(self.each(Trait::TheirPairAbove, count_among(above, word, theirs & at.two_short())))
    }
}

#[inline(always)]
fn count_among<G: Geometry, W: Word>(through_cell: W, word: usize, lines: Facts<G>) -> W {
    (through_cell & through_cell.splat(lines.sideways_word(word))).counts()
}
