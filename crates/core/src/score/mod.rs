//! What is proved about a position: its score, its result, or bounds on them.

mod bounds;
mod immediate;
#[cfg(any(test, feature = "training"))]
pub(crate) mod quiet;

use std::fmt;
use std::ops::Neg;

pub use bounds::{Bounds, Question};

use crate::rules::{Outcome, Player, State};

/// A proven value for the side to move.
///
/// Zero is a draw. A win on ply `p` of the game is `(cells + 2 - p) / 2`, so a sooner win scores more, and a loss is
/// the negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Score(pub(crate) i32);

impl Score {
    /// The score with this value, or `None` if it is beyond those of any board.
    pub fn new(value: i32) -> Option<Score> {
        (Bounds::ANY.lower..=Bounds::ANY.upper).contains(&value).then_some(Score(value))
    }

    /// The score as a number.
    pub fn value(self) -> i32 {
        self.0
    }

    /// Whether it is a win, a draw or a loss.
    pub fn wdl(self) -> Wdl {
        Wdl::of(self.0)
    }

    /// How many plies from `state` the winning disc lands, if this is the score of `state` or of a move in it.
    /// A draw has none.
    pub fn plies_to_end(self, state: impl Into<State>) -> Option<u32> {
        self.plies_to_win(state.into().empty_cells())?.try_into().ok()
    }

    /// The same distance in the winner's own moves: the N of "wins in N".
    ///
    /// ```
    /// let position = fourline::Position::default();
    /// let score = fourline::Analyzer::new(1)?.score(&position);
    /// assert_eq!((score.plies_to_end(&position), score.moves_to_end(&position)), (Some(41), Some(21)));
    /// assert_eq!(score.describe(&position), "wins in 21 moves");
    /// # Ok::<(), fourline::MemoryError>(())
    /// ```
    pub fn moves_to_end(self, state: impl Into<State>) -> Option<u32> {
        self.plies_to_end(state).map(|plies| plies.div_ceil(2))
    }

    /// "wins in 7 moves", "draws" or "loses in 1 move", if this is the score of `state` or of a move in it.
    pub fn describe(self, state: impl Into<State>) -> String {
        Bounds::from(self).describe(state)
    }

    /// The score of a win made by a move played while `empty` cells are free.
    pub(crate) fn winning_now(empty: u32) -> Score {
        Score((empty as i32 + 1) / 2)
    }

    /// The score of the side to move when the other side has just won and left `empty` cells.
    pub(crate) fn already_lost(empty: u32) -> Score {
        -Score::winning_now(empty + 1)
    }

    /// Plies until the winning disc lands, from a position with `empty` free cells. A draw has none.
    pub(crate) fn plies_to_win(self, empty: u32) -> Option<i32> {
        let empty = empty as i32;
        match self.0 {
            0 => None,
            win @ 1.. => Some(2 * ((empty + 1) / 2 - win) + 1),
            loss => Some(2 * (empty / 2 + loss + 1)),
        }
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A result with best play, for the side to move. A better one is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Wdl {
    /// The opponent can force a win.
    Loss = -1,
    /// Neither side can.
    Draw = 0,
    /// The side to move can force a win.
    Win = 1,
}

impl Wdl {
    /// -1, 0 or 1.
    pub fn value(self) -> i32 {
        self as i32
    }

    /// How the game ends, if this is the result for `player`.
    pub fn outcome(self, player: Player) -> Outcome {
        match self {
            Wdl::Loss => Outcome::Win(player.opponent()),
            Wdl::Draw => Outcome::Draw,
            Wdl::Win => Outcome::Win(player),
        }
    }

    pub(crate) fn of(number: i32) -> Wdl {
        [Wdl::Loss, Wdl::Draw, Wdl::Win][(number.signum() + 1) as usize]
    }
}

impl Neg for Wdl {
    type Output = Wdl;

    fn neg(self) -> Wdl {
        Wdl::of(-self.value())
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["loss", "draw", "win"][(self.value() + 1) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distance_follows_from_the_score() {
        for cells in [9, 42, 45] {
            for played in 0..cells {
                for last in played + 1..=cells {
                    let plies = last - played;
                    let win = (cells + 2 - last) / 2;
                    let score = Score(if plies % 2 == 1 { win } else { -win });
                    assert_eq!(score.plies_to_win((cells - played) as u32), Some(plies));
                }
            }
        }
    }

    #[test]
    fn words_count_the_winners_moves() {
        let words = |lower, upper, moves: &str| Bounds { lower, upper }.describe(moves.parse::<State>().unwrap());
        assert_eq!(words(1, 1, ""), "wins in 21 moves");
        assert_eq!(words(-18, -18, "27374"), "loses in 1 move");
        assert_eq!(words(-18, -18, "1212121"), "loses");
        assert_eq!([words(0, 0, ""), words(1, 5, ""), words(0, 5, "")], ["draws", "wins", "unknown"]);
    }
}
