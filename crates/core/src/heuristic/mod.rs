//! Searches that guess: the classic player, and the time-limited search that plays where a proof is out of reach.

mod adviser;
mod alpha_beta;
pub mod classic;
mod deepening;
mod forbidden;
mod guess_table;
mod move_order;
mod patterns;
mod selectivity;
#[cfg(test)]
mod tests;

pub(crate) use adviser::{Adviser, Attempt};
pub(crate) use deepening::Deepening;
pub(crate) use guess_table::GuessTable;

use crate::score::Score;

/// What a depth-limited search makes of a position, for the side to move. It never enters the solver's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Guess(pub i32);

impl Guess {
    /// An unfinished position stays below this. A win counts it plus the win's score, so a sooner one counts more.
    pub const WIN: i32 = 10_000;
    const INFINITE: i32 = 2 * Guess::WIN;

    #[inline(always)]
    pub fn of_ending(score: Score) -> Guess {
        Guess(score.0 + score.0.signum() * Guess::WIN)
    }

    /// The score of the win or loss that the search has seen, if it has.
    pub fn ending(self) -> Option<Score> {
        (self.0.abs() > Guess::WIN).then(|| Score(self.0 - self.0.signum() * Guess::WIN))
    }

    /// For the time-limited search, whose unit is a hundredth of the log-odds of winning.
    pub fn chance_of_losing(self) -> f64 {
        1.0 / (1.0 + (f64::from(self.0) / 100.0).exp())
    }

    /// Whether a search of `depth` plies has seen the game's end, so that a deeper one cannot do better.
    pub fn is_final(self, depth: u32, empty: u32) -> bool {
        let plies = self.ending().and_then(|score| score.plies_to_win(empty));
        depth >= empty || plies.is_some_and(|plies| plies <= depth as i32)
    }
}
