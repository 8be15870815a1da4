//! The evaluation of the time-limited search: a weighted sum of features, in hundredths of the log-odds of winning.
//!
//! Features are named for roles, not for the first and the second player. The *closer* gets the last cell of the board,
//! and with it the zugzwang: by following up, the closer takes the top row and every second row below it. The *opener*
//! gets the other rows, and needs a threat on one of them to take the zugzwang over. On 7x6 the second player is the
//! closer and owns the even rows.

use super::Guess;
use super::patterns::open_lines;
use super::weights::WEIGHTS;
use crate::board::{Bits, Geometry, Lanes, line_starts};

/// The features that each role has, in order.
pub(crate) const ROLE_FEATURES: [&str; 19] = [
    "to move",
    "threats on own rows",
    "threats on other rows",
    "own-row threats with no opposing threat below",
    "other-row threats with no opposing threat below",
    "has such an own-row threat",
    "has one, and the opponent has none",
    "stacked threats",
    "threats on a cell shared with the opponent",
    "horizontal ones",
    "horizontal twos",
    "horizontal twos on own rows",
    "diagonal ones",
    "diagonal twos",
    "vertical twos",
    "twos that own rows complete",
    "lines that own rows complete",
    "has no such line",
    "harmless moves on own rows",
];

/// The opener's features, then the closer's.
pub(crate) type Features = [[i32; ROLE_FEATURES.len()]; 2];

#[inline(always)]
pub(crate) fn features<G: Geometry>(
    geometry: G,
    mover: G::Bits,
    filled: G::Bits,
    threats: [G::Bits; 2],
    empty: u32,
) -> Features {
    let mover_role = (empty % 2) as usize;
    let open = geometry.board() ^ filled;
    let own_rows =
        |side: usize| if side == mover_role { geometry.board() ^ geometry.upper_rows() } else { geometry.upper_rows() };
    let live = [threats[0] & !(threats[1] << 1), threats[1] & !(threats[0] << 1)];
    let lowest = [live[0] & geometry.up_to(live[1]), live[1] & geometry.up_to(live[0])];
    let decisive = [(lowest[0] & own_rows(0)).any(), (lowest[1] & own_rows(1)).any()];
    let count = |cells: G::Bits| cells.count() as i32;

    let mut features = [[0; ROLE_FEATURES.len()]; 2];
    // Side 0 is the mover.
    for (side, discs) in [mover, mover ^ filled].into_iter().enumerate() {
        let (rows, blockers) = (own_rows(side), discs ^ filled);
        let by_follow_up = discs | (open & rows & geometry.up_to(live[1 - side] & !rows));
        let (mut ones, mut twos, mut sure_twos, mut sure) = ([0; 3], [G::Bits::ZERO; 3], 0, 0);
        for (direction, step) in geometry.sideways_steps().into_iter().enumerate() {
            let ([one, two, ..], reached) =
                (open_lines(geometry, discs, blockers, step), line_starts(by_follow_up, step));
            (ones[direction], twos[direction]) = (count(one), two);
            sure_twos += count(two & reached);
            sure += count(reached);
        }
        features[side ^ mover_role] = [
            i32::from(side == 0),
            count(live[side] & rows),
            count(live[side] & !rows),
            count(lowest[side] & rows),
            count(lowest[side] & !rows),
            i32::from(decisive[side]),
            i32::from(decisive[side] && !decisive[1 - side]),
            count(lowest[side] & (threats[side] >> 1)),
            count(lowest[side] & threats[1 - side]),
            ones[0],
            count(twos[0]),
            count(twos[0] & rows),
            ones[1] + ones[2],
            count(twos[1]) + count(twos[2]),
            count(open_lines(geometry, discs, blockers, 1)[1]),
            sure_twos,
            sure,
            i32::from(sure == 0),
            count(geometry.playable(filled) & !((threats[0] | threats[1]) >> 1) & rows),
        ];
    }
    features
}

/// The value for the mover. `threats` are the mover's, then the opponent's.
#[inline(always)]
pub(super) fn evaluate<G: Geometry>(
    geometry: G,
    mover: G::Bits,
    filled: G::Bits,
    threats: [G::Bits; 2],
    empty: u32,
) -> i32 {
    let features = features(geometry, mover, filled, threats, empty);
    let for_opener: i32 =
        features.as_flattened().iter().zip(WEIGHTS.as_flattened()).map(|(x, weight)| x * weight).sum();
    (if empty.is_multiple_of(2) { for_opener } else { -for_opener }).clamp(-Guess::WIN / 2, Guess::WIN / 2)
}
