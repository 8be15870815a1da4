//! A record of the solver's answers, for the network to learn from.

use std::sync::{Mutex, PoisonError};

use crate::guide::aim::Aim;
use crate::guide::features::Features;
use crate::rules::{Bits, BoardSize, Geometry, Lanes, Position, Runtime};
use crate::tactics::Node;

/// An answer that took fewer nodes is kept only in proportion to them. Most answers are such, and most are not wanted.
pub const ALWAYS_KEPT: u64 = 16;
/// Nodes with fewer empty cells are not kept.
const FEWEST_EMPTY: i32 = 12;

/// A real or a virtual position that is not decided within two plies, and what its mover plays for.
#[derive(Clone, Copy)]
pub struct Problem {
    mover: u128,
    opponent: u128,
    filled: u128,
    pub size: BoardSize,
    pub aim: Aim,
}

/// What comes of a move, once all forced replies have been made.
pub enum Sequel {
    /// The game is over or all but over, and the side that made the move has reached its aim or has not.
    Decided { is_reached: bool },
    /// Somebody has a choice: the side that made the move, or its opponent.
    Open { problem: Problem, is_same_mover: bool, plies: u32 },
}

impl Problem {
    pub fn new(position: &Position, aim: Aim) -> Problem {
        Problem::of_node(position.size(), &Node::new(position.geometry(), position), aim)
    }

    fn of_node<B: Bits>(size: BoardSize, node: &Node<B>, aim: Aim) -> Problem {
        Problem { mover: node.mover.into(), opponent: node.opponent.into(), filled: node.filled.into(), size, aim }
    }

    #[inline(always)]
    fn node(&self) -> (Runtime<u128>, Node<u128>) {
        let Problem { mover, opponent, filled, size, .. } = *self;
        let geometry = Runtime::new(size);
        let [own_threats, their_threats] = [geometry.threats(mover, filled), geometry.threats(opponent, filled)];
        let empty = (size.cells() - filled.count()) as i32;
        (geometry, Node { mover, opponent, filled, own_threats, their_threats, empty })
    }

    /// What the network is shown.
    #[inline(always)]
    pub fn features(&self) -> Features<Runtime<u128>> {
        let (geometry, node) = self.node();
        Features::new(geometry, &node, self.aim)
    }

    /// The moves that do not lose at once.
    #[inline(always)]
    pub fn safe_columns(&self) -> impl Iterator<Item = usize> + use<> {
        let (geometry, node) = self.node();
        geometry.safe_moves(node.filled, node.their_threats).cells().map(move |cell| geometry.column_of(cell))
    }

    /// `column` must be safe.
    #[inline(always)]
    pub fn after(&self, column: usize) -> Sequel {
        let (geometry, mut node) = self.node();
        let mut cells = geometry.playable(node.filled) & geometry.column(column);
        let mut plies = 0;
        while !cells.without_lowest().any() {
            node = node.child(cells, geometry.threats(node.mover | cells, node.filled | cells));
            cells = geometry.safe_moves(node.filled, node.their_threats);
            plies += 1;
            if node.empty > 0 && !cells.any() {
                return Sequel::Decided { is_reached: plies % 2 == 1 };
            }
            if node.empty <= 2 {
                return Sequel::Decided { is_reached: self.aim != Aim::Win };
            }
        }
        let is_same_mover = plies % 2 == 0;
        let aim = if is_same_mover { self.aim } else { self.aim.reversed() };
        Sequel::Open { problem: Problem::of_node(self.size, &node, aim), is_same_mover, plies }
    }
}

/// The answer to whether a mover wins, or to whether it draws at least.
#[derive(Clone, Copy)]
pub struct Answer {
    pub problem: Problem,
    /// The move that reaches the aim, if one does.
    pub column: Option<usize>,
    pub nodes: u64,
}

pub(crate) struct Answers(Mutex<(Vec<Answer>, fastrand::Rng)>);

impl Answers {
    pub fn new(seed: u64) -> Answers {
        Answers(Mutex::new((Vec::new(), fastrand::Rng::with_seed(seed))))
    }

    /// Keeps an answer about the result of a node that has a choice of moves. `cell` is the move that reaches `target`.
    #[inline(never)]
    pub(super) fn note<G: Geometry>(
        &self,
        geometry: G,
        node: &Node<G::Bits>,
        target: i32,
        cell: Option<G::Bits>,
        nodes: u64,
    ) {
        let has_choice = geometry.safe_moves(node.filled, node.their_threats).without_lowest().any();
        if let Some(aim) = Aim::of_result(target).filter(|_| has_choice && node.empty >= FEWEST_EMPTY) {
            let (answers, random) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if random.u64(..ALWAYS_KEPT) < nodes {
                let problem = Problem::of_node(geometry.size(), node, aim);
                answers.push(Answer { problem, column: cell.map(|cell| geometry.column_of(cell)), nodes });
            }
        }
    }

    pub fn into_vec(self) -> Vec<Answer> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).0
    }
}
