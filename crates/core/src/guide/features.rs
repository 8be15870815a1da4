//! What the network sees of a position: for each column, a list of features from the top cell down.
//!
//! Features are named for roles, not for the first and the second player. The *closer* gets the last cell of the board,
//! and with it the zugzwang: by following up, the closer takes the top row and every second row below it. The *opener*
//! gets the other rows. No feature depends on the size of the board, so one network plays on all of them.
//!
//! A set of cells is spread out to a byte for each bit, in loops that the compiler turns into vector instructions.

use crate::rules::{Bits, Geometry};
use crate::tactics::Node;

/// What an empty cell adds to a line's cost. It is 2 more on the other role's rows, and 1 more if it is not playable.
const EMPTY: u8 = 16;
/// The cost of a line that has an opposing disc, or leaves the board.
const BLOCKED: u8 = u8::MAX;

const PROSPECTS: usize = 16;
const CROWDS: usize = 32;
/// By the mover's role, the cell's depth and parity, and the side.
const CELL_FEATURES: usize = 2 * 4 * 2 * 2 * (PROSPECTS + CROWDS);
/// By the mover's role, the length of a line and the distance from the edge.
const HEAD_FEATURES: usize = 2 * 4 * 4;
/// By the mover's role, the parity of the room, the owner of the top disc and what its vertical line lacks.
const FOOT_FEATURES: usize = 2 * 2 * 2 * 4;
pub const FEATURES: usize = CELL_FEATURES + HEAD_FEATURES + FOOT_FEATURES;

/// What the sideways lines through each cell offer one side.
#[derive(Clone, Copy)]
struct Offers {
    /// The kind of the cheapest line.
    prospects: [u8; 128],
    /// How many lines there are, and how near to whole.
    crowds: [u8; 128],
}

pub struct Features<G: Geometry> {
    pub geometry: G,
    pub(crate) node: Node<G::Bits>,
    /// The mover's, then the opponent's.
    offers: [Offers; 2],
}

impl<G: Geometry> Features<G> {
    #[inline(always)]
    pub(crate) fn new(geometry: G, node: &Node<G::Bits>) -> Self {
        let offers = if G::Bits::IS_WIDE { offers::<G, 128>(geometry, node) } else { offers::<G, 64>(geometry, node) };
        Features { geometry, node: *node, offers }
    }

    /// Calls `visit` with the column's features in order. A full column has none.
    #[inline(always)]
    pub fn of_column(&self, column: usize, mut visit: impl FnMut(usize)) {
        let geometry = self.geometry;
        let height = self.geometry.height() as usize;
        let first_bit = column * (height + 1);
        let role = (self.node.empty & 1) as usize;
        let in_column = |cells: G::Bits| (cells >> first_bit as u32).into() as u64;
        let discs = in_column(self.node.filled).trailing_ones() as usize;
        let room = height - discs;
        if room == 0 {
            return;
        }
        let from_edge = column.min(geometry.size().width() - 1 - column).min(3);
        visit(CELL_FEATURES + (role * 4 + geometry.connect().wrapping_sub(3).min(3)) * 4 + from_edge);
        for from_top in 0..room {
            let bit = (first_bit + height - 1 - from_top) % 128;
            let depth = (room - 1 - from_top).min(3);
            for (side, offers) in self.offers.iter().enumerate() {
                let first = (((role * 4 + depth) * 2 + from_top % 2) * 2 + side) * (PROSPECTS + CROWDS);
                visit(first + PROSPECTS + usize::from(offers.crowds[bit]) % CROWDS);
                visit(first + usize::from(offers.prospects[bit]) % PROSPECTS);
            }
        }
        let from_top_disc = in_column(self.node.mover) << 1 << (63 - discs);
        let is_movers = from_top_disc >> 63;
        let run = ((from_top_disc ^ is_movers.wrapping_neg()).leading_zeros() as usize).min(discs);
        let lacks = geometry.connect().wrapping_sub(run);
        let vertical = if run > 0 && lacks <= room { lacks.min(3) } else { 0 };
        visit(CELL_FEATURES + HEAD_FEATURES + ((role * 2 + room % 2) * 2 + is_movers as usize) * 4 + vertical);
    }
}

