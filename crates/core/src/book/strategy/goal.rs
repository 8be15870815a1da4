//! The positions that a strategy passes through.

use super::Link;
use crate::rules::{Bits, BoardSize, Geometry, Player, Runtime};
use crate::tactics::{Node, Retirement};

/// A position, real or [virtual](Retirement), and the least that the prover is to score there.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub geometry: Runtime<u128>,
    /// It is a node that can be searched only if the goal [is open](Self::is_open).
    pub node: Node<u128>,
    /// Whether no column has been retired.
    pub is_real: bool,
    pub is_provers_turn: bool,
    pub floor: i32,
}

impl Goal {
    pub fn on_empty_board(size: BoardSize, prover: Player, floor: i32) -> Goal {
        let geometry = Runtime::new(size);
        let node = Node::of_discs(geometry, [0, 0], 0);
        Goal { geometry, node, is_real: true, is_provers_turn: prover == Player::First, floor }
    }

    /// Whether the game is not decided within two plies.
    pub fn is_open(&self) -> bool {
        let wins_at_once = self.node.own_threats & self.geometry.playable(self.node.filled) != 0;
        !wins_at_once && self.safe_moves().next().is_some()
    }

    /// What the mover is to reach, or to be kept from.
    pub fn target(&self) -> i32 {
        if self.is_provers_turn { self.floor } else { 1 - self.floor }
    }

    /// The cell that a disc in `column` lands on, or none if it is full.
    pub fn landing(&self, column: usize) -> u128 {
        self.geometry.playable(self.node.filled) & self.geometry.column(column)
    }

    /// The cells of the moves that do not lose at once.
    pub fn safe_moves(&self) -> impl Iterator<Item = u128> + use<> {
        self.geometry.safe_moves(self.node.filled, self.node.their_threats).cells()
    }

    pub fn after(&self, cell: u128) -> Goal {
        let threats = self.geometry.threats(self.node.mover | cell, self.node.filled | cell);
        Goal { node: self.node.child(cell, threats), is_provers_turn: !self.is_provers_turn, ..*self }
    }

    /// The goal after a move in `column`, if that is legal and leaves it open.
    pub fn after_move_in(&self, column: usize) -> Option<Goal> {
        let cell = self.landing(column);
        (cell != 0).then(|| self.after(cell)).filter(Goal::is_open)
    }

    /// A strategy's `reply`, unless it ends the game within two plies here. A step serves positions that are better for the
    /// prover than the certificate's own.
    pub fn if_needed(&self, reply: Option<(usize, Link)>) -> Option<(usize, Link)> {
        let ends_the_game = |cell| self.safe_moves().any(|safe| safe == cell) && !self.after(cell).is_open();
        reply.filter(|&(column, _)| !ends_the_game(self.landing(column)))
    }

    /// With the opponent to move: the goal without these columns, unless they cannot be retired here.
    pub fn retiring(&self, columns: [usize; 2], is_all_conceded: bool) -> Option<(Retirement<u128>, Goal)> {
        let retirement = Retirement::of_columns(self.geometry, &self.node, columns, is_all_conceded)?;
        let node = retirement.virtual_node(self.geometry, &self.node)?;
        Some((retirement, Goal { node, is_real: false, floor: retirement.virtual_floor(self.floor), ..*self }))
    }

    pub fn mirrored_if(&self, is_mirrored: bool) -> Goal {
        let Node { mover, opponent, filled, .. } = self.node;
        let image = |cells| if is_mirrored { self.geometry.mirror(cells) } else { cells };
        Goal { node: Node::of_discs(self.geometry, [mover, opponent].map(image), image(filled)), ..*self }
    }
}
