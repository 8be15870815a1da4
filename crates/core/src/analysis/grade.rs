//! The grades of moves, and their totals.

use super::Share;
use crate::rules::State;
use crate::score::{Bounds, Score};

/// A loss that comes this many moves sooner than it had to is a mistake.
const MUCH_SOONER: i32 = 3;
/// So is missing a win within this many moves.
const SHORT_WIN: i32 = 3;

/// How good a move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum Grade {
    /// No move scores more.
    Best,
    /// It keeps the result, but wins later or loses a little sooner than it could.
    Slower,
    /// It keeps the result, but misses a win in one, two or three, or allows a loss at once or at least three moves sooner.
    Mistake,
    /// It throws the result away: a win becomes a draw or a loss, or a draw becomes a loss.
    Blunder,
    /// Too little is proved to say.
    Unknown,
}

impl Grade {
    /// The grade of a move that scores `played`, in a position that scores `best` and has `empty` cells.
    pub(crate) fn of(played: Bounds, best: Bounds, empty: u32) -> Grade {
        let results = best.wdl().zip(played.wdl());
        let loss_next = -Score::winning_now(empty - 1);
        let least_lost = best.lower - played.upper;
        let is_needless_loss = played.upper < 0 && (least_lost >= MUCH_SOONER || played.upper == loss_next.0);
        let had_short_win = best.lower > (Score::winning_now(empty).0 - SHORT_WIN).max(0);
        if results.is_some_and(|(before, after)| after < before) {
            Grade::Blunder
        } else if played.lower >= best.upper {
            Grade::Best
        } else if least_lost <= 0 || results.is_none() {
            Grade::Unknown
        } else if is_needless_loss || had_short_win {
            Grade::Mistake
        } else {
            Grade::Slower
        }
    }

    /// The name in the protocol and in JSON, such as `blunder`.
    pub fn name(self) -> &'static str {
        ["best", "slower", "mistake", "blunder", "unknown"][self as usize]
    }
}

/// A fault that decides the very next move, and so takes no search to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Oversight {
    /// Another move would have completed a line.
    MissedWin,
    /// The opponent can now complete a line, which another move would have blocked.
    MissedBlock,
    /// The opponent can complete a line just above the move, and another move was safe.
    WinAbove,
}

impl Oversight {
    /// What the move `choice` in `state` overlooks, if another move would not.
    pub fn of(state: &State, choice: usize) -> Option<Oversight> {
        let mover = state.side_to_move();
        let can_win = |player| state.winning_moves(player).next().is_some();
        if can_win(mover) {
            return state.winning_moves(mover).all(|win| win != choice).then_some(Oversight::MissedWin);
        }
        let safe_moves: Vec<usize> = state.safe_moves().collect();
        let fault = if can_win(mover.opponent()) { Oversight::MissedBlock } else { Oversight::WinAbove };
        (!safe_moves.is_empty() && !safe_moves.contains(&choice)).then_some(fault)
    }
}

/// How many moves got each grade. Collect it from grades, or extend it with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grades([u64; 5]);

impl Grades {
    /// The number of moves with this grade.
    pub fn count(&self, grade: Grade) -> u64 {
        self.0[grade as usize]
    }

    /// The number of moves.
    pub fn moves(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Whether three moves in four could be judged. If not, a share of those says little about the player, and none is given.
    pub fn is_mostly_judged(&self) -> bool {
        4 * self.count(Grade::Unknown) <= self.moves()
    }

    /// The moves that keep the result, among those that could be judged. It is the fairest single measure of a player.
    /// Unless [most](Self::is_mostly_judged) could be, it is a share of no moves.
    pub fn kept(&self) -> Share {
        self.share_of_judged(self.moves() - self.count(Grade::Unknown) - self.count(Grade::Blunder))
    }

    /// The share of best moves among those that could be judged, from 0 to 1, if [most](Self::is_mostly_judged) could be.
    pub fn accuracy(&self) -> Option<f64> {
        self.share_of_judged(self.count(Grade::Best)).fraction()
    }

    fn share_of_judged(&self, count: u64) -> Share {
        if self.is_mostly_judged() {
            Share::new(count, self.moves() - self.count(Grade::Unknown))
        } else {
            Share::default()
        }
    }
}

impl Extend<Grade> for Grades {
    fn extend<I: IntoIterator<Item = Grade>>(&mut self, grades: I) {
        grades.into_iter().for_each(|grade| self.0[grade as usize] += 1);
    }
}

impl FromIterator<Grade> for Grades {
    fn from_iter<I: IntoIterator<Item = Grade>>(grades: I) -> Grades {
        let mut counts = Grades::default();
        counts.extend(grades);
        counts
    }
}