#[inline(always)]
fn offers<G: Geometry, const N: usize>(geometry: G, node: &Node<G::Bits>) -> [Offers; 2] {
    let costs = costs::<G, N>(geometry, node);
    // A shift is a read at an offset, so each map has as many bytes again on the side that is shifted in.
    let mut lines = [[[[BLOCKED; N]; 2]; 3]; 2];
    let mut weights = [[[[0; N]; 2]; 3]; 2];
    for side in 0..2 {
        for (direction, step) in geometry.fitting_sideways_steps().enumerate() {
            let mut sums = costs[side][0];
            for along in 1..geometry.connect() {
                join(&mut sums, &costs[side], (along * step as usize).min(N), u8::saturating_add);
            }
            lines[side][direction][1] = sums;
            for bit in 0..N {
                weights[side][direction][1][bit] = weight(sums[bit]);
            }
        }
    }
    let mut offers = [Offers { prospects: [0; 128], crowds: [0; 128] }; 2];
    for side in 0..2 {
        let mut cheapest = [BLOCKED; N];
        let mut total = [0; N];
        for (direction, step) in geometry.fitting_sideways_steps().enumerate() {
            for along in 0..geometry.connect() {
                let offset = N - (along * step as usize).min(N);
                join(&mut cheapest, &lines[side][direction], offset, u8::min);
                join(&mut total, &weights[side][direction], offset, u8::saturating_add);
            }
        }
        for bit in 0..N {
            offers[side].prospects[bit] = prospect(cheapest[bit].wrapping_sub(costs[side][0][bit]));
            offers[side].crowds[bit] = crowd(total[bit]);
        }
    }
    offers
}

/// What each cell adds to the cost of a line, for the mover and for the opponent.
#[inline(always)]
fn costs<G: Geometry, const N: usize>(geometry: G, node: &Node<G::Bits>) -> [[[u8; N]; 2]; 2] {
    let upper = geometry.upper_rows();
    let opponents_rows = spread::<N>(if node.empty % 2 == 0 { upper } else { !upper });
    let open = spread::<N>(geometry.board() ^ node.filled);
    let playable = spread::<N>(geometry.playable(node.filled));
    let discs = [spread::<N>(node.mover), spread::<N>(node.opponent)];
    let mut costs = [[[BLOCKED; N]; 2]; 2];
    for side in 0..2 {
        for bit in 0..N {
            let is_on_other_rows = (opponents_rows[bit] != 0) == (side == 0);
            let if_open = EMPTY | if is_on_other_rows { 2 } else { 0 } | u8::from(playable[bit] == 0);
            let otherwise = if discs[side][bit] != 0 { 0 } else { BLOCKED };
            costs[side][0][bit] = if open[bit] != 0 { if_open } else { otherwise };
        }
    }
    costs
}

/// A byte for each bit, which is zero if the bit is.
#[inline(always)]
fn spread<const N: usize>(cells: impl Bits) -> [u8; N] {
    let mut bytes = [0; N];
    for (eight, byte) in bytes.as_chunks_mut::<8>().0.iter_mut().zip(cells.into().to_le_bytes()) {
        *eight = (u64::from(byte).wrapping_mul(0x0101_0101_0101_0101) & 0x8040_2010_0804_0201).to_le_bytes();
    }
    bytes
}

#[inline(always)]
fn join<const N: usize>(into: &mut [u8; N], from: &[[u8; N]; 2], offset: usize, join: impl Fn(u8, u8) -> u8) {
    let from = &from.as_flattened()[offset..][..N];
    for bit in 0..N {
        into[bit] = join(into[bit], from[bit]);
    }
}

/// Lines that lack two discs are counted in the top two bits of a sum of these, and longer shots below.
#[inline(always)]
fn weight(line_cost: u8) -> u8 {
    let if_lacking = |discs: u8, weight: u8| if line_cost & 0xF0 == discs * EMPTY { weight } else { 0 };
    if_lacking(2, 64) | if_lacking(3, 3) | if_lacking(4, 1)
}

