//! What the engine tells its caller, while it thinks and when it has chosen.

use crate::heuristic::Guess;
use crate::rules::State;
use crate::score::{Bounds, Score};

/// What a line of play is worth to the side to move. Only `Proven` is certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Bounds that leave no doubt about the result.
    Proven(Bounds),
    /// A depth-limited search has seen this win or loss. There may be a sooner one.
    Ending(Score),
    /// In hundredths of the log-odds of winning; from the classic player, in pattern points.
    Guess(i32),
    /// The move was chosen without a look at it.
    Unknown,
}

impl Value {
    pub(super) fn of_guess(guess: Guess) -> Value {
        guess.ending().map_or(Value::Guess(guess.0), Value::Ending)
    }
}

/// A move, the play that the engine expects after it, and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub(super) value: Value,
    /// Not empty.
    pub(super) moves: Vec<usize>,
}

impl Line {
    /// What the line is worth.
    pub fn value(&self) -> Value {
        self.value
    }

    /// At least one move.
    pub fn moves(&self) -> &[usize] {
        &self.moves
    }
}

/// Where a search stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchReport {
    pub(super) state: State,
    pub(super) depth: u32,
    pub(super) nodes: u64,
    /// Not empty.
    pub(super) lines: Vec<Line>,
}

impl SearchReport {
    pub(super) fn of_move(state: State, choice: usize, value: Value, depth: u32, nodes: u64) -> SearchReport {
        SearchReport { state, depth, nodes, lines: vec![Line { value, moves: vec![choice] }] }
    }

    /// The position that is searched.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The move to play.
    pub fn best_move(&self) -> usize {
        self.lines[0].moves[0]
    }

    /// What that move is worth.
    pub fn value(&self) -> Value {
        self.lines[0].value
    }

    /// Whether that value is proved. If not, the move is a guess.
    pub fn is_proven(&self) -> bool {
        matches!(self.value(), Value::Proven(_))
    }

    /// That move's line, then those of the next best: see [`Engine::set_lines`](crate::Engine::set_lines).
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The plies searched; for a proven value, all that remain.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The positions searched for this move.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
