//! Retiring a column: the follow-up rule for one column, with search for the rest.
//!
//! The *prover* has just moved, and promises never to begin in a column, but to answer each move there on top of it.
//! The column then needs no more search. In a *virtual* position it is full: the opponent already has every cell that
//! it could get, and the cells that the prover would get are *neutral*, which means that they block the lines of both.
//!
//! ```text
//! .    n           .    n           .  .    n  n           .    o
//! .    o           !    n           .  .    o  o           .    o
//! .    n           .    o           #  .    #  o           .    o
//! .    o           #    #           #  #    #  #           .    o
//! an even column   up to a threat   two odd columns        wholly conceded
//! ```
//!
//! A proof for the virtual position is a proof for the real one. The prover plays as it says, and whenever the opponent
//! moves in a retired column, answers there, which leaves the virtual game where it was. The opponent never has a disc
//! that it lacks in the virtual game, and the prover never lacks one that it has there. So one lemma covers every height
//! of the column, and each node below has a move fewer.
//!
//! - **An even column** has an even number of empty cells, so there is always an answer on top.
//! - **Up to a threat.** If the prover has a threat on a cell that it gets, the game cannot pass that cell. The cells
//!   from there up are neutral, whatever their number.
//! - **Two odd columns.** The prover answers the lowest empty cell of one with that of the other. Either may go to the
//!   opponent, so both are conceded.
//!
//! If the virtual game is drawn, the real one goes on in the retired cells. A prover who has made the last virtual move
//! still only answers, and so draws, or wins on the threat. Any other has to begin there. That costs nothing if the
//! cells are **wholly conceded**: the opponent has no sideways line even with all of them, and gets no vertical one
//! because each of its discs is covered at once. A vertical line in a full column therefore counts for nothing.

use super::{Facts, LineNumbering, LinedNode, Node};
use crate::rules::{Bits, Geometry, MAX_WIDTH};

/// Cells that the player who has just moved gives up.
#[derive(Clone, Copy)]
pub(crate) struct Retirement<B> {
    /// All the empty cells of one or two columns.
    pub cells: B,
    /// Those that the opponent gets. The others are neutral.
    conceded: B,
    /// The prover's threat that ends the column, if one does.
    threat: B,
    /// The number of empty cells in the virtual position.
    left: i32,
}

impl<B: Bits> Retirement<B> {
    /// Retires a column up to the lowest threat that the prover gets there, if it has one. `cells` are the column's empty ones.
    #[inline(always)]
    pub fn up_to_threat<G: Geometry<Bits = B>>(geometry: G, node: &Node<B>, cells: B) -> Option<Self> {
        let upper = geometry.upper_rows();
        let answers = if (cells.lowest() & upper).any() { cells & !upper } else { cells & upper };
        let threat = (node.their_threats & answers).lowest();
        let conceded = cells & !answers & threat.minus(B::ONE);
        threat.any().then_some(Retirement { cells, conceded, threat, left: node.empty - cells.count() as i32 })
    }

    /// Retires the empty `cells` of an even column, or of two odd ones, for a prover who needs a score of `floor`.
    #[inline(always)]
    pub fn whole<G: Geometry<Bits = B>>(geometry: G, node: &Node<B>, cells: B, floor: i32) -> Self {
        let in_pairs = Retirement::in_pairs(geometry, node, cells);
        let needs_a_safe_end = floor <= 0 && in_pairs.real_floor(0) < floor;
        if needs_a_safe_end { Retirement { conceded: cells, ..in_pairs } } else { in_pairs }
    }

    #[inline(always)]
    fn in_pairs<G: Geometry<Bits = B>>(geometry: G, node: &Node<B>, cells: B) -> Self {
        debug_assert!(cells.count().is_multiple_of(2));
        let conceded = cells & (!geometry.upper_rows() | geometry.playable(node.filled));
        Retirement { cells, conceded, threat: B::ZERO, left: node.empty - cells.count() as i32 }
    }

    /// Retires two columns, or one that is named twice, as a certificate has chosen. `None` if that cannot be done here.
    pub fn of_columns<G: Geometry<Bits = B>>(
        geometry: G,
        node: &Node<B>,
        [first, second]: [usize; 2],
        is_all_conceded: bool,
    ) -> Option<Self> {
        let cells = (geometry.column(first) | geometry.column(second)) & !node.filled;
        let at_threat = Retirement::up_to_threat(geometry, node, cells).filter(|_| first == second && !is_all_conceded);
        at_threat.or_else(|| {
            let is_even = cells.any() && cells.count().is_multiple_of(2);
            let in_pairs = is_even.then(|| Retirement::in_pairs(geometry, node, cells))?;
            Some(if is_all_conceded { Retirement { conceded: cells, ..in_pairs } } else { in_pairs })
        })
    }

    /// The same in other bits, which must have room for its board.
    pub fn narrowed<N: Bits>(&self) -> Retirement<N> {
        let [cells, conceded, threat] = [self.cells, self.conceded, self.threat].map(|cells| N::narrow(cells.into()));
        Retirement { cells, conceded, threat, left: self.left }
    }