/// By the cost of the line's other cells: 0 for a threat, 1 to 4 if one is empty, 5 to 11 if two are, 12 if three
/// are, 13 if more are, and 14 if there is no line.
#[inline(always)]
fn prospect(rest: u8) -> u8 {
    let with_one = rest.saturating_sub(EMPTY - 1).min(4);
    let with_two = rest.saturating_sub(2 * EMPTY - 1).min(7);
    let with_more = u8::from(rest >= 3 * EMPTY).wrapping_add(u8::from(rest >= 4 * EMPTY));
    with_one.wrapping_add(with_two).wrapping_add(with_more).wrapping_add(u8::from(rest >= 12 * EMPTY))
}

/// None, one or more lines that lack two discs, by ten levels of the longer shots.
#[inline(always)]
fn crowd(weights: u8) -> u8 {
    let near = (weights >> 6).min(2);
    let far = weights & 63;
    let level = far.min((far >> 1).wrapping_add(2)).min((far >> 2).wrapping_add(4)).min(9);
    near.wrapping_mul(10).wrapping_add(level)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guide::tests::quiet_positions;
    use crate::rules::{Player, Position, with_geometry};

    /// The cost of each line through a cell that `player` can still get, without the cell's own.
    fn open_lines(position: &Position, player: Player, column: i32, row: i32) -> Vec<u32> {
        let size = position.size();
        let width = size.width() as i32;
        let height = size.height() as i32;
        let connect = size.connect() as i32;
        let closer = if size.cells().is_multiple_of(2) { Player::Second } else { Player::First };
        let cost = |column: i32, row: i32| match position.disc(column as usize, row as usize) {
            _ if !(0..width).contains(&column) || !(0..height).contains(&row) => None,
            Some(owner) => (owner == player).then_some(0),
            None => {
                let is_on_other_rows = ((height - row) % 2 == 1) != (player == closer);
                let is_playable = row as usize == position.column_height(column as usize);
                Some(16 + 2 * u32::from(is_on_other_rows) + u32::from(!is_playable))
            }
        };
        let line = |slope: i32, back: i32| {
            (-back..connect - back)
                .filter(|&along| along != 0)
                .map(|along| cost(column + along, row + slope * along))
                .sum()
        };
        (-1..=1).flat_map(|slope| (0..connect).filter_map(move |back| line(slope, back))).collect()
    }

    fn naive_offer(lines: &[u32]) -> (u8, u8) {
        let prospect = lines.iter().min().map_or(14, |cost| match cost / 16 {
            0 => 0,
            1 => 1 + cost % 16,
            2 => 5 + cost % 16,
            3 => 12,
            _ => 13,
        });
        let total: u32 = lines.iter().map(|cost| [0, 64, 3, 1, 0][(cost / 16).min(4) as usize]).sum::<u32>().min(255);
        let level = [1, 2, 3, 4, 6, 8, 12, 16, 20].iter().filter(|&&least| total % 64 >= least).count();
        (prospect as u8, 10 * (total / 64).min(2) as u8 + level as u8)
    }

    #[test]
    fn offers_match_a_walk_along_each_line() {
        for position in quiet_positions() {
            let size = position.size();
            let mover = position.side_to_move();
            let offers =
                with_geometry!(size, |geometry| Features::new(geometry, &Node::new(geometry, &position)).offers);
            for (offers, player) in offers.iter().zip([mover, mover.opponent()]) {
                for column in 0..size.width() {
                    for row in position.column_height(column)..size.height() {
                        let bit = column * (size.height() + 1) + row;
                        let lines = open_lines(&position, player, column as i32, row as i32);
                        assert_eq!(
                            (offers.prospects[bit], offers.crowds[bit]),
                            naive_offer(&lines),
                            "{bit} {}",
                            position.fen()
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn the_last_feature_of_a_column_tells_of_its_vertical_line() {
        let position: Position = "1122225344444".parse().unwrap();
        let node = Node::new(position.geometry(), &position);
        let last = |column| {
            let mut last = 0;
            Features::new(position.geometry(), &node).of_column(column, |feature| last = feature);
            (last - CELL_FEATURES - HEAD_FEATURES) % 8
        };
        // The mover's discs count 4. Columns 2 and 4 have no room for a line, and column 6 has no disc.
        assert_eq!([0, 1, 2, 3, 4, 5].map(last), [4 + 3, 4, 4 + 3, 0, 3, 0]);
    }
}
