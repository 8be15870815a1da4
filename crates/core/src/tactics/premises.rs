//! What each step of a proof rests on.
//!
//! A proof gives one player, the *prover*, a way to play. It works in any position whose columns are as high, if the
//! prover there has what the plan uses, and the other player has nothing new to use against it. So its *premises* are
//! [facts](super::facts) of two kinds, both about the prover:
//!
//! - The prover **holds** the cells that it wins with, or threatens to win with.
//! - The prover **blocks** the lines that the other player could otherwise complete in time. A line that is open in the
//!   searched position needs no premise: the proof has already dealt with it.
//!
//! Premises may be more than the proof needs, which only makes its lemma apply less often. One too few would be a wrong
//! score. All are true of the position that was searched, but for [the assumption](Facts::assumption).
//!
//! There is a rule for each way in which a node is answered:
//!
//! | The answer | Prover | Premises |
//! |---|---|---|
//! | The board is all but full | Either | [`draw_at_the_end`](LinedNode::draw_at_the_end) |
//! | Even the soonest loss reaches the target | Mover | [`survival`](LinedNode::survival) |
//! | A move wins on the third ply | Mover | [`quick_win`](LinedNode::quick_win) |
//! | None does, and nothing less would do | Opponent | [`no_quick_win`](LinedNode::no_quick_win) |
//! | The follow-up rule holds after a move | Mover | [`following_up`](LinedNode::following_up) |
//! | The mover holds out long enough after a move | Mover | [`holding_out`](LinedNode::holding_out) |
//! | A move reaches the target | Mover | [`before_move`](LinedNode::before_move), of the child's |
//! | Every safe move fails | Opponent | [`restraint`](LinedNode::restraint), and those of every child |
//! | The node fails even with a column retired | Opponent | [`Retirement::premises`](super::Retirement::premises) |
//! | A book or the table of positions says so | Either | [`all_that_is_sure`](LinedNode::all_that_is_sure) |
//! | A move is skipped, in a trusting search | Opponent | [`everything`](LinedNode::everything), with the assumption |
//!
//! Most rules pick out the lines that could matter from the heights alone, which are the same wherever the lemma is
//! used, and then keep those that the prover blocks. In a set of cells, `<< 1` is one row up.

use super::{Facts, FollowUp, HoldingOut, LineNumbering, Node};
use crate::rules::{Bits, Geometry, Lanes};

/// A node, with what is true of its lines.
#[derive(Clone, Copy)]
pub(crate) struct LinedNode<G: Geometry> {
    pub node: Node<G::Bits>,
    /// The cells that the mover has discs on, and the lines that those block.
    pub own: Facts<G>,
    /// The same for the opponent.
    pub theirs: Facts<G>,
    /// Whether no column has been [retired](super::Retirement) on the way here.
    pub is_real: bool,
    /// How many discs, of either colour, each line has. A line's counter is its bit in each of these sets: the ones,
    /// the twos and the fours. It starts so that a full line comes round to zero. Lines of four need only two bits:
    ///
    /// ```text
    /// empty cells   4  3  2  1  0
    /// twos          0  0  1  1  0
    /// ones          0  1  0  1  0
    /// ```
    tally: [Facts<G>; 3],
}

impl<G: Geometry> LinedNode<G> {
    const TALLY_BITS: usize = if G::IS_FOUR { 2 } else { 3 };

    pub fn new(geometry: G, lines: &LineNumbering<G>, node: Node<G::Bits>) -> Self {
        let start = (1 << Self::TALLY_BITS) - geometry.connect();
        let empty_board = [1, 2, 4].map(|bit| if start & bit != 0 { lines.all } else { Facts::none() });
        let tally = node.filled.cells().fold(empty_board, |tally, cell| Self::count(tally, lines.of_disc(cell)));
        let may_use_any_column = Facts::holding(geometry.spare_row());
        let own = lines.of_discs(node.mover) | may_use_any_column;
        let theirs = lines.of_discs(node.opponent) | may_use_any_column;
        LinedNode { node, own, theirs, is_real: true, tally }
    }

    /// For a [new](Self::new) node that is virtual: its neutral cells block their lines for both players.
    pub fn with_neutral_cells(&self, lines: &LineNumbering<G>) -> Self {
        let blocked = lines.all & lines.of_discs(self.node.neutral());
        LinedNode { own: self.own | blocked, theirs: self.theirs | blocked, is_real: false, ..*self }
    }

