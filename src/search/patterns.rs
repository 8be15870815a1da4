//! The classic evaluation: lines that hold one side's discs only.

use super::Guess;
use crate::board::{Bits, Geometry, Lanes, Position, line_starts};

/// The lines along `step` that avoid `blockers`, by how many of `discs` they hold: one, two, three and four.
#[inline(always)]
pub(super) fn open_lines<G: Geometry>(geometry: G, discs: G::Bits, blockers: G::Bits, step: u32) -> [G::Bits; 4] {
    let open = line_starts(geometry.board() ^ blockers, step);
    let (one_of_pair, both_of_pair) = (discs ^ (discs >> step), discs & (discs >> step));
    let (one_of_next, both_of_next) = (one_of_pair >> step >> step, both_of_pair >> step >> step);
    let odd = open & (one_of_pair ^ one_of_next);
    let two_or_three = open & ((both_of_pair ^ both_of_next) | (one_of_pair & one_of_next));
    [odd & !two_or_three, two_or_three & !odd, two_or_three & odd, both_of_pair & both_of_next]
}

/// Two discs score 1, three 100 and four 10000: the mover's lines minus the opponent's.
#[inline(always)]
pub(super) fn patterns<G: Geometry>(geometry: G, mover: G::Bits, filled: G::Bits) -> i32 {
    let (mut score, mut fours) = (0, G::Bits::ZERO);
    let [across, down, up] = geometry.sideways_steps();
    for (discs, sign) in [(mover, 1), (mover ^ filled, -1)] {
        for step in [1, across, down, up] {
            let [_, two, three, four] = open_lines(geometry, discs, discs ^ filled, step);
            score += sign * (two.count() as i32 + 100 * three.count() as i32 + Guess::WIN * four.count() as i32);
            fours = fours | four;
        }
    }
    if fours.any() { score } else { score.clamp(1 - Guess::WIN, Guess::WIN - 1) }
}

pub(crate) fn pattern_score(position: &Position) -> i32 {
    let (mover, filled) = position.bits();
    patterns(position.geometry(), mover, filled)
}
