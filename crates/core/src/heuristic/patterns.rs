//! The classic evaluation: lines that hold one side's discs only.

use super::Guess;
use crate::rules::{Bits, Geometry, Lanes, Position};

/// A line scores 1 if it lacks two discs, 100 if it lacks one and 10000 if it is whole: the mover's lines minus the opponent's.
#[inline(always)]
pub(super) fn patterns<G: Geometry>(geometry: G, mover: G::Bits, filled: G::Bits) -> i32 {
    let mut score = 0;
    let mut fours = G::Bits::ZERO;
    let [across, down, up] = geometry.sideways_steps();
    for (discs, sign) in [(mover, 1), (mover ^ filled, -1)] {
        for step in [1, across, down, up] {
            let [two, three, four] = geometry.open_lines(discs, discs ^ filled, step);
            score += sign * (two.count() as i32 + 100 * three.count() as i32 + Guess::WIN * four.count() as i32);
            fours = fours | four;
        }
    }
    if fours.any() { score } else { score.clamp(1 - Guess::WIN, Guess::WIN - 1) }
}

/// Lines with one side's discs only: two discs score 1, three 100 and four 10000, the mover's minus the opponent's.
///
/// With lines of another length, those scores go to the ones that lack two discs, one and none.
pub fn pattern_score(position: &Position) -> i32 {
    let (mover, filled) = position.bits();
    patterns(position.geometry(), mover, filled)
}