    /// The node after a disc on `cell`. `threats` are the mover's after the move.
    #[cfg_attr(optimised, inline(always))]
    pub fn child(&self, lines: &LineNumbering<G>, cell: G::Bits, threats: G::Bits) -> Self {
        let disc = lines.of_disc(cell);
        LinedNode {
            node: self.node.child(cell, threats),
            own: self.theirs,
            theirs: self.own | disc,
            is_real: self.is_real,
            tally: Self::count(self.tally, disc),
        }
    }

    /// The virtual `node` that comes of filling `cells`, which makes more facts true of the mover and of the opponent.
    #[inline(always)]
    pub(super) fn filled_with(
        &self,
        lines: &LineNumbering<G>,
        cells: G::Bits,
        node: Node<G::Bits>,
        own: Facts<G>,
        theirs: Facts<G>,
    ) -> Self {
        let mut tally = self.tally;
        for cell in cells.cells() {
            tally = Self::count(tally, lines.of_disc(cell));
        }
        LinedNode { node, own: self.own | own, theirs: self.theirs | theirs, is_real: false, tally }
    }

    /// Adds one, with carries, to the counter of each line through a `disc`.
    #[inline(always)]
    fn count([ones, twos, fours]: [Facts<G>; 3], disc: Facts<G>) -> [Facts<G>; 3] {
        [ones ^ disc, twos ^ (ones & disc), if G::IS_FOUR { fours } else { fours ^ (twos & ones & disc) }]
    }

    /// The lines that have one or two empty cells.
    #[inline(always)]
    pub fn two_short(&self) -> Facts<G> {
        if G::IS_FOUR { self.tally[1] } else { self.tally[1] & self.tally[2] }
    }

    /// The lines that have one empty cell. A full line needs no premise: were it not blocked, the game would be over.
    #[inline(always)]
    fn one_short(&self) -> Facts<G> {
        self.tally[0] & self.two_short()
    }

    /// The same node, in a search that lets the mover skip moves.
    #[inline(always)]
    pub fn trusting_mover(&self) -> Self {
        LinedNode { theirs: self.theirs | Facts::assumption(), ..*self }
    }

