//! What each step of a proof rests on.
//!
//! A proof gives one player, the *prover*, a way to play. It works in any position whose columns are as high, if the
//! prover there holds the cells that it wins with, and blocks the lines that the opponent could complete against it.
//! Those facts are its *premises*. They may be more than the proof needs, but never fewer, and all are true of the
//! position that was searched. A line that is open there needs no block: the proof has already dealt with it.

use super::{Facts, FollowUp, LineNumbering, Node};
use crate::rules::{Bits, Geometry, Lanes};

/// A node, with its lines.
#[derive(Clone, Copy)]
pub(crate) struct LinedNode<G: Geometry> {
    pub node: Node<G::Bits>,
    /// What the mover's discs establish, and what the opponent's do.
    pub own: Facts<G>,
    pub theirs: Facts<G>,
    /// Counts the discs in each line, in binary, from a start that makes a full line come round to zero.
    tally: [Facts<G>; 3],
}

impl<G: Geometry> LinedNode<G> {
    const TALLY_BITS: usize = if G::IS_FOUR { 2 } else { 3 };

    pub fn new(geometry: G, lines: &LineNumbering<G>, node: Node<G::Bits>) -> Self {
        let start = (1 << Self::TALLY_BITS) - geometry.connect();
        let tally = [1, 2, 4].map(|bit| if start & bit != 0 { lines.all } else { Facts::none() });
        let tally = node.filled.cells().fold(tally, |tally, cell| Self::count(tally, lines.of_disc(cell)));
        let [own, theirs] = [node.mover, node.mover ^ node.filled].map(|discs| lines.of_discs(discs));
        LinedNode { node, own, theirs, tally }
    }

    #[inline(always)]
    fn count([ones, twos, fours]: [Facts<G>; 3], disc: Facts<G>) -> [Facts<G>; 3] {
        [ones ^ disc, twos ^ (ones & disc), if G::IS_FOUR { fours } else { fours ^ (twos & ones & disc) }]
    }

    /// The lines that have one or two empty cells.
    #[inline(always)]
    pub fn two_short(&self) -> Facts<G> {
        if G::IS_FOUR { self.tally[1] } else { self.tally[1] & self.tally[2] }
    }

    /// The lines that have one. A full line needs no premise: were it not blocked, the game would be over.
    #[inline(always)]
    fn one_short(&self) -> Facts<G> {
        self.tally[0] & self.two_short()
    }

    /// `threats` are the mover's after the move.
    #[cfg_attr(optimised, inline(always))]
    pub fn child(&self, lines: &LineNumbering<G>, cell: G::Bits, threats: G::Bits) -> Self {
        let disc = lines.of_disc(cell);
        LinedNode {
            node: self.node.child(cell, threats),
            own: self.theirs,
            theirs: self.own | disc,
            tally: Self::count(self.tally, disc),
        }
    }

    /// Everything that is true of the mover, or of the opponent: premises that do for any proof.
    #[cfg_attr(optimised, inline(always))]
    pub fn everything(&self, of_mover: bool) -> Facts<G> {
        if of_mover {
            self.own | Facts::holding(self.node.own_threats)
        } else {
            self.theirs | Facts::holding(self.node.their_threats)
        }
    }

    /// For the mover: a safe move stays safe.
    #[cfg_attr(optimised, inline(always))]
    pub fn survival(&self, geometry: G, lines: &LineNumbering<G>) -> Facts<G> {
        let playable = geometry.playable(self.node.filled);
        self.own & self.one_short() & lines.of_discs(playable | (playable << 1))
    }

    /// For the opponent: the mover cannot win at once, and loses at once after a move that is not safe.
    #[cfg_attr(optimised, inline(always))]
    pub fn restraint(&self, geometry: G, lines: &LineNumbering<G>) -> Facts<G> {
        let playable = geometry.playable(self.node.filled);
        self.restraining_threats(playable) | (self.theirs & self.one_short() & lines.of_discs(playable))
    }

    #[inline(always)]
    fn restraining_threats(&self, playable: G::Bits) -> Facts<G> {
        let forcing = self.node.their_threats & playable;
        Facts::holding(forcing | (self.node.their_threats & (playable << 1) & forcing.where_empty()))
    }

    /// For the opponent: none of the `safe` moves wins on the third ply. Such a win takes a line that lacks one cell
    /// within reach, or two, of which the move is one.
    #[cfg_attr(optimised, inline(always))]
    pub fn no_quick_win(&self, geometry: G, lines: &LineNumbering<G>, safe: G::Bits) -> Facts<G> {
        let playable = geometry.playable(self.node.filled);
        let in_reach = lines.within(self.node.filled | playable | (playable << 1) | (safe << 2));
        let near = self.one_short() | (self.two_short() & lines.of_discs(safe));
        self.restraining_threats(playable) | (self.theirs & in_reach & near)
    }

    /// For the mover: a disc on `cell` leaves the opponent no safe move.
    #[cfg_attr(optimised, inline(always))]
    pub fn quick_win(&self, geometry: G, lines: &LineNumbering<G>, cell: G::Bits) -> Facts<G> {
        let filled = self.node.filled | cell;
        let threats = geometry.threats(self.node.mover | cell, filled);
        let playable = geometry.playable(filled);
        let forcing = threats & playable;
        let above = (forcing | (playable & forcing.where_empty())) << 1;
        let winning = forcing | (threats & above & forcing.without_lowest().where_empty());
        let blocks = self.own & self.one_short() & lines.of_discs(playable);
        self.before_move(geometry, lines, cell, Facts::holding(winning) | blocks)
    }

    /// For the mover: `proof` holds after a disc on `cell`. If `must_win`, it also gives the mover a line.
    #[inline(always)]
    pub fn following_up(
        &self,
        geometry: G,
        lines: &LineNumbering<G>,
        cell: G::Bits,
        proof: &FollowUp<G::Bits>,
        must_win: bool,
    ) -> Facts<G> {
        let blocks = self.own & lines.within(self.node.filled | proof.leader_gets);
        self.before_move(geometry, lines, cell, Facts::holding(proof.cells_needed(geometry, must_win)) | blocks)
    }

    /// For the mover: a disc on `cell`, and then a proof with `premises`. The disc supplies some of them, and a threat
    /// that it makes rests on the other discs of its line.
    #[cfg_attr(optimised, inline(always))]
    pub fn before_move(&self, geometry: G, lines: &LineNumbering<G>, cell: G::Bits, premises: Facts<G>) -> Facts<G> {
        let Node { mover, filled, own_threats, .. } = self.node;
        let made = premises.held_cells(geometry) & !(filled | cell | own_threats);
        let held = mover | cell | made;
        let mut support = geometry.line_cells(geometry.line_starts(held, 1), 1);
        for step in geometry.fitting_sideways_steps() {
            support = support | geometry.line_cells(geometry.line_starts(held, step), step);
        }
        (premises & !(lines.of_disc(cell) | Facts::holding(made))) | Facts::holding(support & mover)
    }
}
