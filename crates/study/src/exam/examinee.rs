//! The player that sits an exam, and what it may answer.

use std::fmt;

use fourline_core::{Game, State};

/// A player that sits an [`Exam`](crate::Exam). Any function from a game to a move is one.
pub trait Examinee {
    /// An answer for the position at the end of each game, in order. `None` ends the exam.
    fn answer(&mut self, games: &[Game]) -> Option<Vec<Answer>>;

    /// The most games that it is given at once.
    fn batch_size(&self) -> usize {
        1
    }
}

impl<F: FnMut(&Game) -> usize> Examinee for F {
    fn answer(&mut self, games: &[Game]) -> Option<Vec<Answer>> {
        Some(games.iter().map(|game| Choice::Move(self(game)).into()).collect())
    }
}

/// What a player says about one position.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// Its move.
    pub choice: Choice,
    /// Its estimate of the result for the side to move, from -1 to 1, if it has one.
    pub value: Option<f64>,
}

impl From<Choice> for Answer {
    fn from(choice: Choice) -> Answer {
        Answer { choice, value: None }
    }
}

/// A player's move, in any of the forms that it may take.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// A move, from 0.
    Move(usize),
    /// A number for each move. The legal move with the greatest is played, and of equal ones the first.
    Weights(Vec<f64>),
    /// No move came.
    Fault(Fault),
}

impl Choice {
    /// The move that it stands for in `state`, or why it is none.
    pub fn legal_move(&self, state: &State) -> Result<usize, Fault> {
        let wanted = state.rules().move_count();
        match self {
            Choice::Fault(fault) => Err(fault.clone()),
            &Choice::Move(choice) => state.play(choice).map(|_| choice).map_err(Fault::illegal),
            Choice::Weights(weights) if weights.len() != wanted => {
                Err(Fault::illegal(format_args!("{} weights came for {wanted} moves", weights.len())))
            }
            Choice::Weights(weights) if state.legal_moves().any(|choice| weights[choice].is_nan()) => {
                Err(Fault::illegal("a weight is not a number"))
            }
            Choice::Weights(weights) => state
                .legal_moves()
                .reduce(|best, choice| if weights[choice] > weights[best] { choice } else { best })
                .ok_or_else(|| Fault::illegal("the game is over")),
        }
    }
}

/// Why a player gave no legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// How it is counted.
    pub kind: FaultKind,
    /// What happened. It may be the player's own text.
    pub detail: String,
}

impl Fault {
    /// An answer that is no legal move.
    pub fn illegal(detail: impl fmt::Display) -> Fault {
        Fault { kind: FaultKind::Illegal, detail: detail.to_string() }
    }
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    /// The answer was no legal move.
    Illegal,
    /// The player exited, or raised an error.
    Crash,
    /// It did not answer in time.
    Timeout,
}

impl FaultKind {
    /// `illegal`, `crash` or `timeout`.
    pub fn name(self) -> &'static str {
        ["illegal", "crash", "timeout"][self as usize]
    }
}