    /// [Everything](Self::everything) but the assumption: premises that do for any sound proof.
    #[cfg_attr(optimised, inline(always))]
    pub fn all_that_is_sure(&self, of_mover: bool) -> Facts<G> {
        self.everything(of_mover) & !Facts::assumption()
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

    /// For either player: with at most two cells left, the game is not lost.
    ///
    /// The other player completes no line here, and has no more open lines wherever the prover blocks as many.
    #[cfg_attr(optimised, inline(always))]
    pub fn draw_at_the_end(&self, lines: &LineNumbering<G>, for_mover: bool) -> Facts<G> {
        lines.all & if for_mover { self.own } else { self.theirs }
    }

    /// For the mover: a safe move stays safe.
    ///
    /// The reply lands on a playable cell, or on top of the move. It can complete only a line that lacks just that
    /// cell, because the move itself blocks any line that it is in.
    #[cfg_attr(optimised, inline(always))]
    pub fn survival(&self, geometry: G, lines: &LineNumbering<G>) -> Facts<G> {
        let playable = geometry.playable(self.node.filled);
        let replies = playable | (playable << 1);
        self.own & self.one_short() & lines.of_discs(replies)
    }

    /// For the opponent: the mover has nothing better than the safe moves, which the search has refuted.
    ///
    /// The other moves must still lose at once. And no move may win at once, which takes a line that lacks only a
    /// playable cell.
    #[cfg_attr(optimised, inline(always))]
    pub fn restraint(&self, geometry: G, lines: &LineNumbering<G>) -> Facts<G> {
        let playable = geometry.playable(self.node.filled);
        let threats = self.restraining_threats(playable);
        let blocks = self.theirs & self.one_short() & lines.of_discs(playable);
        threats | blocks
    }

    /// The opponent's threats that make moves unsafe. One on a playable cell rules out all other moves by itself.
    /// Failing that, each that is just above a playable cell rules out the move below it.
    #[inline(always)]
    fn restraining_threats(&self, playable: G::Bits) -> Facts<G> {
        let forcing = self.node.their_threats & playable;
        let overhead = self.node.their_threats & (playable << 1);
        Facts::holding(forcing | (overhead & forcing.where_empty()))
    }

    /// For the opponent: the mover does not win by the third ply.
    ///
    /// The moves that are not `safe` must still lose at once. After a safe one, the mover's second disc lands at most
    /// one row above a playable cell, or two rows above the first disc. The line that it completes lies within that
    /// reach, and lacks either one cell now, or two, of which the first move is one.
    #[cfg_attr(optimised, inline(always))]
    pub fn no_quick_win(&self, geometry: G, lines: &LineNumbering<G>, safe: G::Bits) -> Facts<G> {
        let playable = geometry.playable(self.node.filled);
        let in_reach = lines.within(self.node.filled | playable | (playable << 1) | (safe << 2));
        let nearly_full = self.one_short() | (self.two_short() & lines.of_discs(safe));
        self.restraining_threats(playable) | (self.theirs & in_reach & nearly_full)
    }

    /// For the mover: a disc on `cell` leaves the opponent no safe move.
    ///
    /// The mover must hold the threats that do it, and the reply must not win first. There are three ways, with `!` for
    /// a threat and `.` for another empty cell:
    ///
    /// ```text
    ///                        !                    !   !
    ///   !   !                !                    .   .
    /// two playable    one playable, and    none playable, but one
    ///   threats        one on top of it    above every playable cell
    /// ```
    #[cfg_attr(optimised, inline(always))]
    pub fn quick_win(&self, geometry: G, lines: &LineNumbering<G>, cell: G::Bits) -> Facts<G> {
        let filled = self.node.filled | cell;
        let threats = geometry.threats(self.node.mover | cell, filled);
        let playable = geometry.playable(filled);
        let forcing = threats & playable;
        // The opponent blocks a playable threat if there is one, and may otherwise play anywhere.
        let replies = forcing | (playable & forcing.where_empty());
        let above_replies = threats & (replies << 1);
        // With two playable threats, those above are not needed.
        let winning = forcing | (above_replies & forcing.without_lowest().where_empty());
        let blocks = self.own & self.one_short() & lines.of_discs(playable);
        self.before_move(geometry, lines, cell, Facts::holding(winning) | blocks)
    }

    /// For the mover: the follow-up `proof` holds after a disc on `cell`. If `must_win`, it also gives the mover a line.
    ///
    /// The heights and the threats that the proof uses fix who gets which empty cell. The opponent could then complete
    /// only a line that lies in the filled cells and in those that the opponent gets.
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
        let held = Facts::holding(proof.cells_needed(geometry, must_win));
        self.before_move(geometry, lines, cell, held | blocks)
    }

    /// For the mover: the `proof` of holding out holds after a disc on `cell`.
    ///
    /// As with the follow-up rule, the heights and the sure threats fix who gets which cell, and how soon.
    #[inline(always)]
    pub fn holding_out(
        &self,
        geometry: G,
        lines: &LineNumbering<G>,
        cell: G::Bits,
        proof: &HoldingOut<G::Bits>,
    ) -> Facts<G> {
        let blocks = self.own & lines.within(self.node.filled | proof.leader_gets);
        self.before_move(geometry, lines, cell, Facts::holding(proof.sure_threats) | blocks)
    }

    /// For the mover: a disc on `cell`, and then a proof with `premises`.
    ///
    /// The move makes some of those premises true wherever it is played, so they drop out: the disc holds its cell and
    /// blocks its lines. A threat that the move makes is not there before it, so the discs that it rests on take its
    /// place:
    ///
    /// ```text
    /// X X * !     the move is `*`: "holds `!`" after it becomes "holds both X" before it
    /// ```
    #[cfg_attr(optimised, inline(always))]
    pub fn before_move(&self, geometry: G, lines: &LineNumbering<G>, cell: G::Bits, premises: Facts<G>) -> Facts<G> {
        let Node { mover, filled, own_threats, .. } = self.node;
        let new_threats = premises.held_cells(geometry) & !(filled | cell | own_threats);

        // The mover has no whole line, so each line in these cells goes through a new threat.
        let held = mover | cell | new_threats;
        let mut threatened_lines = geometry.line_cells(geometry.line_starts(held, 1), 1);
        for step in geometry.fitting_sideways_steps() {
            threatened_lines = threatened_lines | geometry.line_cells(geometry.line_starts(held, step), step);
        }

        let supplied = lines.of_disc(cell) | Facts::holding(new_threats);
        let used_columns = geometry.columns_of((cell & !geometry.upper_rows()) | new_threats);
        (premises & !supplied) | Facts::holding((threatened_lines & mover) | used_columns)
    }
}