    /// The cell on which the prover answers a move on the conceded `cell`, which is playable on `filled`.
    pub fn answer<G: Geometry<Bits = B>>(&self, geometry: G, filled: B, cell: B) -> B {
        let above = (cell << 1) & self.cells;
        let is_all_conceded = self.conceded == self.cells;
        if above.any() && (is_all_conceded || !(above & self.conceded).any()) {
            above
        } else {
            (geometry.playable(filled) & self.cells) ^ cell
        }
    }

    /// Calls `visit` with each way to retire one column, or two odd ones.
    #[inline(always)]
    pub fn for_each<G: Geometry<Bits = B>>(geometry: G, node: &Node<B>, floor: i32, mut visit: impl FnMut(Self)) {
        let empty = geometry.board() ^ node.filled;
        let mut odd_columns = [B::ZERO; MAX_WIDTH];
        let mut odd_count = 0;
        for cells in (0..geometry.size().width()).map(|column| empty & geometry.column(column)) {
            if let Some(retirement) = Retirement::up_to_threat(geometry, node, cells) {
                visit(retirement);
            } else if cells.count() % 2 == 1 {
                for &other in &odd_columns[..odd_count] {
                    visit(Retirement::whole(geometry, node, cells | other, floor));
                }
                odd_columns[odd_count] = cells;
                odd_count += 1;
            } else if cells.any() {
                visit(Retirement::whole(geometry, node, cells, floor));
            }
        }
    }

    /// The least that the prover scores in the real game, if it scores at least `floor` in the virtual one.
    ///
    /// A score counts the cells that are empty when the game is won. So the opponent fills the retired cells to put off
    /// a loss, and leaves them empty to hasten a win.
    #[inline(always)]
    pub fn real_floor(&self, floor: i32) -> i32 {
        // The opponent moves next, so this is 1 if it has the last virtual move.
        let opponents_parity = self.left & 1;
        let from_threat_up = (self.cells & !self.threat.minus(B::ONE)).count() as i32;
        let score_with = |empty: i32| (empty + 1) / 2;
        if floor > 0 {
            // The cell under the threat stays empty too: a disc there would lose at once.
            let never_filled = from_threat_up + i32::from(self.threat.any());
            score_with(2 * floor - (1 - opponents_parity) + never_filled)
        } else if floor == 0 && (opponents_parity == 0 || self.conceded == self.cells) {
            score_with(from_threat_up)
        } else {
            -score_with(-2 * floor - opponents_parity + self.cells.count() as i32)
        }
    }

    /// The least virtual score that gives the prover `floor` in the real game.
    #[inline(always)]
    pub fn virtual_floor(&self, floor: i32) -> i32 {
        let mut needed = floor;
        while self.real_floor(needed) < floor {
            needed += 1;
        }
        while self.real_floor(needed - 1) >= floor {
            needed -= 1;
        }
        needed
    }

    /// The virtual position, unless it is decided within two plies, which a [`Node`] never is.
    #[inline(always)]
    pub fn virtual_node<G: Geometry<Bits = B>>(&self, geometry: G, node: &Node<B>) -> Option<Node<B>> {
        let mover = node.mover | self.conceded;
        let filled = node.filled | self.cells;
        let mut won = B::ZERO;
        if self.conceded != self.cells {
            won = geometry.line_starts(mover, 1) & (self.conceded >> (geometry.connect() as u32 - 1));
        }
        for step in geometry.fitting_sideways_steps() {
            won = won | geometry.line_starts(mover, step);
        }
        let own_threats = geometry.threats(mover, filled);
        let their_threats = node.their_threats & !self.cells;
        let is_open = !(won | (own_threats & geometry.playable(filled))).any()
            && geometry.safe_moves(filled, their_threats).any();
        is_open.then_some(Node { mover, opponent: node.opponent, filled, own_threats, their_threats, empty: self.left })
    }

    /// The [virtual node](Self::virtual_node) of `at`, with what is true of its lines.
    #[inline(always)]
    pub fn with_lines<G: Geometry<Bits = B>>(
        &self,
        lines: &LineNumbering<G>,
        at: &LinedNode<G>,
        virtual_node: Node<B>,
    ) -> LinedNode<G> {
        let blocked = self.through_neutral(lines);
        at.filled_with(lines, self.cells, virtual_node, lines.of_discs(self.conceded) | blocked, blocked)
    }

    /// What a proof of the real position `at` rests on, given the `premises` of the virtual one.
    ///
    /// The neutral cells block their lines wherever the column is retired, so those premises drop out. The prover must
    /// hold the threat, and block each line that the conceded cells would complete.
    #[inline(always)]
    pub fn premises<G: Geometry<Bits = B>>(
        &self,
        lines: &LineNumbering<G>,
        at: &LinedNode<G>,
        premises: Facts<G>,
    ) -> Facts<G> {
        let completed = lines.within(at.node.filled | self.conceded) & lines.of_discs(self.conceded);
        (premises & !self.through_neutral(lines)) | (at.theirs & completed) | Facts::holding(self.threat)
    }

    /// The lines that the neutral cells block.
    #[inline(always)]
    pub fn through_neutral<G: Geometry<Bits = B>>(&self, lines: &LineNumbering<G>) -> Facts<G> {
        lines.all & lines.of_discs(self.cells ^ self.conceded)
    }

    #[inline(always)]
    pub fn conceded(&self) -> B {
        self.conceded
    }

    #[inline(always)]
    pub fn threat(&self) -> B {
        self.threat
    }
}
