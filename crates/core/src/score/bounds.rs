//! What is asked about a score, and what is proved about it.

use std::ops::Neg;

use super::{Score, Wdl};
use crate::rules::State;

/// What is proved about a score: it lies between two others, ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Bounds {
    pub(crate) lower: i32,
    pub(crate) upper: i32,
}

impl Bounds {
    /// Every score of every board.
    pub(crate) const ANY: Bounds = Bounds { lower: -64, upper: 64 };

    /// The score is at least this.
    pub fn lower(self) -> Score {
        Score(self.lower)
    }

    /// The score is at most this.
    pub fn upper(self) -> Score {
        Score(self.upper)
    }

    /// The score, once it is certain.
    pub fn exact(self) -> Option<Score> {
        (self.lower == self.upper).then_some(Score(self.lower))
    }

    /// The result, once it is certain.
    pub fn wdl(self) -> Option<Wdl> {
        (self.lower.signum() == self.upper.signum()).then(|| Wdl::of(self.lower))
    }

    /// Whether this is enough to answer `question`.
    pub fn answers(self, question: Question) -> bool {
        let open = question.within(self);
        open.lower >= open.upper
    }

    /// "wins in 7 moves", "draws", "loses" or "unknown", if these are the bounds of `state` or of a move in it.
    pub fn describe(self, state: impl Into<State>) -> String {
        let verb = self.wdl().map_or("unknown", |wdl| ["loses", "draws", "wins"][(wdl.value() + 1) as usize]);
        match self.exact().and_then(|score| score.moves_to_end(state)) {
            None | Some(0) => verb.to_owned(),
            Some(1) => format!("{verb} in 1 move"),
            Some(moves) => format!("{verb} in {moves} moves"),
        }
    }

    /// What a null-window search for `target` has proved by returning `score`.
    #[inline(always)]
    pub(crate) fn from_answer(score: i32, target: i32) -> Bounds {
        if score >= target { Bounds { lower: score, ..Bounds::ANY } } else { Bounds { upper: score, ..Bounds::ANY } }
    }

    /// The bound that settles whether the score is at least `target`, if one does.
    #[inline(always)]
    pub(crate) fn answer(self, target: i32) -> Option<i32> {
        if self.lower >= target { Some(self.lower) } else { (self.upper < target).then_some(self.upper) }
    }

    #[inline(always)]
    pub(crate) fn intersect(self, other: Bounds) -> Bounds {
        Bounds { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The score to test for next, in a position with `empty` cells. It goes from a draw outwards: a proof of a win is
    /// cheaper than a refutation, and prepares the next one.
    pub(crate) fn next_target(self, question: Question, empty: i32) -> i32 {
        match question.within(self) {
            open if open.lower >= 0 => open.lower + 1,
            open if open.upper <= 0 => open.upper,
            _ => 1 - empty % 2,
        }
    }

    /// The bounds of whichever of two moves is the better.
    pub(crate) fn best(self, other: Bounds) -> Bounds {
        Bounds { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }
}

impl From<Score> for Bounds {
    fn from(score: Score) -> Bounds {
        Bounds { lower: score.0, upper: score.0 }
    }
}

impl From<Wdl> for Bounds {
    fn from(result: Wdl) -> Bounds {
        match result {
            Wdl::Loss => Bounds { upper: -1, ..Bounds::ANY },
            Wdl::Draw => Score(0).into(),
            Wdl::Win => Bounds { lower: 1, ..Bounds::ANY },
        }
    }
}

/// The same bounds for the other side.
impl Neg for Bounds {
    type Output = Bounds;

    #[inline(always)]
    fn neg(self) -> Bounds {
        Bounds { lower: -self.upper, upper: -self.lower }
    }
}

/// How much of a score is wanted. Less is quicker to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    // Scores at or beyond either end need not be told apart.
    pub(crate) lower: i32,
    pub(crate) upper: i32,
}

impl Question {
    /// The exact score.
    pub const SCORE: Question = Question { lower: Bounds::ANY.lower, upper: Bounds::ANY.upper };
    /// Win, draw or loss?
    pub const WDL: Question = Question { lower: -1, upper: 1 };

    /// Is the score at least `score`?
    pub fn at_least(score: Score) -> Question {
        Question { lower: score.0 - 1, upper: score.0 }
    }

    /// The part of the question that `known` leaves open.
    pub(crate) fn within(self, known: Bounds) -> Question {
        Question { lower: self.lower.max(known.lower), upper: self.upper.min(known.upper) }
    }

    /// The same question, put to the other side.
    pub(crate) fn reversed(self) -> Question {
        Question { lower: -self.upper, upper: -self.lower }
    }
}
