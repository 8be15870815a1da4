//! What the network learns from.

use fourline_core::MAX_WIDTH;
use fourline_core::internals::Problem;

/// A position with a choice of moves, and what was found out about it.
#[derive(Clone, Copy)]
pub struct Sample {
    pub problem: Problem,
    /// What the mover can expect, from 0 to 1.
    pub points: f32,
    /// How much each column deserves to be tried first. All are zero where no move is any good.
    pub shares: [u8; MAX_WIDTH],
    pub source: Source,
}

/// Who found it out, and what else that tells.
#[derive(Clone, Copy)]
pub enum Source {
    /// The heuristic search, and its value.
    Search { guess: i16 },
    /// The solver, and the natural logarithm of its nodes.
    Solver { cost: f32 },
}
