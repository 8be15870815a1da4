//! The evaluation of the time-limited search: features of the position, weighed by a small network. Its unit is a
//! hundredth of the log-odds of winning.
//!
//! Features are named for roles, not for the first and the second player. The *closer* gets the last cell of the board,
//! and with it the zugzwang: by following up, the closer takes the top row and every second row below it. The *opener*
//! gets the other rows, and needs a threat on one of them to take the zugzwang over. On 7x6 the second player is the
//! closer and owns the even rows.

use super::weights::{HIDDEN_WEIGHTS, OUTPUT_WEIGHTS};
use crate::rules::{Bits, Geometry, Lanes};

const ROLE_FEATURES: usize = 19;
/// The opener's features, the closer's, and the number of empty cells.
pub(crate) const FEATURES: usize = 2 * ROLE_FEATURES + 1;
pub(crate) const HIDDEN_UNITS: usize = 16;
/// A hidden weight of 1 is stored as this.
pub(crate) const HIDDEN_SCALE: i32 = 1024;

/// `threats` are the mover's, then the opponent's.
#[inline(always)]
pub(crate) fn features<G: Geometry>(
    geometry: G,
    mover: G::Bits,
    filled: G::Bits,
    threats: [G::Bits; 2],
    empty: u32,
) -> [i32; FEATURES] {
    let mover_role = (empty % 2) as usize;
    let open = geometry.board() ^ filled;
    let own_rows =
        |side: usize| if side == mover_role { geometry.board() ^ geometry.upper_rows() } else { geometry.upper_rows() };
    let live = [threats[0] & !(threats[1] << 1), threats[1] & !(threats[0] << 1)];
    let lowest = [live[0] & geometry.up_to(live[1]), live[1] & geometry.up_to(live[0])];
    let decisive = [(lowest[0] & own_rows(0)).any(), (lowest[1] & own_rows(1)).any()];
    let count = |cells: G::Bits| cells.count() as i32;

    let mut features = [empty as i32; FEATURES];
    // Side 0 is the mover.
    for (side, discs) in [mover, mover ^ filled].into_iter().enumerate() {
        let (rows, blockers) = (own_rows(side), discs ^ filled);
        let by_follow_up = discs | (open & rows & geometry.up_to(live[1 - side] & !rows));
        let (mut ones, mut twos, mut sure_twos, mut sure) = ([0; 3], [G::Bits::ZERO; 3], 0, 0);
        for (direction, step) in geometry.sideways_steps().into_iter().enumerate() {
            let ([one, two, ..], reached) =
                (geometry.open_lines(discs, blockers, step), geometry.line_starts(by_follow_up, step));
            (ones[direction], twos[direction]) = (count(one), two);
            sure_twos += count(two & reached);
            sure += count(reached);
        }
        let own: [i32; ROLE_FEATURES] = [
            i32::from(side == 0),
            // Threats, by whose rows they are on. Then the same for those with no opposing threat below.
            count(live[side] & rows),
            count(live[side] & !rows),
            count(lowest[side] & rows),
            count(lowest[side] & !rows),
            i32::from(decisive[side]),
            i32::from(decisive[side] && !decisive[1 - side]),
            // Stacked threats, and cells that both sides threaten.
            count(lowest[side] & (threats[side] >> 1)),
            count(lowest[side] & threats[1 - side]),
            // Open lines with one and two discs: horizontal, diagonal, vertical.
            ones[0],
            count(twos[0]),
            count(twos[0] & rows),
            ones[1] + ones[2],
            count(twos[1]) + count(twos[2]),
            count(geometry.open_lines(discs, blockers, 1)[1]),
            // Lines that the role's own rows would complete.
            sure_twos,
            sure,
            i32::from(sure == 0),
            // Moves on those rows that are under no threat.
            count(geometry.playable(filled) & !((threats[0] | threats[1]) >> 1) & rows),
        ];
        features[(side ^ mover_role) * ROLE_FEATURES..][..ROLE_FEATURES].copy_from_slice(&own);
    }
    features
}

/// The value for the mover.
#[inline(always)]
pub(crate) fn evaluate<G: Geometry>(
    geometry: G,
    mover: G::Bits,
    filled: G::Bits,
    threats: [G::Bits; 2],
    empty: u32,
) -> i32 {
    let mut hidden = [0; HIDDEN_UNITS];
    for (feature, weights) in features(geometry, mover, filled, threats, empty).into_iter().zip(&HIDDEN_WEIGHTS) {
        for unit in 0..HIDDEN_UNITS {
            hidden[unit] += feature * weights[unit];
        }
    }
    let weighed =
        hidden.into_iter().zip(OUTPUT_WEIGHTS).map(|(unit, weight)| i64::from(unit.max(0)) * i64::from(weight));
    let for_opener = (weighed.sum::<i64>() / i64::from(HIDDEN_SCALE)) as i32;
    if empty.is_multiple_of(2) { for_opener } else { -for_opener }
}
